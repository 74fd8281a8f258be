"""How far a cue reaches to its right: through a list, item by item.

Within an item the finding is in scope, and its place, time and cause are not.
"""

from __future__ import annotations

from dataclasses import dataclass

from .matching import BULLET, Unit
from .sentence import REACH, Sentence, Verdict

_LEAD_IN = frozenset({"be", "have", "auxiliaries", "adverbs", "links"})
_PREDICATE = _LEAD_IN | {"seen_verbs"}
_REPORTS = frozenset({"finite", "finding_verbs"})
_OPENS_CLAUSE = _LEAD_IN | {"subjects", "finding_verbs"}


def cover(
    sentence: Sentence,
    cue: int,
    first: int,
    verdict: Verdict,
    *,
    tight: bool = False,
    verbs: bool = False,
) -> None:
    """Give `verdict` to the list that starts at `first`. With `verbs`, not to objects."""
    units = sentence.units
    items = NegatedList(sentence, cue, tight)
    index = _lead_in(sentence, first, verdict)
    # In "denies that the pain spreads" there is pain.
    is_clause = units[index - 1].text == "that" and units[index].text == "the"
    current = verdict.not_negated() if is_clause else verdict
    while True:
        start = index
        index, shielded = cover_item(sentence, index, current, verb=verbs)
        names = units[index].roles
        if index > first and ("joiner" in names or items.uses_semicolons(index)):
            item = sentence.skip(index + 1, {"joiner"})
            goes_on, sure = items.goes_on(index, item)
            if verbs and not units[item].roles.isdisjoint(("have", "finding_verbs")):
                # "Has not slept or had any pain" goes on with a verb that does negate its object.
                verbs, shielded = False, None
            if goes_on and shielded and _shares_shield(sentence, cue, start, index, item):
                index, _ = cover_item(sentence, item, shielded)
                item = sentence.skip(index, {"joiner"})
                if item == index:
                    return
            elif not goes_on:
                _doubt(sentence, item, verdict, sure)
                return
            current = verdict if sure and not shielded else verdict.unsure()
            index = _lead_in(sentence, item, current) if units[item - 1].text == "or" else item
        elif "colon" in names and _introduces_list(sentence, first, index):
            if "line" in units[index + 1].roles:
                cover_lines(sentence, cue, index + 1, verdict)
                return
            index, items = index + 1, NegatedList(sentence, cue)
        elif "line" in names and units[index].text == BULLET and _is_open(sentence, first, index):
            cover_lines(sentence, cue, index, verdict)
            return
        elif names >= _REPORTS and _is_empty_subject(sentence, cue, index):
            index, current = index + 1, verdict.unsure()
        elif index < sentence.size and "boundary" not in names and "close" not in names:
            index = _after_verb(sentence, index, current)
            if "resumes" not in units[index].roles and units[index].text != "or":
                _doubt(sentence, index, verdict, False)
                return
            current = verdict.unsure()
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
            cover(sentence, cue, line + 1, verdict if style == BULLET else verdict.unsure())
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
    index += "carriers" in units[index].roles and "boundary" in units[index].roles
    inverted = "finite" in units[index].roles
    cue = units[first - 1].text
    if index > first or inverted or cue.startswith(("den", "neither")) or cue.endswith("that"):
        index = sentence.skip(index, _OPENS_CLAUSE)
        sentence.assign(first, index, verdict)
    return index


def _is_open(sentence: Sentence, first: int, index: int) -> bool:
    """Whether the words so far announce findings and have named none."""
    before = sentence.units[index - 1].roles
    return index == first or not before.isdisjoint(("carriers", "resumes", "before"))


def _introduces_list(sentence: Sentence, first: int, colon: int) -> bool:
    announced = any(
        "examples" in unit.roles for unit in sentence.units[max(first, colon - 4) : colon]
    )
    return announced or _is_open(sentence, first, colon) or sentence.is_or_ahead(colon + 1)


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
    sentence.assign(verb, end, verdict.unsure())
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
        sentence.assign_undecided(first, stop, verdict.not_negated())


