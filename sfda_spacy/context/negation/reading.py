"""Read a sentence from left to right, mark each cue's scope, and look mentions up in it."""

from __future__ import annotations

from bisect import bisect_left
from functools import cache

from ..layout import arrange
from ..matching import Note, PhraseFinder, with_groups
from ..scope import cover
from ..sentence import NO_CUE, Sentence, Verdict
from ..subjects import VERB_GROUP, cover_sought, cover_subject
from .forms import IN_FIELD, cover_labels, find_fields, mark_signs
from .predicates import read_not, read_prefix, read_result, read_suffix

LONGEST_GAP = 8

_ENDS_CONDITION = frozenset({"comma", "stop", "scope_ends", "colon"})
_ACTIVE = _ENDS_CONDITION | {
    *("cue", "conditions", "pseudo", "prefixes", "suffixes", "negated_words", "affixed_words")
}
_UNABLE = frozenset({"cannot", "cant", "can", "could", "couldnt", "unable to", "able to", "never"})
_EXCLUDING = ("exclude", "rule")
_MODALS = frozenset({"to", "be", "being", "can", "could", "should", "must", "will", "would", "may"})


def read(finder: PhraseFinder, note: Note, start: int, end: int) -> Sentence:
    text = note.text
    units = mark_signs(text, arrange(text, finder.units(note, start, end)))
    sentence = Sentence(text, units, end)
    active = [at for at, unit in enumerate(units) if unit.roles and _may_act(unit.roles)]
    _drop_lookalikes(sentence, active, finder)
    fields = find_fields(sentence, active)
    supposed = False
    used = -1
    for index in active:
        names = units[index].roles
        if _ACTIVE.isdisjoint(names) or index <= used:
            continue
        if "cue" in names:
            used = _read_cue(sentence, index, supposed, finder)
        elif "conditions" in names:
            supposed = True
        elif "pseudo" in names:
            verdict = sentence.cues[index] = Verdict(False, "pseudo", sentence.span(index), True)
            sentence.assign_undecided(
                index, sentence.find(index + 1, {"boundary", "joiner"}), verdict
            )
        elif "prefixes" in names:
            read_prefix(sentence, index)
        elif "suffixes" in names:
            read_suffix(sentence, index)
        elif "negated_words" in names or "affixed_words" in names:
            sentence.cues[index] = Verdict(True, "affix", sentence.span(index), False)
        else:
            supposed = False
    if fields:
        cover_labels(sentence, fields)
    return sentence


@cache
def _may_act(roles: frozenset[str]) -> bool:
    return not (_ACTIVE.isdisjoint(roles) and IN_FIELD.isdisjoint(roles))


def _drop_lookalikes(sentence: Sentence, active: list[int], finder: PhraseFinder) -> None:
    """Make plain words of "no. 2", and of a "ruled" that no "out" follows."""
    for index in active:
        unit = sentence.units[index]
        if "cue" not in unit.roles:
            continue
        numbered = unit.text == "no" and (
            "." in sentence.gap(index + 1) and sentence.units[index + 1].text.isdigit()
        )
        if numbered or "pseudo" in unit.roles:
            unit.roles = frozenset({"pseudo"})
        elif "around" in unit.roles and _closer(sentence, index, finder) is None:
            unit.roles = with_groups(unit.roles - {"around", "cue", "boundary", "function"})


def _closer(sentence: Sentence, index: int, finder: PhraseFinder) -> int | None:
    closers = finder.closers[sentence.units[index].text]
    stop = min(sentence.find(index + 1, {"boundary"}) + 1, index + LONGEST_GAP + 2)
    found = (i for i in range(index + 1, stop) if sentence.units[i].text.split(" ")[0] in closers)
    return next(found, None)


def _read_cue(sentence: Sentence, index: int, supposed: bool, finder: PhraseFinder) -> int:
    """Mark one cue's scope, and return the last unit that belongs to the cue."""
    units = sentence.units
    names = units[index].roles
    verdict = Verdict(True, "before", sentence.span(index), True)
    if supposed or "uncertain" in names or _is_order_or_plan(sentence, index):
        verdict = verdict.not_negated(not supposed or sentence.is_content(index + 1), "uncertain")
    elif _is_cancelled(sentence, index):
        verdict = verdict.not_negated(False, "double")
    elif "resolved" in names and names.isdisjoint(("before", "after")):
        verdict = verdict.not_negated(False, "resolved")
    sentence.cues[index] = verdict
    if "not" in names:
        return read_not(sentence, index, verdict)
    if "around" in names and (closer := _closer(sentence, index, finder)):
        verdict = verdict.of_kind("around")._replace(cue=sentence.span(index, closer))
        sentence.cues[index] = verdict
        sentence.assign(index + 1, closer, verdict)
    elif "none" in names:
        if units[index + 1].text == "," or not sentence.is_content(index + 1):
            _look_back_from_none(sentence, index, verdict.of_kind("after"))
        else:
            cover(sentence, index, index + 1, verdict)
    elif "results" in names:
        read_result(sentence, index, verdict)
    elif "after" in names or ("before" not in names and _looks_back(sentence, index)):
        cover_subject(sentence, index, verdict.of_kind("after"))
    elif "pronouns" in units[index + 1].roles and "stop" in units[index + 2].roles:
        cover_sought(sentence, index, verdict.of_kind("after"))
    else:
        first = index + 1 if units[index].text == "no" else sentence.past_aside(index + 1)
        cover(sentence, index, first, verdict)
    return index


