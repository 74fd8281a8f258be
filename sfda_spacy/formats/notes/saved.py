"""A note with markup or damaged characters is read as plain text, and written as it was saved."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Offsets, Record

from . import markup

# UTF-8 that was once read as Windows-1252, as in "doesnâ€™t".
_MISDECODED = re.compile(r"[ÂÃÄÅÎÏâï][^\x00-\x7f]{1,40}")
# What a database puts for a curly apostrophe that its character set lacks, as in "doesn?t".
_LOST_APOSTROPHE = re.compile(
    r"(?i)[?¿\ufffd\x1a\x92](?<=[a-z].)[?¿\ufffd\x1a]{0,2}(?=[ts](?![\w/-]))"
)


class _Alignment:
    """The pieces of a plain text, and where each lies in its source."""

    def __init__(self, pieces: list[markup.Piece]) -> None:
        pieces = [piece for piece in pieces if piece[0]]
        bounds = list(accumulate((len(words) for words, _, _ in pieces), initial=0))
        plain = bounds[:-1], bounds[1:]
        source = [start for _, start, _ in pieces], [end for _, _, end in pieces]
        self.to_source = (*plain, *source)
        # A footnote is read later than it stands.
        order = sorted(range(len(pieces)), key=source[0].__getitem__)
        self.to_plain = tuple([side[at] for at in order] for side in (*source, *plain))

    def move(self, span: Offsets, to_source: bool) -> Offsets:
        starts, ends, lefts, rights = self.to_source if to_source else self.to_plain
        start, end = span
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        if first > last:
            return 0, 0

        def copied(index: int) -> bool:
            return ends[index] - starts[index] == rights[index] - lefts[index]

        return (
            lefts[first] + (max(0, start - starts[first]) if copied(first) else 0),
            rights[last] - (max(0, ends[last] - end) if copied(last) else 0),
        )


@dataclass(frozen=True, slots=True)
class Saved:
    """`given` holds the input's own offsets, which may take in tags and are written unchanged."""

    text: str
    plain: str
    steps: tuple[_Alignment, ...]
    given: dict[Offsets, Offsets]

    def to_plain(self, span: Offsets) -> Offsets:
        moved = span
        for step in self.steps:
            moved = step.move(moved, to_source=False)
        self.given[moved] = span
        return moved

    def to_saved(self, span: Offsets) -> Offsets:
        if span in self.given:
            return self.given[span]
        for step in reversed(self.steps):
            span = step.move(span, to_source=True)
        return span


def without_markup(record: Record, only_repair: bool = False) -> Record:
    text, steps = record.text, []
    if text.isascii() and not any(map(text.__contains__, "\\<&?\x1a")):
        return record
    for fits, undo in (
        (markup.is_escaped, markup.from_escapes),
        (markup.is_rtf, markup.from_rtf),
        (markup.is_html, markup.from_html),
        (_is_misdecoded, _redecoded),
        (_LOST_APOSTROPHE.search, _with_apostrophes),
    ):
        if (undo is _redecoded or not only_repair) and fits(text):
            pieces = read_markup(undo, text, record.place)
            text = markup.joined(pieces)
            steps.append(_Alignment(pieces))
    if not steps:
        return record
    saved = Saved(record.text, text, tuple(steps), {})
    plain = _moved(record, saved.to_plain, text=text, saved=saved)
    # A span of the input's that lies in the markup shows that the markup is meant as text.
    return plain if all(text[start:end].strip() for start, end in saved.given) else record


def _is_misdecoded(text: str) -> bool:
    if text.isascii() or not _MISDECODED.search(text):
        return False
    from ftfy import is_bad

    return is_bad(text)


def _redecoded(text: str) -> list[markup.Piece]:
    from ftfy import fix_encoding

    return list(markup.replaced(text, _MISDECODED, lambda match: fix_encoding(match[0])))


def _with_apostrophes(text: str) -> list[markup.Piece]:
    return list(markup.replaced(text, _LOST_APOSTROPHE, lambda match: "'"))


def read_markup(
    undo: Callable[[str], list[markup.Piece]], text: str, place: Place | None
) -> list[markup.Piece]:
    try:
        return undo(text)
    except (ValueError, LookupError, TypeError, OverflowError, AssertionError):
        raise RecordError(
            place or Place("input"), "the note's RTF or HTML is damaged. Export it as plain text."
        ) from None


def as_saved(record: Record) -> Record:
    """The record with its text as it was saved, markup and all, and offsets that count that."""
    saved = record.saved
    if saved is None or saved.plain != record.text:
        return record
    extra = {
        name: saved_offsets(value, record) if str(name).startswith("sfda_") else value
        for name, value in record.extra.items()
    }
    return _moved(record, saved.to_saved, text=saved.text, extra=extra, saved=None, sentences=None)


def _moved(record: Record, move: Callable[[Offsets], Offsets], **changes: Any) -> Record:
    def moved(item: Any) -> Any:
        if not isinstance(item, Annotation):
            return item
        start, end = move((item.start, item.end))
        fragments, extra = tuple(map(move, item.fragments)), _value_moved(item.extra, move)
        return replace(item, start=start, end=end, fragments=fragments, extra=extra)

    layers = {name: tuple(map(moved, items)) for name, items in record.layers.items()}
    return replace(record, layers=layers, **changes)


def _value_moved(keys: Any, move: Callable[[Offsets], Offsets]) -> Any:
    """The keys of a mention, with the offsets of its value moved."""
    start, end = keys.get("value_start"), keys.get("value_end")
    if type(start) is not int or type(end) is not int:
        return keys
    start, end = move((start, end))
    return {**keys, "value_start": start, "value_end": end}


def saved_offsets(value: Any, record: Record) -> Any:
    """For time cues and a timeline's rows, with their `start_char`, `end_char` and `mentions`."""
    if record.saved is None or not isinstance(value, list | tuple | dict):
        return value
    if not isinstance(value, dict):
        return [saved_offsets(item, record) for item in value]
    value = {key: saved_offsets(item, record) for key, item in value.items()}
    span = value.get("start_char"), value.get("end_char")
    if all(type(offset) is int for offset in span):
        value["start_char"], value["end_char"] = record.saved.to_saved(span)
        if "mentions" in value:
            value["mentions"] = [list(record.saved.to_saved(tuple(at))) for at in value["mentions"]]
    return _value_moved(value, record.saved.to_saved)
