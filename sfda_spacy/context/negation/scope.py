"""How far a cue reaches to its right."""

from __future__ import annotations

from .items import cover_item
from .lists import NegatedList
from .sentence import REACH, Sentence
from .tokens import BULLET
from .verdict import Verdict

_LEAD_IN = frozenset({"be", "have", "auxiliaries", "adverbs", "links"})
_PREDICATE = _LEAD_IN | {"seen_verbs"}


def cover(
    sentence: Sentence,
    cue: int,
    first: int,
    verdict: Verdict,
    *,
    tight: bool = False,
    verbs: bool = False,
) -> None:
    """Give `verdict` to the list that starts at `first`. With `verbs`, objects are spared."""
    units = sentence.units
    items = NegatedList(sentence, cue, tight)
    index = _lead_in(sentence, first, verdict)
    # In "denies that the pain spreads" there is pain.
    is_clause = units[index - 1].text == "that" and units[index].text == "the"
    current = verdict.spared() if is_clause else verdict
    while True:
        start = index
        index, shielded = cover_item(sentence, index, current, verb=verbs)
        names = units[index].roles
        if index > first and ("joiner" in names or items.uses_semicolons(index)):
            item = sentence.skip(index + 1, {"joiner"})
            goes_on, sure = items.goes_on(index, item)
            if goes_on and shielded and _shares_shield(sentence, cue, start, index, item):
                index, _ = cover_item(sentence, item, shielded)
                item = sentence.skip(index, {"joiner"})
                if item == index:
                    return
            elif not goes_on:
                _doubt(sentence, item, verdict, sure)
                return
            current = verdict if sure and not shielded else verdict.doubted()
            index = _lead_in(sentence, item, current) if units[item - 1].text == "or" else item
        elif "colon" in names and _introduces_list(sentence, first, index):
            if "line" in units[index + 1].roles:
                cover_lines(sentence, cue, index + 1, verdict)
                return
            index, items = index + 1, NegatedList(sentence, cue)
        elif "line" in names and units[index].text == BULLET and _is_open(sentence, first, index):
            cover_lines(sentence, cue, index, verdict)
            return
        elif {"finite", "finding_verbs"} <= names and _is_empty_subject(sentence, cue, index):
            index, current = index + 1, verdict.doubted()
        elif index < sentence.size and "boundary" not in names and "close" not in names:
            index = _after_verb(sentence, index, current)
            if "resumes" not in units[index].roles and units[index].text != "or":
                _doubt(sentence, index, verdict, False)
                return
            current = verdict.doubted()
        else:
            return


def cover_lines(sentence: Sentence, cue: int, line: int, verdict: Verdict) -> None:
    """Carry a heading such as "Denies:" over the lines below it, while they keep one style."""
    units = sentence.units
    style = units[line].text
    indent = _indent(sentence, line)
    while units[line].text == style and _indent(sentence, line) >= indent:
        end = sentence.find(line + 1, {"line"})
        if any("colon" in unit.roles or "mark" in unit.roles for unit in units[line:end]):
            return
        if not any(u.roles & {"finite", "subjects", "states"} for u in units[line:end]):
            cover(sentence, cue, line + 1, verdict if style == BULLET else verdict.doubted())
        if any("cue" in unit.roles for unit in units[line:end]) and _is_open(sentence, -1, end):
            return
        line = end


def _indent(sentence: Sentence, line: int) -> int:
    marker = sentence.text[sentence.units[line].start + 1 : sentence.units[line].end]
    return len(marker) - len(marker.lstrip())


def _shares_shield(sentence: Sentence, cue: int, start: int, joiner: int, item: int) -> bool:
    """Whether the next item is a second object, as in "no change in the cyst or the nodule"."""
    units = sentence.units
    last = sentence.verdicts[joiner - 1]
    if last is None or "comma" in units[joiner].roles or "carriers" in units[item].roles:
        return False
    definite = any(
        unit.text == "the" or "possessives" in unit.roles for unit in units[start:joiner]
    )
    if last.kind == "pseudo":
        return definite or (units[cue].text == "no" and "modifiers" not in units[item].roles)
    return last.sure or units[item].text == "the" or "possessives" in units[item].roles


def _lead_in(sentence: Sentence, first: int, verdict: Verdict) -> int:
    """Pass the words between cue and list in "denies that she has" and "nor was there"."""
    units = sentence.units
    index = first + (units[first].text in ("that", "to"))
    index += {"carriers", "boundary"} <= units[index].roles
    inverted = "finite" in units[index].roles
    cue = units[first - 1].text
    if index > first or inverted or cue.startswith(("den", "neither")) or cue.endswith("that"):
        index = sentence.skip(index, _LEAD_IN | {"subjects", "finding_verbs"})
    sentence.paint(first, index, verdict)
    return index


def _is_open(sentence: Sentence, first: int, index: int) -> bool:
    """Whether the words so far announce findings and have named none."""
    before = sentence.units[index - 1].roles
    return index == first or not before.isdisjoint(("carriers", "resumes", "before"))


def _introduces_list(sentence: Sentence, first: int, colon: int) -> bool:
    announced = any(
        "examples" in unit.roles for unit in sentence.units[max(first, colon - 4) : colon]
    )
    return announced or _is_open(sentence, first, colon) or sentence.or_ahead[colon + 1]


def _is_empty_subject(sentence: Sentence, cue: int, verb: int) -> bool:
    """As in "neither scan showed a mass", where the verb's object is negated too."""
    word = sentence.units[cue].text
    is_test = "tests" in sentence.units[verb - 1].roles and "stop" in sentence.units[cue - 1].roles
    return word in ("neither", "nor", "none of", "nothing") or (word == "no" and is_test)


def _after_verb(sentence: Sentence, verb: int, verdict: Verdict) -> int:
    """Pass "is seen in the chest", after which "to suggest" may take the scope up again."""
    end = sentence.skip(verb, _PREDICATE)
    if end == verb:
        return verb + 1
    sentence.paint(verb, end, verdict.doubted())
    if "seen_verbs" not in sentence.units[end - 1].roles:
        return end
    later = sentence.find(end, {"resumes", "boundary", "finite", "and"})
    names = sentence.units[later].roles
    if "examples" in names or ("resumes" in names and sentence.units[later - 1].text != ","):
        return later
    return end + (sentence.units[end].text == "," and sentence.units[end + 1].text == "or")


def _doubt(sentence: Sentence, first: int, verdict: Verdict, sure: bool) -> None:
    if not sure:
        stop = min(sentence.find(first, {"boundary", "finite"}), first + REACH)
        sentence.fill(first, stop, verdict.spared())
