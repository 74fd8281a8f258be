"""spaCy's DocBin, with the span groups and extensions that the components use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from sfda_spacy.core.docs import extension_key
from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats.fields.checks import score
from sfda_spacy.formats.fields.dates import DATE, iso_day
from sfda_spacy.formats.fields.relations import relations_from
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.layers import EVENTS, NEGATION, SPANS, declared, extensions_of, layer_named
from sfda_spacy.formats.options import Item, Request
from sfda_spacy.storage import check_version

from .output import EXCERPT
from .unpacking import docs_in

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

VERSION = "sfda_format"
ID = "sfda_id"
EXTRA = "sfda_extra"
# The names of a document's layers that no task declares.
UNDECLARED = "sfda_layers"
# An event's own score is the probability that it is one, so that of its negation is another key.
NEGATION_SCORE = "negation_score"


def read(source: Source, request: Request) -> Iterator[Item]:
    for number, doc in enumerate(docs_in(source), 1):
        if VERSION in doc.user_data:
            check_version("docbin", doc.user_data[VERSION], source.name)
        place = Place(f"{source.name}, document {number}")
        try:
            yield _record(doc, place, request)
        except RecordError as error:
            yield error
        except (TypeError, ValueError, LookupError, AttributeError):
            yield RecordError(place, "its spans or user data are damaged. Write the file again.")


def _record(doc: Doc, place: Place, request: Request) -> Record:
    data = doc.user_data
    layers: dict[str, tuple[Any, ...]] = {}
    for layer in (*declared().values(), *map(layer_named, data.get(UNDECLARED, ()))):
        if layer.links in layers and (links := data.get(extension_key(layer.group))) is not None:
            labels = request.labels or not request.links
            layers[layer.name] = relations_from(links, place, labels, layer.name)
        elif layer.group in doc.spans and request.keeps(layer.name):
            layers[layer.name] = _group(doc.spans[layer.group], layer.name, data, request)
    is_foreign = VERSION not in data and SPANS not in layers and len(doc)
    if is_foreign and (doc.has_annotation("ENT_IOB") or "sc" in doc.spans):
        own = layer_named(request.target).group in doc.spans
        name = request.target if not own and not request.events else SPANS
        layers[name] = _group(doc.ents or doc.spans.get("sc", ()), name, data, request)
    return Record(
        doc.text,
        None if data.get(ID) is None else str(data[ID]),
        extra=dict(data.get(EXTRA) or {}),
        excerpt=bool(data.get(EXCERPT)),
        place=place,
        date=iso_day(data.get(extension_key(DATE))),
        layers=layers,
    )


def _set_on(span: Span, names: Mapping[str, str], data: dict[Any, Any]) -> dict[str, Any]:
    keys = (
        (key, extension_key(name, span.start_char, span.end_char)) for key, name in names.items()
    )
    return {key: data[stored] for key, stored in keys if data.get(stored) is not None}


def _group(
    spans: Iterable[Span], layer: str, data: dict[Any, Any], request: Request
) -> tuple[Annotation, ...]:
    attrs, spans = getattr(spans, "attrs", {}), list(spans)
    details = (
        attrs.get(name) or [None] * len(spans)
        for name in ("scores", "fragments", "extra", "attributes")
    )
    answered = layer == EVENTS or request.reads_answers(layer)
    found, extensions = [], extensions_of(layer)
    for span, probability, fragments, extra, attributes in zip(spans, *details, strict=True):
        start, end, extra = span.start_char, span.end_char, dict(extra or {})
        # The task that wrote the span is the one with the most extensions set on it.
        values = max((_set_on(span, names, data) for names in extensions), key=len)
        # The group's own list is exact. Extensions are shared by spans with the same offsets.
        if attributes is not None:
            values = {
                key: values[key] for key in ("score", *NEGATION) if key in values
            } | attributes
        values = values if answered else {}
        if layer != EVENTS:
            probability = values.pop("score", probability)
        elif "negated" not in values:
            values = dict(attributes or {})
        elif "score" in values:
            extra[NEGATION_SCORE] = score(values.pop("score"))
        if "negated" in values:
            values["negated"] = bool(values["negated"])
        parts = tuple((int(left), int(right)) for left, right in fragments or ())
        found.append(
            Annotation(
                start,
                end,
                span.label_,
                score=score(probability),
                fragments=parts,
                extra=extra,
                attributes=values,
            )
        )
    return tuple(found)
