"""HL7 v2 messages: a version of a note for each report of an ORU, or for the document of an MDM."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.files.sources import BOM, MAX_LINE, Source, encoding_of
from sfda_spacy.formats.options import Request
from sfda_spacy.formats.versions import Entry, Lookup, Version

from .documents import UNREADABLE, attached_text, from_base64, iso_time, with_patient
from .identifiers import Identifier, shared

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
# Where a report's own segment may hold its date, the best place first.
_DATES = {"OBR": (7, 22), "TXA": (4, 6)}
# The statuses of tables 0085 and 0123.
_WITHDRAWN = {"D", "W", "X"}
_UNSIGNED = {"P", "R", "S", "I", "O"}

_TEXT_TYPES = ("TX", "FT", "ST", "")
_CODED_TYPES = ("CE", "CWE", "CNE", "CF")
_NEGATIVE = re.compile(
    r"neg(?:ative)?|n|nd|nr|no|false|absent|normal|-|(?:not|none) (?:detected|seen|found|isolated)"
    r"|undetect(?:ed|able)|non-? ?(?:reactive|detected)|no growth",
    re.IGNORECASE,
)
# SNOMED's and LOINC's codes for negative, not detected and non-reactive.
_NEGATIVE_CODES = ("260385009", "260415000", "131194007", "LA6577-6", "LA11883-8", "LA15256-3")
_POSITIVE = re.compile(r"pos(?:itive)?|y|yes|detected|reactive|present|[<>=]*\s?[\d.,]+", re.I)
_NO_RESULT = re.compile(
    r"\W*$|(?:test |result )?(?:cancel|pending|in pro[cg]|not (?:done|performed|tested|applicable)"
    r"|tnp|qns|dnr|n/a|invalid|indeterminate|inconclusive|equivocal|unknown|see |unable|rejected"
    r"|insufficient|quantity not|specimen (?:rejected|unsat))",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"\b(?:attach|pdf|scanned|see (?:the )?(?:\w+ )?(?:report|document|image))", re.I
)
_SHORT = 200
_NEW_FILE = (b"{\\rtf", b"%PDF", b"<html", b"<?xml", b"<!DOCTYPE", b"PK\x03\x04")


def read(source: Source, request: Request) -> Iterator[Entry]:
    # Each message names its own character set, so it is cut from the file's bytes.
    as_bytes = not request.options.encoding and 0 not in source.start
    empty = copies = 0
    for place, lines in _messages(_byte_lines(source) if as_bytes else source.numbered()):
        message = attempt(_Message, lines, place, as_bytes)
        if isinstance(message, RecordError):
            yield message
            continue
        versions = [one for report in message.reports() for one in message.versions(report)]
        empty += not any(one.note or one.replaces or one.withdraws for one in versions)
        copies += message.copies
        yield from versions
    if empty:
        warn(f"{source.name}: left out {empty:,} messages with no text in an OBX segment.")
    if copies:
        warn(f"{source.name}: took {copies:,} PDFs or images for copies of the text beside them.")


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
class _Report:
    """An OBR or TXA, and each of its OBX segments with the comments that follow it."""

    head: Segment
    patient: list[Identifier]
    order: Segment = ()
    groups: list[tuple[Segment, list[str]]] = field(default_factory=list)


@dataclass
class _Content:
    """`results` holds the lines of each named test, which are none if it was withdrawn, and
    `narrative` the start of the other text."""

    narrative: str = ""
    lines: list[str] = field(default_factory=list)
    results: dict[Hashable, list[str]] = field(default_factory=dict)
    errors: list[RecordError] = field(default_factory=list)


class _Message:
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
        # The hl7 library's tree of every component takes longer to build than all the rest.
        self.segments = [line.split(start[1]) for line in written.split("\r")]
        self.header, self.place, self.copies = self.segments[0], place, 0
        self.header.insert(1, start[1])
        if len(set(marks := self.header[2][:4])) < 4 or self.header[0] != "MSH":
            raise RecordError(place, "the HL7 message is damaged. Export it again.")
        self.component, self.repetition, self.escape, self.subcomponent = tuple(marks)
        self.marks = dict(zip("FSRET", start[1] + marks, strict=True))
        self.orders: Counter[Hashable] = Counter()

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

    def patient(self, segment: Segment) -> list[Identifier]:
        """All the medical record numbers, or else the one best identifier."""
        found = [one for number in (3, 2) for one in self.values(segment, number) if one[0].strip()]
        kinds = [one[4].strip().upper() for one in found]
        best = next((kind for kind in _PATIENT_TYPES if kind in kinds), None)
        best = best if best is not None else min(kinds, key=lambda k: (k == "SS", k), default="")
        identifiers = [
            Identifier(one[0].strip(), next(filter(None, one[3].split(self.subcomponent)), ""))
            for one, kind in zip(found, kinds, strict=True)
            if kind == best
        ]
        return identifiers if best in ("MR", "MRN") else identifiers[:1]

    def reports(self) -> list[_Report]:
        # An MDM can have an OBR too, for its one document.
        head = "TXA" if any(one[0] == "TXA" for one in self.segments) else "OBR"
        reports = [_Report((), [])]
        order: Segment = ()
        for segment in self.segments:
            name, report = segment[0], reports[-1]
            if name == "PID":
                reports.append(_Report((), self.patient(segment)))
            elif name == "ORC":
                order = segment
            elif name == head:
                reports.append(_Report(segment, report.patient, order))
                order = ()
            elif name == "OBX":
                report.groups.append((segment, []))
            elif name == "NTE" and (report.head or report.groups):
                report.groups = report.groups or [((), [])]
                report.groups[-1][1].append(self.text(segment, 3))
        return [report for report in reports if report.head or report.groups]

    def content(self, report: _Report) -> _Content:
        content = _Content()
        tests = Counter(self.code(segment, 3) for segment, _ in report.groups)
        files: list[tuple[str, list[list[str]], int]] = []
        for segment, comments in report.groups:
            kind, status = self.first(segment, 2).upper(), self.first(segment, 11).upper()
            is_withdrawn = status in _WITHDRAWN
            if (result := self.result(segment, kind, tests[self.code(segment, 3)] > 1)) is not None:
                lines = [] if is_withdrawn or status in ("I", "N", "O") else [*result, *comments]
                content.results.setdefault(self.code(segment, 3), []).extend(lines)
                content.lines += lines
            elif not is_withdrawn:
                if kind == "ED":
                    if not files or files[-1][0] != self.code(segment, 3):
                        files.append((self.code(segment, 3), [], len(content.lines)))
                    files[-1][1].extend(self.values(segment, 5))
                elif kind == "RP":
                    content.errors.append(RecordError(self.place, UNREADABLE))
                elif segment:
                    content.lines.append(self.text(segment, 5))
                    content.narrative = (content.narrative + content.lines[-1].strip())[:_SHORT]
                content.lines += comments
        for _, pieces, at in reversed(files):
            found = list(self.attachments(pieces))
            content.errors += [one for one in found if isinstance(one, RecordError)]
            content.lines[at:at] = texts = [one for one in found if isinstance(one, str)]
            content.narrative = (content.narrative + "".join(texts).strip())[:_SHORT]
        # A PDF beside a report's text is a copy of it, unless the text only points to the PDF.
        narrative = content.narrative
        if narrative and not (len(narrative) < _SHORT and _POINTER.search(narrative)):
            damaged = [error for error in content.errors if error.cause != UNREADABLE]
            self.copies += len(content.errors) - len(damaged)
            content.errors = damaged
        return content

    def result(self, segment: Segment, kind: str, is_repeated: bool) -> list[str] | None:
        """A test as "name: value unit", unnamed if it has no result. None for a narrative."""
        if kind in ("ED", "RP") or not segment:
            return None
        test, values = self.values(segment, 3)[0], self.values(segment, 5)
        if kind in _CODED_TYPES:
            value = ", ".join(filter(None, (v[1] or v[8] or v[4] or v[0] for v in values)))
        else:
            glue = "" if kind == "SN" else " "
            value = ", ".join(glue.join(filter(None, parts)) for parts in values)
        value = self.words(value).strip()
        answer = value.rstrip(".")
        is_negative = bool(_NEGATIVE.fullmatch(answer)) or values[0][0] in _NEGATIVE_CODES
        if kind in _TEXT_TYPES:
            # A wrapped line of a report can be the one word "no", and its name is that of the rest.
            is_answer = is_negative or _POSITIVE.fullmatch(answer)
            if not (is_answer and test[1]) or is_repeated:
                return None
        if _NO_RESULT.match(value) and not is_negative:
            return [value] if value else []
        name = self.words(test[1] or test[4] or test[0])
        value = f"{value} {self.first(segment, 6)}".strip()
        is_negative = is_negative or self.first(segment, 8).upper() in ("NEG", "ND", "NR")
        if is_negative and answer.lower() not in ("negative", "no", "not detected"):
            value = f"Negative ({value})"
        # A comma would part the name from its result.
        return [f"{name.replace(', ', ' ')}: {value}"]

    def attachments(self, pieces: list[list[str]]) -> Iterator[str | RecordError]:
        """Data may be cut anywhere, and only its first piece need say what it is."""
        runs: list[tuple[str, str, list[str]]] = []
        for main, sub, encoding, data in (piece[1:5] for piece in pieces):
            kind = (
                f"{main}/{sub}".lower().replace("/", "text/", not main and not sub),
                encoding.lower(),
            )
            if not runs or (encoding and kind != runs[-1][:2]) or _begins_file(data, kind[1]):
                runs.append((*kind, []))
            runs[-1][2].append(self.words(data))
        for media_type, encoding, parts in runs:
            if any(parts):
                yield attempt(self._attachment, media_type, encoding, parts)

    def _attachment(self, media_type: str, encoding: str, data: list[str]) -> str:
        if encoding == "base64":
            raw = from_base64("".join(data), self.place)
        elif encoding == "hex":
            try:
                raw = bytes.fromhex("".join("".join(data).split()))
            except ValueError:
                raise RecordError(self.place, "the attachment is not hexadecimal.") from None
        else:
            is_lines = not re.search("rtf|ml", media_type)
            raw = ("\n" * is_lines).join(data).encode(errors="surrogateescape")
            return attached_text(raw, f"{media_type}; charset=utf-8", self.place)
        charset = f"; charset={self.charset}" if self.charset else ""
        return attached_text(raw, media_type + charset, self.place)

    def versions(self, report: _Report) -> Iterator[Version]:
        head, kind = report.head, report.head[0] if report.head else ""
        statuses = {self.first(one, 11).upper() for one, _ in report.groups if one}
        # The comments on a report go with its last line.
        is_emptied = bool(statuses) and statuses <= _WITHDRAWN
        content = self.content(report)
        text = "" if is_emptied else "\n".join(content.lines)
        has_content = bool(text.strip() or content.errors)
        version = (self.document if kind == "TXA" else self.order)(report, statuses)
        id = self.code(head, 12) if kind == "TXA" else self.first(head, 3, 2)
        id = id or self.first(self.header, 10)
        date = iso_time(self.first(head, *_DATES.get(kind, ())) or self.first(self.header, 7))
        note = Record(text, id or None, place=self.place)
        if not (has_content or version.withdrawn or statuses & _WITHDRAWN):
            # A change of status that does not repeat the text leaves the earlier text standing.
            yield Version(None, withdraws=version.withdraws if kind == "TXA" else ())
            return
        shares = shared(report.patient)
        tests = ("results", version.names[0]) if version.names and kind == "OBR" else None
        if tests and version.rank[0] and (content.results or version.withdrawn):
            shares[tests] = version.rank, None if version.withdrawn else content.results
        if text.strip() or not content.errors:
            updated = set() if content.narrative else set(content.results)
            draft = partial(_note, note, report.patient, date, tests, updated)
            yield replace(version, note=draft if report.groups else None, shares=shares)
            # The report's own attachment must not take its place.
            version = replace(version, replaces=(), withdraws=())
        if content.errors:
            yield replace(version, note=content.errors[0])

    def order(self, report: _Report, statuses: set[str]) -> Version:
        """A final report replaces a preliminary one, but never a correction."""
        head, order = report.head, report.order
        status = self.first(head, 25).upper()
        cancelled = status in _WITHDRAWN or bool(
            {self.first(order, 1), self.first(order, 5)} & {"CA", "OC", "CR"}
        )
        withdraws_all = cancelled or bool(statuses and statuses <= _WITHDRAWN)
        is_correction = not withdraws_all and (
            status in ("C", "M") or bool(statuses & {"C", "A", "D", "W"})
        )
        is_unsigned = status in _UNSIGNED or (
            "F" not in {status, *statuses} and bool(statuses & _UNSIGNED)
        )
        is_change = withdraws_all or is_correction
        rank = (is_change or not is_unsigned, self.moment(head, 22), is_change, self.moment(()))
        filler = self.first(head, 3) or self.first(order, 3)
        placer = self.first(head, 2) or self.first(order, 2)
        if not (filler or placer):
            return Version(None, rank=rank, withdrawn=cancelled)
        # One order may have several services, and a message may report on one more than once.
        service = self.code(head, 4), self.first(head, 26)
        self.orders[seen := (filler, placer, service, *report.patient)] += 1
        opening = self.text(report.groups[0][0], 5) if report.groups else ""
        is_addendum = "B" in statuses or (
            "C" not in {status, *statuses} and bool(re.match(r"(?i)\W*addend", opening))
        )
        part = (*service, self.orders[seen], is_addendum and self.moment(()))
        numbers = [("filler", filler)] * bool(filler) + [("placer", placer)] * bool(placer)
        patients = report.patient or [Identifier("")]
        own = [("hl7", numbers[0], patient, part) for patient in patients]
        whole = [("hl7", number, patient) for number in numbers for patient in patients]
        others = [(*name, part) for name in whole]
        # A correction may also be one of the patient.
        moved = ("hl7", numbers[0], part, self.first(self.header, 3), self.first(self.header, 4))
        uncorrected = [("uncorrected", name) for name in others]
        # An early report may have only the number that the order was placed with.
        placed = [("placed", placer, patient, part) for patient in patients if placer]
        addenda = [("addenda", numbers[0], patient, service) for patient in patients]
        names: list[Hashable] = [*others, *whole, moved, *(addenda if is_addendum else ())]
        names += [] if is_correction else uncorrected if filler else [*uncorrected, *placed]
        replaces: Sequence[Hashable] = uncorrected[: len(own)]
        withdraws: Sequence[Hashable] = ()
        if withdraws_all:
            replaces = [*own, *addenda] if service[0] else whole[: len(own)]
        elif is_correction:
            replaces, withdraws = own if statuses & _WITHDRAWN else [*own, moved], replaces
        return Version(None, tuple(names), rank, (*replaces, *placed), tuple(withdraws), cancelled)

    def document(self, report: _Report, statuses: set[str]) -> Version:
        """TXA-13 names the document that is replaced, or that an addendum adds to."""
        head, event = report.head, self.values(self.header, 9)[0][1].upper()
        patients = report.patient or [Identifier("")]
        own, parent = (
            tuple(("hl7 document", id, one) for one in patients if (id := self.code(head, number)))
            for number in (12, 13)
        )
        is_signed = self.first(head, 17).upper() in ("AU", "LA")
        is_change = event in ("T07", "T08", "T09", "T10") or bool(statuses & {"C", *_WITHDRAWN})
        rank = (self.moment(()), is_change, is_signed)
        if event == "T11" or self.first(head, 19).upper() in ("CA", "OB"):
            return Version(None, withdraws=own, withdrawn=True)
        if event in ("T05", "T06"):
            is_apart = own != parent and bool(parent)
            return Version(None, own, rank, own if is_apart else ())
        is_replacement = event in ("T09", "T10") and own != parent
        return Version(None, own, rank, own, parent if is_replacement else ())

    def moment(self, segment: Segment, *numbers: int) -> float:
        """The time in one of these fields, or else that of the message."""
        import hl7

        with suppress(ValueError, OverflowError, OSError, AttributeError):
            stamp = self.first(segment, *numbers) or self.first(self.header, 7)
            return float(hl7.parse_datetime(stamp).timestamp())
        return 0.0


def _begins_file(data: str, encoding: str) -> bool:
    with suppress(RecordError, ValueError):
        if encoding == "hex":
            return bytes.fromhex(data[:24]).startswith(_NEW_FILE)
        start = from_base64(data[:16], Place("")) if encoding == "base64" else data[:12].encode()
        return start.startswith(_NEW_FILE)
    return False


def _note(
    note: Record,
    patient: list[Identifier],
    date: str | None,
    tests: Hashable,
    own: set[Hashable],
    lookup: Lookup,
    request: Request,
) -> Record | None:
    """A laboratory may send only the results that changed, so the order's other final ones stay."""
    earlier: dict[Hashable, list[str]] = {}
    for _, results in sorted(lookup(tests), key=lambda sent: sent[0]) if own else ():
        earlier = {} if results is None else earlier | results
    kept = [line for test, lines in earlier.items() if test not in own for line in lines]
    text = "\n".join([*kept, note.text] if note.text else kept)
    return (
        with_patient(replace(note, text=text), patient, date, lookup, request)
        if text.strip()
        else None
    )
