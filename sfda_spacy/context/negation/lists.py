"""Whether a negated list goes on past a comma or an "and"."""

from __future__ import annotations

from dataclasses import dataclass

from .sentence import Sentence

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
        if sentence.or_ahead[item] and not opens_clause and "preposition" not in first.roles:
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
