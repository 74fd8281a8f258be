"""The tokens of the context rules, and the roles that words and punctuation have in a scope.

Bullets, line ends, check boxes, signs and dashes are one token each, however they are typed.
"""

from __future__ import annotations

import re

from sfda_spacy.core.text import BULLET_SIGN
from sfda_spacy.rules.tokens import LETTERS, Tokenizer

LINE, BULLET, DASH, TICKED, UNTICKED, MINUS, PLUS = "\n", "•", "–", "☒", "☐", "(-)", "(+)"

_MARKS = {
    BULLET: rf"\n[^\S\n]*{BULLET_SIGN}",
    LINE: r"\n",
    TICKED: r"[\[(] ?[xX✓✔√*] ?[\])]|[☒☑✓✔✅⊠]|_{1,4}[xX]_{1,4}",
    UNTICKED: r"\[[ _]{0,3}\]|\([ _]{0,3}\)|[☐□❏◻]",
    MINUS: r"[\[(] ?[-–−] ?[\])]|⊖",
    PLUS: r"[\[(] ?\+{1,3} ?[\])]|⊕",
    DASH: r"(?<!\S)[-–−](?!\S)|-{2,}>?|[—→]|\.{3,}|…",
}
# Hyphens, full stops and quotes are no tokens.
TOKENIZER = Tokenizer(
    r"[a-zA-Z]++(?=[ ,.])|,",  # The commonest tokens are tried first.
    rf"{LETTERS}(?:['`´]{LETTERS})?",
    r"\d+(?:[.,:]\d+)*",
    *_MARKS.values(),
    marks=r"""[^\s.\-–−_"'*\x00-\x1f\u200b\ufeff]""",
)
_MARK = re.compile("|".join(f"({pattern})" for pattern in _MARKS.values()))
_NAMES = ("", *_MARKS)
_APOSTROPHES = str.maketrans("", "", "'`´")


def normal_form(token: str) -> str:
    """A lower-case word without apostrophes, a number, or the one spelling of a mark."""
    word = token.lower()
    if word.isalnum() or word in ",:;/":
        return word
    # A bullet such as "a)" is known by the space after it.
    mark = _MARK.match(f"{token} ")
    return _NAMES[mark.lastindex or 0] if mark else word.translate(_APOSTROPHES)


def words_of(phrase: str) -> tuple[str, ...]:
    if phrase.isascii() and phrase.replace(" ", "").isalpha():
        return tuple(phrase.lower().split())
    return tuple(map(normal_form, TOKENIZER.words(phrase)))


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


def with_groups(sections: set[str]) -> frozenset[str]:
    """A phrase's sections, with the groups that they belong to."""
    names = set(sections)
    for group, members in _GROUPS.items():
        if names & members:
            names.add(group)
    return frozenset(names)
