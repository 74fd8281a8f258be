"""Check rule sets, and merge them into one table of phrases by section."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Any

from sfda_spacy.core.text import plain
from sfda_spacy.rules.loading import RuleSet
from sfda_spacy.rules.schema import WordLists

from .tokens import words_of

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
    *("pronouns", "articles", "possessives", "modifiers", "giving_verbs", "enumerating"),
    "openers",
)

Lexicon = dict[str, list[str]]


def merge(rule_sets: Iterable[RuleSet]) -> Lexicon:
    return {section: phrases for section, phrases in _FORMAT.merge(rule_sets).items() if phrases}


def spellings(section: str, entry: Any) -> list[str]:
    if not isinstance(entry, str):
        raise ValueError("not a phrase. Put it in quotes.")
    choices = [word.split("|") for word in plain(entry).lower().split()]
    if prod(map(len, choices)) > MOST_SPELLINGS:
        raise ValueError(
            f"stands for more than {MOST_SPELLINGS} phrases. Split it into several entries."
        )
    phrases = [" ".join(filter(None, words)) for words in product(*choices)]
    for opening, gap, closing in (phrase.partition(GAP) for phrase in phrases):
        if not words_of(opening):
            raise ValueError("the phrase has no words. Fill it in or delete it.")
        if section == "around" and len(words_of(closing)) != 1:
            raise ValueError('write words, three dots and one closing word, as in "ruled ... out".')
        if gap and section not in ("around", "remove"):
            raise ValueError('only phrases under "around" may have a gap. Move it there.')
    return phrases


_ADVICE = 'To stop a longer phrase from negating, list it under "pseudo".'
_FORMAT = WordLists(SECTIONS, spellings, _ADVICE, key=words_of)
