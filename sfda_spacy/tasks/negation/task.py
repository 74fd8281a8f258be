"""Negation: is this mention negated in its sentence?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any

from sfda_spacy.adaptation.teaching import ENCODER
from sfda_spacy.core import registry
from sfda_spacy.core.records import Annotation, Instance, Layer, Predictor
from sfda_spacy.core.task import Labeller, ModelOptions, Wording
from sfda_spacy.tasks.kinds.attribute.task import (
    NEGATION_CHECKPOINT,
    AttributeTask,
    negation_layout,
)

from . import LABELS

if TYPE_CHECKING:
    from sfda_spacy.adaptation.compression.distillation import Distillation
    from sfda_spacy.adaptation.run import Run
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout
    from sfda_spacy.reporting.subject import Subject

_PROBES = 96


@registry.tasks.register("negation")
class NegationTask(AttributeTask):
    """A span's score is the probability of "negated", whichever label it has."""

    name = "negation"
    layer = Layer(
        "spans",
        "sfda_mentions",
        "mention",
        {"negated": bool, "cue": str},
        given=True,
        extensions={
            "negated": "is_negated",
            "score": "sfda_negation_score",
            "cue": "sfda_negation_cue",
        },
        hint='Give them as a first column, a .labels file beside a .tsv, "negated" in each '
        "span, or a column named by --label-column.",
    )
    wording = Wording(
        "mentions",
        "negated mention",
        "negated mentions",
        "no mention was found. Check --terms or --mentions.",
        "A mention is affirmed whenever it is not negated. That includes possible, hypothetical "
        "and past conditions, and a relative's, so affirmed does not mean that the patient has it. "
        "The assertion task tells these apart.",
    )
    attribute = "negated"
    choices = LABELS
    denial = "negated"
    checkpoint = NEGATION_CHECKPOINT
    factory = "sfda_negation"
    rules_factory = "sfda_negation_cues"
    builtin_rules = ("sfda.negation.v1",)
    standalone_rules = True
    formats = ("semeval", "marked")
    rank = 30

    def label_of(self, span: Annotation) -> str | None:
        return None if span.negated is None else LABELS[span.negated]

    def with_label(
        self, span: Annotation, label: str, confidence: float | None = None
    ) -> Annotation:
        negated = label == LABELS[1]
        score = confidence if negated or confidence is None else 1 - confidence
        return replace(span, score=score).with_attributes(negated=negated)

    def confidence(self, span: Annotation) -> float:
        return (span.score or 0.0) if span.negated else 1 - (span.score or 0.0)

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        return negation_layout(checkpoint, options)

    def default_source(self, english: bool) -> str:
        return self.checkpoint if english else ENCODER

    def load_rules(self, sources: Sequence[str]) -> Any:
        from sfda_spacy.context.negation import NegationRules

        return NegationRules.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> Any:
        from sfda_spacy.context.negation import NegationRules

        return NegationRules.from_data(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        from .labeller import NegationLabeller

        return NegationLabeller(model, rules)

    def probes(self, run: Run, labels: Sequence[str]) -> list[Instance]:
        from .parts import mention_pairs

        return mention_pairs(run.instances, "probes", _PROBES, Random(run.seed))

    def estimate_trust(self, model: Any, run: Run, per_group: int) -> Mapping[str, float]:
        from sfda_spacy.tasks.kinds.attribute import trust

        steps = trust.weigh_by_agreement, trust.correct_by_labels, trust.fit_thresholds
        return trust.estimate(model, run, per_group, steps)

    def scorer(self) -> Scorer:
        from .evaluation import NegationScorer

        return NegationScorer(self)

    def form(self) -> Form:
        from .evaluation import NegationForm

        return NegationForm(self)

    def subject(self) -> Subject:
        from .evaluation import NegationSubject

        return NegationSubject(self)

    def distillation(self) -> Distillation:
        from .distillation import NegationDistillation

        return NegationDistillation()