def _is_order_or_plan(sentence: Sentence, index: int) -> bool:
    """Orders and plans: "Do not drive", "sepsis must be excluded"."""
    units = sentence.units
    unit = units[index]
    if "not" in unit.roles:
        start = index - (units[index - 1].text == "do")
        is_order = unit.text == "dont" or start < index
        return is_order and ("stop" in units[start - 1].roles or units[start - 1].text == "please")
    if unit.roles.isdisjoint(("either_side", "around", "resolved")):
        return False
    first = sentence.skip(index - 1, VERB_GROUP, -1)
    words = {other.text for other in units[max(0, first) : index]}
    return not words.isdisjoint(_MODALS) and words.isdisjoint(("can", "could"))


def _is_cancelled(sentence: Sentence, index: int) -> bool:
    """Two cues apart that undo each other: "cannot walk without pain", "no test excludes it"."""
    units = sentence.units
    if not sentence.cues:
        return False
    earlier = sentence.find(index - 1, {"boundary", "joiner"}, -1)
    if earlier not in sentence.cues or not sentence.cues[earlier].negated:
        return False
    if units[index].text == "without":
        return not _UNABLE.isdisjoint(unit.text for unit in units[max(0, earlier - 1) : index])
    return units[earlier].text in ("no", "nothing") and units[index].text.startswith(_EXCLUDING)


def _looks_back(sentence: Sentence, index: int) -> bool:
    """Tell "fever was denied" from "he denied fever"."""
    units = sentence.units
    after = units[sentence.skip(sentence.past_aside(index + 1), {"adverbs"})]
    before = sentence.skip(index - 1, {"adverbs"}, -1)
    if units[index].text.endswith(" of"):
        return False
    if "be" in units[before].roles and "subjects" not in units[before - 1].roles:
        return "uncertain" not in units[index].roles or not sentence.is_content(index + 1)
    if after.text in (":", "to", "that") or "links" in after.roles:
        return "resolved" in units[index].roles
    if "pronouns" in after.roles:
        return True
    if "resolved" in units[index].roles and sentence.is_content(before):
        return True
    return "function" in after.roles and after.roles.isdisjoint(("subjects", "have", "be", "open"))


def _look_back_from_none(sentence: Sentence, index: int, verdict: Verdict) -> None:
    last = sentence.skip(index - 1, VERB_GROUP | {"finding_verbs"}, -1)
    if "be" in sentence.units[index - 1].roles and sentence.is_content(last):
        cover_subject(sentence, index, verdict)
    else:
        cover_sought(sentence, index, verdict)


_OPENERS = frozenset({"subjects", "finite", "articles", "adverbs"})


class Decisions:
    """Looks mentions up in a sentence that has been read."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._cues = sorted(sentence.cues)

    def cues(self) -> list[Verdict]:
        return [self._sentence.cues[index] for index in self._cues]

    def beyond(self) -> Verdict:
        """The verdict on a mention after the end of this sentence."""
        return self._sentence.cues[self._cues[-1]].not_negated(True) if self._cues else NO_CUE

    def decide(self, start: int, end: int) -> Verdict:
        if not self._cues:
            return NO_CUE
        sentence = self._sentence
        first, last = sentence.between(start, end)
        verdict = sentence.verdicts[first]
        position = bisect_left(self._cues, first)
        if position < len(self._cues) and self._cues[position] <= last:
            return self._with_cue_inside(first, last, self._cues[position], start)
        # "Chest pain-free" and "hepatitis B negative" mark only the word next to the cue.
        ending = sentence.verdicts[last]
        if ending and ending.negated and ending.cue and ending.cue[0] >= end and not verdict:
            return ending
        if verdict and verdict.kind == "after" and ending and "tests" in sentence.units[last].roles:
            return ending
        return verdict or sentence.cues[self._cues[max(0, position - 1)]].not_negated(True)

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
            return cue.not_negated(False, "inside")
        if index < last and sentence.skip(first, _OPENERS) >= index:
            rest = sentence.verdicts[index + 1] or cue
            return Verdict(rest.negated, "inside", cue.cue, rest.sure)
        # A cue in the middle is part of a name, as in "migraine without aura".
        negated = outer is not None and outer.negated and "suffixes" not in names
        return Verdict(negated, "inside", cue.cue, False)
