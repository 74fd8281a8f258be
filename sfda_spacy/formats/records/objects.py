"""A record as the JSON object that JSONL, nested Parquet and the Python API share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Layer, Record
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.checks import attempt, checked, offset, score
from sfda_spacy.formats.fields.dates import with_date
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.formats.fields.relations import relation_fields, relations_from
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
from sfda_spacy.formats.notes.saved import as_saved
from sfda_spacy.formats.options import Item, Request

EXCERPT = "sfda_excerpt"
# These keys are always ours. The name of any other layer may be a key of the user's own.
_RESERVED = (SPANS, TIMES)


def read_objects(objects: Iterable[tuple[Place, Any]], request: Request) -> Iterator[Item]:
    labels = LabelColumn(request.options.zero_means)
    for place, fields in objects:
        bad = isinstance(fields, RecordError)
        yield fields if bad else attempt(from_fields, fields, place, request, labels)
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
    record = Record(text, id, extra=extra, excerpt=excerpt, place=place)
    for name in dict.fromkeys((*_RESERVED, request.target)):
        if extra.get(name) is not None and (name in _RESERVED or request.layer):
            record = _with_layer(record, name, request, labels)
    if (
        request.finds
        and request.labels
        and not request.events
        and request.target not in record.layers
        and all(span.label for span in record.spans or ())
    ):
        record = record.with_layer(request.target, record.spans).with_layer(SPANS, None)
    if request.layer:
        return _with_links(record, request.target, request)
    for layer in declared().values() if request.labels and record.extra else ():
        if _fits(record.extra.get(layer.name), layer):
            with suppress(RecordError):
                found = _with_layer(record, layer.name, request, labels)
                record = checked(_with_links(found, layer.name, request))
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


def _with_layer(record: Record, name: str, request: Request, labels: LabelColumn) -> Record:
    extra, place = dict(record.extra), record.place or Place("input")
    items = extra.pop(name)
    is_input = name == SPANS or (name == request.target and not request.finds)
    if not is_input and not request.labels:
        is_answer = request.owns(name) and _all_have(items, "start", "end")
        return replace(record, extra=extra) if is_answer else record
    if not _all_have(items):
        raise RecordError(place, f'"{name}" is not a list of objects with "start" and "end".')
    spans = tuple(_annotation(dict(item), name, place, request, labels) for item in items)
    return replace(record, extra=extra, layers={**record.layers, name: spans})


def _with_links(record: Record, linked: str, request: Request) -> Record:
    for name in [
        name for name in record.extra if name in declared() and declared()[name].links == linked
    ]:
        extra, place = dict(record.extra), record.place or Place("input")
        items, links = extra.pop(name), None
        if not request.owns(name) or items is None:
            # Left behind, ours would point at the wrong spans once those are sorted.
            if not _all_have(items, "head", "tail"):
                continue
        elif request.options.links is None:
            if not _all_have(items):
                raise RecordError(
                    place, f'"{name}" is not a list of objects with "head" and "tail".'
                )
            links = relations_from(items, place, request.labels, name)
        record = replace(record, extra=extra).with_layer(name, links)
    return record


def _text(extra: dict[str, Any], place: Place, given: str | None) -> str:
    name = given or "text"
    if name not in extra:
        names = list(extra)
        found = columns.text_columns(names, given)
        if len(found) != 1 and not given and paired(names):
            return ""
        if len(found) != 1:
            raise RecordError(
                place,
                f'no key named "{name}".{columns.listing(names)} '
                "Name the key that holds the text with --text-column.",
            )
        name = names[found[0]]
    text = extra.pop(name) if name == "text" else extra[name]
    if not isinstance(text, str | None):
        what = f'"{name}"' if given or columns.is_common(name) else "the text"
        raise RecordError(place, f"{what} is not a string.")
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


def _annotation(
    extra: dict[str, Any], layer: str, place: Place, request: Request, labels: LabelColumn
) -> Annotation:
    start, end = (offset(extra.pop(name, None), name, place) for name in ("start", "end"))
    label = (
        extra.pop("label")
        if isinstance(extra.get("label"), str)
        and extra["label"]
        and request.options.label_column != "label"
        else ""
    )
    parts = extra.pop("fragments", None) or []
    if not isinstance(parts, list) or any(not isinstance(p, list) or len(p) != 2 for p in parts):
        raise RecordError(place, '"fragments" is not a list of [start, end] pairs.')
    fragments = tuple((offset(a, "start", place), offset(b, "end", place)) for a, b in parts)
    own = request.layer is not None and request.layer.name == layer
    types, flag = (
        request.attributes(layer) if own else NEGATION,
        request.options.label_column or "negated",
    )
    attributes, probability = {}, None
    # What is said of a linked span gives away nothing about its links.
    if request.labels or (request.links and layer == request.target):
        if (negated := labels.read(extra.pop(flag, None), place)) is not None:
            attributes["negated"] = negated
        if (probability := score(extra.get("score"))) is not None or extra.get("score") is None:
            extra.pop("score", None)
        known = request.attributes(layer) if extra else {}
        # The name of another task's attribute may be a key of the user's own, of any type.
        wanted = {k: kind for k, kind in known.items() if k in types or type(extra.get(k)) is kind}
        wanted.pop("negated", None)
        attributes |= labels.take(extra, wanted, place)
    elif request.owns(layer) and any(
        key == flag or (key in types and key not in NEGATION) for key in extra
    ):
        # Scores and cues beside a label are an earlier answer, and would give it away.
        extra = {
            k: v
            for k, v in extra.items()
            if k not in (flag, "score", *(types.keys() - {"negated"}))
        }
    return Annotation(
        start,
        end,
        label,
        score=probability,
        fragments=fragments,
        extra=extra,
        attributes=attributes,
    )


def fields_of(record: Record) -> dict[str, Any]:
    """A key of the user's that the output needs gets another name."""
    record = as_saved(record)
    fields: dict[str, Any] = {} if record.id is None else {"id": record.id}
    text = {"text": record.text} if has_own_text(record) else {}
    fields |= text
    ours = {"text", EXCERPT, *record.layers, *record.attributes}
    for name, value in with_date(record).items():
        reserved = name in ours or (name in _RESERVED and not isinstance(value, list))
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
