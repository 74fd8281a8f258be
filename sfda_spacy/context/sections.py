"""Find a note's sections by their headings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from sfda_spacy.core.records import Offsets, Record

LONGEST_HEADING = 60
KEYWORDS = "keywords"
# The sections of a record, and the key at which each says where its heading ends.
LAYER, BODY = "sections", "body_start"

_WORD = re.compile(r"[^\W\d_]+|&")
# Read backwards from a colon: the words before it, up to where a heading can begin.
_BACKWARDS = re.compile(r"[ \t*_]*((?:[^\W\d_]|[/&'()-]| (?! ))+)")
_OWN_LINE = re.compile(
    rf"^[ \t#*=_-]*(?:\d{{1,2}}[.)] *)?([^\W\d_][^\n:.,;]{{1,{LONGEST_HEADING}}}?)"
    r"(?:[ \t*=_.-]*$| +[-–—] )",
    re.MULTILINE,
)
# Some exports save a line break as a comma.
_BETWEEN_COMMAS = re.compile(r"\. *,([A-Z][A-Z /&]{3,60}),")
_PARAGRAPH = re.compile(r"\S[^\S\n]*(\n[^\S\n]*\n)\s*(?![\s*•-]|\d{1,2}[.)]|[^\n:]{1,30}:)")


class Category(NamedTuple):
    headings: Sequence[str]
    parts: Sequence[str] = ()
    flag: str | None = None
    denials: str | None = None


class Section(NamedTuple):
    """A heading and the text under it, which ends at `end`."""

    category: str
    heading: Offsets
    end: int


class _Heading(NamedTuple):
    start: int
    end: int
    key: str
    category: str | None
    style: tuple[bool, bool]


class Sections:
    """Maps headings to categories, in any letter case, inline or on a line of their own."""

    def __init__(self, categories: Mapping[str, Category]) -> None:
        self.categories = dict(categories)
        self._category = {
            _key(heading): name for name, held in categories.items() for heading in held.headings
        }
        self._parts = {name: set(map(_key, held.parts)) for name, held in categories.items()}

    def find(self, text: str) -> list[Section]:
        """The sections with a known heading, in order."""
        headings = sorted([*self._before_colons(text), *self._on_own_lines(text)], key=_position)
        if KEYWORDS in self.categories and (start := _keywords_start(text)):
            headings = [heading for heading in headings if heading.end <= start]
            headings.append(_Heading(start, start, "", KEYWORDS, (True, True)))
        found: list[Section] = []
        current: _Heading | None = None
        for heading in headings:
            if current and (heading.start < current.end or not self._ends(current, heading)):
                continue
            if current:
                found.append(self._section(text, current, heading.start))
            current = heading if heading.category else None
        if current:
            found.append(self._section(text, current, len(text)))
        return found

    def _ends(self, current: _Heading, heading: _Heading) -> bool:
        if heading.key in self._parts[current.category or ""]:
            return False
        in_capitals, starts_line = current.style
        as_prominent = heading.style[0] >= in_capitals and heading.style[1] >= starts_line
        return heading.category is not None or as_prominent

    def _section(self, text: str, heading: _Heading, end: int) -> Section:
        category = heading.category or ""
        # Prose after a blank line is seldom still a list of past or family illnesses.
        if self.categories[category].flag and (
            gap := _PARAGRAPH.search(text, heading.end + 1, end)
        ):
            end = gap.start(1)
        return Section(category, (heading.start, heading.end), end)

    def _before_colons(self, text: str) -> Iterator[_Heading]:
        colon = text.find(":")
        while colon >= 0:
            before = _BACKWARDS.match(text[max(0, colon - LONGEST_HEADING) : colon][::-1])
            if before and (heading := self._heading(text, colon - before.end(), colon)):
                yield heading
            colon = text.find(":", colon + 1)

    def _heading(self, text: str, start: int, colon: int) -> _Heading | None:
        """The longest known heading that ends at the colon, or else a short unknown one."""
        words = list(_WORD.finditer(text, start, colon))
        lower = [word[0].lower() for word in words]
        for skipped, word in enumerate(words):
            key = " ".join(lower[skipped:])
            # One word at the end of a longer title, as in "Smoking history", is not its heading.
            stands_out = word[0][0].isupper() and (
                len(words) - skipped > 1 or words[skipped - 1][0].islower()
            )
            if key in self._category and (not skipped or stands_out):
                style = _style(text, word.start(), colon)
                return _Heading(word.start(), colon + 1, key, self._category[key], style)
        if not 0 < len(words) <= 5 or not words[0][0][0].isupper():
            return None
        if len(words) > 3 and not words[-1][0][0].isupper():
            return None
        start = words[0].start()
        return _Heading(start, colon + 1, " ".join(lower), None, _style(text, start, colon))

    def _on_own_lines(self, text: str) -> Iterator[_Heading]:
        # In a text of one line, only its start need be searched.
        lines = _OWN_LINE.finditer(text if "\n" in text else text[: 2 * LONGEST_HEADING])
        for line in chain(lines, _BETWEEN_COMMAS.finditer(text)):
            key = _key(line[1])
            # A wrapped sentence can end in a line that holds only "history."
            is_wrapped = line[1].islower() and line[0].rstrip().endswith(".")
            if key in self._category and not is_wrapped:
                style = _style(text, *line.span(1))
                yield _Heading(line.start(1), line.end(1), key, self._category[key], style)


def sections_in(record: Record) -> list[Section] | None:
    """The sections that an earlier component has found, if one has."""
    items = record.layers.get(LAYER)
    if items is None or not all(BODY in item.extra for item in items):
        return None
    return [Section(item.label, (item.start, item.extra[BODY]), item.end) for item in items]


def _keywords_start(text: str) -> int:
    """Where an export has run a list of index terms on to a note's last sentence, or 0."""
    start = text.rfind(".") + 1
    tail = text[start:]
    is_list = tail[:1].islower() and tail.islower() and tail.count(", ") > 3 and ":" not in tail
    return start if is_list and not text[:start].islower() else 0


def _key(heading: str) -> str:
    return " ".join(_WORD.findall(heading.lower()))


def _position(heading: _Heading) -> int:
    return heading.start


def _style(text: str, start: int, end: int) -> tuple[bool, bool]:
    """Whether a heading is in capitals, and whether it begins a line."""
    before = text[max(0, start - 8) : start].rstrip(" \t#*")
    return text[start:end].isupper(), before.endswith("\n")
