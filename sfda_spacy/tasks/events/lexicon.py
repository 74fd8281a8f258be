"""Word lists that say which words are likely to be events, and which genre a text is of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import plain
from sfda_spacy.rules import VERSION
from sfda_spacy.rules.loading import load_rule_sets
from sfda_spacy.rules.schema import RuleFile, WordLists, validate
from sfda_spacy.rules.tokens import Tokenizer

_LETTERS = r"(?:[^\W_][\u0300-\u036f]*)+"
_TOKENIZER = Tokenizer(rf"{_LETTERS}(?:-{_LETTERS})*")


def tokens_in(text: str) -> list[Offsets]:
    """Runs of letters and digits, and single signs. A hyphen joins two runs, as in "follow-up"."""
    _, starts, ends = _TOKENIZER.cut(plain(text))
    return list(zip(starts, ends, strict=True))


def is_word(token: str) -> bool:
    return token[:1].isalnum()


def plurals(word: str) -> set[str]:
    """The word and its spellings with -s. Most are no English, and so never match."""
    return {word, f"{word}s", f"{word}es", word.removesuffix("y") + "ies"}


def inflections(word: str) -> set[str]:
    """The word and its spellings with -s, -ed and -ing."""
    stems = (word, word.removesuffix("e"), word + word[-1])
    forms = {stem + ending for stem in stems for ending in ("ed", "ing")}
    return plurals(word) | forms | {word.removesuffix("y") + "ied"}


def spellings(text: str, tokens: Iterable[Offsets]) -> list[str]:
    """The tokens as word lists spell them."""
    return [plain(text[start:end]).lower() for start, end in tokens]


TERMS = ("findings", "procedures", "tests", "measurements", "drugs")
FUNCTION_WORDS = (
    *("modals", "negators", "conditions", "infinitives", "relatives", "conjunctions"),
    *("clause_ends", "be", "have", "present", "determiners", "pronouns", "adverbs", "prepositions"),
)
_NOUNS = (*TERMS, "general", "lookalikes", "happenings")
_VERBS = ("states", "actions")
SECTIONS = (
    *("always", "never", *_NOUNS, "endings", "carriers", *_VERBS, "habits", "moments", "persons"),
    *(*FUNCTION_WORDS, "past", "care"),
)
_SHORTEST_STEM = 2


class EventLexicon:
    """Says which sections a word in lower case is in."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        validate(RuleFile, "The saved event rules", {"version": data.get("version", VERSION)})
        self._lists = {section: list(data.get(section, ())) for section in SECTIONS}
        self._endings = tuple(form for end in self._lists["endings"] for form in (end, f"{end}s"))
        self._sections: dict[str, set[str]] = {}
        for section in set(SECTIONS) - {"endings"}:
            spell = plurals if section in _NOUNS else inflections if section in _VERBS else None
            for word in self._lists[section]:
                for form in spell(word) if spell else (word,):
                    self._sections.setdefault(form, set()).add(section)

    @classmethod
    def load(cls, sources: Sequence[str] = ("sfda.events.v1",)) -> EventLexicon:
        """Read registered rule sets and YAML files."""
        return cls(_FORMAT.merge(load_rule_sets(sources)))

    def to_data(self) -> dict[str, Any]:
        return {"version": VERSION} | {name: list(words) for name, words in self._lists.items()}

    def sections(self, word: str) -> set[str]:
        found = set(self._sections.get(word, ()))
        if word[_SHORTEST_STEM:].endswith(self._endings) and "lookalikes" not in found:
            found.add("endings")
        if len(word) > 3 and word.endswith("ed") and not word.endswith("eed"):
            found.add("past")
        return found


def _word(section: str, entry: Any) -> list[str]:
    if not isinstance(entry, str) or len(tokens_in(entry)) != 1 or not is_word(entry.strip()):
        raise ValueError(
            'an entry must be one word. Of a phrase give the last, as "pain" for "chest pain".'
        )
    return [plain(entry).strip().lower()]


_FORMAT = WordLists(SECTIONS, _word, 'To stop a word from being an event, list it under "never".')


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
