"""Records as JSON objects, which JSONL, nested Parquet and the Python API share."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import IO, Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Layer, Record
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.checks import TOO_DEEP, attempt, checked, offset, score
from sfda_spacy.formats.fields.dates import with_date
from sfda_spacy.formats.fields.labels import LabelColumn, relation_fields, relations_from
from sfda_spacy.formats.files.sources import BOM, MAX_LINE, Source
from sfda_spacy.formats.files.targets import plain_value
from sfda_spacy.formats.layers import (
    EVENTS,
    NEGATION,
    SPANS,
    TIMES,
    declared,
    has_own_text,
    holds_links,
    layers_of,
    paired,
)
from sfda_spacy.formats.notes.fhir import as_notes
from sfda_spacy.formats.notes.saved import as_saved
from sfda_spacy.formats.options import Request
from sfda_spacy.formats.versions import Entry, Version

# JSON allows these inside a string, but `str.splitlines` and some editors break lines there.
_SEPARATORS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}
EXCERPT = "sfda_excerpt"
# These keys are always ours. The name of any other layer may be a key of the user's own.
RESERVED = (SPANS, TIMES)


def read(source: Source, request: Request) -> Iterator[Entry]:
    """JSON lines, or else one array of records, or one record over several lines."""
    lines = [line.strip() for line in source.head if line.strip()]
    first = lines[0] if lines else ""
    is_array = first.startswith("[") and (len(lines) == 1 or not first.endswith("]"))
    is_open = (
        first.startswith("{") and '"resourceType"' in first and first.endswith((",", "[", "{"))
    )
    if first == "{" or is_open or (is_array and first[1:].lstrip()[:1] in ("", "{")):
        return read_objects(_whole(source), request)
    # Files that were joined end to end have a byte order mark at each seam.
    parsed = ((at, attempt(parse_json, line.lstrip(BOM), at)) for at, line in source.numbered())
    return read_objects(parsed, request)


def _whole(source: Source) -> Iterator[tuple[Place, Any]]:
    whole = parse_json(source.text(MAX_LINE), Place(source.name))
    for number, fields in enumerate(whole if isinstance(whole, list) else [whole], 1):
        yield Place(f"{source.name}, record {number}"), fields


def parse_json(written: str, place: Place) -> Any:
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


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    write_objects(map(fields_of, records), stream)


def write_objects(objects: Iterable[Mapping[str, Any]], stream: IO[bytes]) -> None:
    for fields in objects:
        line = json.dumps(fields, ensure_ascii=False, default=plain_value)
        for separator, escape in _SEPARATORS.items():
            line = line.replace(separator, escape)
        stream.write(line.encode() + b"\n")


def read_objects(objects: Iterable[tuple[Place, Any]], request: Request) -> Iterator[Entry]:
    labels = LabelColumn(request.options.zero_means)
    for place, fields in as_notes(objects, partial(from_fields, labels=LabelColumn(None))):
        is_read = isinstance(fields, RecordError | Version)
        yield fields if is_read else attempt(from_fields, fields, place, request, labels)
    labels.finish()


def from_fields(fields: Any, place: Place, request: Request, labels: LabelColumn) -> Record:
    if not isinstance(fields, dict):
        raise RecordError(place, 'not a JSON object. Write one {"text": ...} on each line.')
    options, extra = request.options, dict(fields)
    text = _text(extra, place, options.text_column)
    id = _id(extra, place, options.id_column)
    excerpt = extra.pop(EXCERPT, False) is True
    if not request.labels and request.owns(TIMES):
        extra.pop(TIMES, None)
    layers: dict[str, tuple[Any, ...]] = {}
    target = request.target
    for name in RESERVED if target in RESERVED else (*RESERVED, target):
        if extra.get(name) is not None:
            layers |= _layer(extra, name, place, request, labels)
    stands_in = request.finds and request.labels and not request.events and SPANS in layers
    if stands_in and target not in layers and all(span.label for span in layers[SPANS]):
        layers[target] = layers.pop(SPANS)
    if request.layer and extra:
        layers |= _links(extra, target, place, request)
    record = Record(text, id, extra=extra, excerpt=excerpt, place=place, layers=layers)
    return (
        _with_our_layers(record, request, labels)
        if extra and request.labels and not request.layer
        else record
    )


def _with_our_layers(record: Record, request: Request, labels: LabelColumn) -> Record:
    """With no task to say so, a list under a layer's name is that layer only if it is sound."""
    place = record.place or Place("input")
    for name, items in record.extra.items():
        if isinstance(items, list) and name in declared() and _fits(items, declared()[name]):
            with suppress(RecordError):
                extra = dict(record.extra)
                found = _layer(extra, name, place, request, labels) | _links(
                    extra, name, place, request
                )
                record = checked(replace(record, extra=extra, layers={**record.layers, **found}))
    return record


