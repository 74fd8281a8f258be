"""Time expressions: which stretches of text are SCATE entities, and of which type?"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Layer, Predictor, Record
from sfda_spacy.core.task import Labeller, Wording
from sfda_spacy.models import bio
from sfda_spacy.tasks.kinds.tagging.task import TaggingTask
from sfda_spacy.temporal import SCATE_TYPES

if TYPE_CHECKING:
    from sfda_spacy.adaptation.compression.distillation import Distillation
    from sfda_spacy.adaptation.run import Run
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.reporting.subject import Subject

# Dates and doses hold several entities in what spaCy would keep as one token.
_INFIXES = [r"(?<=\d)[/:\-.](?=\d)", r"(?<=\d)(?=[^\W\d])", r"(?<=[^\W\d])(?=\d)"]


@registry.tasks.register("time")
class TimeTask(TaggingTask):
    name = "time"
    layer = Layer(
        "times",
        "sfda_times",
        "time",
        hint='Give them as Anafora XML files, or as "times" in each JSON line.',
    )
    wording = Wording("passages", "time entity", "time entities")
    types = SCATE_TYPES
    checkpoint = "clulab/roberta-timex-semeval"
    factory = "sfda_time"
    rules_factory = "sfda_time_lexicon"
    builtin_rules = ("sfda.time.v1",)
    standalone_rules = True
    formats = ("anafora", "anafora-spans")
    rank = 40

    def tags(self, checkpoint: Checkpoint) -> list[str]:
        labels = super().tags(checkpoint)
        if not any(tag[2:] in SCATE_TYPES for tag in labels):
            raise SfdaError(
                f"{checkpoint.name} has labels such as {', '.join(labels[:3])}, and none is a "
                "SCATE time type such as B-Year. It is not a time tagger."
            )
        return labels

    def load_rules(self, sources: Sequence[str]) -> Any:
        from sfda_spacy.temporal.lexicon import TimeLexicon

        return TimeLexicon.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> Any:
        from sfda_spacy.temporal.lexicon import TimeLexicon

        return TimeLexicon.from_data(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        from .labeller import TimeLabeller

        labels = model.labels if model else bio.tags_for(SCATE_TYPES)
        # A model alone keeps every entity, as the shared task's baseline does.
        return TimeLabeller(model, rules, labels, threshold=0.5 if rules else 0.0)

    def customise(self, nlp: Any) -> None:
        from spacy.util import compile_infix_regex

        infixes = [*(nlp.Defaults.infixes or ()), *_INFIXES]
        nlp.tokenizer.infix_finditer = compile_infix_regex(infixes).finditer

    def further_steps(self, nlp: Any) -> list[Any]:
        from .component import TimeCues, has_cues

        return [] if has_cues(nlp) else [TimeCues(nlp, "sfda_time_cues", day_first=False)]

    def finisher(self, nlp: Any, format: str) -> Callable[[Record], Record]:
        from .component import has_cues, hints_of, shaped

        keeps_cues = bool(nlp.path) and has_cues(nlp)
        return partial(shaped, format=format, keeps_cues=keeps_cues, hints=hints_of(nlp))

    def run_files(self, run: Run) -> Mapping[str, str]:
        from sfda_spacy.temporal.lexicon import terms_file

        return {"terms.yml": terms_file(run.terms)}

    def estimate_trust(self, model: Any, run: Run, per_group: int) -> Mapping[str, float]:
        from .parts import estimate

        return estimate(model, run, per_group)

    def scorer(self) -> Scorer:
        from .evaluation import TimeScorer

        return TimeScorer(self)

    def form(self) -> Form:
        from .evaluation import TimeForm

        return TimeForm(self)

    def subject(self) -> Subject:
        from .evaluation import TimeSubject

        return TimeSubject(self)

    def distillation(self) -> Distillation:
        from .distillation import TimeDistillation

        return TimeDistillation()
