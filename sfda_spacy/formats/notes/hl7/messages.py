"""HL7 v2's syntax: a file's messages, and each one's segments, fields and reports."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import chain

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.files.sources import BOM, MAX_LINE, Source, encoding_of
from sfda_spacy.formats.notes.identifiers import Identifier

Segment = Sequence[str]

START = re.compile(r"[\s\x0b]*(?:MSH|FHS|BHS)([^\w\s])[^\w\s]{4,5}\1")
BYTE_BOM = BOM.encode().decode("latin-1")
_FRAMING = "\x0b\x1c\r\n" + BOM
_ENVELOPES = ("FHS", "BHS", "BTS", "FTS")
# Table 0211. Text that is called ASCII, Latin-1 or Unicode is told apart as in any other file.
_CHARSETS = {f"8859/{part}": f"iso8859-{part}" for part in (*range(2, 11), *range(13, 17))}
_CHARSETS |= {"GB 18030-2000": "gb18030", "KS X 1001": "euc-kr", "BIG-5": "big5"}
_CHARSETS |= {"ISO IR14": "shift-jis", "ISO IR87": "iso2022-jp-ext", "ISO IR159": "iso2022-jp-ext"}
_ESCAPES = {".br": "\n", ".sp": "\n", ".ce": "\n", "H": "", "N": ""}
# Table 0203, the best first. An identifier of no type comes next, and then any other.
_PATIENT_TYPES = ("MR", "MRN", "PI", "PT", "")
# Other events with an MRG segment move only an account or a visit.
_MERGES = ("A18", "A30", "A34", "A36", "A39", "A40", "A47")
_TIME = re.compile(r"(\d{8,14})(\.\d+)?([+-]\d{4})?")


def messages_in(source: Source, encoding: str | None) -> Iterator[Message | RecordError]:
    # Each message names its own character set, so it is cut from the file's bytes.
    as_bytes = not encoding and 0 not in source.start
    for place, lines in _messages(_byte_lines(source) if as_bytes else source.numbered()):
        yield attempt(Message, lines, place, as_bytes)


def _byte_lines(source: Source) -> Iterator[tuple[Place, str]]:
    text = io.TextIOWrapper(source.stream, "latin-1", newline="")
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
        yield Place(source.name, number), line.removeprefix(BYTE_BOM)


def _messages(numbered: Iterator[tuple[Place, str]]) -> Iterator[tuple[Place, list[str]]]:
    lines: list[str] = []
    first, size = Place("input"), 0
    for place, line in chain(numbered, [(first, "MSH|^~\\&|")]):
        line = line.strip(_FRAMING)
        if not line.strip() or (line.startswith(_ENVELOPES) and not line[3:4].isalnum()):
            continue
        if (start := START.match(line)) and lines:
            # MSH-14 repeats the pointer of the DSC segment that ended the message's last part.
            pointer = line.split(start[1])[13:14]
            if any(pointer) and lines[-1].split(start[1])[:2] == ["DSC", *pointer]:
                lines.pop()
                continue
            yield first, lines
            lines, size = [], 0
        first = first if lines else place
        lines.append(line)
        if (size := size + len(line)) > MAX_LINE:
            raise SfdaError(
                f"{first}: the message is longer than the limit of {MAX_LINE:,} characters."
            )


@dataclass
class Report:
    """An OBR or TXA, and each of its OBX segments with the comments that follow it."""

    head: Segment
    patient: list[Identifier]
    order: Segment = ()
    groups: list[tuple[Segment, list[str]]] = field(default_factory=list)


class Message:
    def __init__(self, lines: list[str], place: Place, as_bytes: bool) -> None:
        if not (start := START.match(lines[0])):
            raise RecordError(
                place, "not an HL7 v2 message: it does not begin with an MSH segment."
            )
        bar = re.escape(start[1])
        if not all(map(re.compile(rf"[A-Z][A-Z0-9]{{2}}(?:{bar}|\Z)").match, lines)):
            raise RecordError(
                place,
                "a line of the message is no segment. Write a line break in a text as \\.br\\.",
            )
        if "ADD" in (line[:3] for line in lines[1:2]):
            raise RecordError(place, "the message continues one that does not come just before it.")
        named = "".join(lines[0].split(start[1])[17:18]).upper().replace("ISO-8859-", "8859/")
        self.charset = next(filter(None, map(_CHARSETS.get, named.split("~"))), None)
        written = re.sub(rf"\rADD{bar}?", "", "\r".join(lines)).lstrip()
        written = self.decoded(written.encode("latin-1")) if as_bytes else written
        self.segments = [line.split(start[1]) for line in written.split("\r")]
        self.header, self.place = self.segments[0], place
        self.header.insert(1, start[1])
        if len(set(marks := self.header[2][:4])) < 4 or self.header[0] != "MSH":
            raise RecordError(place, "the HL7 message is damaged. Export it again.")
        self.component, self.repetition, self.escape, self.subcomponent = tuple(marks)
        self.marks = dict(zip("FSRET", start[1] + marks, strict=True))
        self.event = self.values(self.header, 9)[0][1].upper()

    def decoded(self, raw: bytes) -> str:
        """An editor that saves a file as UTF-8 leaves MSH-18 as it was."""
        if raw.isascii():
            return raw.decode(self.charset or "ascii", "surrogateescape")
        found = encoding_of(raw, None)
        return raw.decode(found if found == "utf-8" else self.charset or found, "surrogateescape")

    def values(self, segment: Segment, number: int) -> list[list[str]]:
        """The components of each repetition of a field, with at least ten to each."""
        written = segment[number] if number < len(segment) else ""
        repeats = (one.split(self.component) + [""] * 9 for one in written.split(self.repetition))
        return [["" if part == '""' else part for part in parts] for parts in repeats]

    def first(self, segment: Segment, *numbers: int) -> str:
        """The first component of the first of these fields that has one."""
        parts = (self.values(segment, number)[0][0] for number in numbers)
        return next(filter(None, (part.split(self.subcomponent)[0].strip() for part in parts)), "")

    def code(self, segment: Segment, number: int) -> str:
        """For a field whose senders may fill only a later component, such as the name."""
        return next(filter(None, self.values(segment, number)[0][:3]), "").strip()

    def text(self, segment: Segment, number: int) -> str:
        written = segment[number] if number < len(segment) else ""
        return "\n".join(self.words(line) for line in written.split(self.repetition))

    def words(self, value: str) -> str:
        """With its escapes undone. One that the standard does not define stays as it is."""
        if self.escape not in value:
            return "" if value == '""' else value
        mark = re.escape(self.escape)
        data = rf"(?:{mark}X(?:[0-9A-Fa-f]{{2}})+{mark})+"
        sound = re.compile(
            rf"{data}|{mark}([FSTREHN]|\.[a-z]{{2}}[ +\-0-9]*|[CM][0-9A-F]{{4,6}}){mark}"
        )

        def meaning(match: re.Match[str]) -> str:
            if match[1] is None:
                return self.decoded(bytes.fromhex(re.sub(f"X|{mark}", "", match[0])))
            if match[1][0] in ".HNCM":
                return _ESCAPES.get(match[1][:3], " " if match[1][0] == "." else "")
            return self.marks[match[1]]

        return sound.sub(meaning, value)

    def patient(self, segment: Segment, *numbers: int) -> list[Identifier]:
        """All the medical record numbers, or else the one best identifier."""
        found = [
            one for number in numbers for one in self.values(segment, number) if one[0].strip()
        ]
        kinds = [one[4].strip().upper() for one in found]
        best = next((kind for kind in _PATIENT_TYPES if kind in kinds), None)
        best = best if best is not None else min(kinds, key=lambda k: (k == "SS", k), default="")
        identifiers = [
            Identifier(one[0].strip(), next(filter(None, one[3].split(self.subcomponent)), ""))
            for one, kind in zip(found, kinds, strict=True)
            if kind == best
        ]
        return identifiers if best in ("MR", "MRN") else identifiers[:1]

    def reports(self) -> list[Report]:
        # An MDM can have an OBR too, for its one document.
        head = "TXA" if any(one[0] == "TXA" for one in self.segments) else "OBR"
        reports = [Report((), [])]
        order: Segment = ()
        for segment in self.segments:
            name, report = segment[0], reports[-1]
            if name == "PID":
                reports.append(Report((), self.patient(segment, 3, 2)))
            elif name == "ORC":
                order = segment
            elif name == head:
                reports.append(Report(segment, report.patient, order))
                order = ()
            elif name == "OBX":
                report.groups.append((segment, []))
            elif name == "NTE" and (report.head or report.groups):
                report.groups = report.groups or [((), [])]
                report.groups[-1][1].append(self.text(segment, 3))
        return [report for report in reports if report.head or report.groups]

    def moment(self, segment: Segment = (), *numbers: int) -> float:
        """The time in one of these fields, or else that of the message."""
        if found := _TIME.match(self.first(segment, *numbers) or self.first(self.header, 7)):
            stamp = found[1].ljust(14, "0") + (found[3] or "+0000")
            with suppress(ValueError):
                return datetime.strptime(stamp, "%Y%m%d%H%M%S%z").timestamp() + float(found[2] or 0)
        return 0.0

    def merges(self) -> Iterator[tuple[list[Identifier], list[Identifier]]]:
        """The identifiers that each MRG segment retires, after those of the patient who stays."""
        patient: list[Identifier] = []
        for segment in self.segments:
            if segment[0] == "PID":
                patient = self.patient(segment, 3, 2)
            elif segment[0] == "MRG" and self.event in _MERGES and patient:
                yield patient, [one for one in self.patient(segment, 1, 4) if one not in patient]
