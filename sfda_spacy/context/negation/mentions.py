"""Turn the verdicts on a sentence's units into one verdict for a mention."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from .sentence import Sentence
from .verdict import NO_CUE, Verdict

_OPENERS = frozenset({"subjects", "finite", "articles", "adverbs"})


class Decisions:
    """Looks mentions up in a sentence that has been read."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._starts = [unit.start for unit in sentence.units[: sentence.size]]
        self._ends = [unit.end for unit in sentence.units[: sentence.size]]
        self._cues = sorted(sentence.cues)

    def cues(self) -> list[Verdict]:
        return [self._sentence.cues[index] for index in self._cues]

    def beyond(self) -> Verdict:
        """The verdict on a mention after the end of this sentence."""
        return self._sentence.cues[self._cues[-1]].spared(True) if self._cues else NO_CUE

    def decide(self, start: int, end: int) -> Verdict:
        if not self._cues:
            return NO_CUE
        sentence = self._sentence
        first = bisect_right(self._ends, start)
        last = max(first, bisect_left(self._starts, end) - 1)
        verdict = sentence.verdicts[first]
        position = bisect_left(self._cues, first)
        if position < len(self._cues) and self._cues[position] <= last:
            return self._with_cue_inside(first, last, self._cues[position], start)
        # "Chest pain-free" and "hepatitis B negative" paint only the word next to the cue.
        ending = sentence.verdicts[last]
        if ending and ending.negated and ending.cue and ending.cue[0] >= end and not verdict:
            return ending
        if verdict and verdict.kind == "after" and ending and "tests" in sentence.units[last].roles:
            return ending
        return verdict or sentence.cues[self._cues[max(0, position - 1)]].spared(True)

    def _with_cue_inside(self, first: int, last: int, index: int, start: int) -> Verdict:
        sentence = self._sentence
        cue, outer = sentence.cues[index], sentence.verdicts[first]
        names = sentence.units[index].roles
        if outer and outer.negated and outer.cue and outer.cue[1] <= start:
            return outer
        if not cue.negated:
            return outer if outer and cue.kind == "pseudo" else cue
        if "negated_words" in names and index == first == last:
            return Verdict(True, "inside", cue.cue, False)
        if first == last or "deficits" in names or cue.kind == "affix" and index < last:
            return cue.spared(False, "inside")
        if index < last and sentence.skip(first, _OPENERS) >= index:
            rest = sentence.verdicts[index + 1] or cue
            return Verdict(rest.negated, "inside", cue.cue, rest.sure)
        # A cue in the middle is part of a name, as in "migraine without aura".
        negated = outer is not None and outer.negated and "suffixes" not in names
        return Verdict(negated, "inside", cue.cue, False)
