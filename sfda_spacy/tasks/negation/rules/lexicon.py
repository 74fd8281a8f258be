"""Check rule sets, and merge them into one table of phrases by section."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import Any

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.text import plain
from sfda_spacy.rules.loading import RuleSet, place_of

from .tokens import TOKEN, normal_form

VERSION = 1
GAP = " ... "
MOST_SPELLINGS = 1000

# A sentence with no phrase from these sections is skipped unread.
CUE_SECTIONS = (
    *("before", "after", "either_side", "around", "results", "resolved", "not", "none", "pseudo"),
    *("prefixes", "suffixes", "affixed_words", "negated_words", "uncertain", "answers_no"),
)
SECTIONS = (
    *CUE_SECTIONS,
    *("deficits", "answers_yes", "answer_tails", "scope_ends", "conditions", "carriers", "shields"),
    *("outcomes", "earlier", "resumes", "examples", "affirming", "describing", "states"),
    *("complete", "tests", "finding_verbs", "seen_verbs", "other_verbs", "clause_verbs", "be"),
    *("have", "auxiliaries", "links", "adverbs", "prepositions", "circumstances", "subjects"),
    *("pronouns", "articles", "possessives", "modifiers"),
)

Lexicon = dict[str, list[str]]


def merge(rule_sets: Iterable[RuleSet]) -> Lexicon:
    """Each rule set first removes phrases of the sets before it, and then adds its own."""
    merged: dict[str, dict[str, None]] = {section: {} for section in SECTIONS}
    for name, data in rule_sets:
        _check_sections(name, data)
        for index, phrase in _phrases(name, data, "remove"):
            if not _remove(merged, phrase):
                raise SfdaError(
                    f'{place_of(name, "remove", index)}: no earlier rule set has "{phrase}". '
                    'To stop a longer phrase from negating, list it under "pseudo".'
                )
        for section in SECTIONS:
            merged[section].update((phrase, None) for _, phrase in _phrases(name, data, section))
    return {section: list(phrases) for section, phrases in merged.items() if phrases}


def words_of(phrase: str) -> tuple[str, ...]:
    return tuple(map(normal_form, TOKEN.finditer(phrase)))


def _remove(merged: dict[str, dict[str, None]], phrase: str) -> bool:
    words = words_of(phrase)
    found = [(held, old) for held in merged.values() for old in held if words_of(old) == words]
    for held, old in found:
        del held[old]
    return bool(found)


def _check_sections(name: str, data: dict[str, Any]) -> None:
    if str(data.get("version", VERSION)) != str(VERSION):
        raise SfdaError(
            f"{place_of(name, 'version')}: these negation rules have format version "
            f"{data['version']}, and this release reads version {VERSION}. Upgrade sfda_spacy."
        )
    known = (*SECTIONS, "remove", "version")
    for section in data:
        if section not in known:
            raise SfdaError(
                f'{place_of(name, section)}: negation rules have no section "{section}". '
                + suggest(str(section), known)
            )


def _phrases(name: str, data: dict[str, Any], section: str) -> Iterator[tuple[int, str]]:
    entries = data.get(section) or []
    if not isinstance(entries, list | tuple):
        raise SfdaError(
            f'{place_of(name, section)}: "{section}" must be a list. Start each phrase with "- ".'
        )
    for index, entry in enumerate(entries):
        if not isinstance(entry, str):
            raise SfdaError(f"{place_of(name, section, index)}: not a phrase. Put it in quotes.")
        choices = [word.split("|") for word in plain(entry).lower().split()]
        if prod(map(len, choices)) > MOST_SPELLINGS:
            raise SfdaError(
                f"{place_of(name, section, index)}: stands for more than {MOST_SPELLINGS} "
                "phrases. Split it into several entries."
            )
        for words in product(*choices):
            phrase = " ".join(filter(None, words))
            if fault := _fault(section, phrase):
                raise SfdaError(f"{place_of(name, section, index)}: {fault}")
            yield index, phrase


def _fault(section: str, phrase: str) -> str | None:
    opening, gap, closing = phrase.partition(GAP)
    if not words_of(opening):
        return "the phrase has no words. Fill it in or delete it."
    if section == "around" and len(words_of(closing)) != 1:
        return 'write words, three dots and one closing word, as in "ruled ... out".'
    if gap and section not in ("around", "remove"):
        return 'only phrases under "around" may have a gap. Move it there.'
    return None
