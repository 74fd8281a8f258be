"""Names that stand together before their values: "AST/ALT 52/71", or a table's two rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .lexicon import Lexicon, words_of
from .numerals import Numerals
from .numset import NumSet

_LONGEST_NAME, _LONGEST_LINK, _LONGEST_ASIDE = 5, 8, 8
# What parts two values of a list, after a unit that is not known or a reference range.
_SEPARATOR = re.compile(
    r"(?: ?[^\W\d]*/[^\W\d]+| ?s)?(?: ?\([^()]*\))? ?(?P<mark>/|,? ?and|,) ?", re.IGNORECASE
)
_ASIDE = re.compile(r" ?\([^()]{1,60}\)(?= ?(?:,|and) )")
_MARKS = (",", "/", "and", "&")
# From the surest way to cut a row into cells to the least sure.
_CELLS = tuple(
    map(re.compile, (r"(?:^|(?<=[\t|]))[^\t|]*", r"\S+(?: \S+)*", r"\S+(?: (?=[^\W\d]*/|%)\S+)?"))
)
_RULE = re.compile(r"[\s|:+]*[-=_]{3}[-=_\s|:+]*")
_LINE = re.compile(r"[^\r\n]+")
_NUMBER = re.compile(r"(?<![\w.^])\d")


def listed_names(tokens: Numerals, found: Sequence[NumSet], lexicon: Lexicon) -> dict[int, range]:
    """The tokens that name a quantity, by its index, for those that stand in a list or a table."""
    names: dict[int, range] = {}
    kept = _outside_asides(tokens.text, found)
    for run, marks in _runs(tokens.text, [found[at] for at in kept]):
        leader = found[kept[run.start]]
        first = tokens.between(leader.start, leader.end).start
        listed = _names_before(tokens, first, len(run), marks, lexicon)
        names.update(zip((kept[at] for at in run), listed, strict=False))
    if found and "\n" in tokens.text:
        starts = {quantity.start: at for at, quantity in enumerate(found)}
        for head, cell in _table_cells(tokens.text):
            own = [starts[at] for at in range(*cell) if at in starts]
            if own and (name := tokens.between(*head)):
                names[own[0]] = name
    return names


def _outside_asides(text: str, found: Sequence[NumSet]) -> list[int]:
    """The indices of the quantities, but for the 40 of "120 U/L (normal < 40) and 200 U/L"."""
    kept, end = [], 0
    for at, quantity in enumerate(found):
        if quantity.start >= end:
            kept.append(at)
            aside = _ASIDE.match(text, quantity.end)
            end = aside.end() if aside else 0
    return kept


def _runs(text: str, found: Sequence[NumSet]) -> Iterator[tuple[range, list[str]]]:
    """Quantities with only a comma, a slash or "and" between them, and those marks."""
    marks: list[str] = []
    for at, (left, right) in enumerate(pairwise(found), 1):
        separator = _SEPARATOR.fullmatch(text, left.end, right.start)
        mark = separator["mark"].lower().lstrip(", ") or "," if separator else ""
        if mark and (not marks or (mark == "/") == (marks[0] == "/") and marks[-1] != "and"):
            marks.append(mark)
        elif marks:
            yield range(at - 1 - len(marks), at), marks
            marks = []
    if marks:
        yield range(len(found) - 1 - len(marks), len(found)), marks


def _names_before(
    tokens: Numerals, first: int, count: int, marks: list[str], lexicon: Lexicon
) -> list[range]:
    """Exactly `count` names, or none."""
    end = first
    while first - end < _LONGEST_LINK and _is_link(tokens.word(end - 1)):
        end -= 1
    link = set(tokens.words[end:first])
    if link & {"are", "were"}:
        end = _before_phrase(tokens, end)
    if marks[0] != "/" and link & {"is", "was"}:
        return []
    if marks[-1] == "," and not link & {"are", "were", ":"}:
        return []
    names: list[range] = []
    while True:
        start = _name_start(tokens, end, lexicon)
        if start == end:
            return []
        names.insert(0, range(start, end))
        if len(names) == count:
            return names
        mark = tokens.word(start - 1)
        # "Alert and BP 120/80" lists no names.
        if mark not in _MARKS or marks[0] == "/" and mark != "/" and not link & {"are", "were"}:
            return []
        if len(names) == 1 and mark == "," and marks[-1] == "and":
            return []
        end = start - 1 - (tokens.word(start - 2) == ",")


def _before_phrase(tokens: Numerals, end: int) -> int:
    """The end of the names in "height and weight on admission were"."""
    found = end
    for at in range(end - 1, max(0, end - _LONGEST_ASIDE), -1):
        if tokens.words[at] in _MARKS:
            break
        if tokens.words[at] in words_of("prepositions"):
            found = at
    return found


def _is_link(word: str) -> bool:
    listed = any(word in words_of(name) for name in ("verbs", "qualifiers", "small_words"))
    return listed or word in (*":=(,-", "of", "at", "to") or word.endswith("ly")


def _name_start(tokens: Numerals, end: int, lexicon: Lexicon) -> int:
    start = end
    while end - start < _LONGEST_NAME + _LONGEST_ASIDE:
        word = tokens.word(start - 1)
        aside = tokens.words[max(0, start - _LONGEST_ASIDE) : start]
        if word == ")" and "(" in aside:
            start -= aside[::-1].index("(") + 1
        elif _is_in_name(tokens, start, lexicon) and (word != "-" or start < end):
            start -= 1
        else:
            break
        if tokens.starts_line(start):
            break
    return start


def _is_in_name(tokens: Numerals, end: int, lexicon: Lexicon) -> bool:
    word = tokens.word(end - 1)
    if word in ("", "w", "-"):  # "w/" is "with".
        return word == "-" and tokens.joined(end)
    if word.isdecimal():  # CA-125
        is_hyphenated = tokens.word(end - 2) == "-" and tokens.joined(end - 1)
        return tokens.word(end - 2 - is_hyphenated) in ("ca", *words_of("numbered"))
    return lexicon.is_content(word) and not lexicon.is_verb(word)


def _table_cells(text: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Each heading with the cell under it, where one row of numbers stands under a row of names."""
    lines = [line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0])]
    for at, (head, row) in enumerate(pairwise(lines)):
        if _NUMBER.search(head[0]):
            continue
        for pattern in _CELLS:
            names, cells = _cells(pattern, head), _cells(pattern, row)
            if len(names) == len(cells) > 1 and _is_numbers(text, cells):
                # Of several rows, the latest is not known.
                below = _cells(pattern, lines[at + 2]) if lines[at + 2 :] else []
                if len(below) != len(cells) or not _is_numbers(text, below):
                    yield from zip(names, cells, strict=True)
                break


def _cells(pattern: re.Pattern[str], line: re.Match[str]) -> list[tuple[int, int]]:
    start = line.start()
    return [(start + cell.start(), start + cell.end()) for cell in pattern.finditer(line[0])]


def _is_numbers(text: str, cells: Sequence[tuple[int, int]]) -> bool:
    """The first cell may be the row's label."""
    filled = [cell for start, end in cells if (cell := text[start:end].strip(" <>-"))]
    numbers = [cell[0].isdecimal() for cell in filled]
    return sum(numbers) > 1 and all(numbers[1:])
