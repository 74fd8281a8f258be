"""One probability for each flag of a mention, from the rules' evidence and the model's odds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.context.assertion import NO_EVIDENCE, Assertion, AssertionRules, Evidence
from sfda_spacy.context.flags import FLAGS, STATUS_OF_FLAG, STATUSES, deciding_flag, status_of
from sfda_spacy.context.sections import sections_in
from sfda_spacy.core.passages import mention_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.rules.induced import SUREST_ANSWER

# How often a flag is set, for each group of the rules' evidence.
RATES = {"sure-yes": 0.95, "likely-yes": 0.8, "sure-no": 0.01, "likely-no": 0.08, "none": 0.02}
GROUPS = tuple(RATES)
_SUREST_MODEL = 6.0
_NOTHING_READ = Assertion(dict.fromkeys(FLAGS, NO_EVIDENCE), None)


def group_of(evidence: Evidence) -> str:
    if evidence.kind == "none":
        return "none"
    return f"{'sure' if evidence.sure else 'likely'}-{'yes' if evidence.value else 'no'}"


@dataclass
class AssertionLabeller:
    """Follows the rules, except in the groups of evidence for which `trust` has a threshold.

    There a flag is set when the model's probability passes `trust["FLAG.GROUP.threshold"]`.
    Induced cues fill in where the written rules read none, and conventions have the last word.
    """

    model: Any
    rules: AssertionRules | None
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5
    labels: Sequence[str] = STATUSES
    induced: Any = None

    def label(self, records: Sequence[Record]) -> list[Record]:
        needed = self.model or self.induced
        instances = [i for r in records for i in mention_instances(r)] if needed else []
        # The rules read whole documents, for their headings and lists.
        found = self._with_induced(instances, [a for r in records for a in self._decide(r)])
        flags = self._probs(instances, found, [r.text for r in records for _ in r.spans or ()])
        rows = zip(found, flags.round(6).tolist(), status_probs(flags).tolist(), strict=True)
        return [
            r.with_layer("spans", [self._answer(r.text, s, *next(rows)) for s in r.spans or ()])
            for r in records
        ]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        texts = [instance.context for instance in instances]
        table = status_probs(self._probs(instances, self.assertions(instances), texts))
        return [Scores.of(item.focus, [row]) for item, row in zip(instances, table, strict=True)]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return [found.deciding_flag or "none" for found in self.assertions(instances)]

    def cues(self, instances: Sequence[Instance]) -> list[str]:
        """The words behind each mention's status, or "" where rules set no flag."""
        return list(map(_cue, (item.context for item in instances), self.assertions(instances)))

    def assertions(self, instances: Sequence[Instance]) -> list[Assertion]:
        rules = self.rules
        found = [rules.decide(i.context, i.focus)[0] if rules else _NOTHING_READ for i in instances]
        return self._with_induced([replace(item, offset=0) for item in instances], found)

    def _decide(self, record: Record) -> list[Assertion]:
        spans = [(span.start, span.end) for span in record.spans or ()]
        if self.rules is None:
            return [_NOTHING_READ] * len(spans)
        return self.rules.decide(
            record.text,
            spans,
            record.sentences,
            sections_in(record),
            written=record.written,
            day_first=record.day_first,
        )

    def _with_induced(
        self, instances: Sequence[Instance], found: list[Assertion]
    ) -> list[Assertion]:
        if not self.induced:
            return found
        filled = []
        for item, old, read in zip(instances, found, self.induced.read(instances), strict=True):
            flags = dict(old.flags)
            for flag, status in STATUS_OF_FLAG.items():
                if flags[flag].kind == "none" and status in read and read[status].log_odds > 0:
                    start, end = (item.offset + edge for edge in read[status].place)
                    flags[flag] = Evidence(True, "induced", (start, end), False)
            filled.append(old._replace(flags=flags))
        return filled

    def _probs(
        self, instances: Sequence[Instance], found: Sequence[Assertion], texts: Sequence[str]
    ) -> Table:
        probs = self._joined(instances, found) if self.rules else self._learnt(instances)
        if not (self.induced and self.induced.file.conventions):
            return probs
        shifts = self.induced.shifts(instances, list(map(_cue, texts, found)))[:, STATUS_COLUMNS]
        return np.where(shifts == 0, probs, probability(log_odds(probs, SUREST_ANSWER) + shifts))

    def _learnt(self, instances: Sequence[Instance]) -> Table:
        """The model's answers, blended with the induced cues for the flags that have any."""
        answers = self.model.predict(instances)
        probs = flag_probs(answers)
        if self.induced:
            cued = {cue.label for cue in self.induced.file.cues}
            blend = flag_probs(self.induced.blend(instances, answers))
            probs = np.where([STATUS_OF_FLAG[flag] in cued for flag in FLAGS], blend, probs)
        return np.nan_to_num(probs, nan=RATES["none"])

    def _joined(self, instances: Sequence[Instance], found: Sequence[Assertion]) -> Table:
        rows = [[GROUPS.index(group_of(one.flags[flag])) for flag in FLAGS] for one in found]
        groups = np.array(rows, np.int64).reshape(-1, len(FLAGS))
        probs = np.array(list(RATES.values()))[groups]
        table = [[self.trust.get(f"{f}.{g}.threshold", np.nan) for g in GROUPS] for f in FLAGS]
        thresholds = np.array(table)[np.arange(len(FLAGS)), groups]
        # The network is asked only where it can change the answer.
        asked = np.flatnonzero(np.isfinite(thresholds).any(axis=1))
        if self.model is None or not asked.size:
            return probs
        model = flag_probs(self.model.predict([instances[at] for at in asked.tolist()]))
        joined = probability(log_odds(model, _SUREST_MODEL) - log_odds(thresholds[asked]))
        probs[asked] = np.where(np.isnan(joined), probs[asked], joined)
        return probs

    def _answer(
        self,
        text: str,
        span: Annotation,
        found: Assertion,
        flags: Sequence[float],
        statuses: Sequence[float],
    ) -> Annotation:
        values: dict[str, Any] = {"section": found.section}
        for flag, prob in zip(FLAGS, flags, strict=True):
            is_set = values[flag] = prob >= self.threshold
            cue = found.flags[flag].cue if is_set and found.flags[flag].value else None
            values[f"{flag}_score"], values[f"{flag}_cue"] = prob, cue and text[slice(*cue)]
        status = values["status"] = status_of(values)
        values["cue"] = values.get(f"{deciding_flag(values)}_cue")
        return Annotation(
            span.start,
            span.end,
            span.label,
            score=round(statuses[STATUSES.index(status)], 6),
            fragments=span.fragments,
            extra=span.extra,
            attributes={k: v for k, v in {**span.attributes, **values}.items() if v is not None},
        )


