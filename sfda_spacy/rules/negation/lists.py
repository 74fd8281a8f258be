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

    def _judge(self, joiner: int, item: int, words: set[str]) -> tuple[bool, bool]:
        sentence, units = self.sentence, self.sentence.units
        first = units[sentence.skip(item, {"adverbs"})]
        if "or" in words or "/" in words or "resumes" in first.roles or first.text == "any":
            return True, True
        opens_clause = first.text == "the" or "possessives" in first.roles
        if sentence.or_ahead[item] and not opens_clause and "preposition" not in first.roles:
            doubtful = "affirming" in first.roles or "and" in words
            return not ("and" in words and "," in words), not doubtful
        if self.tight or "complete" in units[joiner - 1].roles:
            return False, False
        if not _NEW_STATEMENT.isdisjoint(first.roles) or first.text[:1].isdigit():
            return False, "articles" not in first.roles
        end = sentence.find(item, _ITEM_END)
        if sentence.is_verb(item):
            return False, True
        if "finite" in units[end].roles:
            return self._shares_verb(end, words), False
        if any("states" in unit.roles for unit in units[item:end]):
            return False, True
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

    @property
    def _is_denial(self) -> bool:
        """Cues like "denies" and "negative for" announce a list more firmly than "no" does."""
        return self.sentence.units[self.cue].text not in ("no", "without", "w / o", "nil")
