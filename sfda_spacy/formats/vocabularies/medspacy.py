"""medspaCy's target rules as rows of a term list."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError

_WORD_KEYS = ("LOWER", "TEXT", "ORTH", "LEMMA", "NORM")
_MOST_WORDINGS = 1000


def rows_of(rules: Any, name: str) -> Iterator[dict[str, Any]]:
    """A rule's literal, and each wording that its pattern lists."""
    unread = 0
    for number, rule in enumerate(rules if isinstance(rules, list) else [rules], 1):
        if not (isinstance(rule, dict) and isinstance(rule.get("literal"), str)):
            raise SfdaError(f'{name}: target rule {number} has no "literal".')
        wordings = _wordings(rule["pattern"]) if rule.get("pattern") else []
        unread += bool(rule.get("pattern") and not wordings)
        others = (one for one in wordings if one and one.casefold() != rule["literal"].casefold())
        for term in (rule["literal"], *others):
            yield {"term": term, "concept": rule.get("category"), "keep": rule.get("keep")}
    if unread:
        warn(
            f"{name}: {unread:,} rules have a pattern that is no list of words, so only their "
            "literal is looked for. Add their other wordings as rules."
        )


def _wordings(pattern: Any) -> list[str]:
    choices = [_words(token) for token in pattern] if isinstance(pattern, list) else [[]]
    if math.prod(map(len, choices)) > _MOST_WORDINGS:
        return []
    return [" ".join(filter(None, words)) for words in product(*choices)]


def _words(token: Any) -> list[str]:
    """None for a token that is told by anything but its spelling."""
    fields = {key.upper(): value for key, value in token.items()} if isinstance(token, dict) else {}
    operator = fields.pop("OP", "1")
    if len(fields) != 1 or not fields.keys() & _WORD_KEYS or operator not in ("1", "?", "*", "+"):
        return []
    (value,) = fields.values()
    words = value["IN"] if isinstance(value, dict) and value.keys() == {"IN"} else [value]
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        return []
    return [*words, ""] if operator in ("?", "*") else words
