"""The format of the rule files for negation, whose phrases assertion's files share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Any

from sfda_spacy.core.text import plain
from sfda_spacy.rules.loading import RuleSet, load_rule_sets
from sfda_spacy.rules.schema import WordLists

from .matching import GAP, SECTIONS, Lexicon, words_of

MOST_SPELLINGS = 1000


def merge(rule_sets: Iterable[RuleSet]) -> Lexicon:
    return {section: phrases for section, phrases in _FORMAT.merge(rule_sets).items() if phrases}


def read(sources: Sequence[str]) -> Lexicon:
    return merge(load_rule_sets(sources))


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
