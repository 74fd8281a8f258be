"""One item of a negated list: the finding is negated, and its setting is not."""

from __future__ import annotations

from .sentence import Sentence
from .verdict import Verdict

# Beyond this many units into one item, a word is probably no longer part of the finding.
NEAR = 6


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
        elif unit.text in ("of", "for") and _is_interrupted(sentence, start, index):
            shield, start = None, index
        elif shield is None:
            shield = _shield(sentence, start, index, verdict)
        far = index - start > NEAR or units[index - 1].text == "of"
        sentence.verdicts[index] = shield or (verdict.doubted() if far else verdict)
        if shield is None and "shields" in names:
            shield = verdict.spared(True, "pseudo")
        elif shield is None and "outcomes" in names and index > start:
            sentence.verdicts[index - 1] = verdict.spared(False, "pseudo")
        elif shield is None and verb and "finding_verbs" not in names:
            shield = verdict.spared("other_verbs" in names)
        elif shield is None:
            verb = False
        index += 1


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
    if index > start and not carried and "finding_verbs" in names and " " in unit.text:
        return verdict.spared()
    return None


def _is_interrupted(sentence: Sentence, start: int, index: int) -> bool:
    """Whether this is the "of" of "no evidence on this study of"."""
    words = sentence.units[max(start, index - NEAR) : index]
    return any(unit.text in ("evidence", "sign", "signs") for unit in words)


def _brackets(sentence: Sentence, index: int, verdict: Verdict) -> int:
    end = sentence.find(index + 1, {"close", "line", "open"})
    if "close" not in sentence.units[end].roles:
        return index + 1
    stop = min(end, sentence.find(index + 1, {"boundary", "finite", "affirming"}))
    sentence.paint(index, stop, verdict.doubted())
    return end + 1
