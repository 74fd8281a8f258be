"""A TimeBank-Dense or TDDiscourse file: a document, two event ids and a label on each line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record, Relation
from sfda_spacy.formats.fields.relations import order_label
from sfda_spacy.formats.files.sources import open_source
from sfda_spacy.formats.layers import RELATIONS
from sfda_spacy.formats.options import Item, Request

_TIME_ID = re.compile(r"t(?:mx)?\d+", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\t,;|]")
_ID_KEYS = ("eiid", "id", "eid")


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
