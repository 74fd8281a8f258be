"""Sentences, and the spelling variants that should not change a decision."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any

from .records import Offsets

# A text this short is read in one piece, as the checkpoints' own inputs were.
SHORT_TEXT = 400
LONGEST_SENTENCE = 1000
# No machine wraps lines at fewer columns than this.
NARROWEST_WRAP = 50
# White space that fills up a joined line end. Two spaces would read as a gap between columns.
PADDING = "\x1f"

_NOTES_REMEMBERED = 4
_LONGEST_ABBREVIATION = len("approx")
_FIRST_LOOK = 200
_WORD = re.compile(r"\w")
_START, _END = itemgetter(0), itemgetter(1)
_PLAIN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201b\u02bc\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201f", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys("\u2028\u2029\x85", "\n")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " ")
)
_NOT_PLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
# HL7 feeds and old Macs end a line with a carriage return alone.
_BARE_RETURNS = re.compile(r"\r(?<![\r\n]\r)\r*+(?!\n)")
# spaCy's tokenizer peels marks off one at a time, in quadratic time. As its `token_match`, this
# makes one token of a ruled line.
LONG_RUN = re.compile(r"\S*?[\W_]{100}")
BULLET_SIGN = r"(?:[-*–—]+|[•·▪◦●○■>]|\d{1,2}[.)](?!\d)|[a-z][.)](?=[ \t]))"

_SINGLE_BREAK = re.compile(r"\S *\n *\S")
_NEW_ITEM = re.compile(rf"{BULLET_SIGN}|[#|_=\[☐☒]|[A-Za-z][^:,.]{{0,40}}:")
_ANSWERS = (": no", "? no", ": yes", "? yes", ": none", ": negative")
_OPEN_ENDS = (",", " of", " the", " and", " or", " with", " to", " in", " is", " was", " for")

_BLANK_LINE = r"\n[^\S\n]*\n\s*"
_CLOSE = r"""["')\]]?\s+(?=[^\sa-z])"""
# Where each choice begins with one plain character, `re` skips the text between them quickly.
# The stops of Chinese, Japanese, Hindi, Arabic, Urdu and Armenian need no space after them.
_OTHER_STOPS = "|".join(rf"{stop}[。！？」』）”]*\s*" for stop in [*"。！？।؟۔։", r"．(?!\d)"])
_STOP = re.compile(rf"\.{_CLOSE}|!{_CLOSE}|\?{_CLOSE}|{_BLANK_LINE}|{_OTHER_STOPS}")
_ABBREVIATION = re.compile(
    r"(?<![A-Za-z])(?:[A-Za-z]|[A-Za-z]\.[a-z]{2}|Dr|Mr|Mrs|Ms|Prof|St|No|no|vs|Fig|approx"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec)\Z"
)
# A colon is matched so that it takes a blank line after it, and so keeps a heading with its list.
_NOTE_STOP = re.compile(rf"\.[.!]*|![.!]*|:\s+|{_BLANK_LINE}|{_OTHER_STOPS}")
_NOTE_ABBREVIATION = re.compile(
    r"(?i:(?<![\w/])(?:drs?|mrs?|vs|approx|e\.g|i\.e|incl|abd|sig|st))\Z"
    r"|\n[^\S\n]*(?:\d{1,2}|[a-z])\Z"
    # "V.a." and "z.B." lead to a noun, but English "p.o." and "a.m." often end a sentence.
    r"|(?<![\w.])(?:[A-Z]\.[a-z]|[a-z]\.[A-Z]|[VZ]\. [an]|z\. B"
    r"|[uvo]\. ?a|z\. ?[nb]|d\. ?h|[pt]\. ?e[jx]|bl\.a)\Z"
)
_NOTE_GOES_ON = re.compile(
    rf"[.!]{{3}}|[.!]+(?:\Z|[^\S\n]*\n[^\S\n]*{BULLET_SIGN})|(?<=\d)[.!]+\d"
    r"|(?i:(?<=\bno))\.[ ]?\d+(?![.)]\s)"
)
_SHORTHAND = re.compile(r"(?i)(?<![\w/])(?:[a-z]|neg|pos|pt|hx|etc|spp?|staph|resp)\Z")
_AFTER_SHORTHAND = re.compile(rf"{PADDING}*[ ]?(?:[a-z,)]|[A-Z]\.|FOR\b|COLI|DIFF|PYLORI|AUREUS)")


