"""Records as one JSON object a line."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import IO, Any

from sfda_spacy.core.docs import EXCERPT
from sfda_spacy.core.records import Annotation, Record

from . import columns
from .dates import with_date
from .events import relation_fields
from .targets import plain_value

_LAYERS = ("spans", "times", "events", "relations")
# JSON allows these inside a string, but `str.splitlines` and some editors break lines there.
_SEPARATORS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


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
    ours |= {name for name in _LAYERS if getattr(record, name) is not None}
    for name, value in with_date(record).items():
        reserved = name in ours or (name in ("spans", "times") and not isinstance(value, list))
        clashes = reserved and value is not None
        fields[columns.free_name(name, record.extra) if clashes else name] = value
    fields["text"] = record.text
    if record.spans is not None:
        fields["spans"] = [_span_fields(item, in_full=True) for item in record.spans]
    if record.times is not None:
        fields["times"] = [_span_fields(item, in_full=False) for item in record.times]
    if record.events is not None:
        fields["events"] = [_span_fields(item, item.negated is not None) for item in record.events]
    if record.relations is not None:
        fields["relations"] = [relation_fields(item) for item in record.relations]
    if record.excerpt:
        fields[EXCERPT] = True
    return fields


def _span_fields(item: Annotation, in_full: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {"start": item.start, "end": item.end, **item.extra}
    if item.label:
        fields["label"] = item.label
    if item.fragments:
        fields["fragments"] = item.fragments
    answers = {"negated": item.negated, "score": item.score, "cue": item.cue}
    given = {name: value for name, value in answers.items() if value is not None}
    for name, value in (answers if given and in_full else given).items():
        if fields.get(name) is not None:
            fields[columns.free_name(name, fields)] = fields[name]
        fields[name] = value
    return fields
