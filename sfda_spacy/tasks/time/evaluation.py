"""The scorer, sheet, report and stress tests of time entities."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.stress.examples import Example, extend, fill, with_clause, wording
from sfda_spacy.evaluation.stress.shared import builtin
from sfda_spacy.reporting.subject import Subject
from sfda_spacy.tasks.kinds.tagging.evaluation import MarkupForm, SpanScorer

_TIMEML_TYPES = {"DATE", "TIME", "DURATION", "SET", "TIMEX3"}


class TimeScorer(SpanScorer):
    """As anaforatools, the shared task's scorer."""

    undefined = 1.0

    def is_foreign(self, records: Sequence[Record]) -> bool:
        """TimeML's times are whole expressions, which no SCATE entity can match."""
        labels = {time.label for record in records for time in record.times or ()}
        return bool(labels) and labels <= _TIMEML_TYPES


class TimeForm(MarkupForm):
    def room_for_misses(self, text: str) -> float:
        """Times hide in numbers."""
        return len(text) * (2 if re.search(r"\d", text) else 1)


class TimeSubject(Subject):
    idea = "a time entity"
    lists_terms = True

    def reference_rules(self, run: Run) -> Any:
        rules = super().reference_rules(run)
        return rules.with_terms(run.terms) if run.terms else rules


_SPARE_SENTENCE = Example("The work is going to plan.")


@builtin("AddDate", "A date added", "competence", "time")
def add_date(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    timeless = [example for example in examples if not example.marks] or [_SPARE_SENTENCE]
    for example, template in zip(cycle(timeless), cycle(wording()["time"]["dates"])):
        yield extend(example, fill(template, random))


@builtin("SwapDate", "Another date in its place", "competence", "time")
def swap_date(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    swaps = wording()["time"]["swaps"]
    for example in examples:
        # One half of "2017/18" cannot change without the other.
        if any(mark.label == "Two-Digit-Year" for mark in example.marks):
            continue
        swapped = example
        for start, end, label in sorted(example.marks, reverse=True):
            old = example.text[start:end]
            # Names replace names, and digits replace digits, so that the date keeps its form.
            fitting = [n for n in swaps.get(label, ()) if n.isdigit() == old.isdigit() and n != old]
            if fitting and (old.isalpha() or (old.isdigit() and len(old) == 4)):
                swapped = swapped.edit(start, end, random.choice(fitting))
        if swapped != example:
            yield swapped


@builtin("LookAlike", "Words and numbers that only look like time", "distraction", "time")
def look_alike(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example, template in zip(examples, cycle(wording()["time"]["clauses"])):
        yield with_clause(example, fill(template, random).text, random)