def plain(text: str, padding: str = " ") -> str:
    """Straighten quotes, hyphens, spaces and line ends, and join hard-wrapped lines.

    Every offset stays: a break that only wraps a line becomes `padding` and one space.
    """
    if "\r" in text:
        # Beside a line feed, any number of carriage returns belong to the same line end.
        text = _BARE_RETURNS.sub(lambda match: "\n" * len(match[0]), text).replace("\r", " ")
    # Word and Access export a line break inside a paragraph as a vertical tab.
    text = text.replace("\v", "\n")
    text = text if text.isascii() else translated(text, _PLAIN, _NOT_PLAIN)
    return _unwrapped(text, padding) if "\n" in text else text


def translated(text: str, table: Mapping[int, Any], keys: re.Pattern[str]) -> str:
    """`str.translate`, which is slow beyond ASCII, for the few characters that `keys` finds."""
    return keys.sub(lambda found: found[0].translate(table), text)


def sentence_starts(
    text: str, given: Sequence[Offsets] | None = None, *, scopes: bool = False
) -> list[int]:
    """Where the sentences of `plain` text begin. `given` ones, such as `doc.sents`, stand.

    A single line break ends nothing, because notes are often hard-wrapped. A stop needs a space
    and a capital after it, so that a model gets all its context. For `scopes`, where a missed stop
    lets a cue reach too far, it needs neither, and a heading and its list are one sentence.
    """
    if given:
        return [0, *(start for start, _ in given[1:])]
    stops, goes_on = (_NOTE_STOP, _note_goes_on) if scopes else (_STOP, _goes_on)
    return [0, *(stop.end() for stop in stops.finditer(text) if not goes_on(text, *stop.span()))]


def sentence_around(text: str, position: int, given: Sequence[Offsets] | None = None) -> Offsets:
    """The sentence, for `scopes`, that holds this character. The rest of the text is not read."""
    if given:
        after = bisect_right(given, position, lo=1, key=_START)
        start = given[after - 1][0] if after > 1 else 0
        return start, given[after][0] if after < len(given) else len(text)
    if len(text) < SHORT_TEXT and not _NOTE_STOP.search(text.rstrip(".")):
        return 0, len(text)
    width = _FIRST_LOOK
    while True:
        # A search must not begin in the middle of a stop.
        word = _WORD.search(text, position - width) if width < position else None
        stops = _NOTE_STOP.finditer(text, word.start() if word else 0)
        earlier, end = [], len(text)
        for stop in stops:
            if stop.end() <= position:
                earlier.append(stop)
            elif not _note_goes_on(text, *stop.span()):
                end = stop.end()
                break
        for stop in reversed(earlier):
            if not _note_goes_on(text, *stop.span()):
                return stop.end(), end
        if not word:
            return 0, end
        width *= 4


def sentences(text: str, given: Sequence[Offsets] | None = None) -> list[Offsets]:
    """Sentences of at most `LONGEST_SENTENCE` characters, without outer white space."""
    text = plain(text)
    edges = pairwise([*sentence_starts(text, given), len(text)])
    return [sentence for start, end in edges for sentence in _bounded(text, start, end)]


def sentences_at(
    text: str, stretches: Sequence[Offsets], given: Sequence[Offsets] | None = None
) -> list[Offsets]:
    """Those of `sentences` that the stretches touch, which are in order and apart."""
    text = plain(text)
    edges = [*sentence_starts(text, given), len(text)]
    touched = {
        at: None
        for start, end in stretches
        for at in range(bisect_right(edges, start) - 1, bisect_left(edges, end, hi=len(edges) - 1))
    }
    found = (one for at in touched for one in _bounded(text, edges[at], edges[at + 1]))
    return [one for one in found if touches(stretches, *one)]


def touches(stretches: Sequence[Offsets], start: int, end: int) -> bool:
    """Whether a span overlaps any of the stretches, which are in order and apart."""
    first = bisect_right(stretches, start, key=_END)
    return first < len(stretches) and stretches[first][0] < end


def passages(text: str, given: Sequence[Offsets] | None = None) -> list[Offsets]:
    """The stretches that a model reads one at a time: a short text whole, else its sentences."""
    if given or len(text) - text.count("\r\n") > SHORT_TEXT:
        return sentences(text, given)
    return [(0, len(text))] if text.strip() else []


def enclosing(stretches: Sequence[Offsets], start: int, end: int) -> Offsets:
    """Widen a span to the whole of the sorted `stretches` that it touches."""
    first = bisect_right(stretches, start, key=_END)
    last = bisect_right(stretches, end - 1, key=_START) - 1
    if first > last:
        return start, end
    return min(start, stretches[first][0]), max(end, stretches[last][1])


