"""Find a note's sections by their headings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from sfda_spacy.core.records import Offsets, Record
from sfda_spacy.core.text import PADDING

LONGEST_HEADING = 60
# Rules that have this category look for a list of keywords, with no heading, at a note's end.
KEYWORDS = "trailing_keywords"
# The sections of a record, and the key at which each says where its heading ends.
LAYER, BODY = "sections", "body_start"

_WORD = re.compile(r"[^\W\d_]+|&")
# Read backwards from a colon: the words before it, up to where a heading can begin.
_BACKWARDS = re.compile(rf"[ \t*_]*((?:[^\W\d_]|[/&'(){PADDING}-]| (?! ))+)")
_LINE_BEFORE = re.compile(r"[^\W\d_][A-Za-z/& ]*\n\Z")
_OWN_LINE = re.compile(
    rf"^[ \t#*=_-]*(?:\d{{1,2}}[.)] *)?([^\W\d_][^\n:.,;]{{1,{LONGEST_HEADING}}}?)"
    r"(?:[ \t*=_.-]*$| +[-–—] )",
    re.MULTILINE,
)
# Some exports save a line break as a comma.
_BETWEEN_COMMAS = re.compile(r"\. *,([A-Z][A-Z /&]{3,60}),")
_PARAGRAPH = re.compile(r"\S[^\S\n]*(\n[^\S\n]*\n)\s*(?![\s*•-]|\d{1,2}[.)]|[^\n:]{1,30}:)")
# A ruled line, unless it underlines the heading or the header of a table.
_RULED_LINE = re.compile(
    r"(?m)^(?!.*\w(?:  +\w|\t| ?\|))(?=.*\w).*+(\n)\s*+"
    r"(?:(?:[-_=*~#+─━═—–•·] ?){3,}+|(?:\. ?){5,}+) *$"
)
_MARKED_HEADING = re.compile(r"(#+) .*|\*\*[^*]+\*\*")
_CAPITAL_HEADING = re.compile(
    r"(?:\d{1,2}[.)] )?(?=.*[A-Z]{4})(?=.{7}|ISSUES|TODAY|NOTES?\Z)[A-Z][A-Z /&'-]{,40}"
)

# A diagnosis may be in Title Case too, so such a heading must also be worded like one.
_TITLE_HEADING = re.compile(
    r"(?:(?:What|Why|How|Today's|Reason|Next)(?: (?:[A-Z][\w']*|\w{1,3}))+"
    r"|(?:Active|Current|Presenting|Acute|New|Hospital|Main|Ongoing|Working) (?:Medical )?"
    r"(?:Issues?|Concerns?|Problems?|Symptoms|Status|Situation|Condition|Complaints?)|Issues"
    r"|(?:[A-Z][\w']* (?:[a-z&]{1,3} )?)*(?:Summary|Findings|Discussion|Review|Notes?|Visit|Update"
    r"|Handover|Comments|Overview|Assessment|Plan|Course|Orders|Progress|Events|Today|List))"
)


class Category(NamedTuple):
    headings: Sequence[str]
    parts: Sequence[str] = ()
    flag: str | None = None
    denials: str | None = None
    only: str | None = None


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
        self._last_words = {key.rpartition(" ")[2] for key in self._category}
        self._parts = {name: set(map(_key, held.parts)) for name, held in categories.items()}

    def find(self, text: str) -> list[Section]:
        """The sections with a known heading, in order."""
        headings = sorted(
            [*self._before_colons(text), *self._on_own_lines(text)], key=itemgetter(0)
        )
        if KEYWORDS in self.categories and (start := _keywords_start(text)):
            headings = [heading for heading in headings if heading.end <= start]
            headings.append(_Heading(start, start, "", KEYWORDS, (True, True)))
        found: list[Section] = []
        current: _Heading | None = None
        for heading in headings:
            if current and (heading.start < current.end or not self._ends(text, current, heading)):
                continue
            if current:
                found.append(self._section(text, current, heading.start))
            current = heading if heading.category else None
        if current:
            found.append(self._section(text, current, len(text)))
        return found

    def _ends(self, text: str, current: _Heading, heading: _Heading) -> bool:
        parts = self._parts[current.category or ""]
        if heading.key in parts:
            return False
        if self.categories[current.category or ""].only and not heading.category:
            # In a list of allergies, "Codeine: nausea" is an item.
            value = text[heading.end : heading.end + LONGEST_HEADING].partition("\n")[0]
            if not parts.isdisjoint(_key(value).split()[:3]):
                return False
        in_capitals, starts_line = current.style
        as_prominent = heading.style[0] >= in_capitals and heading.style[1] >= starts_line
        return heading.category is not None or as_prominent

    def _section(self, text: str, heading: _Heading, end: int) -> Section:
        category = heading.category or ""
        if text.find("\n", heading.end, end) < 0:
            return Section(category, (heading.start, heading.end), end)
        end = self._unlisted_heading(text, heading, end)
        # Prose after a blank or ruled line is seldom still a list of past or family illnesses.
        if self.categories[category].flag and self.categories[category].only != "procedures":
            body = text[heading.end : end]
            gaps = filter(None, [_PARAGRAPH.search(body, 1), _RULED_LINE.search(body)])
            end = min((heading.end + gap.start(1) for gap in gaps), default=end)
        return Section(category, (heading.start, heading.end), end)

    def _unlisted_heading(self, text: str, heading: _Heading, end: int) -> int:
        """The start of the first line that is set like the section's own heading, or `end`."""
        before = text[max(0, heading.start - 8) : heading.start].rpartition("\n")[2]
        first, *lines = text[heading.end : end].split("\n")
        at, has_lower_case = heading.end + len(first), first != first.upper()
        for line, following in pairwise(lines):
            if marked := _MARKED_HEADING.fullmatch(line.strip()):
                is_heading = len(marked[1]) <= before.count("#") if marked[1] else "**" in before
            elif at > heading.end + 1 and not line.isupper():
                is_heading = bool(_TITLE_HEADING.fullmatch(line.strip()))
            else:
                # Among other lines in capitals, such a line is only an item of the list.
                stands_out = heading.style[0] and has_lower_case and not following.isupper()
                is_heading = stands_out and bool(_CAPITAL_HEADING.fullmatch(line.strip()))
            if is_heading and _key(line) not in self._parts[heading.category or ""]:
                return at
            at, has_lower_case = at + len(line) + 1, has_lower_case or line != line.upper()
        return end

    def _before_colons(self, text: str) -> Iterator[_Heading]:
        colon = text.find(":")
        while colon >= 0:
            before = _BACKWARDS.match(text[max(0, colon - LONGEST_HEADING) : colon][::-1])
            if before:
                start = colon - before.end()
                cut = text[start - 1] == "\n" and self._cut_heading(text, start, colon)
                if heading := cut or self._heading(text, start, colon):
                    yield heading
            colon = text.find(":", colon + 1)

    def _cut_heading(self, text: str, start: int, colon: int) -> _Heading | None:
        """A known heading that begins on the line before, as "FAMILY" does before "HISTORY:"."""
        line = _LINE_BEFORE.search(text, max(0, start - LONGEST_HEADING), start)
        heading = line and self._heading(text, line.start(), colon)
        if not heading or not heading.category or heading.start >= start:
            return None
        head, tail = text[heading.start : start], text[start:colon].strip()
        is_one_phrase = tail.islower() or (head.isupper() and tail.isupper())
        return heading if is_one_phrase and _key(head) not in self._category else None

    def _heading(self, text: str, start: int, colon: int) -> _Heading | None:
        """The longest known heading that ends at the colon, or else a short unknown one."""
        words = _WORD.findall(text, start, colon)
        if not words:
            return None
        key = " ".join(words).lower()
        if key not in self._category and text[colon - 1] == ")":
            # A remark in brackets, as in "Allergies (verified):", is no part of the heading.
            known = self._heading(text, start, max(start, text.find("(", start, colon)))
            if known and known.category:
                return known._replace(end=colon + 1)
        if key not in self._category and words[-1].lower() in self._last_words:
            for skipped, word in enumerate(list(_WORD.finditer(text, start, colon))[1:], 1):
                # One word at the end of a longer title, as in "Smoking history", is no heading.
                stands_out = word[0][0].isupper() and (
                    len(words) - skipped > 1 or words[skipped - 1][0].islower()
                )
                if stands_out and " ".join(words[skipped:]).lower() in self._category:
                    return self._heading(text, word.start(), colon)
        category = self._category.get(key)
        is_title = words[0][0].isupper() and len(words) <= (5 if words[-1][0].isupper() else 3)
        if not (category or is_title):
            return None
        start = text.index(words[0], start)
        return _Heading(start, colon + 1, key, category, _style(text, start, colon))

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
    tail = text[start:].replace(PADDING, "")
    is_list = tail[:1].islower() and tail.islower() and tail.count(", ") > 3 and ":" not in tail
    return start if is_list and not text[:start].islower() else 0


def _key(heading: str) -> str:
    return " ".join(_WORD.findall(heading.lower()))


def _style(text: str, start: int, end: int) -> tuple[bool, bool]:
    """Whether a heading is in capitals, and whether it begins a line."""
    before = text[max(0, start - 8) : start].rstrip(" \t#*")
    return text[start:end].isupper(), before.endswith("\n")
