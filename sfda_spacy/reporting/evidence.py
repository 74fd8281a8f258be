"""What a report is made from: plain data, gathered elsewhere."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.task import get_task
from sfda_spacy.evaluation.stress.examples import Example
from sfda_spacy.evaluation.stress.suite import StressResult, subject_of

# The systems whose answers are compared. A run need not have all of them.
SOURCE = "source"
MODEL = "model"  # The adapted model without rules, if it is not the source model.
RULES = "rules"
PIPELINE = "pipeline"
# The built-in rules, which no recipe or rule file can spoil. Only English text has them.
REFERENCE = "reference"


@dataclass(frozen=True)
class Decision:
    """Each system's answer to one instance, and the cue that the pipeline's rules saw in it."""

    answers: Mapping[str, Example]
    cue: Offsets | None = None

    def differ(self, first: str, second: str) -> bool:
        return self.answers[first].found != self.answers[second].found

    @property
    def settled(self) -> bool:
        """Whether the source model, if there is one, gives the second opinion's answer."""
        return SOURCE not in self.answers or self.answers[SOURCE].found == self.second.found

    @property
    def second(self) -> Example:
        """The second opinion: that of the built-in rules, or failing them the pipeline's."""
        return self.answers.get(REFERENCE) or self.answers[PIPELINE]


@dataclass(frozen=True)
class SecondLook:
    """For each find that the pipeline added or dropped, whether the source model came round."""

    added: Sequence[bool]
    dropped: Sequence[bool]


@dataclass(frozen=True)
class RoundPoint:
    """The model after a round, and what the round trained on. Round 0 is the source model."""

    number: int
    rate: float
    confidence: float
    kept: bool = True
    steps: int = 0
    labelled: int = 0
    unlabelled: int = 0
    from_source: int = 0


@dataclass(frozen=True)
class Lesson:
    """A convention, and each mention that it changed, before and after."""

    entry: Any
    changes: list[tuple[Example, Example]]


@dataclass(frozen=True)
class Evidence:
    """`sample` is drawn at random. `extra` adds likely positives to it, where those are rare.

    In `labelled`, the user's own label stands in the place of the reference's answer.
    `terms` holds the text, the label and the number of documents of each learnt term.
    """

    task: str
    sample: Sequence[Decision]
    stress: Sequence[StressResult]
    extra: Sequence[Decision] = ()
    labelled: Sequence[Decision] = ()
    own_rules: bool = False
    rounds: Sequence[RoundPoint] = ()
    rules_rate: float | None = None
    terms: Sequence[tuple[str, str, int]] = ()
    guard: Sequence[Mapping[str, Any]] = ()
    warnings: Sequence[str] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    english: bool = True
    # Whether the pipeline holds written rules, whose agreement is then no evidence for it.
    holds_rules: bool = True
    second_look: SecondLook | None = None
    flags: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # Whether the user gave rules, induced rules or labels, which the pipeline is meant to follow.
    follows_user: bool = False
    induced: str = ""
    # With the number of mentions that they were tried on.
    lessons: tuple[Sequence[Lesson], int] = ((), 0)

    def has(self, system: str) -> bool:
        return system in self.sample[0].answers

    def differing(self, first: str, second: str) -> list[Decision]:
        return [decision for decision in self.sample if decision.differ(first, second)]

    def count(self, system: str) -> int:
        """How many finds the system makes in the sample."""
        return sum(len(decision.answers[system].found) for decision in self.sample)

    @cached_property
    def subject(self) -> Any:
        return subject_of(get_task(self.task))

    @property
    def units(self) -> str:
        return get_task(self.task).wording.units

    @property
    def finds(self) -> str:
        return get_task(self.task).wording.finds
