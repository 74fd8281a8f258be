"""What happens to every record after its format's reader."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Layer, Record

from .fields import columns
from .fields.checks import attempt, checked
from .fields.labels import LabelColumn
from .fields.relations import as_requested
from .layers import declared, has_own_text, key_of, paired
from .notes.joining import joined_lines
from .notes.saved import without_markup
from .options import Item, Request


def finished(items: Iterable[Item], request: Request, exported: bool) -> Iterator[Item]:
    """The text of an annotation tool's files is as the annotators saw it. An `exported` one may
    come in numbered lines, or with markup."""
    for item in joined_lines(items, request.options) if exported else items:
        yield item if isinstance(item, RecordError) else attempt(_finished, item, request, exported)


def _finished(record: Record, request: Request, exported: bool) -> Record:
    record = as_requested(checked(_with_answers(*_with_texts(record, request), request)), request)
    return without_markup(record) if exported and has_own_text(record) else record


def _with_texts(record: Record, request: Request) -> tuple[Record, Layer | None]:
    """Join a record's several texts, and say which layer it is for."""
    wanted = request.layer.texts if request.layer else ()
    own_text = bool(record.text) and has_own_text(record)
    keys = paired(record.extra) if wanted or not own_text else {}
    if not keys and wanted:
        cause = f"the record needs the keys or columns {' and '.join(wanted)}."
        raise RecordError(record.place or Place("input"), cause)
    if not keys:
        return record, request.layer
    ours = {theirs: name for name, theirs in keys.items()}
    extra = {
        ours.get(k, k): columns.as_string(v) if k in ours else v for k, v in record.extra.items()
    }
    for name in wanted:
        if not extra[name].strip():
            raise RecordError(record.place or Place("input"), f"the {name} is empty.")
    extra |= {"text": record.text} if own_text else {}
    layer = request.layer or next(one for one in declared().values() if one.texts == tuple(keys))
    return replace(record, text="\n".join(extra[name] for name in keys), extra=extra), layer


def _with_answers(record: Record, layer: Layer | None, request: Request) -> Record:
    """Take what is said of the whole record from its other keys."""
    if layer is None or layer.group:
        return record
    names = list(record.extra)
    keys = {name: key_of(name, layer, names) for name in layer.attributes}
    if given := request.options.label_column:
        keys[next(iter(keys))] = next((names[at] for at in columns.named(names, given)), None)
    cells = {name: record.extra[key] for name, key in keys.items() if key and request.labels}
    # A class may be given as a number.
    cells |= {k: str(v) for k, v in cells.items() if layer.attributes[k] is str and type(v) is int}
    place = record.place or Place("input")
    attributes = LabelColumn(None).take(cells, layer.attributes, place)
    for name in attributes.keys() & layer.parsers.keys() if request.task else ():
        try:
            attributes[name] = layer.parsers[name](attributes[name])
        except ValueError as error:
            raise RecordError(place, str(error)) from None
    taken = {key for name, key in keys.items() if name not in cells}
    extra = {key: value for key, value in record.extra.items() if key not in taken}
    return replace(record, extra=extra, attributes=attributes)


def has_labels(record: Record, layer: Layer | None) -> bool:
    if layer is None:
        return any(has_labels(record, one) for one in declared().values())
    items = record.layers.get(layer.name)
    if not layer.group:
        return bool(record.attributes)
    if layer.links:
        return any(item.label for item in items or ())
    if layer.given:
        return any(
            item.attributes.keys() & layer.attributes.keys() - {"cue"} for item in items or ()
        )
    # Where any span counts, finding none says that the wrong file was read.
    return bool(items) if layer.label else items is not None
