"""Running every registered stress test on several systems."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any, Protocol, runtime_checkable

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.task import Task, get_task

from .examples import EVERY_TASK, KINDS, Example, Mark, StressTest

# Gives each example back with the system's own answer as its marks.
System = Callable[[Sequence[Example]], list[Example]]

# Shorter sentences are used first, because a model's time goes with their length.
_SHORT, _LONGEST = 160, 400
_TRIES_FOR_EACH_EXAMPLE = 10


@dataclass(frozen=True)
class StressResult:
    """One test's examples, and each system's answers to them."""

    name: str
    title: str
    kind: str
    examples: Sequence[Example]
    answers: Mapping[str, Sequence[Example]]

    def passes(self, system: str) -> list[bool]:
        pairs = zip(self.examples, self.answers[system], strict=True)
        return [wanted.found == given.found for wanted, given in pairs]


@runtime_checkable
class Reported(Protocol):
    """A task with a `reporting.subject.Subject`, for the stress tests and the report."""

    def subject(self) -> Any: ...


def subject_of(task: Task) -> Any:
    if not isinstance(task, Reported):
        raise SfdaError(f"The {task.name} task has no report or stress tests.")
    return task.subject()


def run_stress_tests(
    task: str,
    settled: Sequence[Example],
    systems: Mapping[str, System],
    *,
    size: int,
    seed: int,
    warn: Callable[[str], None],
) -> list[StressResult]:
    """Up to `size` examples for each test. A test that makes none is left out."""
    pool = _balanced([example for example in settled if len(example.text) <= _LONGEST])
    results, skipped = [], subject_of(get_task(task)).skipped_tests
    for name, factory in sorted(registry.stress.get_all().items()):
        if name in skipped:
            continue
        try:
            test = factory()
            examples = _examples(test, task, pool, size, Random(f"{seed} {name}"))
        except Exception as error:  # Someone's faulty test must not cost them a finished run.
            # Other messages may quote the text that the test was given.
            cause = str(error) if isinstance(error, _Unusable) else f"raised {type(error).__name__}"
            warn(f'The stress test "{name}" was left out: it {cause}.')
            continue
        if examples:
            answers = {key: system(examples) for key, system in systems.items()}
            results.append(StressResult(name, test.title, test.kind, examples, answers))
    return sorted(results, key=lambda result: KINDS.index(result.kind))


def passes(results: Sequence[StressResult], system: str) -> list[bool]:
    return [passed for result in results for passed in result.passes(system)]


class _Unusable(SfdaError):
    pass


def _balanced(examples: Sequence[Example]) -> tuple[Example, ...]:
    """Alternate between examples with and without a finding, so that saying nothing cannot pass."""
    ordered = sorted(examples, key=lambda example: len(example.text) > _SHORT)
    sides = [e for e in ordered if e.found], [e for e in ordered if not e.found]
    return tuple(example for example in chain(*zip_longest(*sides)) if example is not None)


def _examples(
    test: StressTest, task: str, pool: Sequence[Example], size: int, random: Random
) -> list[Example]:
    if not isinstance(test, StressTest):
        raise _Unusable("is no function that returns a StressTest")
    if test.kind not in KINDS:
        raise _Unusable(f"needs one of these kinds: {', '.join(KINDS)}")
    if task not in test.tasks and EVERY_TASK not in test.tasks:
        return []
    made = islice(test.make(pool, random), size * _TRIES_FOR_EACH_EXAMPLE)
    choices = subject_of(get_task(task)).choices
    return list(dict.fromkeys(_checked(example, choices) for example in made))[:size]


def _checked(example: Example, choices: Sequence[str]) -> Example:
    if not isinstance(example, Example):
        raise _Unusable("yields something other than an Example")
    marks = tuple(Mark(*mark) for mark in example.marks)
    if not all(0 <= start < end <= len(example.text) for start, end, _ in marks):
        raise _Unusable("yields a mark that lies outside its text")
    if choices and (len(marks) != 1 or marks[0].label not in choices):
        names = " or ".join(f'"{choice}"' for choice in reversed(choices))
        raise _Unusable(f"must give each example one mark, {names}")
    return Example(example.text, marks, *choices[:1])
