"""Which plans the same note goes on to report as carried out."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sfda_spacy.core.records import Offsets

from ..outcomes import done_next, is_repeat, repetitions, reported_done
from ..sections import Section
from .evidence import Assertion

LONGEST_TITLE = 300

_PLANS = ("treatment", "procedure", "intent", "ahead")
# Cues of the kinds `following` and `drug` also name allergies, which giving the drug does not undo.
_PLANNING = re.compile(r"(?i)plan|recommend|need|require|candidate|option|due|consider|suggest")


class _Report(NamedTuple):
    """Where the note tells that something was done, and the words that say so."""

    position: int
    cue: Offsets


def is_plan(text: str, assertion: Assertion) -> bool:
    value, kind, cue, _ = assertion.flags["hypothetical"]
    if kind in ("following", "drug") and cue:
        return value and bool(_PLANNING.search(text, *cue))
    return value and (kind in _PLANS or (kind, assertion.section) == ("section", "plan"))


class Reports:
    """`judge` gives the assertions of a note's spans, each from its own sentence and section."""

    def __init__(
        self,
        text: str,
        sections: Sequence[Section],
        judge: Callable[[Sequence[Offsets]], list[Assertion]],
    ) -> None:
        self._text, self._judge = text, judge
        procedures = [section for section in sections if section.category == "procedure"]
        # An operative note names its procedure at the top. What it plans before the account of the
        # operation, or else in its indications, is that one.
        self._title = procedures[0] if procedures else None
        reasons = [section.end for section in sections if section.category == "chief_complaint"]
        self._account = max([*reasons[:1], *(one.heading[0] for one in procedures)], default=0)
        self._last: dict[str, dict[bool, _Report]] = {}

    def carried_out(self, start: int, end: int) -> Offsets | None:
        """The words that report the plan at these characters as done."""
        text = self._text
        if (name := text[start:end].lower()) not in self._last:
            self._last[name] = self._last_reports(start, end)
        report = self._last[name].get(is_repeat(text, start))
        return report.cue if report and report.position > start else done_next(text, end)

    def _last_reports(self, start: int, end: int) -> dict[bool, _Report]:
        """The last report of the mention's words, and the last of a repeat of it."""
        text = self._text
        told = {span: self._report(*span) for span in repetitions(text, start, end)}
        reports = {span: report for span, report in told.items() if report}
        last: dict[bool, _Report] = {}
        for span, assertion in zip(reports, self._judge(list(reports)), strict=True):
            if assertion.status == "present":
                again = is_repeat(text, span[0])
                last[again] = max(reports[span], last.get(again, reports[span]))
        return last

    def _report(self, start: int, end: int) -> _Report | None:
        title = self._title
        if title and title.heading[1] <= start < min(title.end, title.heading[1] + LONGEST_TITLE):
            return _Report(self._account, title.heading)
        cue = reported_done(self._text, start, end)
        return _Report(start, cue) if cue else None