# Beyond this many units into one item, a word is probably no longer part of the finding.
NEAR = 6
_TURNING = frozenset({"of", "for", "the"})


def cover_item(
    sentence: Sentence, index: int, verdict: Verdict, *, verb: bool = False
) -> tuple[int, Verdict | None]:
    """Mark one list item as in scope, and return where it ends.

    If its last words are out of scope, as in "no pain on walking", their verdict is returned too.
    """
    units = sentence.units
    start = index
    shield: Verdict | None = None
    while True:
        unit = units[index]
        names = unit.roles
        if not (names or verb or unit.text in _TURNING or unit.text.endswith("ed")):
            # Most words are in no list, and only continue the item.
            sentence.verdicts[index] = shield or _by_distance(units, start, index, verdict)
            index += 1
            continue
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
        sentence.verdicts[index] = shield or _by_distance(units, start, index, verdict)
        if shield is None and "shields" in names:
            shield = verdict.not_negated(True, "pseudo")
        elif shield is None and "outcomes" in names and index > start:
            sentence.verdicts[index - 1] = verdict.not_negated(False, "pseudo")
        elif shield is None and verb and "finding_verbs" not in names:
            shield = verdict.not_negated("other_verbs" in names)
        elif shield is None:
            verb = False
        index += 1


def _by_distance(units: list[Unit], start: int, index: int, verdict: Verdict) -> Verdict:
    return verdict.unsure() if index - start > NEAR or units[index - 1].text == "of" else verdict


def _shield(sentence: Sentence, start: int, index: int, verdict: Verdict) -> Verdict | None:
    """The verdict on the rest of an item, if this word turns from the finding to its setting."""
    unit = sentence.units[index]
    names = unit.roles
    if "circumstances" in names:
        return verdict.not_negated(True)
    if unit.text == "of" and "procedures" in sentence.units[index - 1].roles:
        return verdict.not_negated()
    if "prepositions" in names and unit.text != "of":
        return verdict.not_negated("possessives" in sentence.units[index + 1].roles)
    carried = not sentence.units[index - 1].roles.isdisjoint(("carriers", "resumes"))
    if "possessives" in names and not carried:
        return verdict.not_negated()
    if index > start and not carried and (unit.text == "the" or sentence.is_verb(index)):
        is_participle = "seen_verbs" in names or "finding_verbs" in names
        return None if is_participle else verdict.not_negated()
    if index > start and not carried and "finding_verbs" in names and " " in unit.text:
        return verdict.not_negated()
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
    sentence.assign(index, stop, verdict.unsure())
    return end + 1


_ITEM_END = frozenset({"joiner", "boundary", "finite", "close", "open"})
_CLAUSE_START = frozenset({"boundary", "finite", "comma", "and"})
_FILLERS = frozenset({"be", "have", "auxiliaries", "adverbs"})
_NEW_STATEMENT = frozenset({"affirming", "possessives", "preposition", "articles"})


