"""How far a cue reaches to its right."""

from __future__ import annotations

from .lists import NegatedList
from .sentence import REACH, Sentence
from .tokens import BULLET
from .verdict import Verdict

# Beyond this many units into one item, a word is probably no longer part of the finding.
NEAR = 6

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
    current = verdict
    while True:
        start = index
        index, shielded = cover_item(sentence, index, current, verb=verbs)
        names = units[index].roles
        if "joiner" in names and index > first:
            item = sentence.skip(index, {"joiner"})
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
        elif index < sentence.size and "boundary" not in names and "close" not in names:
            index = _after_verb(sentence, index, current)
            if "resumes" not in units[index].roles and units[index].text != "or":
                _doubt(sentence, index, verdict, False)
                return
            current = verdict.doubted()
        else:
            return


def cover_item(
    sentence: Sentence, index: int, verdict: Verdict, *, verb: bool = False
) -> tuple[int, Verdict | None]:
    """Paint one item. Gives its end, and the verdict on its tail if that was spared."""
    units = sentence.units
    start = index
    shield: Verdict | None = None
    while True:
        unit = units[index]
        names = unit.roles
        if "boundary" in names or "joiner" in names or "close" in names:
            return index, shield
        if "open" in names:
            index = _brackets(sentence, index, shield or verdict)
            continue
        if "finite" in names and (index > start or names.isdisjoint(("finding_verbs", "carriers"))):
            return index, shield
        if "resumes" in names and not (shield and shield.kind == "pseudo"):
            shield, start = None, index
        elif "carriers" in names:
            start = index
        elif shield is None:
            shield = _shield(sentence, start, index, verdict)
        far = index - start > NEAR or units[index - 1].text == "of"
        sentence.verdicts[index] = shield or (verdict.doubted() if far else verdict)
        if shield is None and "shields" in names:
            shield = verdict.spared(True, "pseudo")
        elif shield is None and verb and "finding_verbs" not in names:
            shield = verdict.spared("other_verbs" in names)
        elif shield is None:
            verb = False
        index += 1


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


def _shield(sentence: Sentence, start: int, index: int, verdict: Verdict) -> Verdict | None:
    """The verdict on the rest of an item, if this word turns from the finding to its setting."""
    unit = sentence.units[index]
    names = unit.roles
    if "circumstances" in names:
        return verdict.spared(True)
    if "prepositions" in names and unit.text != "of":
        return verdict.spared("possessives" in sentence.units[index + 1].roles)
    carried = not sentence.units[index - 1].roles.isdisjoint(("carriers", "resumes"))
    if "possessives" in names and not carried:
        return verdict.spared()
    if index > start and not carried and (unit.text == "the" or sentence.is_verb(index)):
        is_participle = "seen_verbs" in names or "finding_verbs" in names
        return None if is_participle else verdict.spared()
    return None


def _shares_shield(sentence: Sentence, cue: int, start: int, joiner: int, item: int) -> bool:
    """Whether the next item is a second object, as in "no change in the cyst or the nodule"."""
    units = sentence.units
    last = sentence.verdicts[joiner - 1]
    if last is None or "comma" in units[joiner].roles or "carriers" in units[item].roles:
        return False
    definite = any(unit.text == "the" or "possessives" in unit.roles for unit in units[start:joiner])
    if last.kind == "pseudo":
        return definite or (units[cue].text == "no" and "modifiers" not in units[item].roles)
    return last.sure or units[item].text == "the" or "possessives" in units[item].roles


def _lead_in(sentence: Sentence, first: int, verdict: Verdict) -> int:
    """Pass the words between cue and list in "denies that she has" and "nor was there"."""
    units = sentence.units
    index = first + (units[first].text in ("that", "to"))
    inverted = "finite" in units[index].roles
    if index > first or inverted or units[first - 1].text.startswith("den"):
        index = sentence.skip(index, _LEAD_IN | {"subjects"})
        if "finding_verbs" in units[index].roles:
            index += 1
    sentence.paint(first, index, verdict)
    return index


def _brackets(sentence: Sentence, index: int, verdict: Verdict) -> int:
    end = sentence.find(index + 1, {"close", "line"})
    if "close" not in sentence.units[end].roles:
        return index + 1
    stop = min(end, sentence.find(index + 1, {"boundary", "finite", "affirming"}))
    sentence.paint(index, stop, verdict.doubted())
    return end + 1


def _is_open(sentence: Sentence, first: int, index: int) -> bool:
    """Whether the words so far announce findings and have named none."""
    before = sentence.units[index - 1].roles
    return index == first or not before.isdisjoint(("carriers", "resumes", "before"))


def _introduces_list(sentence: Sentence, first: int, colon: int) -> bool:
    announced = any(
        "resumes" in unit.roles for unit in sentence.units[max(first, colon - 4) : colon]
    )
    return announced or _is_open(sentence, first, colon) or sentence.or_ahead[colon + 1]


def _after_verb(sentence: Sentence, verb: int, verdict: Verdict) -> int:
    """Pass "is seen in the chest", after which "to suggest" may take the scope up again."""
    end = sentence.skip(verb, _PREDICATE)
    if end == verb:
        return verb + 1
    sentence.paint(verb, end, verdict.doubted())
    if "seen_verbs" not in sentence.units[end - 1].roles:
        return end
    later = sentence.find(end, {"resumes", "boundary", "finite", "and"})
    if "resumes" in sentence.units[later].roles:
        return later
    return end + (sentence.units[end].text == ",")


def _doubt(sentence: Sentence, first: int, verdict: Verdict, sure: bool) -> None:
    if not sure:
        stop = min(sentence.find(first, {"boundary", "finite"}), first + REACH)
        sentence.fill(first, stop, verdict.spared())
