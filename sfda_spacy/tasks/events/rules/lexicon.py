"""Checks rule sets, and merges them into one table of words by section."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from sfda_spacy.core.text import plain
from sfda_spacy.rules.loading import load_rule_sets
from sfda_spacy.rules.schema import VERSION, RuleFile, WordLists, validate

from .words import inflections, is_word, plurals, tokens_in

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
