"""Named entities: which stretches of text are names, and of which of the model's types?"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Layer, Predictor, Record
from sfda_spacy.core.task import Labeller, ModelOptions, Wording
from sfda_spacy.models import bio
from sfda_spacy.tasks.kinds.tagging.task import TaggingTask, respelled

if TYPE_CHECKING:
    from sfda_spacy.adaptation.compression.distillation import Distillation
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout
    from sfda_spacy.reporting.subject import Subject

# BILOU and BIOES tags say nothing that B and I do not.
_BIO_PREFIX = {"B-": "B-", "U-": "B-", "S-": "B-", "I-": "I-", "L-": "I-", "E-": "I-"}


@registry.tasks.register("entities")
class EntitiesTask(TaggingTask):
    name = "entities"
    layer = Layer(
        "entities",
        "sfda_entities",
        "entity",
        hint='Give them as "entities" or "spans" in each JSON line, or as CoNLL, brat or a DocBin.',
    )
    wording = Wording("passages", "entity", "entities")
    checkpoint = "dslim/bert-base-NER"
    factory = "sfda_entities"
    rules_factory = "sfda_gazetteer"
    rank = 60
    query_criterion = "sfda.WordCover.v1"

    def open_model(self, name: str, options: ModelOptions) -> Any:
        from .spacy_ner import SpacyNer, is_pipeline

        if is_pipeline(name):
            return SpacyNer.open(name)
        from .head import with_both_tags

        return with_both_tags(super().open_model(name, options))

    def tags(self, checkpoint: Checkpoint) -> list[str]:
        labels = respelled(checkpoint.labels)
        if bio.OUTSIDE not in labels or len(labels) < 2:
            raise SfdaError(
                f"{checkpoint.name} has labels such as {', '.join(labels[:3])}, but an entity "
                "tagger has O, B-TYPE and I-TYPE. Name them under id2label in its config.json."
            )
        return list(map(_as_bio, labels))

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        from dataclasses import replace

        return replace(super().layout(checkpoint, options), whole_words=True)

    def fit_labels(self, model: Any, records: Sequence[Record]) -> Any:
        new = [tag[2:] for tag in self.labels(records)[1::2] if tag not in model.labels]
        if not new:
            return model
        if model.kind == "spacy":
            return model.with_types(new)
        from .head import with_new_types

        tags = bio.tags_for(new)
        return with_new_types(
            model, [item for record in records for item in self.gold(record, tags)], new
        )

    def load_rules(self, sources: Sequence[str]) -> Any:
        from .gazetteer import Gazetteer

        return Gazetteer.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> Any:
        from .gazetteer import Gazetteer

        return Gazetteer([("The saved gazetteer", data)])

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        from .labeller import EntityLabeller

        return EntityLabeller(model, rules, model.labels if model else bio.tags_for(rules.types))

    def scorer(self) -> Scorer:
        from .evaluation import EntityScorer

        return EntityScorer(self)

    def subject(self) -> Subject:
        from .evaluation import EntitySubject

        return EntitySubject(self)

    def distillation(self) -> Distillation:
        from .distillation import EntityDistillation

        return EntityDistillation()


def _as_bio(label: str) -> str:
    """A bare type, as in IO tagging, continues an entity."""
    if label[:2] in _BIO_PREFIX:
        return _BIO_PREFIX[label[:2]] + label[2:]
    return label if label == bio.OUTSIDE else f"I-{label}"


@registry.predictors.register("spacy")
def load_spacy_ner(folder: Path) -> Any:
    from .spacy_ner import SpacyNer

    return SpacyNer.open(str(folder / "pipeline"))


@registry.rules.register("sfda.entities.handles.v1")
def handles() -> Path:
    return Path(__file__).parent / "packs" / "handles.yml"
