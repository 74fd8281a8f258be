"""The reasoner decides where it is sure, and the model elsewhere."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Instance, Record, Scores
from sfda_spacy.quantities.lexicon import Lexicon
from sfda_spacy.tasks.kinds.base import rebuild_outputs, texts_of
from sfda_spacy.tasks.kinds.text_pair.task import TextPairTask

from . import qreas, reasoner
from .verdict import CONTRADICTION, ENTAILMENT, LABELS, NEUTRAL, Verdict

# The scores that stand for a reasoner's answer. They are conventions, and not estimates.
_SURE, _UNSURE = 0.96, 0.5


@dataclass
class NliLabeller:
    """A pair is entailed only if that label scores at least `threshold`.

    Where the reasoner is unsure about numbers, `trust["reasoner"]` is added to the model's logit
    for the reasoner's label.
    """

    model: Any
    rules: Lexicon | None
    task: TextPairTask
    labels: Sequence[str] = LABELS
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.0

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        answers = zip(instances, self._answers(instances), strict=True)
        return [Scores.of(item.focus, [probs]) for item, (probs, _) in answers]

    def label(self, records: Sequence[Record]) -> list[Record]:
        instances = [item for record in records for item in self.task.instances(record)]
        labelled = []
        for record, (probs, reason) in zip(records, self._answers(instances), strict=True):
            scores = {name: round(float(probs[LABELS.index(name)]), 6) for name in sorted(LABELS)}
            allowed = [n for n in LABELS if n != ENTAILMENT or scores[n] >= self.threshold]
            answer = {"label": max(allowed, key=scores.__getitem__), "scores": scores}
            attributes = {**record.attributes, **answer, "reason": reason}
            labelled.append(replace(record, attributes=attributes))
        return labelled

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        verdicts = map(self._verdict, instances)
        return [verdict.label if verdict and verdict.sure else "unsure" for verdict in verdicts]

    def _verdict(self, instance: Instance) -> Verdict | None:
        if self.rules is None:
            return None
        judge = qreas.judge if self.rules.reasoner == "q-reas" else reasoner.judge
        return judge(*texts_of(instance.context, instance.focus[0]), self.rules)

    def _answers(self, instances: Sequence[Instance]) -> list[tuple[NDArray[np.float32], str]]:
        verdicts = list(map(self._verdict, instances))
        left = [i for i, v in zip(instances, verdicts, strict=True) if not (v and v.sure)]
        guesses = iter(self.model.predict(left) if self.model and left else ())
        answers = []
        for verdict in verdicts:
            if verdict and (verdict.sure or self.model is None):
                answers.append((_as_probs(verdict), verdict.reason))
            else:
                notes = f"; the reasoner is unsure: {verdict.reason}" if verdict else ""
                answers.append((self._shifted(next(guesses).probs[0], verdict), f"model{notes}"))
        return answers

    def _shifted(self, probs: NDArray[np.float32], verdict: Verdict | None) -> NDArray[np.float32]:
        if verdict is None or not verdict.has_numbers:
            return probs
        odds = probs.copy()
        odds[LABELS.index(verdict.label)] *= np.exp(self.trust.get("reasoner", 0.0))
        return odds / odds.sum()


def _as_probs(verdict: Verdict) -> NDArray[np.float32]:
    share = _SURE if verdict.sure else _UNSURE
    probs = [share if label == verdict.label else (1 - share) / 2 for label in LABELS]
    return np.array(probs, dtype=np.float32)


_CONTRADICTION_SHARE = 0.01


def add_contradiction(module: Any, rest: int) -> None:
    """Give a two-way head a third output, which adaptation can train.

    It takes a small share of the `rest` label's probability, so that of entailment stays as it was.
    """
    import torch

    body = set(module.base_model.modules())
    layer = [m for m in module.modules() if isinstance(m, torch.nn.Linear) and m not in body][-1]
    labels = [NEUTRAL if row == rest else ENTAILMENT for row in (0, 1)] + [CONTRADICTION]
    shifts = [0.0, 0.0, math.log(_CONTRADICTION_SHARE)]
    shifts[rest] = math.log(1 - _CONTRADICTION_SHARE)
    rebuild_outputs(module, layer, labels, [0, 1, rest], shifts)
