"""TimeML documents, and the TimeBank-Dense or TDDiscourse files that link their events."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.formats.fields.dates import iso_day
from sfda_spacy.formats.fields.labels import known_order, order_label
from sfda_spacy.formats.files.sources import Source, local_name, open_source, parse_xml
from sfda_spacy.formats.layers import EVENTS, RELATIONS, SPANS, TIMES
from sfda_spacy.formats.options import Item, Request

_POLARITIES = {"NEG": True, "POS": False}
_TIME_ID = re.compile(r"t(?:mx)?\d+", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\t,;|]")
_ID_KEYS = ("eiid", "id", "eid")


def read(source: Source, request: Request) -> Iterator[Item]:
    root, place = parse_xml(source), Place(source.name)
    if local_name(root) != "TimeML":
        raise RecordError(place, "not TimeML: its outer element is not <TimeML>.")
    text = "".join(root.itertext())
    found: list[tuple[Element, int, int]] = []
    _locate(root, 0, found)
    polarities = {
        element.get("eventID"): element.get("polarity")
        for element, _, _ in found
        if local_name(element) == "MAKEINSTANCE"
    }
    events, times, extra = [], [], {}
    for element, start, end in sorted(found, key=lambda entry: entry[1:]):
        tag, attributes = local_name(element), dict(element.attrib)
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
    return [element for element in root.iter() if local_name(element) == tag]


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


@dataclass(frozen=True, slots=True)
class _Link:
    head: str
    tail: str
    label: str
    place: Place


class Links:
    """The links of each document that the file names, and the lines that could not be read."""

    def __init__(self, path: Path, request: Request) -> None:
        self._links: dict[str, list[_Link]] = {}
        self._first: dict[str, Place] = {}
        self._errors: list[RecordError] = []
        self._request = request
        try:
            with open_source(path, request.options.encoding) as source:
                for place, line in source.numbered():
                    try:
                        self._add(_cells(line), place)
                    except RecordError as error:
                        self._errors.append(error)
        except RecordError as error:
            raise SfdaError(f"{error} Check --links.") from None
        if not self._links:
            raise SfdaError(
                f"{path}: has no links. --links takes a file with a document, two event ids and "
                "a label on each line."
            )

    def _add(self, cells: list[str], place: Place) -> None:
        if not any(cells) or cells[0].startswith("#"):
            return
        numbered = len(cells) > 2 and cells[1].isdigit() and cells[2].isdigit()
        if not self._links and not numbered and not any(map(_is_id, cells[1:3])):
            # A title or a header.
            return
        if len(cells) < 3 or not all(cells[:3]):
            raise RecordError(place, "not a link: a document, two event ids, then a label.")
        name, head, tail = cells[0].casefold().removesuffix(".tml"), cells[1], cells[2]
        self._first.setdefault(name, place)
        links = self._links.setdefault(name, [])
        if _TIME_ID.fullmatch(head) or _TIME_ID.fullmatch(tail):
            return
        label = order_label("".join(cells[3:4]), place) if self._request.labels else ""
        if label == "" and self._request.labels_required:
            raise RecordError(place, "the link has no label. Put one in the fourth column.")
        if label is not None:
            links.append(_Link(head, tail, label, place))

    def name_of(self, id: str | None) -> str | None:
        """A document goes by its path below the folder, or by the last part of that."""
        names = (id.casefold(), id.casefold().rpartition("/")[2]) if id else ()
        return next((name for name in names if name in self._links), None)

    def pick(self, items: Iterable[Item]) -> Iterator[Item]:
        """The documents that the file names, with its links in place of their own."""
        yield from self._errors
        missing = dict(self._first)
        for item in items:
            if isinstance(item, RecordError):
                yield item
            elif (name := self.name_of(item.id)) is None:
                continue
            elif missing.pop(name, None):
                yield from _linked(item, self._links[name])
            else:
                yield RecordError(
                    item.place or self._first[name],
                    "an earlier document has the same name, so the links fit either. Keep one.",
                )
        for place in missing.values():
            yield RecordError(
                place,
                "the input lacks this link's document. Pass the folder that holds it, or "
                "--on-error skip to leave out its links.",
            )


def _cells(line: str) -> list[str]:
    cells = line.split("\t") if "\t" in line else _SEPARATOR.split(line)
    return [cell.strip().strip('"') for cell in (cells if len(cells) > 2 else line.split())]


def _is_id(cell: str) -> bool:
    return bool(re.fullmatch(r"(?i)(?!eii?d|id)[a-z]{1,4}[-_]?\d+", cell))


def _linked(record: Record, links: list[_Link]) -> Iterator[Item]:
    positions = {
        str(event.extra[key]).casefold(): index
        for key in _ID_KEYS
        for index, event in enumerate(record.events or ())
        if key in event.extra
    }
    labels: dict[tuple[int, int], str] = {}
    for link in links:
        head, tail = (positions.get(id.casefold()) for id in (link.head, link.tail))
        if head is None or tail is None:
            lacking = link.head if head is None else link.tail
            cause = f"the document has no event {lacking if _is_id(lacking) else 'of that id'}"
        elif head == tail:
            cause = "the link joins an event to itself"
        elif labels.setdefault((head, tail), link.label) != link.label:
            cause = "an earlier line gives this pair another label"
        else:
            continue
        yield RecordError(link.place, f"{cause}. Correct the line, or pass --on-error skip.")
    yield record.with_layer(RELATIONS, (Relation(*pair, label) for pair, label in labels.items()))
