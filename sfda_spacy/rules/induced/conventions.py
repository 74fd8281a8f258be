"""What a site's labels have taught: wordings that shift the odds of a label."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sfda_spacy.core.records import Instance

from .context import LINE_BREAK, Context, contexts, cut, is_unspaced
from .flags import Table
from .schema import ConventionEntry

BEFORE, AFTER = "before", "after"
# Conventions shift log odds that were cut off here, so that they can overturn any answer.
SUREST_ANSWER = 4.6
_LONGEST_PHRASE, _LONGEST_UNSPACED = 3, 4


# A place and its words, which are tokens joined by spaces.
Wording = tuple[str, str]


@dataclass(frozen=True)
class Setting:
    """A mention, with the cue behind the rules' status and the kind of its section, or ""."""

    instance: Instance
    cue: str
    section: str

    @cached_property
    def context(self) -> Context:
        return next(contexts([self.instance]))

    @cached_property
    def wordings(self) -> dict[Wording, int]:
        """All that a convention could be learnt for."""
        return _wordings(self, self.context)


class Conventions:
    def __init__(self, entries: Sequence[ConventionEntry], labels: Sequence[str]) -> None:
        self.entries, self.labels = entries, labels
        self._numbers: dict[Wording, list[int]] = defaultdict(list)
        self._longest, self._words = 1, set[str]()
        for number, entry in enumerate(entries):
            words = cut(entry.words)[0]
            self._numbers[entry.place, " ".join(words)].append(number)
            self._longest = max(self._longest, len(words))
            self._words.update(words)

    def matching(self, settings: Sequence[Setting]) -> Iterator[list[int]]:
        """For each mention, the numbers of the entries that apply to it."""
        for setting, context in zip(settings, contexts(s.instance for s in settings), strict=True):
            found = _wordings(setting, context, self._longest, self._words)
            # No label teaches these, but a person may write them.
            whole = " ".join(context.mention)
            found |= {("mention", words): 0 for words in (*context.mention, whole)}
            yield sorted(
                number
                for wording in found.keys() & self._numbers.keys()
                for number in self._numbers[wording]
                if found[wording] <= self.entries[number].reach
            )

    def shifts(self, settings: Sequence[Setting]) -> Table:
        """What they add to each label's log odds."""
        table = np.zeros((len(settings), len(self.labels)))
        for row, numbers in zip(
            table, self.matching(settings) if self.entries else (), strict=False
        ):
            for entry in map(self.entries.__getitem__, numbers):
                row[self.labels.index(entry.label)] += entry.shift
        return table


def _wordings(
    setting: Setting, context: Context, longest: int = 0, among: Container[str] | None = None
) -> dict[Wording, int]:
    """What stands around a mention, with its distance in tokens. The next word is at 1."""
    named = {"cue": setting.cue, "section": setting.section}
    found = {(place, " ".join(cut(text)[0])): 0 for place, text in named.items() if text}
    words = context.words
    for place in (BEFORE, AFTER):
        distance = 1
        for at in context.outwards(place == BEFORE):
            most = longest or (_LONGEST_UNSPACED if is_unspaced(words[at]) else _LONGEST_PHRASE)
            for size in range(1, most + 1) if among is None or words[at] in among else ():
                first = at + 1 - size if place == BEFORE else at
                if first >= 0 and first + size <= len(words):
                    found.setdefault((place, " ".join(words[first : first + size])), distance)
            distance += words[at] != LINE_BREAK
    return found
