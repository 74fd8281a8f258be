"""A sentence with its quantities, as the search for a mention's value sees it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from .lexicon import default_lexicon, tokenize, words_of
from .lists import listed_names
from .parser import Parser
from .results import Value, result_of

SIGNS = frozenset([*":=|-–—~*\\", "of", "at", "to", "from"])


@cache
def links() -> frozenset[str]:
    """What can always stand between a name and its value."""
    return SIGNS.union(*map(words_of, ("nouns", "verbs", "qualifiers", "small_words")))


def has(words: Iterable[str], *lists: str) -> bool:
    """Whether any of the words is in any of these lists of values.yml."""
    return any(word in words_of(name) for word in words for name in lists)


class Sentence(Parser):
    """`listed` has the quantity of each token that is part of a name in a list or a table."""

    def __init__(self, text: str) -> None:
        super().__init__(text, default_lexicon(), tokenize(text), described=False)
        found = self.parse()
        spans = [self.between(quantity.start, quantity.end) for quantity in found]
        # The quantity that each token is part of.
        self.at = {at: one for one, span in zip(found, spans, strict=True) for at in span}
        names = listed_names(self, found, self.lexicon)
        self.listed = {at: found[index] for index, name in names.items() for at in name}

    def first(self, value: Value) -> int:
        return self.between(value.start, value.end).start

    def stop(self, value: Value) -> int:
        return self.between(value.start, value.end).stop

    def is_noun(self, at: int) -> bool:
        word = self.word(at)
        if word == "-" and self.joined(at) and self.joined(at + 1):  # "3-vessel"
            return True
        if not word or self.starts_line(at) or not self.lexicon.is_content(word):
            return False
        return not (word in links() or self.lexicon.is_verb(word) or word.endswith("ly"))

    def names_next(self, at: int) -> bool:
        """Whether these words have a number of their own, as in a panel without commas."""
        for end in range(at + 1, min(len(self), at + 4)):
            if end in self.at:
                return self.words[at] not in ("times", "x")
            if not (self.is_noun(end) or self.words[end] in (":", "=", "-")):
                break
        return False

    def stands_alone(self, at: int) -> bool:
        """Whether a value with a unit starts here, and describes no word after it."""
        value = result_of(self.at[at], self, set()) if at in self.at else None
        if not value or not value.unit or self.starts_line(at):
            return False
        stop = self.stop(value)
        return self.word(stop) != "of" and not self.is_noun(stop)
