"""Tells clinical text and stories from other text, because each has its own idea of an event."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from .lexicon import TERMS, EventLexicon
from .words import is_word, spellings, tokens_in

GENRES = ("clinical", "story")

# The shares of words between which a genre fades in. News has about 1% clinical terms and 2.5%
# persons, case reports have 12% terms, and novels 8% persons.
_CLINICAL = (0.02, 0.04)
_STORY = (0.035, 0.055)


def genres_of(texts: Iterable[str], lexicon: EventLexicon) -> dict[str, float]:
    """How far the texts, taken together, belong to each genre. The shares add up to at most 1."""
    counts = Counter(w for text in texts for w in spellings(text, tokens_in(text)) if is_word(w))

    def degree(sections: set[str], low: float, high: float) -> float:
        found = sum(count for word, count in counts.items() if lexicon.sections(word) & sections)
        return min(1.0, max(0.0, (found / max(1, counts.total()) - low) / (high - low)))

    clinical = degree({*TERMS, "endings", "care"}, *_CLINICAL)
    # Notes are full of "she" as well, and their negated findings must stay events.
    return {"clinical": clinical, "story": (1 - clinical) * degree({"persons"}, *_STORY)}