# Dating a note's mentions asks for its plain text several times.
@lru_cache(_NOTES_REMEMBERED)
def _unwrapped(text: str, padding: str) -> str:
    # A second conversion of line ends can leave a blank line after every line.
    separator = "\n" if _SINGLE_BREAK.search(text) else "\n\n"
    lines = text.split(separator)
    wrapped = _wrapped_lines([line.rstrip() for line in lines])
    if not wrapped:
        return text
    pieces = [lines[0]]
    for number, line in enumerate(lines[1:]):
        gap = separator
        if number in wrapped:
            before, after = pieces[-1].rstrip(), line.lstrip()
            size = len(pieces[-1]) + len(gap) + len(line) - len(before) - len(after)
            pieces[-1], gap, line = before, " ".rjust(size, padding), after
        pieces += gap, line
    return "".join(pieces)


def _wrapped_lines(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines that end only because the next word did not fit.

    Lines that stop in mid-sentence show that a note was wrapped, and at what width.
    """
    following = {
        n: line.lstrip()
        for n, line in enumerate(lines[1:])
        if line and lines[n] and not _is_row(lines[n].lstrip())
    }
    unfinished = {n for n, line in following.items() if _is_unfinished(lines[n], line)}
    lengths = sorted(len(lines[n]) for n in unfinished if len(lines[n]) >= NARROWEST_WRAP)
    if not lengths:
        return set()
    # The very longest lines may be ones that could not be wrapped, such as rows of a table.
    width = lengths[-1 - len(lengths) // 10]
    full = {
        n
        for n, line in following.items()
        if width - 3 < len(lines[n]) + len(line.partition(" ")[0]) and len(lines[n]) < width + 20
    }
    if len(full & unfinished) < max(2, len(full) / 4):
        full &= unfinished
    elif len(full) == len(following) > 4:
        return full
    # The writer has ended some lines, so a full one may be the end of a list item too.
    return {
        n
        for n in full
        if not (_NEW_ITEM.match(following[n]) or lines[n].endswith(":"))
        and (n in unfinished or n - 1 in full or not following[n][:2].istitle())
    }


def _is_row(line: str) -> bool:
    """Whether a line belongs to a table or a form, whose lines may be equally long by chance."""
    return "\t" in line or "|" in line or "    " in line or line.lower().endswith(_ANSWERS)


def _is_unfinished(line: str, following: str) -> bool:
    in_capitals = line[-1].isalpha() and line.isupper() and following.isupper()
    return following[0].islower() or line[-6:].lower().endswith(_OPEN_ENDS) or in_capitals


def _goes_on(text: str, start: int, end: int) -> bool:
    if _ends_long_word(text, start):
        return False
    shortened = text[start] == "." and _ABBREVIATION.search(text, max(0, start - 7), start)
    return bool(shortened) and text.count("\n", start, end) < 2


def _note_goes_on(text: str, start: int, end: int) -> bool:
    if text[start] not in ".!":
        return text[start] == ":"
    if _ends_long_word(text, start):
        return bool(_NOTE_GOES_ON.match(text, start))
    near = max(0, start - 12)
    return bool(
        _NOTE_GOES_ON.match(text, start)
        or _NOTE_ABBREVIATION.search(text, near, start)
        or (_AFTER_SHORTHAND.match(text, end) and _SHORTHAND.search(text, near, start))
    )


def _ends_long_word(text: str, end: int) -> bool:
    """A quick test for a word that is no abbreviation."""
    word = text[end - _LONGEST_ABBREVIATION - 1 : end] if end > _LONGEST_ABBREVIATION else ""
    return word.isalpha() and word.isascii()


def _bounded(text: str, start: int, end: int) -> Iterator[Offsets]:
    while start < end:
        stop = end if end - start <= LONGEST_SENTENCE else _best_cut(text, start)
        piece = text[start:stop]
        if stripped := piece.strip():
            left = start + len(piece) - len(piece.lstrip())
            yield left, left + len(stripped)
        start = stop


def _best_cut(text: str, start: int) -> int:
    limit = start + LONGEST_SENTENCE
    for separator in (". ", "\n", "; ", ", ", " "):
        found = text.rfind(separator, start + LONGEST_SENTENCE // 2, limit)
        if found >= 0:
            return found + len(separator)
    return limit
