"""TimeML documents: the text without its tags, with its events, times, links and date."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.formats.fields.dates import iso_day
from sfda_spacy.formats.fields.relations import known_order
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.layers import EVENTS, RELATIONS, SPANS, TIMES
from sfda_spacy.formats.options import Item, Request

from . import xml

_POLARITIES = {"NEG": True, "POS": False}


def read(source: Source, request: Request) -> Iterator[Item]:
    root, place = xml.parse(source), Place(source.name)
    if xml.local_name(root) != "TimeML":
        raise RecordError(place, "not TimeML: its outer element is not <TimeML>.")
    text = "".join(root.itertext())
    found: list[tuple[Element, int, int]] = []
    _locate(root, 0, found)
    polarities = {
        element.get("eventID"): element.get("polarity")
        for element, _, _ in found
        if xml.local_name(element) == "MAKEINSTANCE"
    }
    events, times, extra = [], [], {}
    for element, start, end in sorted(found, key=lambda entry: entry[1:]):
        tag, attributes = xml.local_name(element), dict(element.attrib)
        if attributes.get("functionInDocument") == "CREATION_TIME" and "value" in attributes:
            extra["creation_date"] = attributes["value"]
        # TimeML allows tags around nothing, for times and events that are only implied.
        if tag not in ("EVENT", "TIMEX3") or not text[start:end].strip():
            continue
        if tag == "TIMEX3":
            times.append(Annotation(start, end, attributes.pop("type", tag), extra=attributes))
        else:
            polarity = attributes.pop("polarity", None) or polarities.get(element.get("eid"))
            negated = _POLARITIES.get(polarity or "") if request.labels else None
            events.append(Annotation(start, end, tag, negated=negated, extra=attributes))
    record = Record(text, source.id, extra=extra, place=place, date=_date(root))
    if not request.events:
        yield record.with_layer(SPANS, events).with_layer(TIMES, times if request.labels else None)
    else:
        links = _relations(root, events) if request.links and request.labels else None
        yield record.with_layer(EVENTS, events).with_layer(RELATIONS, links)


def _named(root: Element, tag: str) -> list[Element]:
    return [element for element in root.iter() if xml.local_name(element) == tag]


def _date(root: Element) -> str | None:
    times = _named(root, "TIMEX3")
    headers = [time for header in _named(root, "DCT") for time in _named(header, "TIMEX3")]
    for function in ("CREATION_TIME", "PUBLICATION_TIME"):
        headers += [time for time in times if time.get("functionInDocument") == function]
    return next(filter(None, (iso_day(time.get("value")) for time in headers)), None)


def _relations(root: Element, events: list[Annotation]) -> tuple[Relation, ...]:
    """The TLINKs between two events. A pair that is linked twice keeps its first label."""
    # Some tools write no MAKEINSTANCE, and put the instance's id on the event.
    positions = {
        event.extra[key]: index
        for index, event in enumerate(events)
        for key in ("eid", "eiid")
        if key in event.extra
    }
    for instance in _named(root, "MAKEINSTANCE"):
        if instance.get("eventID") in positions:
            positions[instance.get("eiid", "")] = positions[instance.get("eventID")]
    labels: dict[tuple[int, int], str] = {}
    for link in _named(root, "TLINK"):
        head = positions.get(link.get("eventInstanceID") or link.get("eventID"))
        tail = positions.get(link.get("relatedToEventInstance") or link.get("relatedToEvent"))
        label = known_order(link.get("relType", ""))
        if label and head is not None and tail is not None and head != tail:
            labels.setdefault((head, tail), label)
    return tuple(Relation(*pair, label) for pair, label in labels.items())


def _locate(element: Element, start: int, found: list[tuple[Element, int, int]]) -> int:
    end = start + len(element.text or "")
    for child in element:
        end = _locate(child, end, found) + len(child.tail or "")
    found.append((element, start, end))
    return end
