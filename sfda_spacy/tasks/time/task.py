"""Time expressions: which stretches of text are SCATE entities, and of which type?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Layer, Predictor, Record
from sfda_spacy.core.task import Labeller, ModelOptions, provenance
from sfda_spacy.models import bio
from sfda_spacy.rules.loading import register_rule_sets
from sfda_spacy.tasks.kinds.tagging.task import annotated_passages, passage_instances

from .labeller import SCATE_TYPES, TimeLabeller
from .rules import TimeLexicon

if TYPE_CHECKING:
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout


@registry.tasks.register("time")
class TimeTask:
    name = "time"
    layer = Layer(
        "times",
        "sfda_times",
        "time",
        hint='Give them as Anafora XML files, or as "times" in each JSON line.',
    )
    head = "token"
    checkpoint = "clulab/roberta-timex-semeval"
    factory = "sfda_time"
    rules_factory = "sfda_time_lexicon"

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        return passage_instances(record, document)

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        if record.times is None:
            return []
        return [
            replace(item, target=bio.encode(entities, len(item.context), labels), origin="gold")
            for item, entities in annotated_passages(record, record.times)
        ]

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        entities = bio.decode(instance.target, labels) if instance.target else []
        extra = provenance(instance)
        times = tuple(replace(item, score=instance.confidence, extra=extra) for item in entities)
        return Record(instance.context, times=times, extra=extra)

    def labels(self, records: Sequence[Record]) -> list[str]:
        seen = {entity.label for record in records for entity in record.times or ()}
        # Every SCATE type gets a tag, so that adaptation can teach those that the source lacks.
        return bio.tags_for([*SCATE_TYPES, *sorted(seen - set(SCATE_TYPES))])

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        from sfda_spacy.models.transformer import Layout

        labels = checkpoint.labels
        tags = [label for label in labels if label != bio.OUTSIDE]
        if len(tags) == len(labels) or not all(tag[:2] in ("B-", "I-") for tag in tags):
            raise SfdaError(
                f"{checkpoint.name} has labels such as {', '.join(labels[:3])}, but a time tagger "
                "has O, B-TYPE and I-TYPE. Name them under id2label in its config.json."
            )
        if not any(tag[2:] in SCATE_TYPES for tag in tags):
            raise SfdaError(
                f"{checkpoint.name} has labels such as {', '.join(labels[:3])}, and none is a "
                "SCATE time type such as B-Year. It is not a time tagger."
            )
        longest = min(options.max_length or checkpoint.max_length, checkpoint.max_length)
        columns = list(range(len(labels)))
        return Layout(self.head, labels, columns, longest, normalize=options.normalize)

    def load_rules(self, sources: Sequence[str]) -> TimeLexicon:
        return TimeLexicon.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> TimeLexicon:
        return TimeLexicon.from_data(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        labels = model.labels if model else bio.tags_for(SCATE_TYPES)
        # A model alone keeps every entity, as the shared task's baseline does.
        return TimeLabeller(model, rules, labels, threshold=0.5 if rules else 0.0)


register_rule_sets("time", Path(__file__).parent)
