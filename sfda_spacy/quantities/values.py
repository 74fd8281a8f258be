"""The value of a mention: the 35% of "ejection fraction"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import plain

from .lexicon import default_lexicon, tokenize, words_of
from .lists import listed_names
from .numerals import is_digits
from .numset import LENGTHS
from .parser import Parser
from .results import Value, is_measure, result_of

# Characters that are searched for a number, on each side of a mention.
_BEFORE, _AFTER = 50, 120
# The mentions of one block of a long sentence share a reading of it, with a margin on each side.
_BLOCK, _MARGIN = 400, 200
# In tokens.
_LONGEST_LINK, _LONGEST_ASIDE, _LONGEST_PHRASE = 24, 16, 9
_NUMBER = re.compile(r"\d|\b(?:I[IV]?I?|VI?)[ABCabc]?\b|\bi(?:ii?|v)[abc]?\b")
_STOP = re.compile(
    r"\.(?=[\s,]|[A-Z][A-Za-z])(?i:(?<!\bft.)(?<!\blb.)(?<!\blbs.)(?<!approx.)(?<!\bref.)"
    r"(?<!\btemp.)(?<!\b[wh]t.))|[!?]|\n[^\S\n]*\n"
)
_ARROW = re.compile(r" ?(?:-+>|=>|→|>>) ?")
_ICD_9 = re.compile(r"\d{3}\.\d\d?")
_DOSES = ("mg", "g", "ug", "mL", "L", "IU", "mEq", "units")
_SIGNS = frozenset([*":=|-–—~*\\", "of", "at", "to", "from"])
_CLOSERS = {"(": ")", "[": "]"}


def mention_values(text: str, mentions: Iterable[Offsets]) -> Iterator[Value | None]:
    """Each mention's value, or None where it has none for sure. Most cost only one search."""
    straight, place, sentence = "", (0, 0), None
    for start, end in mentions:
        if not _NUMBER.search(text, max(0, start - _BEFORE), end + _AFTER):
            yield None
            continue
        straight = straight or plain(text)
        left, right = _sentence(straight, start, end)
        near = straight[max(left, start - _BEFORE) : start], straight[end:right][:_AFTER]
        if not any(map(_NUMBER.search, near)):
            yield None
            continue
        if sentence is None or place != (left, right):
            place, sentence = (left, right), _Sentence(straight[left:right])
        value = sentence.value_of(start - left, end - left)
        value = value and value._replace(start=value.start + left, end=value.end + left)
        yield None if value and _is_list_number(straight, value) else value


def _sentence(text: str, start: int, end: int) -> Offsets:
    block = start - start % _BLOCK
    left, right = max(0, block - _MARGIN), max(block + _BLOCK, end) + _MARGIN
    for stop in _STOP.finditer(text, left, start + 2):
        left = stop.end() if stop.end() <= start else left
    last = _STOP.search(text, end, right)
    return left, last.start() if last else right


def _is_list_number(text: str, value: Value) -> bool:
    """Whether it is the 2 of "1. Diabetes 2. Gout": the item before or after it is there too."""
    written, mark = text[value.start : value.end], text[value.end : value.end + 1]
    if not (written.isdecimal() and len(written) < 3 and mark in (".", ")")):
        return False
    if not re.match(r"[ \t,]*[^\W\d]", text[value.end + 1 : value.end + 6]):
        return False
    before, after = text[max(0, value.start - 500) : value.start], text[value.end :][:500]
    number, mark = int(written), re.escape(mark)
    return bool(
        before.rstrip(" \t").endswith("\n")
        or re.search(rf"(?<![\w/-])(?<!\d\.){number - 1}{mark}[ \t]*[^\W\d]", before)
        or (number < 3 and re.search(rf"(?<![\w/-])(?<!\d\.){number + 1}{mark}\s", after))
    )


@cache
def _links() -> frozenset[str]:
    return _SIGNS.union(*map(words_of, ("nouns", "verbs", "qualifiers", "small_words")))


def _has(words: Iterable[str], *lists: str) -> bool:
    return any(word in words_of(name) for word in words for name in lists)


