"""One JSON object a line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sfda_spacy.core.docs import EXCERPT
from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Record

from . import columns
from .checks import TOO_DEEP, attempt, checked, offset, score
from .decoding import BOM
from .events import EVENT, relations_from
from .labels import LabelColumn
from .limits import MAX_LINE
from .options import Item, Request
from .sources import Source


def read(source: Source, request: Request) -> Iterator[Item]:
    """JSON lines, or else one array of records, or one record over several lines."""
    lines = [line.strip() for line in source.head if line.strip()]
    first = lines[0] if lines else ""
    is_array = first.startswith("[") and (len(lines) == 1 or not first.endswith("]"))
    if first == "{" or (is_array and first[1:].lstrip()[:1] in ("", "{")):
        return _read_whole(source, request)
    return _read_lines(source, request)


def _read_lines(source: Source, request: Request) -> Iterator[Item]:
    labels = LabelColumn(request.options.zero_means)
    for place, line in source.numbered():
        yield attempt(_line, line, place, request, labels)
    labels.finish()


def _read_whole(source: Source, request: Request) -> Iterator[Item]:
    whole = _parse(source.text(MAX_LINE), Place(source.name))
    labels = LabelColumn(request.options.zero_means)
    for number, fields in enumerate(whole if isinstance(whole, list) else [whole], 1):
        place = Place(f"{source.name}, record {number}")
        yield attempt(from_fields, fields, place, request, labels)
    labels.finish()


def _line(line: str, place: Place, request: Request, labels: LabelColumn) -> Record:
    # Files that were joined end to end have a byte order mark at each seam.
    return from_fields(_parse(line.lstrip(BOM), place), place, request, labels)


def _parse(written: str, place: Place) -> Any:
    try:
        return json.loads(written, strict=False)
    except json.JSONDecodeError as error:
        place = Place(place.file, place.line or error.lineno)
        cause = f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})."
    except RecursionError:
        cause = TOO_DEEP
    except ValueError:
        cause = "a number has too many digits."
    raise RecordError(place, cause)


def from_fields(fields: Any, place: Place, request: Request, labels: LabelColumn) -> Record:
    if not isinstance(fields, dict):
        raise RecordError(place, 'not a JSON object. Write one {"text": ...} on each line.')
    options, extra = request.options, dict(fields)
    text = _text(extra, place, options.text_column)
    id = _id(extra, place, options.id_column)
    spans = _annotations(extra, "spans", place, request, labels)
    times = None
    if request.labels:
        times = _annotations(extra, "times", place, request, labels)
        if times is None and request.task == "time" and all(item.label for item in spans or ()):
            spans, times = None, spans
    elif request.task in (None, "time"):
        extra.pop("times", None)
    excerpt = extra.pop(EXCERPT, False) is True
    record = Record(text, id, spans, times, extra, excerpt, place)
    if request.events:
        return _with_events(record, place, request, labels)
    if request.task is None and request.labels and _are_our_events(extra.get("events")):
        with suppress(RecordError):
            return checked(_with_events(record, place, request, labels))
    # "events" and "relations" may be the user's own, and stay among the keys that are passed on.
    return record


def _all_have(items: Any, *keys: str) -> bool:
    return isinstance(items, list) and all(
        isinstance(item, dict) and all(key in item for key in keys) for item in items
    )


def _are_our_events(items: Any) -> bool:
    return _all_have(items, "label") and all(item["label"] == EVENT for item in items)


def _with_events(record: Record, place: Place, request: Request, labels: LabelColumn) -> Record:
    extra = dict(record.extra)
    is_ours = {
        "events": _all_have(extra.get("events"), "start", "end"),
        "relations": _all_have(extra.get("relations"), "head", "tail"),
    }
    if request.task == "events" and not request.labels:
        return replace(record, extra={k: v for k, v in extra.items() if not is_ours.get(k)})
    # Whether an event is negated gives away nothing about its order.
    events = _annotations(extra, "events", place, replace(request, labels=True), labels)
    relations = None
    if request.options.links is not None:
        extra.pop("relations", None)
    elif extra.get("relations") is not None and request.task != "events":
        if not _all_have(items := extra.pop("relations")):
            raise RecordError(place, '"relations" is not a list of objects with "head" and "tail".')
        relations = relations_from(items, place, request.labels)
    elif is_ours["relations"]:
        # Left behind, they would point at the wrong events once those are sorted.
        del extra["relations"]
    return replace(record, extra=extra, events=events, relations=relations)


def _text(extra: dict[str, Any], place: Place, given: str | None) -> str:
    name = given or "text"
    if name not in extra:
        names = list(extra)
        found = columns.text_columns(names, given)
        if len(found) != 1:
            raise RecordError(
                place,
                f'no key named "{name}".{columns.listing(names, len(names) > 1)} '
                "Name the key that holds the text with --text-column.",
            )
        name = names[found[0]]
    text = extra.pop(name) if name == "text" else extra[name]
    if not isinstance(text, str | None):
        raise RecordError(place, f'"{name}" is not a string.')
    return text or ""


def _id(extra: dict[str, Any], place: Place, given: str | None) -> str | None:
    name = given or "id"
    if name not in extra:
        names = list(extra)
        found = columns.id_columns(names, given)
        if len(found) != 1:
            if given:
                raise RecordError(place, f'no key named "{given}". Check --id-column.')
            return None
        name = names[found[0]]
    # An id of another type stays among the other keys, so that the output has it unchanged.
    value = extra.pop(name) if name == "id" and isinstance(extra[name], str) else extra[name]
    return None if value is None or isinstance(value, list | dict) else str(value)


def _annotations(
    extra: dict[str, Any], name: str, place: Place, request: Request, labels: LabelColumn
) -> tuple[Annotation, ...] | None:
    if extra.get(name) is None:
        return None
    items = extra.pop(name)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise RecordError(place, f'"{name}" is not a list of objects with "start" and "end".')
    return tuple(_annotation(dict(item), place, request, labels) for item in items)


def _annotation(
    extra: dict[str, Any], place: Place, request: Request, labels: LabelColumn
) -> Annotation:
    start, end = (offset(extra.pop(name, None), name, place) for name in ("start", "end"))
    label_key = request.options.label_column or "negated"
    negated = probability = cue = None
    if request.labels:
        negated = labels.read(extra.pop(label_key, None), place)
        if (probability := score(extra.get("score"))) is not None or extra.get("score") is None:
            extra.pop("score", None)
        if isinstance(extra.get("cue"), str | None):
            cue = extra.pop("cue", None)
    elif request.task in (None, "negation") and label_key in extra:
        # A score and a cue beside a label are an earlier answer, and would give it away.
        for name in (label_key, "score", "cue"):
            extra.pop(name, None)
    label = extra.pop("label") if isinstance(extra.get("label"), str) and extra["label"] else ""
    parts = extra.pop("fragments", None) or []
    if not isinstance(parts, list) or any(not isinstance(p, list) or len(p) != 2 for p in parts):
        raise RecordError(place, '"fragments" is not a list of [start, end] pairs.')
    fragments = tuple((offset(a, "start", place), offset(b, "end", place)) for a, b in parts)
    return Annotation(start, end, label, negated, probability, cue, fragments, extra)