def _all_have(items: Any, *keys: str) -> bool:
    return isinstance(items, list) and all(
        isinstance(item, dict) and all(key in item for key in keys) for item in items
    )


def _fits(items: Any, layer: Layer) -> bool:
    """Whether a list under a layer's name looks like our own output."""
    if not layer.group or layer.links or not _all_have(items, "start", "end"):
        return False
    return not layer.label or all(item.get("label") == layer.label for item in items)


def _layer(
    extra: dict[str, Any], name: str, place: Place, request: Request, labels: LabelColumn
) -> dict[str, tuple[Any, ...]]:
    """Take a layer out of `extra`. Unread answers of another task stay there."""
    is_input = name == SPANS or (name == request.target and not request.finds)
    if not is_input and not request.labels:
        if request.owns(name) and _all_have(extra[name], "start", "end"):
            del extra[name]
        return {}
    if not _all_have(items := extra.pop(name)):
        raise RecordError(place, f'"{name}" is not a list of objects with "start" and "end".')
    return {name: tuple(_annotation(dict(item), name, place, request, labels) for item in items)}


def _links(
    extra: dict[str, Any], linked: str, place: Place, request: Request
) -> dict[str, tuple[Any, ...]]:
    found = {}
    for name in [
        name for name in extra.keys() & declared().keys() if declared()[name].links == linked
    ]:
        if not request.owns(name) or extra[name] is None:
            # Left behind, ours would point at the wrong spans once those are sorted.
            if _all_have(extra[name], "head", "tail"):
                del extra[name]
            continue
        items = extra.pop(name)
        if request.options.links is None:
            if not _all_have(items):
                cause = f'"{name}" is not a list of objects with "head" and "tail".'
                raise RecordError(place, cause)
            found[name] = relations_from(items, place, request.labels, name)
    return found


@lru_cache(maxsize=256)
def _keys_of(names: tuple[str, ...], text: str | None, id: str | None) -> tuple[list[str], ...]:
    """The keys that could hold the text, and the id."""
    found = columns.text_columns(names, text), columns.id_columns(names, id)
    return tuple([names[at] for at in places] for places in found)


def _text(extra: dict[str, Any], place: Place, given: str | None) -> str:
    name = given or "text"
    if name not in extra:
        names = list(extra)
        found = _keys_of(tuple(names), given, None)[0]
        if len(found) != 1 and not given and paired(names):
            return ""
        if len(found) != 1:
            raise RecordError(
                place,
                f'no key named "{name}".{columns.listing(names)} '
                "Name the key that holds the text with --text-column.",
            )
        name = found[0]
    text = extra.pop(name) if name == "text" else extra[name]
    if not isinstance(text, str | None):
        what = f'"{name}"' if given or columns.is_common(name) else "the text"
        raise RecordError(place, f"{what} is not a string.")
    return text or ""


def _id(extra: dict[str, Any], place: Place, given: str | None) -> str | None:
    name = given or "id"
    if name not in extra:
        found = _keys_of(tuple(extra), None, given)[1]
        if len(found) != 1:
            if given:
                raise RecordError(place, f'no key named "{given}". Check --id-column.')
            return None
        name = found[0]
    # An id of another type stays among the other keys, so that the output has it unchanged.
    value = extra.pop(name) if name == "id" and isinstance(extra[name], str) else extra[name]
    return None if value is None or isinstance(value, list | dict) else str(value)


