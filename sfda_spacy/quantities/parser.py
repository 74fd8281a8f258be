"""The quantity segmenter and parser: a number with its range, bound and unit."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

from sfda_spacy.rules.numbers import SHORT_NAMES

from .context import describe
from .lexicon import Lexicon, Token, default_lexicon, tokenize
from .lists import listed_names
from .numerals import Numeral, Numerals, is_digits
from .numset import LENGTHS, PERIODS, Interval, NumSet

_DASHES = ("-", "–", "—", "−")
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
# A unit with its part, and how many of those it holds.
_PARTS = {("foot", "inch"): 12, ("lb", "oz"): 16, ("year", "month"): 12}
_PARTS |= {("hour", "minute"): 60, ("minute", "second"): 60}
_COUNTED = ("cells", "cell", "breaths", "cycles", "beats")
_NAMING = ("in", "since", "by", "until", "of", "from", "before", "after", "during", "to")
# Dates, clock times, telephone and version numbers, and names such as COVID-19.
_NOT_QUANTITY = re.compile(
    r"(?<![\d.])\d{1,4}([.-])\d{1,4}\1\d{1,4}(?:\1\d+)?|\b\d{1,2}:\d\d(?::\d\d)?\b"
    r"|(?<![\d.])(?:[0-3]?\d|\d{4})/[0-3]?\d/\d{1,4}(?:/\d+)?|\(\d{3}\) ?\d{3}-\d{4}"
    rf"|\b(?!(?i:{SHORT_NAMES})-)[A-Z]{{2,}}-\d+\b(?![.,/]\d| ?%| ?[a-zA-Z]{{1,4}}/)"
)


def find_quantities(
    text: str, lexicon: Lexicon | None = None, tokens: Sequence[Token] | None = None
) -> list[NumSet]:
    """The quantities of a text, in order. Pass `tokens` if the text is already tokenized."""
    parser = Parser(text, lexicon or default_lexicon(), tokens or tokenize(text))
    found = parser.parse()
    for at, name in listed_names(parser, found, parser.lexicon).items():
        entity = text[parser.starts[name.start] : parser.ends[name.stop - 1]]
        found[at] = replace(found[at], entity=entity)
    return found


class Parser(Numerals):
    """Without `described`, the fields that come from the surrounding words stay empty."""

    def __init__(
        self, text: str, lexicon: Lexicon, tokens: Sequence[Token], described: bool = True
    ) -> None:
        super().__init__(text, tokens)
        self.tokens, self.lexicon, self.described = tokens, lexicon, described
        self.taken = 0

    def parse(self) -> list[NumSet]:
        skipped = {at for m in _NOT_QUANTITY.finditer(self.text) for at in range(*m.span())}
        found: list[NumSet] = []
        for at, token in enumerate(self.tokens):
            if at < self.taken or token.start in skipped or self.read(at) is None:
                continue
            quantity, self.taken = self._quantity(at)
            if found:
                found[-1:] = self._combined(found[-1], quantity)
            else:
                found.append(quantity)
        return _with_shared_units(self.text, found)

    def _quantity(self, at: int) -> tuple[NumSet, int]:
        first, bound, approximate, currency, negative = self._prefixes(at)
        number = self.read(at, money=bool(currency))
        assert number is not None
        if negative:
            number = number._replace(value=-number.value)
        unit, end = self._unit(number)
        stated = Interval(number.value, number.value)
        if whole := self._whole(number):
            number = Numeral(number.value / whole.value, whole.end, 0.01, "fraction")
            stated, unit, end = Interval(number.value, number.value), "", whole.end
        elif ranged := self._range(number, unit, end, self.word(first - 1), bool(currency)):
            stated, number = ranged
            last_unit, end = self._unit(number)
            unit = last_unit or unit
            first -= self.word(first - 1) == "between"
        if bound and not stated.is_point and self.words[first] == "within":
            bound = ""
        unit = unit or currency
        unit, frequency, end = self._denominators(unit, end)
        if unit and not frequency:
            route = self.word(end) in ("po", "iv", "orally")
            frequency, after = self.lexicon.schedules.after(self.words, end + route)
            end = after if frequency else end
        trailing, after = self.lexicon.trailing_bounds.after(self.words, end)
        if self.word(end) == "+" and self.joined(end) and self._is_content(end + 1):
            trailing, after = ">=", end + 1
        if trailing and self.word(after) != "than" and not self.read(after):
            bound, end = trailing, after
            if not unit:
                unit, end = self.lexicon.units.after(self.words, end)
        quantity = NumSet(
            self.tokens[first].start,
            self.tokens[end - 1].end,
            (self.tokens[at].start, self.tokens[number.end - 1].end),
            _bounded(stated, bound),
            number.step,
            approximate and not bound,
            "date" if not unit and self._is_date(at, number) else number.kind,
            unit,
            bool(unit),
            frequency=frequency,
        )
        if self.described:
            quantity = describe(quantity, self.text, self.tokens, first, end, self.lexicon)
        return quantity, end

    def _prefixes(self, at: int) -> tuple[int, str, bool, str, bool]:
        """Read leftwards from the number. Of two bounds, the nearer one counts."""
        bound, currency, approximate = "", "", False
        dash = self.word(at - 1) in ("-", "−") and self.joined(at) and at > self.taken
        negative = dash and (not self.joined(at - 1) or self.word(at - 2) in "(=:<>")
        first = at - (negative or self.word(at - 1) == "minus" and not self.read(at - 2))
        negative = first < at
        for _ in range(4):
            for phrases in (
                self.lexicon.bounds,
                self.lexicon.currencies,
                self.lexicon.approximators,
            ):
                name, start = phrases.before(self.words, first)
                if name and start >= self.taken:
                    break
            else:
                break
            if phrases is self.lexicon.bounds:
                if self.word(start - 1) in ("no", "not"):
                    name, start = _OPPOSITE[name], start - 1
                    start -= self.word(start - 1) in ("do", "does", "did")
                bound = bound or name
            elif phrases is self.lexicon.currencies:
                if self.words[start] == "inr" and (self.read(at) or [0])[0] < 20:
                    break  # The clotting test, and not rupees
                currency = name
            else:
                approximate = True
            first = start
        return first, bound, approximate, currency, negative

    def _unit(self, number: Numeral) -> tuple[str, int]:
        if number.kind == "ordinal" or self.starts_line(number.end) or self._is_name(number.end):
            return "", number.end
        if (special := self.power(number.end))[0] or (special := self._length_mark(number))[0]:
            return special
        hyphen = self.word(number.end) == "-" and self.joined(number.end)
        unit, end = self.lexicon.units.after(self.words, number.end + hyphen)
        # A lone letter is a unit in "5 g of", and none in "2 C-sections" or "45 F with".
        letter = bool(unit) and end == number.end + 1 and self.words[end - 1] in ascii_lowercase
        in_word = (
            self.word(end) in ("-", ".") and self.joined(end + 1) and self.word(end + 1).isalpha()
        )
        if not unit or letter and (in_word or (unit == "degF" and number.value < 90)):
            return "", number.end
        return unit, end

    def _is_name(self, at: int) -> bool:
        """Whether it is the heart rate of "T 37 HR 80", the magnesium of "K 4 Mg 2", or "high"."""
        word = self.word(at)
        if self.text.startswith(("FT3", "FT4", "fT3", "fT4"), self.starts[min(at, len(self) - 1)]):
            return not self.joined(at)  # Thyroid hormones
        if word not in ("h", "hr", "mg") or self.joined(at):
            return False
        if word == "h":
            return self.written(at) == "H"
        if self.written(at) == "HR" and (self.word(at + 1) == "(" or self.word(at - 2) == "/"):
            return True
        number = self.word(at + 1 + (self.word(at + 1) in (":", "-", "=", "of", "is", "was")))
        return is_digits(number) and (word == "hr" or self.written(at) == "Mg" or "." in number)

    def _length_mark(self, number: Numeral) -> tuple[str, int]:
        """The units of 5'10", of 5 ft 10 in, and of 70 in."""
        at, word = number.end, self.word(number.end)
        mark = at - 2 - (self.word(at - 2) in (".", ","))
        feet = self.word(mark) in ("'", "ft", "feet", "foot") and is_digits(self.word(mark - 1))
        if word == "in" and (feet or not self.word(at + 1)[:1].isalnum()):
            return "inch", at + 1
        if self.joined(at) and word in ("'", '"', "″"):
            twice = word == self.word(at + 1) == "'"
            if word == "'" and not twice:
                inches = number.value < 9 and is_digits(self.word(at + 1))
                return ("foot", at + 1) if inches else ("", at)
            if feet or word not in self.words[max(0, at - 40) : at]:  # Else it ends a quotation.
                return "inch", at + 1 + twice
        if feet and number.value < 12 and self.word(at - 2) != "," and not word.isalpha():
            return "inch", at
        return "", at

    def _denominators(self, unit: str, end: int) -> tuple[str, str, int]:
        """In mg/kg/day the unit is mg/kg, and the frequency is a day."""
        frequency = ""
        if self.word(end) in _COUNTED and self.word(end + 1) in ("/", "per"):
            end += bool(self.lexicon.units.after(self.words, end + 2)[0])
        for _ in range(3):
            if self.word(end) not in ("/", "per"):
                break
            below, after = self.lexicon.units.after(self.words, end + 1)
            if self.words[end + 1 : end + 3] == ["1.73", "m2"]:
                below, after = "1.73m2", end + 3
            elif (below, self.word(after)) in (("mm", "3"), ("m", "2")):  # A lost superscript
                below, after = "uL" if below == "mm" else "m^2", after + 1
            if not below:
                break
            if below in PERIODS and not frequency:
                frequency = below
            else:
                unit = f"{unit or 1}/{below}"
            end = after
        return unit, frequency, end

    def _whole(self, part: Numeral) -> Numeral | None:
        """The 4 of "1 in 4" and "1 out of 4"."""
        link = 2 if self.words[part.end : part.end + 2] == ["out", "of"] else 1
        if part.kind != "amount" or (link == 1 and self.word(part.end) != "in"):
            return None
        whole = self.read(part.end + link + (self.word(part.end + link) == "every"))
        if whole is None or whole.kind != "amount" or self._unit(whole)[0]:
            return None
        likely = link == 2 or whole.value <= 10 or part.value == 1 and not 1900 < whole.value < 2100
        return whole if likely and 0 < part.value < whole.value else None

    def _range(
        self, low: Numeral, unit: str, end: int, before: str, money: bool
    ) -> tuple[Interval, Numeral] | None:
        link = self.word(end)
        if link in ("±",) or self.words[end : end + 3] == ["+", "/", "-"]:
            margin = self.read(end + (1 if link == "±" else 3))
            return margin and (Interval(low.value - margin.value, low.value + margin.value), margin)
        if link not in (*_DASHES, "to", "or") and (link, before) != ("and", "between"):
            return None
        at = end + 1 + (self.lexicon.currencies.after(self.words, end + 1)[0] != "")
        negative = low.value < 0 and self.word(at) in _DASHES
        high = self.read(at + negative, money)
        if high is None or "ordinal" in (high.kind, low.kind) or self.starts_line(end):
            return None
        if negative:
            high = high._replace(value=-high.value)
        # "Rose from 5 to 8" gives two values, where "ranges from 5 to 8" gives a range.
        recent = {self.lexicon.stem(word) for word in self.words[max(0, end - 7) : end]}
        if link == "to" and recent & (self.lexicon.increases | self.lexicon.decreases) - {"up"}:
            return None
        value = low.value
        if low.scale == 1 and value * high.scale < high.value:
            value *= high.scale
        if value >= high.value and not negative or (unit and self._unit(high)[0] not in (unit, "")):
            return None
        if link == "or" and high.value - value > high.step:
            return None
        return Interval(min(value, high.value), max(value, high.value)), high

    def _combined(self, left: NumSet, right: NumSet) -> list[NumSet]:
        """Two neighbours may be one amount (5 ft 4 inches), or share a unit (120/80 mmHg)."""
        gap = self.text[left.end : right.start].strip().lower()
        if gap == "to" and right.step > 100 and left.stated.is_point and right.stated.is_point:
            scale = 1000 ** (int(math.log10(abs(right.stated.low) or 1)) // 3)
            if left.stated.low < 1000:  # From 5 to 8 million
                value = left.stated.low * scale
                left = replace(left, stated=Interval(value, value))
        if gap == "/" and not left.measured and _is_pressure(left, right):
            return [
                replace(each, unit="mmHg", measured=True, entity=left.entity, adjective=phase)
                for each, phase in ((left, "systolic"), (right, "diastolic"))
            ]
        if gap in ("/", "x", "×", "to") and right.measured and not left.measured:
            entity = left.entity or right.entity
            left = replace(left, unit=right.unit, measured=True, entity=entity)
            return [left, replace(right, entity=entity)]
        if gap in _DASHES and not left.measured and not right.measured:  # A score: 2-0
            return [replace(left, kind="score"), replace(right, kind="score")]
        parts = _PARTS.get((left.unit, right.unit), 0)
        adjoins = gap == "" or gap in (".", ",") and left.unit in ("foot", "lb")
        if adjoins and right.stated.is_point and 0 <= right.stated.low < parts:
            low, high = (end + right.stated.low / parts for end in left.stated[:2])
            stated = left.stated._replace(low=low, high=high)
            return [replace(left, end=right.end, stated=stated, step=right.step / parts)]
        return [left, right]

    def _is_content(self, at: int) -> bool:
        return bool(self.word(at)) and self.lexicon.is_content(self.words[at])

    def _is_date(self, at: int, number: Numeral) -> bool:
        word, following = self.words[at], self.word(number.end)
        counts = following.endswith("s") and len(following) > 3 or following == "people"
        if not is_digits(word) or not word.isdecimal() or counts and self._is_content(number.end):
            return False
        if len(word) == 4 and 1800 <= int(word) <= 2100:
            return self.word(at - 1) in (*_NAMING, "the", ",", *self.lexicon.months)
        return int(word) <= 31 and bool({self.word(at - 1), following} & self.lexicon.months)


def _with_shared_units(text: str, found: list[NumSet]) -> list[NumSet]:
    """The last unit of "4 x 3 x 2 cm" is that of all three."""
    for at in range(len(found) - 2, -1, -1):
        left, right = found[at : at + 2]
        gap = text[left.end : right.start].strip().lower()
        if gap in ("x", "×", "*", "by", "/") and right.unit in LENGTHS and not left.measured:
            found[at] = replace(left, unit=right.unit, measured=True)
    for at, (left, right) in enumerate(pairwise(found), 1):
        if text[left.end : right.start].strip() in ("x", "×") and right.unit in LENGTHS:
            found[at] = replace(right, entity=found[at - 1].entity or right.entity)
    return found


def _is_pressure(left: NumSet, right: NumSet) -> bool:
    named = left.entity.lower().rpartition(" ")[2] in ("bp", "pressure")
    return right.unit == "mmHg" or named and not right.measured


def _bounded(stated: Interval, bound: str) -> Interval:
    if bound.startswith("<"):
        return Interval(-math.inf, stated.high, high_open=bound == "<")
    if bound.startswith(">"):
        return Interval(stated.low, math.inf, low_open=bound == ">")
    return stated
