"""HL7 v2 messages: a note for each report of an ORU, or for the document of an MDM."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.files.sources import BOM, Source
from sfda_spacy.formats.options import Item, Request

from ..files.sources import MAX_LINE
from .fhir import attached_text

START = re.compile(r"[\s\x0b]*(?:MSH|FHS|BHS)([^\w\s])[^\w\s]{4,5}\1")
_FRAMING = "\x0b\x1c\r\n" + BOM
_ENVELOPES = ("FHS", "BHS", "BTS", "FTS")
_TEXT_TYPES = ("TX", "FT", "ST", "")
_WITHDRAWN = ("D", "W")
# Where a report's own segment may hold its id and its date, the best place first.
_IDS = {"OBR": (3, 2), "TXA": (12,)}
_DATES = {"OBR": (7, 22), "TXA": (4, 6)}
_ESCAPES = {".br": "\n", ".sp": "\n", ".ce": "\n", "H": "", "N": ""}


def read(source: Source, request: Request) -> Iterator[Item]:
    empty = 0
    for place, lines in _messages(source):
        reports = attempt(_reports, lines, place)
        if isinstance(reports, RecordError):
            yield reports
        else:
            empty += not reports
            yield from reports
    if empty:
        warn(f"{source.name}: left out {empty:,} messages with no text in an OBX segment.")


def _messages(source: Source) -> Iterator[tuple[Place, list[str]]]:
    lines: list[str] = []
    first, size = Place(source.name), 0
    for place, line in chain(source.numbered(), [(first, "MSH|^~\\&|")]):
        line = line.strip(_FRAMING)
        if not line or (line.startswith(_ENVELOPES) and not line[3:4].isalnum()):
            continue
        if START.match(line) and lines:
            yield first, lines
            lines, size = [], 0
        first = first if lines else place
        lines.append(line)
        if (size := size + len(line)) > MAX_LINE:
            raise SfdaError(
                f"{first}: the message is longer than the limit of {MAX_LINE:,} characters."
            )


def _reports(lines: list[str], place: Place) -> list[Record]:
    import hl7

    if not (start := START.match(lines[0])):
        raise RecordError(place, "not an HL7 v2 message: it does not begin with an MSH segment.")
    segment = re.compile(rf"[A-Z][A-Z0-9]{{2}}(?:{re.escape(start[1])}|\Z)")
    if not all(map(segment.match, lines)):
        raise RecordError(
            place, "a line of the message is no segment. Write a line break in a text as \\.br\\."
        )
    try:
        message = hl7.parse("\r".join(lines).lstrip())
    except Exception:  # The parser asserts and indexes what it has not checked.
        raise RecordError(place, "the HL7 message is damaged. Export it again.") from None
    header, patient = message[0], ""
    reports: list[tuple[Any, str, list[str]]] = []
    for part in message:
        name = str(part[0])
        if name == "PID":
            patient = _first(message, part, 3, 2)
        # An MDM can have both segments for its one document.
        if name in _IDS or (name == "OBX" and not reports) or name == "PID":
            reports.append((part, patient, []))
        if name == "OBX" and _first(message, part, 11) not in _WITHDRAWN:
            reports[-1][2].append(_observation(message, part, place))
        elif name == "NTE" and reports and str(reports[-1][0][0]) != "PID":
            reports[-1][2].append(_words(message, _field(part, 3)))
    records = []
    for part, patient, texts in reports:
        if (text := "\n".join(texts)).strip():
            name = str(part[0])
            id = _first(message, part, *_IDS.get(name, ())) or _first(message, header, 10)
            date = _first(message, part, *_DATES.get(name, ())) or _first(message, header, 7)
            extra = {"patient_id": patient or None, "date": _iso(date)}
            records.append(Record(text, id or None, extra=extra, place=place))
    return records


def _observation(message: Any, part: Any, place: Place) -> str:
    kind, value = _first(message, part, 2).upper(), _field(part, 5)
    if kind in _TEXT_TYPES:
        return _words(message, value)
    components = value.split(message.separators[3])
    if kind == "ED" and len(components) > 4:
        media_type = "/".join(components[1:3]).lower()
        if components[3].lower() != "base64":
            return _words(message, components[4])
        # A PDF beside the text is a copy of it.
        return attached_text(components[4], media_type, place) or ""
    # A coded or measured value reads as a line of the report: its name, its words and its unit.
    name = _field(part, 3).split(message.separators[3])
    value = components[1] if kind in ("CE", "CWE") and components[1:] else " ".join(components)
    return _words(
        message, f"{name[min(1, len(name) - 1)]}: {value} {_first(message, part, 6)}".strip()
    )


def _field(segment: Any, number: int) -> str:
    return str(segment[number]) if number < len(segment) else ""


def _first(message: Any, segment: Any, *numbers: int) -> str:
    """The first component of the first of these fields that has one."""
    cut = re.compile("|".join(map(re.escape, message.separators[2:])))
    return next(filter(None, (cut.split(_field(segment, n))[0].strip() for n in numbers)), "")


def _words(message: Any, value: str) -> str:
    """The library logs an escape that it cannot read, so it gets only sound ones."""
    mark = re.escape(message.esc)
    sound = re.compile(rf"{mark}([FSTREHN]|X(?:[0-9A-Fa-f]{{2}})+|\.[a-z]{{2}}[ +\-0-9]*){mark}")

    def meaning(match: re.Match[str]) -> str:
        if match[1][0] in ".HN":
            return _ESCAPES.get(match[1][:3], " ")
        return str(message.unescape(match[0]))

    lines = ("" if line == '""' else line for line in value.split(message.separators[2]))
    return "\n".join(sound.sub(meaning, line) for line in lines)


def _iso(stamp: str) -> str | None:
    if not (found := re.match(r"(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d))?", stamp)):
        return stamp or None
    return "-".join(found.groups()[:3]) + (f"T{found[4]}:{found[5]}" if found[4] else "")