def _annotation(
    extra: dict[str, Any], layer: str, place: Place, request: Request, labels: LabelColumn
) -> Annotation:
    start, end = (offset(extra.pop(name, None), name, place) for name in ("start", "end"))
    attributes, probability = _answers(extra, layer, place, request, labels)
    label = extra.pop("label") if isinstance(extra.get("label"), str) and extra["label"] else ""
    parts = extra.pop("fragments", None) or []
    if not isinstance(parts, list) or any(not isinstance(p, list) or len(p) != 2 for p in parts):
        raise RecordError(place, '"fragments" is not a list of [start, end] pairs.')
    pieces = tuple((offset(a, "start", place), offset(b, "end", place)) for a, b in parts)
    return Annotation(
        start, end, label, score=probability, fragments=pieces, extra=extra, attributes=attributes
    )


def _answers(
    extra: dict[str, Any], layer: str, place: Place, request: Request, labels: LabelColumn
) -> tuple[dict[str, Any], float | None]:
    """Take a span's attributes and score out of `extra`."""
    flag = request.options.label_column or "negated"
    own = request.layer.attributes if request.layer and request.layer.name == layer else {}
    # What is said of a linked span gives away nothing about its links.
    if not request.labels and not (request.links and layer == request.target):
        if request.owns(layer) and (flag in extra or extra.keys() & own.keys() - NEGATION.keys()):
            # Scores and cues beside a label are an earlier answer, and would give it away.
            for name in {flag, "score", "cue"} | own.keys() - {"negated"}:
                extra.pop(name, None)
        return {}, None
    negated = labels.read(extra.pop(flag, None), place)
    if (probability := score(extra.get("score"))) is not None or extra.get("score") is None:
        extra.pop("score", None)
    found: dict[str, Any] = {} if negated is None else {"negated": negated}
    if names := extra.keys() - {"negated", "label"}:
        known = request.attributes(layer)
        # The name of another task's attribute may be a key of the user's own, of any type.
        types = {
            k: known[k]
            for k in names & known.keys()
            if k in own or k in NEGATION or type(extra[k]) is known[k]
        }
        found |= labels.take(extra, types, place)
    return found, probability


def fields_of(record: Record) -> dict[str, Any]:
    """A key of the user's that the output needs gets another name."""
    record = as_saved(record)
    fields: dict[str, Any] = {} if record.id is None else {"id": record.id}
    text = {"text": record.text} if has_own_text(record) else {}
    fields |= text
    ours = {"text", EXCERPT, *record.layers, *record.attributes}
    for name, value in with_date(record).items():
        reserved = name in ours or (name in RESERVED and not isinstance(value, list))
        clashes = reserved and value is not None
        fields[columns.free_name(name, record.extra) if clashes else name] = value
    fields |= text
    for name, items in layers_of(record):
        linking = bool(items) and holds_links(name, items)
        fields[name] = [
            relation_fields(one) if linking else _span_fields(one, name) for one in items
        ]
    fields |= record.attributes
    return fields | {EXCERPT: True} if record.excerpt else fields


def _span_fields(item: Annotation, layer: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"start": item.start, "end": item.end, **item.extra}
    if item.label:
        fields["label"] = item.label
    if item.fragments:
        fields["fragments"] = item.fragments
    answers = {"negated": None, "score": item.score, "cue": None, **item.attributes}
    given = {name: value for name, value in answers.items() if value is not None}
    # A span that was judged for negation alone has all three keys, empty or not.
    judged = layer == SPANS or (layer == EVENTS and item.negated is not None)
    for name, value in (answers if given and judged and len(answers) == 3 else given).items():
        if fields.get(name) is not None:
            fields[columns.free_name(name, fields)] = fields[name]
        fields[name] = value
    return fields
