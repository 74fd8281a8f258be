"""Asking the source model again about each changed decision, with the rest of the sentence cut.

A model that is lost in a long sentence mostly reads its one clause well, in any language that it
knows. Nothing is trained on these answers, and the doubt goes to the source model: a new find must
show in the mention's own clause, and a dropped one must vanish even with its whole list in view.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from sfda_spacy.evaluation.stress.examples import Example
from sfda_spacy.evaluation.stress.suite import System

from .evidence import PIPELINE, SOURCE, Decision, SecondLook

_MOST_CHANGES = 300
_CLAUSE, _LIST = re.compile(r"[,.;:()、。，；]"), re.compile(r"[.;:()。；]")
# Words kept on the side where cues stand, in a clause and in a list, and on the other side.
_IN_CLAUSE, _IN_LIST, _OTHER_SIDE = 6, 9, 2


def second_look(decisions: Sequence[Decision], source: System, cues_follow: bool) -> SecondLook:
    changed = [item for item in decisions if item.differ(SOURCE, PIPELINE)][:_MOST_CHANGES]
    answers = [item.answers[PIPELINE] for item in changed]
    again = source([_cut(answer, cues_follow) for answer in answers])
    upheld: dict[bool, list[bool]] = {True: [], False: []}
    for answer, second in zip(answers, again, strict=True):
        upheld[bool(answer.found)].append(answer.marks[0].label == second.marks[0].label)
    return SecondLook(upheld[True], upheld[False])


def _cut(example: Example, cues_follow: bool) -> Example:
    text, (start, end, _) = example.text, example.marks[0]
    cue_side = (_CLAUSE, _IN_CLAUSE) if example.found else (_LIST, _IN_LIST)
    left, right = ((_CLAUSE, _OTHER_SIDE), cue_side)[:: 1 if cues_follow else -1]
    first = start - _reach(text[:start][::-1], *left)
    last = end + _reach(text[end:], *right)
    shift = example.edit(0, first, "") if first else example
    return Example(f"{text[first:last]}.", shift.marks, example.background)


def _reach(text: str, boundary: re.Pattern[str], words: int) -> int:
    """The length of the first `words` words before a boundary."""
    found = list(re.finditer(r"\S+", boundary.split(text, maxsplit=1)[0]))[:words]
    return found[-1].end() if found else 0
