"""One JSON object a line."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

from ..errors import Place, RecordError
from ..types import Annotation, Record
from . import columns
from .checks import TOO_DEEP, attempt, offset, score
from .decoding import BOM
from .events import relations_from
from .labels import LabelColumn
from .limits import MAX_LINE
from .options import Item, Request
from .sources import Source
from .targets import plain_value

EXCERPT = "sfda_excerpt"
_EVENT_KEYS = ("events", "relations")
# JSON allows these inside a string, but `str.splitlines` and some editors break lines there.
_SEPARATORS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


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
    return _with_events(record, place, request, labels) if request.events else record


def _with_events(record: Record, place: Place, request: Request, labels: LabelColumn) -> Record:
    """Other tasks leave "events" and "relations" among the keys that they pass on."""
    extra = dict(record.extra)
    if request.task == "events" and not request.labels:
        others = {name: value for name, value in extra.items() if name not in _EVENT_KEYS}
        return replace(record, extra=others)
    events = _annotations(extra, "events", place, request, labels)
    items, relations = extra.get("relations"), None
    if items is not None and request.options.links is None:
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise RecordError(place, '"relations" is not a list of objects with "head" and "tail".')
        relations = relations_from(items, place, request.labels)
    extra.pop("relations", None)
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
    elif request.task != "time" and label_key in extra:
        # A score and a cue beside a label are an earlier answer, and would give it away.
        for name in (label_key, "score", "cue"):
            extra.pop(name, None)
    label = extra.pop("label") if isinstance(extra.get("label"), str) and extra["label"] else ""
    parts = extra.pop("fragments", None) or []
    if not isinstance(parts, list) or any(not isinstance(p, list) or len(p) != 2 for p in parts):
        raise RecordError(place, '"fragments" is not a list of [start, end] pairs.')
    fragments = tuple((offset(a, "start", place), offset(b, "end", place)) for a, b in parts)
    return Annotation(start, end, label, negated, probability, cue, fragments, extra)


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    for record in records:
        line = json.dumps(_fields(record), ensure_ascii=False, default=plain_value)
        for separator, escape in _SEPARATORS.items():
            line = line.replace(separator, escape)
        stream.write(line.encode() + b"\n")


def _fields(record: Record) -> dict[str, Any]:
    fields: dict[str, Any] = {} if record.id is None else {"id": record.id}
    fields["text"] = record.text
    ours = {"text", EXCERPT}
    ours |= {name for name in ("spans", "times") if getattr(record, name) is not None}
    for name, value in record.extra.items():
        reserved = name in ours or (name in ("spans", "times") and not isinstance(value, list))
        clashes = reserved and value is not None
        fields[columns.free_name(name, record.extra) if clashes else name] = value
    fields["text"] = record.text
    if record.spans is not None:
        fields["spans"] = [_span_fields(item, is_time=False) for item in record.spans]
    if record.times is not None:
        fields["times"] = [_span_fields(item, is_time=True) for item in record.times]
    if record.excerpt:
        fields[EXCERPT] = True
    return fields


def _span_fields(item: Annotation, is_time: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {"start": item.start, "end": item.end, **item.extra}
    if item.label:
        fields["label"] = item.label
    if item.fragments:
        fields["fragments"] = item.fragments
    answers = {"negated": item.negated, "score": item.score, "cue": item.cue}
    given = {name: value for name, value in answers.items() if value is not None}
    for name, value in (answers if given and not is_time else given).items():
        if fields.get(name) is not None:
            fields[columns.free_name(name, fields)] = fields[name]
        fields[name] = value
    return fields
