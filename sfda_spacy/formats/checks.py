"""What every record must satisfy, whichever format it came from."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Offsets, Record
from sfda_spacy.core.text import plain

from .limits import MAX_NESTING, MAX_TEXT
from .options import Item

TOO_DEEP = f"the record is nested deeper than the limit of {MAX_NESTING} levels."
_SURROGATE = re.compile("[\ud800-\udfff]")
_WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,18})(?:[.,]0+)?\s*")


def attempt(parse: Callable[..., Record], *arguments: Any) -> Item:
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
    layers = ("mention", record.spans), ("time entity", record.times), ("event", record.events)
    for kind, items in layers:
        for number, item in enumerate(items or (), 1):
            if fault := _fault(item, record.text):
                raise RecordError(place, f"{kind} {number} {fault}")
            _check_values((item.label, item.cue, item.extra), place)
    count = len(record.events or ())
    for number, link in enumerate(record.relations or (), 1):
        if link.head == link.tail or not (0 <= link.head < count and 0 <= link.tail < count):
            raise RecordError(
                place,
                f"relation {number} joins events {link.head} and {link.tail}. It must join two "
                f"different ones of the record's {count} events, counted from 0.",
            )
    return record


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
