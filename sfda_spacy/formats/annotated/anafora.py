"""Anafora folders: the text in `NAME/NAME`, its time entities in `NAME/NAME.TimeNorm.*.xml`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats.fields.checks import checked, from_pieces, pieces
from sfda_spacy.formats.files.sources import Source, open_source, parse_xml
from sfda_spacy.formats.files.targets import as_word, write_document
from sfda_spacy.formats.layers import TIMES, layers_of
from sfda_spacy.formats.options import Item, Request

_EXPRESSIONS = "time_expressions"
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def read(source: Source, request: Request) -> Iterator[Item]:
    record = checked(Record(source.text(), source.id, place=Place(source.name)))
    path = _label_file(source.path) if request.labels and source.path else None
    if path:
        with open_source(path, None) as file:
            record = record.with_layer(TIMES, _entities(file))
        # Checked here, so that a wrong offset is blamed on the file that holds it.
        checked(replace(record, place=Place(str(path))))
    elif request.labels_required and source.path:
        name = source.path.name
        raise RecordError(
            Place(source.name), f"has no labels. Put them beside it, in {name}.TimeNorm.*.xml."
        )
    yield record


def _label_file(text: Path) -> Path | None:
    prefix = f"{text.name}.timenorm.".lower()
    names = {path: path.name.lower() for path in text.parent.iterdir()}
    found = [
        path for path, name in names.items() if name.startswith(prefix) and name.endswith(".xml")
    ]
    for preferred in (".gold.", ".completed."):
        found = [path for path in found if preferred in names[path][len(prefix) - 1 :]] or found
    if len(found) > 1:
        raise RecordError(
            Place(str(text)),
            f"has {len(found)} TimeNorm files. "
            f"Keep one, or name the right one {text.name}.TimeNorm.gold.completed.xml.",
        )
    return found[0] if found else None


def _entities(source: Source) -> tuple[Annotation, ...]:
    root, place = parse_xml(source), Place(source.name)
    if root.tag != "data":
        raise RecordError(place, "not Anafora XML: its outer element is not <data>.")
    found = []
    for number, entity in enumerate(root.iterfind("annotations/entity"), 1):
        span, label = entity.findtext("span"), (entity.findtext("type") or "").strip()
        if not span or not label:
            raise RecordError(place, f"entity {number} lacks its <span> or its <type>.")
        found.append(from_pieces(pieces(span, place), label))
    return tuple(found)


def write(records: Iterable[Record], folder: Path) -> None:
    for number, record in enumerate(records, 1):
        held = [name for name, items in layers_of(record) if items]
        if record.times is None and held:
            raise SfdaError(
                f"{record.place or 'A record'}: has {'mentions' if record.spans else held[0]}, "
                "and the anafora format holds only time entities. Write jsonl or brat, or convert "
                "with --task time."
            )
        path = write_document(folder, record, number, None)
        if record.times is not None:
            written = _xml(record, path.name)
            path.with_name(f"{path.name}.TimeNorm.system.completed.xml").write_bytes(written)


def _xml(record: Record, name: str) -> bytes:
    root = ElementTree.Element("data")
    annotations = ElementTree.SubElement(root, "annotations")
    for number, item in enumerate(record.times or (), 1):
        fields = {"id": f"{number}@e@{name}@system", **_span(item)}
        entity = _element(annotations, "entity", fields)
        if (properties := item.attributes.get("properties")) is not None:
            # A number is the index of the entity that a property links to.
            values = {
                key: f"{value + 1}@e@{name}@system" if isinstance(value, int) else value
                for key, value in properties.items()
            }
            _element(entity, "properties", values)
    # Outside <annotations>, where Anafora's tools would count them as entities.
    if found := record.layers.get(_EXPRESSIONS):
        expressions = ElementTree.SubElement(root, "expressions")
        for item in found:
            _element(expressions, "expression", {**_span(item), **item.attributes})
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True)) + b"\n"


def _span(item: Annotation) -> dict[str, str]:
    span = ";".join(f"{a},{b}" for a, b in item.fragments or [(item.start, item.end)])
    return {"span": span, "type": item.label or "Time"}


def _element(
    parent: ElementTree.Element, tag: str, fields: Mapping[str, Any]
) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag)
    for name, value in fields.items():
        ElementTree.SubElement(element, name).text = _NOT_IN_XML.sub("_", as_word(value))
    return element
