"""Negation: is this mention negated in its sentence?"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Instance, Layer, Predictor, Record
from sfda_spacy.core.task import Labeller, ModelOptions, provenance
from sfda_spacy.rules.loading import register_rule_sets

from .labeller import LABELS, NegationLabeller, mention_instances, negation_scores
from .rules import NegationRules

if TYPE_CHECKING:
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout

OFFICIAL_MAX_LENGTH = 128
_NEGATED = re.compile(r"(is_?)?negated|negation|neg|absent|true|yes|(label_)?1")
_AFFIRMED = re.compile(
    r"(not|non|un)[ _-]?negated|affirm(ed|ative)|asserted|present|pos|false|no|-1|(label_)?0"
)


@registry.tasks.register("negation")
class NegationTask:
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
    head = "sequence"
    checkpoint = "tmills/roberta_sfda_sharpseed"
    factory = "sfda_negation"
    rules_factory = "sfda_negation_cues"

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        return mention_instances(record, document)

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        return [
            replace(instance, target=negation_scores(instance, span.negated), origin="gold")
            for instance, span in zip(self.instances(record), record.spans or (), strict=True)
            if span.negated is not None
        ]

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        negated = float(instance.target.probs[0, 1]) if instance.target else 0.0
        score = instance.confidence if negated >= 0.5 else 1 - instance.confidence
        extra = provenance(instance)
        span = Annotation(*instance.focus[0], "MENTION", negated >= 0.5, score, extra=extra)
        return Record(instance.context, spans=(span,), extra=extra, excerpt=True)

    def labels(self, records: Sequence[Record]) -> list[str]:
        return list(LABELS)

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        from sfda_spacy.models.transformer import Layout

        legacy = checkpoint.legacy or checkpoint.name == self.checkpoint
        negated = _negated_column(checkpoint, options.negated_label)
        longest = options.max_length or (OFFICIAL_MAX_LENGTH if legacy else checkpoint.max_length)
        return Layout(
            self.head,
            list(LABELS),
            [1 - negated, negated],
            min(longest, checkpoint.max_length),
            marker_spaces=not legacy if options.marker_spaces is None else options.marker_spaces,
            normalize=options.normalize,
        )

    def load_rules(self, sources: Sequence[str]) -> NegationRules:
        return NegationRules.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> NegationRules:
        return NegationRules.from_data(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        return NegationLabeller(model, rules)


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


register_rule_sets("negation", Path(__file__).parent)
