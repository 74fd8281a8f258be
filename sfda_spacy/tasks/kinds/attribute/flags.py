"""One probability for each flag of a mention, from the rules' evidence and the model's odds.

Negation has one flag, and assertion five. The rules' evidence for a flag falls in one of `GROUPS`,
and `trust` holds three settings for each flag and group, as "FLAG.GROUP.SETTING":

- `prior`: the share of such mentions that is taken to have the flag.
- `override_threshold`: the model's probability at which the decision turns.
- `model_weight`: how much of the answer is the model's. At 0 the model is not asked.

A model that was trained on labels has three more, as "FLAG.labels.SETTING". Its log odds times
`model_weight`, the pipeline's own times `own_weight`, and `bias` are added to the pipeline's own.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import compress, islice
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.context.assertion import NO_EVIDENCE, Assertion, Evidence
from sfda_spacy.context.assertion.evidence import group_of
from sfda_spacy.core.passages import mention_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.rules.induced.conventions import SUREST_ANSWER, Setting
from sfda_spacy.rules.induced.cues import UNREACHED, Readings
from sfda_spacy.rules.induced.flags import Flags, Table, log_odds, probability

GROUPS = ("sure-yes", "likely-yes", "sure-no", "likely-no", "none")
SETTINGS = ("prior", "override_threshold", "model_weight")
# A model's log odds are cut off here.
_SUREST_MODEL = 6.0
_LABEL_SETTINGS = ("model_weight", "own_weight", "bias")


@dataclass
class FlagLabeller(ABC):
    """Follows the rules, unless the model has weight in a group and passes its threshold there.

    Induced cues fill in where the written rules read no cue. Without written rules, they are
    blended with the model. Then come conventions and a model that were learnt from labels, and a
    row that a person labelled has the last word.
    """

    model: Any
    rules: Any
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5
    labels: Sequence[str] = ()
    induced: Any = None

    flags: ClassVar[Flags]
    # For each group, the `SETTINGS` that hold for every flag where `trust` has none.
    defaults: ClassVar[Mapping[str, tuple[float, float, float]]]
    # If set, a model that agrees with the rules by these log odds gives the group's prior.
    typical_log_odds: ClassVar[float | None] = None
    # Whether, without written rules, a cue is named that is too far off to set its flag alone.
    names_distant_cues: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self.labels = self.labels or self.flags.labels

    @abstractmethod
    def read_records(self, records: Sequence[Record]) -> list[Assertion]:
        """The written rules' evidence for each mention. A cue can lie in an earlier sentence."""

    @abstractmethod
    def read_instances(self, instances: Sequence[Instance]) -> list[Assertion]:
        """The written rules' evidence for each instance."""

    @abstractmethod
    def answers(
        self,
        texts: Sequence[str],
        spans: Sequence[Annotation],
        found: Sequence[Assertion],
        probs: Table,
    ) -> Iterable[Annotation]:
        """Each span with its answer, given its record's text, its evidence and its row."""

    def label(self, records: Sequence[Record]) -> list[Record]:
        instances = _instances(records) if self.model or self.induced else []
        spans = [span for r in records for span in r.spans or ()]
        texts, found, readings = self._read_notes(records, instances)
        probs = self._checked_probs(instances, found, readings, texts)
        if self.induced:
            self.induced.labelled.overrule(probs, instances, texts)
        answers = iter(self.answers(texts, spans, found, probs))
        return [r.with_layer("spans", islice(answers, len(r.spans or ()))) for r in records]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        texts = [instance.context for instance in instances]
        probs = self._checked_probs(instances, *self._read(instances), texts)
        table = self.flags.label_probs(probs)
        return [Scores.of(item.focus, [row]) for item, row in zip(instances, table, strict=True)]

    def margins(self, instances: Sequence[Instance]) -> Table:
        """How far each instance's closest flag is from the threshold, in log odds."""
        texts = [instance.context for instance in instances]
        return self._margins(self._probs(instances, *self._read(instances), texts))

    def settings_and_odds(self, records: Sequence[Record]) -> tuple[list[Setting], Table]:
        """What conventions see of each mention, and the log odds that further ones would shift."""
        instances = _instances(records)
        texts, found, readings = self._read_notes(records, instances)
        settings = list(map(_setting, instances, texts, found))
        odds = log_odds(self._unshifted(instances, found, readings), SUREST_ANSWER)
        return settings, odds + self._shifts(settings)

    def model_log_odds(self, instances: Sequence[Instance]) -> Table:
        rows = [answer.probs[0] for answer in self.model.predict(instances)]
        return log_odds(self.flags.conditional(rows), _SUREST_MODEL)

    def labelled_spans(self, record: Record) -> list[Annotation]:
        """Those that a person labelled, so that their answers are not the pipeline's."""
        if not (self.induced and self.induced.file.labelled):
            return []
        instances = _instances([record])
        labels = np.full((len(instances), len(self.flags.names)), np.nan)
        self.induced.labelled.overrule(labels, instances, [record.text] * len(instances))
        return list(compress(record.spans or (), ~np.isnan(labels).all(axis=1)))

    def known_flags(self, span: Annotation) -> dict[str, bool]:
        """Those that a labelled span gives."""
        return {flag: span.attributes[flag] for flag in self.flags.names if flag in span.attributes}

    def evidence(self, instances: Sequence[Instance]) -> list[Assertion]:
        """What the written rules read, and induced cues in their gaps."""
        return self._read(instances)[0]

    def group_table(self, instances: Sequence[Instance]) -> NDArray[np.str_]:
        """The group of each instance, for each flag."""
        return np.array(GROUPS)[self._group_numbers(self.evidence(instances))]

    def cues(self, instances: Sequence[Instance]) -> list[str]:
        """The words behind each mention's label, or "" where rules set no flag."""
        return list(map(_cue, (item.context for item in instances), self.evidence(instances)))

    @classmethod
    def default_trust(cls) -> dict[str, float]:
        return {
            f"{flag}.{group}.{name}": value
            for flag in cls.flags.names
            for group in GROUPS
            for name, value in zip(SETTINGS, cls.defaults[group], strict=True)
        }

    def skip_model_where_idle(self) -> None:
        """Stop asking the model in the groups where no answer of its own can turn a decision."""
        is_shifted = self._label_weights() or (self.induced and self.induced.file.conventions)
        if not self.rules or is_shifted:
            return
        settings = self._settings()
        ruled = settings[0] >= self.threshold
        low, high = (self._joined(settings, odds) for odds in (-_SUREST_MODEL, _SUREST_MODEL))
        idle = ((low >= self.threshold) == ruled) & ((high >= self.threshold) == ruled)
        self.trust = self.trust | {
            f"{self.flags.names[flag]}.{GROUPS[group]}.model_weight": 0.0
            for group, flag in np.argwhere(idle).tolist()
        }

    def _read(self, instances: Sequence[Instance]) -> tuple[list[Assertion], Sequence[Readings]]:
        found = self.read_instances(instances) if self.rules else self._nothing_read(len(instances))
        return self._with_induced(instances, found)

    def _read_notes(
        self, records: Sequence[Record], instances: Sequence[Instance]
    ) -> tuple[list[str], list[Assertion], Sequence[Readings]]:
        """For each mention: its note, the evidence, and what induced cues read."""
        texts = [r.text for r in records for _ in r.spans or ()]
        written = self.read_records(records) if self.rules else self._nothing_read(len(texts))
        return texts, *self._with_induced(instances, written, texts)

    def _nothing_read(self, count: int) -> list[Assertion]:
        return [Assertion(dict.fromkeys(self.flags.names, NO_EVIDENCE), None)] * count

    def _with_induced(
        self, instances: Sequence[Instance], found: list[Assertion], notes: Sequence[str] = ()
    ) -> tuple[list[Assertion], Sequence[Readings]]:
        """The evidence with induced cues in its gaps, and what those read."""
        if not self.induced:
            return found, ()
        weakest = UNREACHED if self.names_distant_cues and self.rules is None else 0
        readings = self.induced.read(instances, notes)
        for at, read in enumerate(readings):
            if not read:
                continue
            flags, offset = dict(found[at].flags), instances[at].offset if notes else 0
            for flag, label in self.flags.ranking.items():
                if flags[flag].kind == "none" and label in read and read[label].log_odds > weakest:
                    start, end = (offset + edge for edge in read[label].place)
                    flags[flag] = Evidence(True, "induced", (start, end), False)
            found[at] = found[at]._replace(flags=flags)
        return found, readings

    def _checked_probs(
        self,
        instances: Sequence[Instance],
        found: Sequence[Assertion],
        readings: Sequence[Readings],
        texts: Sequence[str],
    ) -> Table:
        """A student's teacher answers where the decision is within the student's `margin`."""
        asked: tuple[Sequence[Any], ...] = instances, found, readings, texts
        probs = self._probs(*asked)
        if margin := getattr(self.model, "margin", 0.0):
            close = np.flatnonzero(self._margins(probs) < margin).tolist()
            if close:
                some = (column and [column[at] for at in close] for column in asked)
                probs[close] = replace(self, model=self.model.teacher)._probs(*some)
        return probs

    def _margins(self, probs: Table) -> Table:
        return np.abs(log_odds(probs) - log_odds(self.threshold)).min(axis=1)

    def _probs(
        self,
        instances: Sequence[Instance],
        found: Sequence[Assertion],
        readings: Sequence[Readings],
        texts: Sequence[str],
    ) -> Table:
        probs = self._unshifted(instances, found, readings)
        weights = self._label_weights()
        if not (weights or (self.induced and self.induced.file.conventions)):
            return probs
        odds = log_odds(probs, SUREST_ANSWER)
        shifts = self._shifts(list(map(_setting, instances, texts, found)))
        alone = self.model_log_odds(instances) if weights else odds
        for at, (of_model, of_own, bias) in weights.items():
            own = odds[:, at] + shifts[:, at]
            shifts[:, at] += of_model * alone[:, at] + of_own * own + bias
        return np.where(shifts == 0, probs, probability(odds + shifts))

    def _unshifted(
        self,
        instances: Sequence[Instance],
        found: Sequence[Assertion],
        readings: Sequence[Readings],
    ) -> Table:
        if self.rules:
            return self._with_rules(instances, found)
        if self.induced:
            answers = self.model.predict(instances) if self.model else ()
            return self.induced.flag_probs(readings, answers)
        probs = self.flags.probs(self.model.predict(instances))
        return np.nan_to_num(probs, nan=self.defaults["none"][0])

    def _shifts(self, settings: Sequence[Setting]) -> Table:
        if not self.induced:
            return np.zeros((len(settings), len(self.flags.names)))
        return self.induced.conventions.shifts(settings)[:, self.flags.columns]

    def _label_weights(self) -> dict[int, list[float]]:
        """By the column of each flag that has them."""
        return {
            at: [self.trust.get(f"{flag}.labels.{name}", 0.0) for name in _LABEL_SETTINGS]
            for at, flag in enumerate(self.flags.names)
            if self.model is not None and f"{flag}.labels.model_weight" in self.trust
        }

    def _with_rules(self, instances: Sequence[Instance], found: Sequence[Assertion]) -> Table:
        settings = self._settings()[:, self._group_numbers(found), range(len(self.flags.names))]
        probs, _, weights = settings
        asked = np.flatnonzero(weights.any(axis=1))
        if self.model is None or not asked.size:
            return probs
        predicted = self.flags.probs(self.model.predict([instances[at] for at in asked.tolist()]))
        joined = self._joined(settings[:, asked], log_odds(predicted, _SUREST_MODEL))
        probs[asked] = np.where(np.isnan(joined) | (weights[asked] == 0), probs[asked], joined)
        return probs

    def _joined(self, settings: Table, model_log_odds: Any) -> Table:
        prior, threshold, weight = log_odds(settings[0]), log_odds(settings[1]), settings[2]
        # A straight line in log odds, which gives even odds at the threshold.
        joined = model_log_odds - threshold
        if self.typical_log_odds:
            joined *= prior / (np.sign(prior) * self.typical_log_odds - threshold)
        return probability((1 - weight) * prior + weight * joined)

    def _settings(self) -> Table:
        """By setting, group and flag."""
        return _settings_table(type(self), tuple(self.trust.items()))

    def _group_numbers(self, found: Sequence[Assertion]) -> NDArray[np.int64]:
        names = self.flags.names
        numbers = [GROUPS.index(group_of(one.flags[flag])) for one in found for flag in names]
        return np.array(numbers, np.int64).reshape(-1, len(names))


@lru_cache(maxsize=32)
def _settings_table(kind: type[FlagLabeller], own: tuple[tuple[str, float], ...]) -> Table:
    trust, names = kind.default_trust() | dict(own), kind.flags.names
    table = [[[trust[f"{f}.{g}.{s}"] for f in names] for g in GROUPS] for s in SETTINGS]
    return np.array(table, float)


def _cue(text: str, found: Assertion) -> str:
    cue = found.flags[found.deciding_flag].cue if found.deciding_flag else None
    return text[slice(*cue)] if cue else ""


def _setting(instance: Instance, text: str, found: Assertion) -> Setting:
    return Setting(instance, _cue(text, found), found.section or "")


def _instances(records: Sequence[Record]) -> list[Instance]:
    return [instance for record in records for instance in mention_instances(record)]