@dataclass(slots=True)
class NegatedList:
    """The items that follow the cue at index `cue`. A `tight` list goes on only towards an "or"."""

    sentence: Sentence
    cue: int
    tight: bool = False
    items: int = 1
    closed: bool = False

    def goes_on(self, joiner: int, item: int) -> tuple[bool, bool]:
        """Whether the item after these joiners is negated too, and whether that is sure."""
        words = {unit.text for unit in self.sentence.units[joiner:item]}
        answer = self._judge(joiner, item, words)
        self.items += 1
        self.closed = not words.isdisjoint(("or", "and"))
        return answer

    def uses_semicolons(self, index: int) -> bool:
        """Whether this is a semicolon of "denies fever; chills; sweats"."""
        sentence, units = self.sentence, self.sentence.units
        if units[index].text != ";" or not self._is_denial:
            return False
        end = sentence.find(index + 1, {"function"})
        previous = sentence.find(index - 1, {"boundary"}, -1)
        in_run = units[end].text == ";" or ("stop" in units[end].roles and previous != self.cue)
        return end > index + 1 and (in_run or units[index + 1].text == "or")

    def _judge(self, joiner: int, item: int, words: set[str]) -> tuple[bool, bool]:
        sentence, units = self.sentence, self.sentence.units
        first = units[sentence.skip(item, {"adverbs"})]
        if "or" in words or "/" in words or "examples" in first.roles or first.text == "any":
            return True, True
        if "resumes" in first.roles or ("finding_verbs" in first.roles and " " in first.text):
            return False, False
        opens_clause = first.text == "the" or "possessives" in first.roles
        if sentence.is_or_ahead(item) and not opens_clause and "preposition" not in first.roles:
            doubtful = "affirming" in first.roles or "and" in words
            return not ("and" in words and "," in words), not doubtful
        end = sentence.find(item, _ITEM_END)
        is_long = self.items > 1 or "joiner" in units[end].roles
        enumerates = is_long and "enumerating" in units[self.cue].roles
        if self.tight or ("complete" in units[joiner - 1].roles and not enumerates):
            return False, False
        if not _NEW_STATEMENT.isdisjoint(first.roles) or first.text[:1].isdigit():
            amid = self.items > 1 and not self.closed and "joiner" in units[end].roles
            listed = self._is_denial and (amid or first.text in ("a", "an"))
            goes_on = listed and "preposition" not in first.roles and not opens_clause
            return goes_on and "finite" not in units[end].roles, not listed and not amid
        if sentence.is_verb(item):
            return False, True
        if "finite" in units[end].roles:
            return self._shares_verb(end, words), False
        if any("states" in unit.roles for unit in units[item + enumerates : end]):
            return False, True
        if any(self._is_measure(index) for index in range(item + 1, end)):
            return False, False
        is_pair = self.items == 1 and "joiner" not in units[end].roles and not self._is_denial
        if is_pair and ("describing" in first.roles or self._opens_sentence):
            return False, False
        if "and" in words:
            lone = "," in words and (self.items == 1 or self.closed)
            return not lone, not lone and (self._is_denial or self.items > 1)
        return self._judge_comma(item, end)

    def _judge_comma(self, item: int, end: int) -> tuple[bool, bool]:
        sentence, units = self.sentence, self.sentence.units
        following = sentence.skip(end, {"joiner"})
        more = following > end and "boundary" not in units[following].roles
        if self._is_denial or more:
            return True, not self.closed and (more or self.items > 1)
        if self.closed:
            return False, False
        # A writer who gives each absent finding its own "no" leaves it off the present ones.
        cue = units[self.cue].text
        earlier = units[sentence.find(self.cue - 1, {"boundary"}, -1)].text
        if self.items == 1 and cue in (earlier, units[following].text) and end - item > 1:
            return False, False
        return True, self.items > 1

    def _shares_verb(self, verb: int, words: set[str]) -> bool:
        """Whether the verb belongs to the whole list, as in "no mass and fluid were seen"."""
        sentence, units = self.sentence, self.sentence.units
        if "and" not in words and self.items < 2:
            return False
        before = sentence.find(self.cue - 1, _CLAUSE_START, -1)
        if self._is_denial or "finite" in units[before].roles:
            return False
        predicate = units[sentence.skip(verb, _FILLERS)].roles
        if before == self.cue - 1 and units[self.cue].text != "without":
            return "seen_verbs" in predicate and ("," not in words or self.items > 1)
        return "clause_verbs" in predicate and "," not in words

    def _is_measure(self, index: int) -> bool:
        """A number of its own, as in "pulse 80", and not that of "S3" or "type 2"."""
        units = self.sentence.units
        return (
            units[index].text[0].isdigit()
            and self.sentence.gap(index).isspace()
            and units[index - 1].text not in ("type", "grade", "stage", "class")
            and not self._is_denial
        )

    @property
    def _opens_sentence(self) -> bool:
        """As in "Without treatment, glaucoma blinds"."""
        units = self.sentence.units
        return self.cue == 0 and units[0].text == "without" and units[2].text == ","

    @property
    def _is_denial(self) -> bool:
        """Cues like "denies" and "negative for" announce a list more firmly than "no" does."""
        return self.sentence.units[self.cue].text not in ("no", "without", "w / o", "nil")
