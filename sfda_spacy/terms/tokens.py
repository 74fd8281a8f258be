"""The words of terms and of notes, in any script. Folding keeps every offset."""

from __future__ import annotations

import re
import unicodedata

from sfda_spacy.core.text import translated
from sfda_spacy.rules import tokens

MINUS = "\u2212"
DASHES = ("-", MINUS)

# Where words are not set apart, each character is a token, and a term is a run of them. Korean is
# read that way too, since it glues particles to its nouns and is free with its spaces.
_KATAKANA = r"\u30a1-\u30fa\u30fc\uff66-\uff9f"
_UNSPACED = (
    r"\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1100-\u11ff\u1780-\u17d3\u3005-\u3007\u3041-\u3096"
    rf"\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f{_KATAKANA}"
)
# What belongs to the character before it: vowel signs, tone marks and voicing marks.
_ATTACHED = (
    r"\u0e30-\u0e3a\u0e47-\u0e4e\u0eb0-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u1160-\u11ff\u17b6-\u17d3"
    r"\u3099\u309a\uff9e\uff9f\ufe00-\ufe0f"
)
# Thai and Lao write these vowels before their consonant.
_LEADING = r"\u0e40-\u0e44\u0ec0-\u0ec4"
# Accents and vowel signs, which `re` does not count as letters, and invisible joiners.
_MARKS = (
    r"\u00ad\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u065f\u0900-\u0963\u0970-\u0df3"
    r"\u200c\u200d"
)
_LETTER = rf"[^\W\d_{_UNSPACED}]"

_TOKENIZER = tokens.Tokenizer(
    r"[a-z]++(?=[ ,.])",
    rf"{_LETTER}++(?:[{_MARKS}]++{_LETTER}*+)*+(?:'s\b)?",
    rf"[{_LEADING}]?[^\W\d_][{_ATTACHED}]*+",
    r"\d++(?:\.\d++|(?:st|nd|rd|th)\b)?",
    r"\n\s*\n",
    # A hyphen that joins two words is no token.
    marks=r"(?<!\w)-|-(?!\w)|[^\s'\-\u200b]",
)
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x2013: "-", 0x03C2: "\u03c3"}
_WIDE = re.compile(f"[{''.join(map(chr, _NARROW))}]")
# A dash that ends a word is a sign, as in "ER-" and "ER (-)".
_SIGN = re.compile(r"-(?:(?<=\w.)(?![\w-])|(?<=\(.)(?=\))|(?=ve\b))")
# Bytes beyond ASCII stay, so no letter is cut in two.
BREAKS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()

is_unspaced = re.compile(f"[{_UNSPACED}]").match
is_katakana = re.compile(f"[{_KATAKANA}]").match
is_hangul = re.compile(r"[\uac00-\ud7a3]").match


def fold(text: str) -> str:
    """Lower case, plain punctuation and ordinary width. A line that was only wrapped is joined."""
    folded = tokens.fold(text)
    folded = folded if folded.isascii() else translated(folded, _NARROW, _WIDE)
    return _SIGN.sub(MINUS, folded) if "-" in folded else folded


def chunks_of(text: str) -> list[bytes]:
    """The runs between ASCII's spaces and punctuation. This is the quickest look at every word."""
    return text.encode(errors="replace").translate(BREAKS).split()


def words_of(folded: str) -> list[str]:
    return _TOKENIZER.words(folded)


def cut(folded: str, start: int, end: int) -> tokens.Tokens:
    """The whole tokens between two offsets."""
    words, starts, ends = _TOKENIZER.cut(folded[start:end], start)
    is_first_cut = start > 0 and starts[:1] == [start]
    is_last_cut = end < len(folded) and ends[-1:] == [end]
    kept = slice(is_first_cut, len(words) - is_last_cut)
    return tokens.Tokens(folded, words[kept], starts[kept], ends[kept])


def composed(word: str) -> str:
    """The one way to write a folded word that Unicode has several ways for."""
    word = word.removesuffix("'s")
    return word if word.isascii() else unicodedata.normalize("NFKC", word).casefold()
