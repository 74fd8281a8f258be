"""Words, which are the units of events, and the punctuation between them."""

from __future__ import annotations

from collections.abc import Iterable

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import plain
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
