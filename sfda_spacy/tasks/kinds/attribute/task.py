"""A task that gives each mention one of a few labels."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.passages import mention_instances
from sfda_spacy.core.records import Annotation, Instance, Predictor, Record, Scores
from sfda_spacy.core.task import Labeller, ModelOptions, provenance

from ..base import MentionTask

if TYPE_CHECKING:
    from sfda_spacy.adaptation.compression.distillation import Distillation
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout
    from sfda_spacy.reporting.subject import Subject
    from sfda_spacy.rules.induced.flags import Flags

# The shared task's, which both negation and assertion start from.
NEGATION_CHECKPOINT = "tmills/roberta_sfda_sharpseed"
_OFFICIAL_MAX_LENGTH = 128
_NEGATED = re.compile(r"(is_?)?negated|negation|neg|absent|true|yes|(label_)?1")
_AFFIRMED = re.compile(
    r"(not|non|un)[ _-]?negated|affirm(ed|ative)|asserted|present|pos|false|no|-1|(label_)?0"
)


class AttributeTask(MentionTask):
    """The answer is a span's `attribute`, one of `choices`. The first means "nothing to report"."""

    head = "sequence"
    takes_mentions = True
    # What a model of entailment is asked about a mention, and the label for a contradiction.
    hypothesis = "There is {}."
    denial = ""

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        return mention_instances(record, document)

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        return [
            replace(
                item,
                target=Scores.of(item.focus, [[n == label for n in self.choices]]),
                origin="gold",
            )
            for item, span in zip(self.instances(record), record.spans or (), strict=True)
            if (label := self.label_of(span)) is not None
        ]

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        best = int(instance.target.probs[0].argmax()) if instance.target else 0
        span = Annotation(*instance.focus[0], "MENTION", extra=provenance(instance))
        span = self.with_label(span, labels[best], instance.confidence)
        return Record(instance.context, spans=(span,), extra=span.extra, excerpt=True)

    def labels(self, records: Sequence[Record]) -> list[str]:
        return list(self.choices)

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        from sfda_spacy.models.checkpoint import mention_markers
        from sfda_spacy.models.transformer import Layout

        if sorted(checkpoint.labels) != sorted(self.choices):
            raise SfdaError(
                f"{checkpoint.name} has the labels {', '.join(checkpoint.labels)}, but the "
                f"{self.name} task has {', '.join(self.choices)}. `sfda train` makes a checkpoint."
            )
        return Layout(
            self.head,
            list(self.choices),
            [checkpoint.labels.index(choice) for choice in self.choices],
            min(options.max_length or checkpoint.max_length, checkpoint.max_length),
            marker_spaces=options.marker_spaces is not False,
            normalize=options.normalize,
            reads="mention",
            markers=mention_markers(checkpoint, options.markers),
        )

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        from .labeller import AttributeLabeller

        return AttributeLabeller(model, rules, self.choices, self)

    def flags(self, labels: Sequence[str]) -> Flags:
        """Where cues of several labels reach a mention, the earlier label wins."""
        from sfda_spacy.rules.induced.flags import Flags

        return Flags(labels[1:], labels, {label: label for label in labels[1:]})

    def induce(
        self, instances: Sequence[Instance], models: Sequence[Predictor], allowed: Collection[str]
    ) -> Any:
        from sfda_spacy.adaptation.induction.cues import induce_cues

        return induce_cues(instances, models, self.flags(models[0].labels), allowed)

    def induced_from_data(
        self, data: Mapping[str, Any], labels: Sequence[str], name: str = "The induced rules"
    ) -> Any:
        from sfda_spacy.rules.induced.cues import InducedCues

        return InducedCues.from_data(data, self.flags(labels), name)

    def confirm_induced(
        self, induced: Any, instances: Sequence[Instance], answers: Sequence[Scores]
    ) -> Any:
        from sfda_spacy.adaptation.induction.cues import confirmed_cues

        return confirmed_cues(induced, instances, answers)

    def open_teacher(self, name: str, labels: Sequence[str]) -> Predictor:
        from sfda_spacy.models.entailment import open_entailment_teacher

        teacher = self.denial and open_entailment_teacher(
            name, self.hypothesis, labels, self.denial
        )
        return teacher or super().open_teacher(name, labels)

    def scorer(self) -> Scorer:
        from .evaluation import AttributeScorer

        return AttributeScorer(self)

    def subject(self) -> Subject:
        from .evaluation import AttributeSubject

        return AttributeSubject(self)

    def distillation(self) -> Distillation:
        from .distillation import AttributeDistillation

        return AttributeDistillation()

    def form(self) -> Form:
        from .evaluation import ChoiceForm

        return ChoiceForm(self)


def negation_layout(checkpoint: Checkpoint, options: ModelOptions) -> Layout:
    """How to use a classifier of negation, or of entailment, as one of affirmed and negated."""
    from sfda_spacy.models.checkpoint import mention_markers
    from sfda_spacy.models.entailment import entailment_columns, entailment_layout
    from sfda_spacy.models.transformer import Layout

    labels = ["affirmed", "negated"]
    if columns := entailment_columns(checkpoint.labels):
        return entailment_layout(
            checkpoint, options, AttributeTask.hypothesis, labels, columns[::2]
        )
    legacy = checkpoint.legacy or checkpoint.name == NEGATION_CHECKPOINT
    negated = _negated_column(checkpoint, options.negated_label)
    longest = options.max_length or (_OFFICIAL_MAX_LENGTH if legacy else checkpoint.max_length)
    return Layout(
        "sequence",
        labels,
        [1 - negated, negated],
        min(longest, checkpoint.max_length),
        marker_spaces=not legacy if options.marker_spaces is None else options.marker_spaces,
        normalize=options.normalize,
        markers=mention_markers(checkpoint, options.markers),
    )


def _negated_column(checkpoint: Checkpoint, chosen: str | None) -> int:
    labels = checkpoint.labels
    if len(labels) != 2:
        raise SfdaError(
            f"{checkpoint.name} has {len(labels)} labels, but a negation classifier has two: "
            "not negated and negated."
        )
    for column in (1, 0):
        negated, affirmed = labels[column], labels[1 - column]
        named = _NEGATED.fullmatch(negated.lower()) and _AFFIRMED.fullmatch(affirmed.lower())
        if named if chosen is None else negated == str(chosen):
            return column
    raise SfdaError(
        f"{checkpoint.name} has the labels {labels[0]} and {labels[1]}, and neither is known to "
        "mean negated. If one does, name it with --checkpoint.negated_label."
    )
