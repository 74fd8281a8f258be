"""One probability for each flag of a mention, from the rules' evidence and the model's odds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.passages import mention_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores

from .flags import FLAGS, STATUS_OF_FLAG, STATUSES, deciding_flag, status_of
from .rules import Assertion, AssertionRules, Evidence
from .sections import sections_in

Table = NDArray[np.float64]

# For each group of the rules' evidence: how often the flag is set, and the model's weight.
PRIORS = {
    "sure-yes": (0.95, 0.0),
    "likely-yes": (0.8, 0.25),
    "sure-no": (0.01, 0.0),
    "likely-no": (0.08, 0.5),
    "none": (0.02, 1.0),
}
GROUPS = tuple(PRIORS)
SUREST_MODEL = 6.0
_RANKED = [FLAGS.index(flag) for flag in STATUS_OF_FLAG]
_COLUMNS = [STATUSES.index(status) for status in STATUS_OF_FLAG.values()]


def group_of(evidence: Evidence) -> str:
    if evidence.kind == "none":
        return "none"
    return f"{'sure' if evidence.sure else 'likely'}-{'yes' if evidence.value else 'no'}"


def flag_probs(statuses: Table) -> tuple[Table, Table]:
    """Each flag's probability if no flag outranks it, and the probability that none does."""
    ranked = statuses[:, _COLUMNS]
    open_ = 1 - (ranked.cumsum(axis=1) - ranked)
    order = np.argsort(_RANKED)
    return (ranked / open_.clip(1e-6)).clip(0, 1)[:, order], open_.clip(0, 1)[:, order]


def status_probs(flags: Table) -> Table:
    """The inverse of `flag_probs`."""
    ranked = flags[:, _RANKED]
    unset = np.cumprod(np.hstack([np.ones((len(flags), 1)), 1 - ranked]), axis=1)
    statuses = np.empty((len(flags), len(STATUSES)))
    statuses[:, _COLUMNS], statuses[:, 0] = ranked * unset[:, :-1], unset[:, -1]
    return statuses


def log_odds(probs: Any) -> Table:
    probs = np.clip(probs, 1e-9, 1 - 1e-9)
    return np.log(probs / (1 - probs))


@dataclass
class AssertionLabeller:
    """A flag's log odds are `bias + weight * the model's`, by flag and group of evidence."""

    model: Any
    rules: AssertionRules | None
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5
    labels: Sequence[str] = STATUSES

    def label(self, records: Sequence[Record]) -> list[Record]:
        instances = [i for r in records for i in mention_instances(r)] if self.model else []
        # The rules read whole documents, for their headings and lists.
        assertions = [found for record in records for found in self._decide(record)]
        flags = self._probs(instances, assertions)
        rows = zip(flags.round(6).tolist(), status_probs(flags).round(6).tolist(), strict=True)
        given = iter(assertions)
        return [
            record.with_layer(
                "spans",
                [
                    self._answer(record.text, span, *next(rows), next(given, None))
                    for span in record.spans or ()
                ],
            )
            for record in records
        ]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        table = status_probs(self._probs(instances, self.assertions(instances)))
        return [Scores.of(item.focus, [row]) for item, row in zip(instances, table, strict=True)]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        groups = []
        for found in self.assertions(instances):
            flag = deciding_flag({name: item.value for name, item in found.flags.items()})
            groups.append(flag or "none")
        return groups or ["none"] * len(instances)

    def assertions(self, instances: Sequence[Instance]) -> list[Assertion]:
        rules = self.rules
        return [rules.decide(i.context, i.focus)[0] for i in instances] if rules else []

    def _decide(self, record: Record) -> list[Assertion]:
        if not (self.rules and record.spans):
            return []
        spans = [(span.start, span.end) for span in record.spans]
        return self.rules.decide(record.text, spans, record.sentences, sections_in(record))

    def _probs(self, instances: Sequence[Instance], assertions: Sequence[Assertion]) -> Table:
        if self.model is not None:
            rows = [scores.probs[0] for scores in self.model.predict(instances)]
            model, heard = flag_probs(np.array(rows, np.float64).reshape(-1, len(STATUSES)))
            if self.rules is None:
                return model * (heard > 0.5)
        groups = [[GROUPS.index(group_of(a.flags[flag])) for flag in FLAGS] for a in assertions]
        cells = np.arange(len(FLAGS)), np.array(groups, np.int64).reshape(-1, len(FLAGS))
        rate, bias, weight = self._parameters()[:, *cells]
        if self.model is None:
            return rate
        joined = bias + weight * log_odds(model).clip(-SUREST_MODEL, SUREST_MODEL)
        # One status hides the flags under it, so on those the rules decide alone.
        return np.where(heard > 0.5, 1 / (1 + np.exp(-joined)), rate)

    def _parameters(self) -> Table:
        """The rate, the bias and the weight, by flag and group."""
        table = np.empty((3, len(FLAGS), len(GROUPS)))
        for row, flag in enumerate(FLAGS):
            for column, (group, (rate, weight)) in enumerate(PRIORS.items()):
                usual = {"rate": rate, "bias": float(log_odds(rate)), "weight": weight}
                held = (self.trust.get(f"{flag}.{group}.{n}", v) for n, v in usual.items())
                table[:, row, column] = list(held)
        return table

    def _answer(
        self,
        text: str,
        span: Annotation,
        flags: Sequence[float],
        statuses: Sequence[float],
        found: Assertion | None,
    ) -> Annotation:
        values: dict[str, Any] = {"section": found.section if found else None}
        for flag, prob in zip(FLAGS, flags, strict=True):
            is_set = values[flag] = prob >= self.threshold
            cue = found.flags[flag].cue if found and found.flags[flag].value and is_set else None
            values[f"{flag}_score"], values[f"{flag}_cue"] = prob, cue and text[cue[0] : cue[1]]
        status = values["status"] = status_of(values)
        values["cue"] = values.get(f"{deciding_flag(values)}_cue")
        attributes = {n: v for n, v in {**span.attributes, **values}.items() if v is not None}
        return Annotation(
            span.start,
            span.end,
            span.label,
            score=statuses[STATUSES.index(status)],
            fragments=span.fragments,
            extra=span.extra,
            attributes=attributes,
        )
