"""Checkpoints and corpora with two labels: entailment, and all the rest."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.scoring import Comparison, Outcome
from sfda_spacy.tasks.kinds.text_pair.scorer import TextPairScorer

from .verdict import CONTRADICTION, ENTAILMENT, NEUTRAL

_CONTRADICTION_SHARE = 0.01


class NliScorer(TextPairScorer):
    """Gold data with entailment and one other label has no way to tell the other two apart."""

    def comparable(
        self, gold: Sequence[Record], predicted: Sequence[Record], options: Comparison
    ) -> tuple[Sequence[Record], Sequence[Record]]:
        gold, predicted = super().comparable(gold, predicted, options)
        if (rest := _rest(map(self.task.label_of, gold))) is None:
            return gold, predicted
        return gold, [_merged(record, rest) for record in predicted]

    def details(self, items: Sequence[Outcome], answers: Sequence[Record]) -> dict[str, Any]:
        two_way = _rest(item.span.label for item in items if item.gold) is not None
        return super().details(items, answers) | {"two_way": two_way}

    def remarks(self, result: Mapping[str, Any]) -> Iterable[str]:
        yield from super().remarks(result)
        if result.get("two_way"):
            yield "The gold data has two labels, so this is entailment against the rest"


def _rest(labels: Iterable[str | None]) -> str | None:
    seen = {label for label in labels if label}
    return (seen - {ENTAILMENT}).pop() if len(seen) == 2 and ENTAILMENT in seen else None


def _merged(record: Record, rest: str) -> Record:
    if record.attributes["label"] == ENTAILMENT:
        return record
    scores = {rest: 1 - record.attributes["scores"][ENTAILMENT]}
    return replace(record, attributes={**record.attributes, "label": rest, "scores": scores})


def add_contradiction(module: Any, rest: int) -> None:
    """Give a two-way head a third output, which adaptation can train.

    It takes a small share of the `rest` label's probability, so that of entailment stays as it was.
    """
    import torch

    body = set(module.base_model.modules())
    layer = [m for m in module.modules() if isinstance(m, torch.nn.Linear) and m not in body][-1]
    rows = [0, 1, rest]
    layer.weight = torch.nn.Parameter(layer.weight.detach()[rows])
    if layer.bias is not None:
        bias = layer.bias.detach()[rows]
        bias[rest] += math.log(1 - _CONTRADICTION_SHARE)
        bias[2] += math.log(_CONTRADICTION_SHARE)
        layer.bias = torch.nn.Parameter(bias)
    layer.out_features = module.num_labels = 3
    names = {rest: NEUTRAL, 1 - rest: ENTAILMENT, 2: CONTRADICTION}
    module.config.id2label = dict(sorted(names.items()))
    module.config.label2id = {name: index for index, name in names.items()}
