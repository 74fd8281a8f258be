"""The fields of a NUMSET that come from the words around it.

The thesis reads them off a parse. Here word lists and word order stand in for it, so that no
statistical model has to be installed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .lexicon import Lexicon, Token, words_of
from .numerals import is_digits
from .numset import NumSet

_REACH = 10
_STOPS = frozenset([",", ";", ".", "!", "?", "and", "but", "while"])
# What may stand between the name of a measure and its value.
_LINK_VERBS = ("is", "was", "are", "were", "has", "had", "been", "be")
_LINK_WORDS = ("of", "at", "to", "from", "by", "the", "a", "an", "now")
_LINKS = frozenset([*_LINK_VERBS, *_LINK_WORDS, *":=(-"])
_FILLERS = frozenset(["more", "other", "extra", "additional", "-"])
_OWNERS = frozenset(["the", "his", "her", "their", "its", "our", "my", "these", "those", "a", "an"])
_PLURALS = frozenset(["people", "men", "women", "children", "geese", "feet", "fish", "sheep"])


def describe(
    quantity: NumSet, text: str, tokens: Sequence[Token], first: int, end: int, lexicon: Lexicon
) -> NumSet:
    """Fill in the counted noun, entity, adjective, location, verb, frequency and flux."""
    left = _clause(tokens[max(0, first - _REACH) : first][::-1], text)
    right = _clause(tokens[end : end + _REACH], text)

    def written(phrase: Sequence[Token]) -> str:
        ordered = sorted(phrase, key=lambda token: token.start)
        return text[ordered[0].start : ordered[-1].end] if phrase else ""

    nouns, used = _noun_phrase(right, 0, lexicon)
    words = [token.text for token in right]
    if nouns and _opens_next_result(tokens, first, end, used, lexicon):
        nouns, used = [], 0
    whole = _noun_phrase(right, used + 1, lexicon)[0] if words[used : used + 1] == ["of"] else []
    unit = quantity.unit
    if quantity.measured:
        if [token.text for token in nouns[:1]] == ["old"]:
            nouns = nouns[:1]
        entity = written(whole if not nouns else []) or written(_subject(left, lexicon) or nouns)
        entity = "age" if unit == "year" and "old" in words[:2] else entity
    else:
        head = nouns or whole
        unit = head[-1].text if head and quantity.kind != "date" else ""
        entity = written(whole or nouns or _subject(left, lexicon))
    place = next((at for at, word in enumerate(words) if word in ("in", "on", "at")), None)
    return replace(
        quantity,
        unit=unit,
        entity=entity,
        adjective=written(nouns[:-1]),
        location="" if place is None else written(_noun_phrase(right, place + 1, lexicon)[0]),
        verb=next((t.text for t in (*left, *right[used:]) if lexicon.is_verb(t.text)), ""),
        frequency=quantity.frequency or _frequency(left, right, lexicon),
        flux=_flux([token.text for token in left], lexicon),
    )


def _opens_next_result(
    tokens: Sequence[Token], first: int, end: int, size: int, lexicon: Lexicon
) -> bool:
    """Whether the `size` words after a number name the next one: "Sodium 128 Potassium 5.9"."""
    before = [token.text for token in tokens[max(0, first - 2) : first] if token.text not in ":=-"]
    after = [token.text for token in tokens[end + size : end + size + 2] if token.text not in ":=-"]
    if not before or tokens[end].text in words_of("counted_units"):
        return False
    is_name = lexicon.is_content(before[-1]) and not lexicon.is_verb(before[-1])
    return before[-1] in words_of("measures") or is_name and bool(after) and is_digits(after[0])


def _clause(tokens: Sequence[Token], text: str) -> Sequence[Token]:
    for at, token in enumerate(tokens):
        if token.text in _STOPS:
            return tokens[:at]
        if at:
            one, other = sorted((tokens[at - 1], token), key=lambda each: each.start)
            if "\n" in text[one.end : other.start]:
                return tokens[:at]
    return tokens


def _noun_phrase(tokens: Sequence[Token], at: int, lexicon: Lexicon) -> tuple[list[Token], int]:
    """The content words from `at` to the first plural or verb, and the index after them."""
    owned = at > 0
    while at < len(tokens) and (
        tokens[at].text in _FILLERS or owned and tokens[at].text in _OWNERS
    ):
        at += 1
    phrase: list[Token] = []
    for index in range(at, len(tokens)):
        word = tokens[index].text
        hyphenated = tokens[index - 1].text == "-" and bool(phrase)
        if word == "-" and phrase:
            continue
        plural = word in _PLURALS or (word.endswith("s") and not word.endswith(("ss", "us")))
        verb = lexicon.is_verb(word) and not hyphenated and not (plural and not phrase)
        if not lexicon.is_content(word) or verb or word in lexicon.negations or len(phrase) == 4:
            break
        if word.endswith("ly") and phrase or word in ("daily", "twice", "once"):
            break
        phrase.append(tokens[index])
        at = index + 1
        if plural:
            break
    return phrase, at


def _subject(left: Sequence[Token], lexicon: Lexicon) -> list[Token]:
    """The name before a value: the "ejection fraction" of "ejection fraction fell to 35%"."""
    changes = lexicon.increases | lexicon.decreases
    phrase: list[Token] = []
    for token in left:
        word = token.text
        link = word in _LINKS or lexicon.is_verb(word) or lexicon.stem(word) in changes
        is_name = lexicon.is_content(word) or word == "t" and not phrase
        if is_name and not link and len(phrase) < 4:
            phrase.append(token)
        elif phrase or not link:
            break
    return phrase


def _frequency(left: Sequence[Token], right: Sequence[Token], lexicon: Lexicon) -> str:
    words = [token.text for token in right]
    for at, word in enumerate(words[:7]):
        if word[0].isdecimal():  # What follows belongs to that number.
            break
        if period := lexicon.recurrences.after(words, at)[0]:
            return "" if {"twice", "times"} & set(words[:at]) else period
        if word in ("per", "every", "each", "a", "an"):
            period = lexicon.units.after(words, at + 1)[0]
            if word in ("a", "an"):
                if period and at < 3 and not {"in", "for", "twice"} & set(words[:at]):
                    return period
            elif words[at + 1 :] and words[at + 1][0].isdecimal():
                return " ".join(words[at + 1 : at + 3])
            else:
                nouns = _noun_phrase(right, at + 1, lexicon)[0]
                return period or (nouns[0].text if nouns else "each")
    before = [token.text for token in left]
    for at, word in enumerate(before):
        if word in ("each", "every") and at and lexicon.is_content(before[at - 1]):
            return before[at - 1]
    return ""


def _flux(left: Sequence[str], lexicon: Lexicon) -> str:
    stems = [lexicon.stem(word) for word in left[:6]]
    for at, stem in enumerate(stems):
        # "Up" and "down" mostly belong to a verb: "picked up 5".
        if stem in ("up", "down") and at + 1 < len(left) and lexicon.is_verb(left[at + 1]):
            continue
        if stem in lexicon.increases or stem in lexicon.decreases:
            direction = "increase" if stem in lexicon.increases else "decrease"
            return f"{direction} {left[0] if left[0] in ('to', 'from') else 'by'}"
    return ""
