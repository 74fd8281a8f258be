"""The text of an HL7 v2 report, from its OBX segments: narrative, results and attachments."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.notes.documents import UNREADABLE, attached_text, from_base64, is_report

from .messages import Message, Report, Segment

# The statuses of tables 0085 and 0123.
WITHDRAWN = {"D", "W", "X"}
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
_OPENING = 200
_NEW_FILE = (b"{\\rtf", b"%PDF", b"<html", b"<?xml", b"<!DOCTYPE", b"PK\x03\x04")


@dataclass
class Content:
    """`results` holds the lines of each named test, which are none if it was withdrawn, and
    `narrative` the start of the other text."""

    narrative: str = ""
    lines: list[str] = field(default_factory=list)
    results: dict[Hashable, list[str]] = field(default_factory=dict)
    errors: list[RecordError] = field(default_factory=list)
    copies: int = 0


def content_of(message: Message, report: Report) -> Content:
    content = Content()
    tests = Counter(message.code(segment, 3) for segment, _ in report.groups)
    files: list[tuple[str, list[list[str]], int]] = []
    for segment, comments in report.groups:
        kind, status = message.first(segment, 2).upper(), message.first(segment, 11).upper()
        is_withdrawn = status in WITHDRAWN
        if (
            result := _result(message, segment, kind, tests[message.code(segment, 3)] > 1)
        ) is not None:
            lines = [] if is_withdrawn or status in ("I", "N", "O") else [*result, *comments]
            content.results.setdefault(message.code(segment, 3), []).extend(lines)
            content.lines += lines
        elif not is_withdrawn:
            if kind == "ED":
                if not files or files[-1][0] != message.code(segment, 3):
                    files.append((message.code(segment, 3), [], len(content.lines)))
                files[-1][1].extend(message.values(segment, 5))
            elif kind == "RP":
                content.errors.append(RecordError(message.place, UNREADABLE))
            elif segment:
                content.lines.append(message.text(segment, 5))
                content.narrative = (content.narrative + content.lines[-1].strip())[:_OPENING]
            content.lines += comments
    for _, pieces, at in reversed(files):
        found = list(_attachments(message, pieces))
        content.errors += [one for one in found if isinstance(one, RecordError)]
        content.lines[at:at] = texts = [one for one in found if isinstance(one, str)]
        content.narrative = (content.narrative + "".join(texts).strip())[:_OPENING]
    if is_report(content.narrative):
        damaged = [error for error in content.errors if error.cause != UNREADABLE]
        content.copies = len(content.errors) - len(damaged)
        content.errors = damaged
    return content


def _result(message: Message, segment: Segment, kind: str, is_repeated: bool) -> list[str] | None:
    """A test as "name: value unit", unnamed if it has no result. None for a narrative."""
    if kind in ("ED", "RP") or not segment:
        return None
    test, values = message.values(segment, 3)[0], message.values(segment, 5)
    if kind in _CODED_TYPES:
        value = ", ".join(filter(None, (v[1] or v[8] or v[4] or v[0] for v in values)))
    else:
        glue = "" if kind == "SN" else " "
        value = ", ".join(glue.join(filter(None, parts)) for parts in values)
    value = message.words(value).strip()
    answer = value.rstrip(".")
    is_negative = bool(_NEGATIVE.fullmatch(answer)) or values[0][0] in _NEGATIVE_CODES
    if kind in _TEXT_TYPES:
        # A wrapped line of a report can be the one word "no", and its name is that of the rest.
        is_answer = is_negative or _POSITIVE.fullmatch(answer)
        if not (is_answer and test[1]) or is_repeated:
            return None
    if _NO_RESULT.match(value) and not is_negative:
        return [value] if value else []
    name = message.words(test[1] or test[4] or test[0])
    value = f"{value} {message.first(segment, 6)}".strip()
    is_negative = is_negative or message.first(segment, 8).upper() in ("NEG", "ND", "NR")
    if is_negative and answer.lower() not in ("negative", "no", "not detected"):
        value = f"Negative ({value})"
    # A comma would part the name from its result.
    return [f"{name.replace(', ', ' ')}: {value}"]


def _attachments(message: Message, pieces: list[list[str]]) -> Iterator[str | RecordError]:
    """Data may be cut anywhere, and only its first piece need say what it is."""
    runs: list[tuple[str, str, list[str]]] = []
    for main, sub, encoding, data in (piece[1:5] for piece in pieces):
        kind = (
            f"{main}/{sub}".lower().replace("/", "text/", not main and not sub),
            encoding.lower(),
        )
        if not runs or (encoding and kind != runs[-1][:2]) or _begins_file(data, kind[1]):
            runs.append((*kind, []))
        runs[-1][2].append(message.words(data))
    for media_type, encoding, parts in runs:
        if any(parts):
            yield attempt(_attachment, message, media_type, encoding, parts)


def _attachment(message: Message, media_type: str, encoding: str, data: list[str]) -> str:
    if encoding == "base64":
        raw = from_base64("".join(data), message.place)
    elif encoding == "hex":
        try:
            raw = bytes.fromhex("".join("".join(data).split()))
        except ValueError:
            raise RecordError(message.place, "the attachment is not hexadecimal.") from None
    else:
        is_lines = not re.search("rtf|ml", media_type)
        raw = ("\n" * is_lines).join(data).encode(errors="surrogateescape")
        return attached_text(raw, f"{media_type}; charset=utf-8", message.place)
    charset = f"; charset={message.charset}" if message.charset else ""
    return attached_text(raw, media_type + charset, message.place)


def _begins_file(data: str, encoding: str) -> bool:
    with suppress(RecordError, ValueError):
        if encoding == "hex":
            return bytes.fromhex(data[:24]).startswith(_NEW_FILE)
        start = from_base64(data[:16], Place("")) if encoding == "base64" else data[:12].encode()
        return start.startswith(_NEW_FILE)
    return False
