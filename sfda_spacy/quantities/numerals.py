"""Reading one number, in digits or in words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sfda_spacy.rules.numbers import CARDINALS, ORDINALS, read_cardinal
from sfda_spacy.rules.tokens import Tokens

from .lexicon import Token, words_of

_PARTS = {"half": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if 2 < n <= 10}
_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7}
_SCALES |= {"billion": 1e9, "bn": 1e9, "trillion": 1e12}
# "5m" is metres unless it is money.
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "t": 1e12, "tn": 1e12}
_MULTIPLES = {"twice": 2, "thrice": 3}
_DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 16, 100)
_VULGAR = frozenset("¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞")
_OPENERS = frozenset([*CARDINALS, *ORDINALS, *_SCALES, *_MULTIPLES, *_VULGAR, "half", "a"])
_LONGEST_NUMERAL = 24
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6}
# A stage may have a letter: IIIB.
_GRADES = {f"{word}{letter}": n for word, n in _ROMAN.items() for letter in ("", *"abc")}
del _GRADES["via"]
_COUNTED = ("/", "per", "cells", "copies", "units", "iu", "u")
# The power in a cell count's unit. Copying often flattens 10⁹ to 109.
_POWER = re.compile(
    r" ?(?:[x×*] ?10 ?|10 ?(?=[\^*e(³⁶⁹¹]|9 ?/l))(?:\^|\*\*?|e|\()?(?P<power>[369³⁶⁹]|12|¹²)\)?"
    r"(?= ?(?:cells ?)?(?:/|per\b))",
    re.IGNORECASE,
)


class Numeral(NamedTuple):
    """`end` is the index of the next token, and `scale` what a word such as "million" added."""

    value: float
    end: int
    step: float = 1.0
    kind: str = "amount"
    scale: float = 1.0


def is_digits(word: str) -> bool:
    return word[-1:].isdecimal() and (word[0].isdecimal() or word[0] == ".")


class Numerals(Tokens):
    """The numbers in one text."""

    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        words = [token.text for token in tokens]
        super().__init__(text, words, [t.start for t in tokens], [t.end for t in tokens])

    def read(self, at: int, money: bool = False) -> Numeral | None:
        word = self.word(at)
        if is_digits(word):
            found = self._digits(at) if len(word) <= _LONGEST_NUMERAL else None
        elif word in _GRADES:
            return Numeral(float(_GRADES[word]), at + 1) if self._is_grade(at) else None
        else:
            found = self._spelt(at) if word in _OPENERS else None
        if found is None or found.kind == "ordinal":
            return found
        if self.words[found.end : found.end + 3] == ["and", "a", "half"]:
            found = Numeral(found.value + found.scale / 2, found.end + 3, 0.1)
        return self._scaled(found, money)

    def starts_line(self, at: int) -> bool:
        return 0 < at < len(self) and "\n" in self.text[self.ends[at - 1] : self.starts[at]]

    def power(self, at: int) -> tuple[str, int]:
        """The 10^9 of "4.5 x10⁹/L" if it starts at this token, and the index after it."""
        found = _POWER.match(self.text, self.ends[at - 1])
        if not found:
            return "", at
        power = unicodedata.normalize("NFKC", found["power"])
        return f"10^{power}", self.between(*found.span()).stop

    def _is_grade(self, at: int) -> bool:
        """Roman numerals are read in "class III", "stage II-III" and "II/VI"."""
        if self.words[at] == "i" and self.written(at) == "i":
            return False
        before = at - 1
        if self.word(before) in ("-", "–", "/", "to", "or") and self.word(at - 2) in _GRADES:
            before -= 2
        before -= self.word(before) in (":", "-", "=", "is", "was", "of")
        return self.word(before) in words_of("graded") or self.words[at + 1 : at + 3] == ["/", "vi"]

    def _digits(self, at: int) -> Numeral:
        word, following = self.words[at].replace(",", ""), self.word(at + 1)
        value, step = float(word), 10.0 ** int(Decimal(word).as_tuple().exponent)
        if following in ("st", "nd", "rd", "th") and (self.joined(at + 1) or following == "th"):
            return Numeral(value, at + 2, kind="ordinal")
        if following == "," and self.joined(at + 1) and self.joined(at + 2) and word.isdecimal():
            decimals = self.word(at + 2)
            in_list = self.word(at - 1) == "," and self.joined(at) or self.word(at + 3) == ","
            if decimals.isdecimal() and len(decimals) < 3 and not in_list:
                return Numeral(float(f"{word}.{decimals}"), at + 3, 10.0 ** -len(decimals))
        if self.power(at + 1)[0]:
            return Numeral(value, at + 1, step)
        if (end := self._spaced_thousands(at)) > at + 1:
            return Numeral(float("".join(self.words[at:end])), end)
        if following in ("x", "×", "*") and self.words[at + 2 : at + 4] == ["10", "^"]:
            power = self.word(at + 4)
            if power.isdecimal() and len(power) < 3:
                return Numeral(value * 10 ** int(power), at + 5, step * 10 ** int(power))
        if fraction := self._fraction(at):
            return fraction
        if word.isdecimal() and (fraction := self._fraction(at + 1)):
            return Numeral(value + fraction.value, fraction.end, fraction.step)
        return Numeral(value, at + 1, step)

    def _spaced_thousands(self, at: int) -> int:
        """The end of "250 000". "140 102" is two numbers, and so is "take 2 500 mg tablets"."""
        if not self.words[at].isdecimal() or len(self.words[at]) > 3:
            return at + 1
        end = at + 1
        while (
            end < at + 4
            and len(self.word(end)) == 3
            and self.words[end].isdecimal()
            and self.starts[end] == self.ends[end - 1] + 1
            and self.text[self.ends[end - 1]] not in "\t\r\n"
        ):
            end += 1
        groups, following = self.words[at + 1 : end], self.word(end)
        is_dose = following == "mg" and self.word(end + 2) not in ("dl", "l")
        is_unit = following in _COUNTED or self.word(end + 1) == "/" and not is_dose
        counted = is_unit and not is_digits(self.word(end + 1))
        alone = not is_digits(self.word(at - 1)) and not is_digits(following)
        is_round = self.words[end - 1].endswith("00") and following not in ("mg", "mcg", "ml")
        padded = any(group[0] == "0" for group in groups)
        return end if padded or alone and (counted or is_round) else at + 1

    def _fraction(self, at: int) -> Numeral | None:
        top, bottom = self.word(at), self.word(at + 2)
        if top in _VULGAR:
            return Numeral(unicodedata.numeric(top), at + 1, 0.01, "fraction")
        # 120/80 is two pressures, and 9/11 a date.
        short = top.isdecimal() and bottom.isdecimal() and len(top + bottom) < 6
        if not short or self.word(at + 1) != "/" or int(bottom) not in _DENOMINATORS:
            return None
        if self.word(at - 2) == "/" and self.word(at - 3).isalpha():  # "AST/ALT 8/10"
            return None
        if int(top) < max(10, int(bottom)):
            return Numeral(int(top) / int(bottom), at + 3, 0.01, "fraction")
        return None

    def _spelt(self, at: int) -> Numeral | None:
        word = self.words[at]
        if word in _VULGAR:
            return self._fraction(at)
        if word in _MULTIPLES:
            return Numeral(float(_MULTIPLES[word]), at + 1)
        if word in ORDINALS:
            return Numeral(float(ORDINALS[word]), at + 1, kind="ordinal")
        if word == "half":
            if self.word(at - 1) in ("first", "second") or self.word(at - 1) == "-":
                return None
            return Numeral(0.5, at + 1 + (self.word(at + 1) in ("a", "an")), 0.01, "fraction")
        if word == "a":
            if self.word(at + 1) in _PARTS and self.word(at + 2) == "of":
                return Numeral(1 / _PARTS[self.words[at + 1]], at + 2, 0.01, "fraction")
            return self._cardinal(at + 1) if self.word(at + 1) in _SCALES else None
        pronoun = self.word(at - 1) in ("no", "the", "this", "that", "which", "any", "every")
        if word == "one" and (pronoun or self.word(at + 1) == "another") or word == "bn":
            return None
        found = self._cardinal(at)
        part_at = found.end + (self.word(found.end) == "-")
        part = self.word(part_at)
        # "Three quarters" may be coins, or the parts of a year.
        coins = (
            part.startswith("quarter") and part_at == found.end and self.word(part_at + 1) != "of"
        )
        if found.value < _PARTS.get(part.removesuffix("s"), 0) and not coins:
            return Numeral(
                found.value / _PARTS[part.removesuffix("s")], part_at + 1, 0.01, "fraction"
            )
        if found.value % 10 == 0 and ORDINALS.get(part, 10) < 10 and part_at > found.end:
            return Numeral(found.value + ORDINALS[part], part_at + 1, kind="ordinal")
        if part == "point" and CARDINALS.get(self.word(part_at + 1), 10) < 10:
            return Numeral(found.value + CARDINALS[self.words[part_at + 1]] / 10, part_at + 2, 0.1)
        return found

    def _cardinal(self, start: int) -> Numeral:
        value, end = read_cardinal(self.words, start, _SCALES, short_hundreds=True)
        scale = _SCALES.get(self.words[end - 1], 1.0)
        return Numeral(value, end, scale if scale > 100 else 1.0, scale=scale)

    def _scaled(self, found: Numeral, money: bool) -> Numeral:
        for _ in range(2):  # "3 hundred thousand"
            at = found.end + (self.word(found.end) == "-")
            word = self.word(at)
            scale = _SCALES.get(word)
            if scale is None and at == found.end:
                counted = (
                    word == "m" and self.joined(at) and self.word(at + 1) in ("people", "jobs")
                )
                if money and (self.joined(at) or word in ("m", "k")) or counted:
                    scale = _MONEY_SCALES.get(word)
                elif word == "k" and self.joined(at) and self.word(at + 1) != "/":
                    scale = 1e3
            if scale is None:
                break
            step = found.step * scale if scale > 100 else 1.0
            found = Numeral(found.value * scale, at + 1, step, scale=scale)
        return found
