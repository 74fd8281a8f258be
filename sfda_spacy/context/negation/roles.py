"""Groups of lexicon sections that behave alike, and the roles of punctuation."""

from __future__ import annotations

from .tokens import BULLET, DASH, LINE, MINUS, PLUS, TICKED, UNTICKED

PUNCTUATION = {
    "comma": [","],
    "and": ["and", "&"],
    "or": ["or", "/"],
    "colon": [":", DASH, "=", "?"],
    "stop": [";", "|"],
    "open": ["(", "["],
    "close": [")", "]"],
    "line": [LINE, BULLET],
    "mark": [TICKED, UNTICKED, MINUS, PLUS],
}

PLAIN: frozenset[str] = frozenset()
EDGE = frozenset({"stop", "boundary", "function"})
BREAK = EDGE | {"line"}
ANSWER = EDGE | {"answer"}

_CUES = {"before", "after", "either_side", "around", "results", "resolved", "not", "none"}
_GROUPS = {
    "cue": _CUES | {"uncertain"},
    "resumes": {"examples"},
    "joiner": {"comma", "and", "or"},
    "finite": {"be", "have", "auxiliaries", "clause_verbs"},
    "preposition": {"prepositions", "circumstances"},
    # No scope passes a boundary, in either direction.
    "boundary": {"cue", "stop", "line", "mark", "colon", "scope_ends", "conditions", "subjects"},
    # Words that cannot begin the name of a finding.
    "function": {"boundary", "joiner", "finite", "preposition", "adverbs", "open", "close"},
}


def complete(sections: set[str]) -> frozenset[str]:
    """A phrase's sections, with the groups that they belong to."""
    names = set(sections)
    for group, members in _GROUPS.items():
        if names & members:
            names.add(group)
    return frozenset(names)
