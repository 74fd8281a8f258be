"""What every record must satisfy, whichever format it came from."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Offsets, Record, Relation
from sfda_spacy.core.text import plain
from sfda_spacy.formats.files.sources import MAX_NESTING, MAX_TEXT
from sfda_spacy.formats.layers import holds_links, layer_named

T = TypeVar("T")
TOO_DEEP = f"the record is nested deeper than the limit of {MAX_NESTING} levels."
_SURROGATE = re.compile("[\ud800-\udfff]")
_WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,18})(?:[.,]0+)?\s*")


def attempt(parse: Callable[..., T], *arguments: Any) -> T | RecordError:
    try:
        return parse(*arguments)
    except RecordError as error:
        return error


def checked(record: Record) -> Record:
    place = record.place or Place("input")
    if len(record.text) > MAX_TEXT:
        raise RecordError(
            place, f"the text is longer than the limit of {MAX_TEXT:,} characters. Split it."
        )
    _check_values((record.text, record.id, record.extra), place)
    for name, items in record.layers.items():
        linking = bool(items) and holds_links(name, items)
        for number, item in enumerate(items, 1):
            if fault := _link_fault(item, name, record) if linking else _fault(item, record.text):
                raise RecordError(place, f"{layer_named(name).noun} {number} {fault}")
            if not linking:
                _check_values((item.label, item.attributes, item.extra), place)
    return record


def _link_fault(link: Relation, name: str, record: Record) -> str | None:
    ends = layer_named(name).links or ""
    count = len(record.layers.get(ends, ()))
    if link.head != link.tail and 0 <= link.head < count and 0 <= link.tail < count:
        return None
    return (
        f"joins {ends} {link.head} and {link.tail}. It must join two different ones of the "
        f"record's {count} {ends}, counted from 0."
    )


def offset(value: Any, name: str, place: Place) -> int:
    """A whole number, also as a spreadsheet spells it."""
    if type(value) is int:
        return value
    if isinstance(value, str | float) and (number := _WHOLE_NUMBER.fullmatch(str(value))):
        return int(number[1])
    raise RecordError(place, f'"{name}" is missing or is not a whole number of characters.')


def is_offset(value: Any) -> bool:
    return bool(_WHOLE_NUMBER.fullmatch(str(value)))


def same_words(one: str, other: str) -> bool:
    return plain(one).casefold().split() == plain(other).casefold().split()


def check_mention(words: str, span: Annotation, text: str, place: Place) -> None:
    """Notice offsets that slipped, as they do when a program changes the line breaks in a cell."""
    inside = 0 <= span.start < span.end <= len(text)
    if inside and words.strip() and not same_words(words, text[span.start : span.end]):
        raise RecordError(
            place,
            f"offsets {span.start} to {span.end} do not hold the row's mention. They count "
            "characters from 0, with the end left out and CRLF as two.",
        )


def score(value: Any) -> float | None:
    """A finite number, or None for anything else."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def pieces(written: str, place: Place) -> tuple[Offsets, ...]:
    """Offsets as Anafora (`12,15;20,24`) and brat (`12 15;20 24`) write them."""
    pairs = [piece.replace(",", " ").split() for piece in written.split(";")]
    if any(len(pair) != 2 for pair in pairs):
        raise RecordError(place, "a span is not a pair of start and end offsets.")
    return tuple((offset(a, "start", place), offset(b, "end", place)) for a, b in pairs)


def from_pieces(parts: tuple[Offsets, ...], label: str, **fields: Any) -> Annotation:
    start, end = min(start for start, _ in parts), max(end for _, end in parts)
    return Annotation(start, end, label, fragments=parts if len(parts) > 1 else (), **fields)


def _fault(item: Annotation, text: str) -> str | None:
    for start, end in ((item.start, item.end), *item.fragments):
        if start < 0 or end > len(text) or start > len(text):
            return (
                f"has offsets {start} to {end}, outside its text of {len(text)} characters. "
                "Offsets count characters from 0."
            )
        if end < start:
            return f"has offsets {start} to {end}: it ends before it starts."
    if not text[item.start : item.end].strip():
        return f"(offsets {item.start} to {item.end}) is empty or only white space."
    return None


def _check_values(values: Iterable[Any], place: Place, depth: int = 0) -> None:
    if depth > MAX_NESTING:
        raise RecordError(place, TOO_DEEP)
    for value in values:
        if isinstance(value, str):
            if not value.isascii() and _SURROGATE.search(value):
                raise RecordError(
                    place,
                    "the record holds invalid Unicode: bytes in another encoding than the rest of "
                    "the file, or half of a surrogate pair. Repair it, or pass --encoding.",
                )
        elif not value:
            continue
        elif isinstance(value, Mapping):
            _check_values((*value, *value.values()), place, depth + 1)
        elif isinstance(value, list | tuple):
            _check_values(value, place, depth + 1)