class _Sentence(Parser):
    def __init__(self, text: str) -> None:
        super().__init__(text, default_lexicon(), tokenize(text), described=False)
        found = self.parse()
        spans = [self.between(quantity.start, quantity.end) for quantity in found]
        # The quantity that each token is part of.
        self.at = {at: one for one, span in zip(found, spans, strict=True) for at in span}
        names = listed_names(self, found, self.lexicon)
        self.listed = {at: found[index] for index, name in names.items() for at in name}

    def value_of(self, start: int, end: int) -> Value | None:
        own = self.between(start, end)
        # The mention may be part of a word, or another value's unit.
        if not own or self.ends[own[-1]] > end or self._is_unit(own):
            return None
        name = set(self.words[own.start : own.stop])
        if quantity := self.listed.get(own[-1]):
            value = result_of(quantity, self, name, listed=True)
        else:
            value, before = self._after(own, name), self._before(own, name)
            if before and (value is None or self._values_lead(own, before, value)):
                value = before
        return None if value is None or self._is_no_result(own, value) else value

    def _is_unit(self, own: range) -> bool:
        quantity = self.at.get(own.start)
        return quantity is not None and quantity.numeral[1] <= self.starts[own.start]

    def _stop(self, value: Value) -> int:
        return self.between(value.start, value.end).stop

    def _after(self, own: range, name: set[str]) -> Value | None:
        """Walk from the name to the first number, over words that only link the two."""
        if self._is_second_of_ratio(own):
            return None
        at, link = own.stop, list[str]()
        while at < min(len(self), own.stop + _LONGEST_LINK + _LONGEST_ASIDE):
            word = self.words[at]
            if self.starts_line(at) and not self._goes_on(at, link):
                return None
            if word in _CLOSERS:
                at = self._past_bracket(at, own, name, link)
            elif (end := self._phrase_end(at, own, link)) > at:
                at = end
            elif quantity := self.at.get(at):
                value = result_of(quantity, self, name.union(link))
                if value and not self._is_passed(value, name, link):
                    return self._checked(self._last_of_change(value, name, link), name, link)
                link.append("#")
                at = self._stop(value) if value else self._past_number(at)
                if not value and quantity.measured and not _has([self.word(at)], "relative"):
                    return None
            elif is_digits(word):
                link.append("#")
                at = self._past_number(at)
            elif self._is_link(at, own, link):
                link.append(word)
                at += 1
            else:
                return None
        return None

    def _is_second_of_ratio(self, own: range) -> bool:
        """The number after "FEV1/FVC" is not the FVC."""
        first = self.word(own.start - 2)
        is_name = len(first) > 1 and first[0].isalpha() and own.start - 2 not in self.at
        return (
            is_name
            and self.word(own.start - 1) in ("/", ":")
            and self.joined(own.start)
            and (self.word(own.start - 1) == "/" or "ratio" in self.words[own.stop : own.stop + 1])
        )

    def _goes_on(self, at: int, link: list[str]) -> bool:
        """Whether a line ends in mid-sentence, or the next holds nothing but the value."""
        if link and link[-1].isalpha() and not _has(link[-1:], "nouns", "qualifiers"):
            return link[-1] in _SIGNS or _has(link[-1:], "verbs")
        if quantity := self.at.get(at):
            rest = self.text[quantity.end :].partition("\n")[0].strip()
            return rest[:1] in ("", "(", ",") and not self.text[quantity.end :].startswith(")")
        return self.written(at) in ("of", "is", "was", "were", "level", "count")

    def _is_link(self, at: int, own: range, link: list[str]) -> bool:
        word, following = self.words[at], self.word(at + 1)
        if word in words_of("measures") and word not in words_of("nouns"):
            return False
        if word in _links() or word in self.lexicon.months or word in (")", "]"):
            return True
        if word in ("on", "in", "upon", "by", "room", "dated"):
            dated = is_digits(following) or following in self.lexicon.months
            return dated or _has([following], "occasions") or following in ("the", "room")
        if word in ("goal", "target", "range"):  # "At goal", "in the normal range at 4"
            return bool({"at", "within", "the"}.intersection(link[-2:])) or word == "range"
        if word == ",":
            described = _has(link[-1:], "qualifiers") or link[-1:] == ["#"]
            describes = following in ("which", "measuring", "stage", "grade", "class")
            return described or describes or self._stands_alone(at + 1)
        if word == "and":
            return _has([self.word(at - 1)], "verbs") and _has([following], "verbs")
        if word == "with":
            return self._stands_alone(at + 1)
        if word in ("week", "month", "year", "visit", "admission") and link[-1:] in (
            ["last"],
            ["this"],
        ):
            return True
        if word in (".", "+", "i", "%"):  # "Troponin I", "CD4+"
            return at == own.stop
        if _has([word], "occasions") or word.endswith("ly") or word in ("h", "l") and link:
            return True
        # Any word may say how it was, where the unit makes sure: "flexion was limited to 90°".
        says_how = word.endswith(("ed", "ing")) or _has(link, "verbs") and self._is_noun(at)
        return says_how and following in ("to", "at", "(") and self._stands_alone(at + 2)

    def _stands_alone(self, at: int) -> bool:
        """Whether a value with a unit starts here, and describes no word after it."""
        value = result_of(self.at[at], self, set()) if at in self.at else None
        if not value or not value.unit or self.starts_line(at):
            return False
        stop = self._stop(value)
        return self.word(stop) != "of" and not self._is_noun(stop)

    def _past_number(self, at: int) -> int:
        """The end of a date, a time of day or a length of time."""
        quantity = self.at.get(at)
        at = self.between(quantity.start, quantity.end).stop if quantity else at + 1
        while self.joined(at) and self.joined(at + 1) and is_digits(self.word(at + 1)):
            at += 2
        return at

    def _past_bracket(self, at: int, own: range, name: set[str], link: list[str]) -> int:
        """Enter a bracket that holds the value, and pass one that holds an aside."""
        inside = self.words[at + 1 : at + _LONGEST_ASIDE]
        closer = _CLOSERS[self.words[at]]
        after = at + 2 + inside.index(closer) if closer in inside else len(self)
        first = at + 1
        if self.word(first + 1) in (",", ":", ";", "=") and self._abbreviates(first, own):
            first += 2  # "Alanine aminotransferase (ALT, 56 U/L)"
        while first not in self.at and (
            _has([self.word(first)], "verbs", "nouns", "small_words")
            or self.word(first) in (":", "of", "at")
            or self.word(first).endswith("ly")
        ):
            first += 1
        quantity = self.at.get(first)
        value = quantity and result_of(quantity, self, name)
        if not value:
            return after
        if not value.is_point:
            ahead = self.words[after : after + 3]
            followed = after in self.at or _has(ahead[:1], "verbs") or ahead[:1] in ([":"], ["of"])
            is_range = None not in value[:2] and value.unit not in ("percent", *LENGTHS)
            if followed and not _has(ahead, "qualifiers") or is_range and not link:
                return after
        link += ["(", *self.words[at + 1 : first]]
        return first

    def _abbreviates(self, at: int, own: range) -> bool:
        letters = "".join(filter(str.isalpha, self.words[at]))
        name = " ".join(self.words[max(0, own.start - 3) : own.stop])
        return bool(letters and re.search(r"\b" + ".*?".join(letters[:2]), name))

    def _phrase_end(self, at: int, own: range, link: list[str]) -> int:
        """The verb after a phrase such as "on 2 L of oxygen", or else `at`."""
        loosely = self.words[at] in ("with", "for", "that") and is_measure(
            self.words[own.start : at]
        )
        if not (loosely or _has([self.words[at]], "prepositions")) or _has(link, "qualifiers"):
            return at
        leads = at + 1 in self.at and self.words[at] in ("of", "at", "from")
        if leads and result_of(self.at[at + 1], self, set()):
            return at
        # In "the level of CRP" the name goes on.
        is_open = self.words[at] in ("of", "in", "for") and _has([self.words[at - 1]], "nouns")
        takes_number = is_open or is_measure(self.words[own.start : at])
        for end in range(at + 1, min(len(self), at + _LONGEST_PHRASE + 1)):
            word = self.words[end]
            if self.starts_line(end) or word in (";", "and", "with", "but", "when", "his", "her"):
                break
            if word == "," and self.word(end + 1) == "measuring":
                return end
            if word == "," and not is_digits(self.word(end + 1)):
                break
            if is_measure([word]) and not is_open:
                break
            if word in ("is", "was", "were", "are", "equals", "measured", "measuring", "measures"):
                return end
            is_size = (
                word in ("of", "(") and end + 1 in self.at and self.at[end + 1].unit in LENGTHS
            )
            if (takes_number or is_size) and end > at + 1 and self._ends_phrase(end, is_open):
                return end
        return at

    def _ends_phrase(self, at: int, is_open: bool) -> bool:
        word = self.words[at]
        if word in ("of", "at", "to", "("):
            return self._stands_alone(at + 1)
        if word in (":", "="):
            return not (self.joined(at) and is_digits(self.word(at - 1)))
        return _has([word], "verbs") or is_open and self._stands_alone(at)

    def _is_passed(self, value: Value, name: set[str], link: list[str]) -> bool:
        """Whether a number is a reference range or part of a name, and the value may follow."""
        first, stop = self.between(value.start, value.end).start, self._stop(value)
        written = self.text[value.start : value.end]
        if not value.is_point:
            normal = link[-1:] == ["normal"] and value.unit != "percent"
            beside = stop in self.at and not self.starts_line(stop) and None not in value[:2]
            if normal or beside or _has(link[-1:], "references"):
                return True
        if value.unit or not written.isdecimal():
            return False
        if link[-1:] in (["on"], ["in"]) or self.word(stop) in ("am", "pm"):
            return True
        if len(written) == 4 and 1900 <= int(written) <= 2100:
            return not is_measure(name.union(link)) or "#" in link
        numbered = link in ([], ["-"]) and self.word(first - 1 - len(link)) in words_of("numbered")
        return numbered or self.word(stop) in ("score", "level")

    def _last_of_change(self, value: Value, name: set[str], link: list[str]) -> Value | None:
        """The 8.4 of "from 7.1 to 8.4" and of "7.1 -> 8.4"."""
        if link[-1:] == ["from"] and not any(word.startswith(("rang", "var")) for word in link):
            first = self.between(value.start, value.end).start
            ahead = range(first, min(len(self), self._stop(value) + _LONGEST_ASIDE))
            to = next((at for at in ahead if self.words[at] == "to" and at + 1 in self.at), None)
            if to is None:
                return None
            if self.starts[to] < value.end:
                return value._replace(low=value.high, start=self.starts[to + 1])
            return self._later(value, to + 1, name)
        while arrow := _ARROW.match(self.text, value.end):
            at = self.between(arrow.end(), arrow.end() + 1).start
            if at not in self.at or not (later := self._later(value, at, name)):
                return None
            # The arrow's head was read as a bound.
            number = later.high if later.low is None else later.low
            value = later._replace(low=number, high=number, start=self.starts[at])
        return value

    def _later(self, earlier: Value, at: int, name: set[str]) -> Value | None:
        value = result_of(self.at[at], self, name)
        return value and value._replace(unit=value.unit or earlier.unit)

    def _checked(self, value: Value | None, name: set[str], link: list[str]) -> Value | None:
        """Refuse a number that counts, or measures, something else."""
        if value is None:
            return None
        stop, last = self._stop(value), link[-1] if link else ""
        following = "" if self.starts_line(stop) else self.word(stop)
        dashed = self.text[value.start] == "-" and not link and not _has(name, "signed")
        if dashed and value.is_point and value.low:  # "Hgb -9.8"
            value = value._replace(low=-value.low, high=-value.low, start=value.start + 1)
        if link == ["-"] and _has(name, "signed") and self.text[value.start - 1] == "-":
            return None
        if last in ("by", "up", "down", "on", "in", "drop", "fall", "rise", "increase", "decrease"):
            return None  # A difference
        if last == "of" and {"drop", "fall", "rise", "increase", "decrease"} & set(link):
            return None
        if value.unit in LENGTHS and _has([following], "distances") and not _has(link, "verbs"):
            return None
        if value.unit in ("1/day", "1/week", "1/month", "1/year"):
            return None
        counts = _has([following], "counted") and not self.word(stop + 1).startswith("10")
        if counts and not value.unit and not self._names_next(stop):
            return None
        if is_measure(name) or _has([*name, *link], "nouns"):
            return None if last == "," and not value.unit and "#" in link else value
        describes_next = following == "of" or self._is_noun(stop) and not self._names_next(stop)
        if value.unit:
            is_dose = value.unit in _DOSES and not _has([following], "after_dose")
            return None if is_dose and describes_next and not _has(link, "verbs") else value
        written = self.text[value.start : value.end]
        if "." in written:
            return None if _ICD_9.fullmatch(written) and last in ("(", "-", "") else value
        if written.isdecimal() or not value.is_point:
            # An age, a citation, or what follows a date.
            doubtful = last in ("at", "(", ",", "#", "to", "the") and not _has(link, "qualifiers")
            is_small = (value.high or value.low or 0) <= 100
            return None if is_small and (doubtful or describes_next) else value
        return value

    def _is_noun(self, at: int) -> bool:
        word = self.word(at)
        if word == "-" and self.joined(at) and self.joined(at + 1):  # "3-vessel"
            return True
        if not word or self.starts_line(at) or not self.lexicon.is_content(word):
            return False
        return not (word in _links() or self.lexicon.is_verb(word) or word.endswith("ly"))

    def _names_next(self, at: int) -> bool:
        """Whether these words have a number of their own, as in a panel without commas."""
        for end in range(at + 1, min(len(self), at + 4)):
            if end in self.at:
                return self.words[at] not in ("times", "x")
            if not (self._is_noun(end) or self.words[end] in (":", "=", "-")):
                break
        return False

    def _before(self, own: range, name: set[str]) -> Value | None:
        """As in "a 3 cm renal mass", "5 mg of warfarin", "stage IV cancer" and "2+ edema"."""
        at = own.start - 1
        at -= self.word(at) == "of" or self.word(at) == "in" and _has(name, "nouns")
        last = at
        while at >= 0 and at not in self.at and last - at < 5 and self._describes(at):
            at -= 1
        if at not in self.at or "\n" in self.text[self.ends[at] : self.starts[own.start]]:
            return None
        first = self.between(self.at[at].start, self.at[at].end).start
        while self.word(first - 1) in ("x", "×", "by", "/") and first - 2 in self.at:
            first = self.between(self.at[first - 2].start, self.at[first - 2].end).start
        value = result_of(self.at[first], self, name)
        if not value or self.word(own.stop) in ("loss", "gain", "drop", "increase", "change"):
            return None
        if _has([self.word(first - 1)], "graded"):
            return value if self.word(first - 1) in ("class", "grade", "stage") else None
        written = self.text[value.start : value.end]
        is_score = not value.unit and (written.endswith("+") or "/" in written)
        adjoins = self._stop(value) > last
        if value.unit == "percent":  # "30% of strokes" is a share of them.
            fits = is_measure(name) if self.word(last + 1) == "of" else last - at <= 2
        else:
            fits = value.unit in LENGTHS or is_score or bool(value.unit and adjoins)
        if not fits:
            return None
        return None if self._has_name_before(first) and self.word(last + 1) != "in" else value

    def _describes(self, at: int) -> bool:
        word = self.words[at]
        if word in ("+", "-"):
            return self.joined(at)
        is_adjective = (
            word in ("left", "well") or not self.lexicon.is_verb(word) or word[-2:] == "ed"
        )
        is_other = _has([word], "distances", "chances") or word in self.lexicon.negations
        return self.lexicon.is_content(word) and is_adjective and not is_other

    def _has_name_before(self, at: int) -> bool:
        """Whether a number already belongs to the words in front of it."""
        word, earlier = self.word(at - 1), self.word(at - 2)
        if self.starts_line(at) or not word:
            return False
        if word in (":", "=", "-", "(", "of", "is", "was", "at", "to"):
            return is_measure([earlier]) or word in ("is", "was") and earlier != "there"
        return (
            is_measure([word])
            and not self._leads(at)
            or self._is_noun(at - 1)
            and (self.word(at - 2) not in ("a", "an") and not self._leads(at))
        )

    def _leads(self, at: int) -> bool:
        """Whether the word before this number has its own in front: "80% polys 12% lymphs"."""
        for _ in range(_LONGEST_PHRASE):
            if at - 2 not in self.at or self.at[at - 2].unit != "percent":
                return False
            at = self.between(self.at[at - 2].start, self.at[at - 2].end).start
            if not (self._is_noun(at - 1) or is_measure([self.word(at - 1)])):
                return self.word(at - 1) != ":" or not is_measure([self.word(at - 2)])
        return False

    def _values_lead(self, own: range, before: Value, after: Value) -> bool:
        adjoins = self.between(after.start, after.end).start == own.stop
        return adjoins and before.unit == after.unit and self._is_noun(self._stop(after))

    def _is_no_result(self, own: range, value: Value) -> bool:
        """Whether it is a target, a condition, a normal range or a risk."""
        first = min(own.start, self.between(value.start, value.end).start)
        clause: list[str] = []
        for at in range(first - 1, max(-1, first - 2 * _LONGEST_LINK), -1):
            word = self.words[at]
            if self.starts_line(at + 1) or word in (";", "but", "however", "now", "currently"):
                break
            is_met = self.word(at - 1) in ("at", "above", "below", "within", "to")
            clause.append(
                "#" if at in self.at else "" if is_met and word in ("goal", "target") else word
            )
        ends = (at for at, word in enumerate(clause) if word in (",", "#", ")", "and"))
        phrase = clause[: next(ends, len(clause))][:5]
        if (
            _has(phrase, "targets", "conditions")
            or phrase[:1] == ["of"]
            and _has(phrase[1:2], "chances")
        ):
            return True
        if value.is_point:
            return False
        stop = self._stop(value)
        if _has(self.words[stop : stop + 3], "targets") and not {"(", ",", "at"} & set(
            self.words[stop : stop + 2]
        ):
            return True
        if _has(phrase[:3], "references") and "for" in phrase[:2]:
            return True
        is_bound = None in value[:2]
        finding = {"significant", "notable", "remarkable", "positive"}.intersection(clause)
        if is_bound and "for" in phrase[:3] and not finding:  # "Tylenol for fever > 101"
            return True
        return _has(clause, "conditions") or _has(
            clause if is_bound else phrase, "orders", "targets"
        )
