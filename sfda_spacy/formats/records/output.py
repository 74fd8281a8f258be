"""A record as the JSON object that JSONL, nested Parquet and the Python API share."""

from __future__ import annotations

from typing import Any

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.dates import with_date
from sfda_spacy.formats.fields.relations import relation_fields
from sfda_spacy.formats.layers import EVENTS, SPANS, TIMES, has_own_text, holds_links, layers_of
from sfda_spacy.formats.notes.saved import as_saved

EXCERPT = "sfda_excerpt"
# These keys are always ours. The name of any other layer may be a key of the user's own.
RESERVED = (SPANS, TIMES)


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