def _cue(text: str, found: Assertion) -> str:
    cue = found.flags[found.deciding_flag].cue if found.deciding_flag else None
    return text[slice(*cue)] if cue else ""


Table = NDArray[np.float64]

# For each flag, the column of its status.
STATUS_COLUMNS = [STATUSES.index(STATUS_OF_FLAG[flag]) for flag in FLAGS]
_BY_RANK = [FLAGS.index(flag) for flag in STATUS_OF_FLAG]
_BY_FLAG = np.argsort(_BY_RANK)


def flag_probs(answers: Sequence[Scores]) -> Table:
    """Each flag's probability, given that none outranks it. NaN where one likely does."""
    statuses = np.array([item.probs[0] for item in answers], float).reshape(-1, len(STATUSES))
    ranked = statuses[:, STATUS_COLUMNS][:, _BY_RANK]
    left = 1 - (ranked.cumsum(axis=1) - ranked)
    return np.where(left > 0.5, ranked / left.clip(0.5), np.nan).clip(0, 1)[:, _BY_FLAG]


def status_probs(flags: Table) -> Table:
    ranked = flags[:, _BY_RANK]
    left = np.cumprod(np.hstack([np.ones((len(flags), 1)), 1 - ranked]), axis=1)
    statuses = np.empty((len(flags), len(STATUSES)))
    statuses[:, STATUS_COLUMNS] = (ranked * left[:, :-1])[:, _BY_FLAG]
    statuses[:, 0] = left[:, -1]
    return statuses


def log_odds(probs: Any, surest: float = 20.0) -> Table:
    probs = np.clip(probs, 1e-9, 1 - 1e-9)
    return np.log(probs / (1 - probs)).clip(-surest, surest)


def probability(odds: Table) -> Table:
    return 1 / (1 + np.exp(-odds))
