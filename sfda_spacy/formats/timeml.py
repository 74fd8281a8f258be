"""TimeML documents: the text without its tags, with events as mentions and TIMEX3 as times."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..errors import Place, RecordError
from ..types import Annotation, Record
from . import safe_xml
from .options import Item, Request
from .sources import Source

_POLARITIES = {"NEG": True, "POS": False}


def read(source: Source, request: Request) -> Iterator[Item]:
    root, place = safe_xml.parse(source), Place(source.name)
    if safe_xml.local_name(root) != "TimeML":
        raise RecordError(place, "not TimeML: its outer element is not <TimeML>.")
    text = "".join(root.itertext())
    found: list[tuple[Element, int, int]] = []
    _locate(root, 0, found)
    polarities = {
        element.get("eventID"): element.get("polarity")
        for element, _, _ in found
        if safe_xml.local_name(element) == "MAKEINSTANCE"
    }
    events, times, extra = [], [], {}
    for element, start, end in sorted(found, key=lambda entry: entry[1:]):
        tag, attributes = safe_xml.local_name(element), dict(element.attrib)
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
            events.append(Annotation(start, end, tag, negated, extra=attributes))
    yield Record(
        text, source.id, tuple(events), tuple(times) if request.labels else None, extra, place=place
    )


def _locate(element: Element, start: int, found: list[tuple[Element, int, int]]) -> int:
    end = start + len(element.text or "")
    for child in element:
        end = _locate(child, end, found) + len(child.tail or "")
    found.append((element, start, end))
    return end
