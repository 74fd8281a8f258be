"""What the negation rules read as one token: bullets, line ends, check boxes, signs and dashes."""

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
