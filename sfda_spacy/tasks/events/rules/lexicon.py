"""Checks rule sets, and merges them into one table of words by section."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.text import plain
from sfda_spacy.rules.loading import RuleSet, load_rule_sets, place_of

from .words import inflections, is_word, plurals, tokens_in

VERSION = 1

TERMS = ("findings", "procedures", "tests", "measurements", "drugs")
SMALL_WORDS = (
    *(
        "modals",
        "negators",
        "conditions",
        "infinitives",
        "relatives",
        "conjunctions",
        "clause_ends",
    ),
    *("be", "have", "present", "determiners", "pronouns", "adverbs", "prepositions"),
)
_NOUNS = (*TERMS, "general", "lookalikes", "happenings")
_VERBS = ("states", "actions")
SECTIONS = (
    *("always", "never", *_NOUNS, "endings", "carriers", *_VERBS, "habits", "moments", "persons"),
    *(*SMALL_WORDS, "past", "care"),
)
_SHORTEST_STEM = 2


class EventLexicon:
    """Says which sections a word in lower case is in."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        _check_version("The saved event rules", data)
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
        return cls(_merge(load_rule_sets(sources)))

    def to_data(self) -> dict[str, Any]:
        return {"version": VERSION} | {name: list(words) for name, words in self._lists.items()}

    def sections(self, word: str) -> set[str]:
        found = set(self._sections.get(word, ()))
        if word[_SHORTEST_STEM:].endswith(self._endings) and "lookalikes" not in found:
            found.add("endings")
        if len(word) > 3 and word.endswith("ed") and not word.endswith("eed"):
            found.add("past")
        return found


def _merge(rule_sets: Iterable[RuleSet]) -> dict[str, list[str]]:
    """Each rule set first removes words of the sets before it, and then adds its own."""
    merged: dict[str, dict[str, None]] = {section: {} for section in SECTIONS}
    known = (*SECTIONS, "remove", "version")
    for name, data in rule_sets:
        _check_version(name, data)
        for section in data:
            if section not in known:
                raise SfdaError(
                    f'{place_of(name, section)}: event rules have no section "{section}". '
                    + suggest(str(section), known)
                )
        for index, word in enumerate(_words(name, data, "remove")):
            holders = [words for words in merged.values() if word in words]
            if not holders:
                raise SfdaError(
                    f'{place_of(name, "remove", index)}: no earlier rule set has "{word}". '
                    'To stop a word from being an event, list it under "never".'
                )
            for words in holders:
                del words[word]
        for section in SECTIONS:
            merged[section] |= dict.fromkeys(_words(name, data, section))
    return {section: list(words) for section, words in merged.items()}


def _check_version(name: str, data: Mapping[str, Any]) -> None:
    if str(data.get("version", VERSION)) != str(VERSION):
        raise SfdaError(
            f"{name}: the format version is {data['version']}, and this release reads version "
            f"{VERSION}. Upgrade sfda_spacy."
        )


def _words(name: str, data: Mapping[str, Any], section: str) -> list[str]:
    entries = data.get(section) or []
    if not isinstance(entries, list | tuple):
        raise SfdaError(
            f'{place_of(name, section)}: "{section}" must be a list. Start each word with "- ".'
        )
    for index, entry in enumerate(entries):
        if not isinstance(entry, str) or len(tokens_in(entry)) != 1 or not is_word(entry.strip()):
            raise SfdaError(
                f"{place_of(name, section, index)}: an entry must be one word. "
                'Of a phrase give the last, as "pain" for "chest pain".'
            )
    return [plain(entry).strip().lower() for entry in entries]
