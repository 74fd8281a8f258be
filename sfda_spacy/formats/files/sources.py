"""An input file or standard input, opened once and within limits, as bytes, lines or XML."""

from __future__ import annotations

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString
from zipfile import BadZipFile

from sfda_spacy.core.errors import Place, RecordError, SfdaError

# Sizes far above real notes, past which an input is refused before it fills the memory.
MAX_TEXT = 10_000_000
# A line or an XML file holds escapes and annotations as well as the text.
MAX_LINE = 32_000_000
MAX_NESTING = 100
MAX_COLUMNS = 16_384
# For what cannot be streamed: a workbook, a Word document, a Parquet row group.
MAX_UNPACKED = 1_000_000_000
# Notes shrink about five times. Only long runs of the same bytes come near this ratio.
MAX_RATIO = 500
RATIO_APPLIES_FROM = 16_000_000
BOM = "\ufeff"
_WITH_BOM = ("utf-8-sig", "utf-16", "utf-32")
_WINDOWS = "Windows-1252"
_ENCODINGS = ("utf-8", _WINDOWS, "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", *_WITH_BOM)
GZIP_MAGIC = b"\x1f\x8b"
HEAD_LINES = 50
HEAD_CHARACTERS = 1_000_000
_START_BYTES = 512
# chardet needs this many to know UTF-16 and UTF-32 without a byte order mark.
_FEWEST_BYTES = 16
_BLOCK = 1 << 20


def is_bomb(packed: int, unpacked: int) -> bool:
    return unpacked > RATIO_APPLIES_FROM and unpacked > MAX_RATIO * packed


def encoding_of(sample: bytes, given: str | None) -> str:
    """A byte order mark outranks `given`, because one flag serves a whole folder."""
    import chardet

    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample))["encoding"]
    return found if found and found.lower() in _WITH_BOM else given or found or _WINDOWS


class _Replay(io.RawIOBase):
    """A stream whose beginning can be looked at first, which a pipe does not allow."""

    def __init__(
        self, stream: Any, name: str, packed: _Replay | None = None, start: bytes = b""
    ) -> None:
        self.stream, self.name, self.packed = stream, name, packed
        self.count = 0
        self.start = start or self._take(stream.read, _START_BYTES)
        self.pending = io.BytesIO(self.start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.pending.read(len(buffer)) or self._take(self.stream.read1, len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _take(self, read: Any, size: int) -> bytes:
        try:
            data: bytes = read(size)
        except (EOFError, zlib.error, gzip.BadGzipFile, BadZipFile):
            kind = "gzip" if self.packed else "ZIP"
            raise SfdaError(
                f"{self.name}: the {kind} data is damaged or cut short. Copy the file again."
            ) from None
        except OSError as error:
            raise SfdaError(f"{self.name}: cannot be read ({error.strerror}).") from None
        self.count += len(data)
        if self.packed and is_bomb(self.packed.count, self.count):
            raise SfdaError(
                f"{self.name}: unpacks to over {MAX_RATIO} times its size, which is the limit. "
                "If that is right, unpack it first."
            )
        return data


class Source:
    """One file. `path` is None for standard input, and `id` names a file that is one document."""

    def __init__(self, path: Path | None, id: str | None, raw: _Replay, encoding: str | None):
        self.path, self.id, self.name, self.start = path, id, raw.name, raw.start
        self._raw, self._encoding = raw, encoding
        self.stream = io.BufferedReader(raw)

    @cached_property
    def _lines(self) -> Iterator[str]:
        for number, line in enumerate(self._decoded(), 1):
            if len(line) > MAX_LINE:
                raise SfdaError(
                    f"{Place(self.name, number)}: the line is longer than the limit of "
                    f"{MAX_LINE:,} characters. Split it into several records."
                )
            yield line

    def _decoded(self) -> Iterator[str]:
        """Bytes that do not decode become lone surrogates, so only their own record is refused."""
        # ASCII reads the same in UTF-8 and Windows-1252, so the sample is the first other line.
        # UTF-16, whose first character has a zero byte, has no lines until it is decoded.
        sample = self.stream.read(_START_BYTES) if 0 in self.start[:4] else b""
        while not sample and (line := self.stream.readline(MAX_LINE + 1)):
            if line.isascii() and not self._encoding:
                yield from map(bytes.decode, line.splitlines(keepends=True))
            else:
                sample = line
        if not sample:
            return
        encoding = encoding_of(sample, self._encoding)
        is_guess = len(self.start) < _FEWEST_BYTES and not self._encoding
        if is_guess and "\0" in sample.decode(encoding, "replace"):
            raise SfdaError(
                f"{self.name}: has zero bytes, as UTF-16 has, but is too short to tell. "
                "Name its encoding with --encoding, such as utf-16-le."
            )
        rest = io.BufferedReader(_Replay(self.stream, self.name, start=sample))
        text = io.TextIOWrapper(rest, encoding, errors="surrogateescape", newline="")
        try:
            yield from iter(partial(text.readline, MAX_LINE + 1), "")
        except UnicodeError:
            raise SfdaError(
                f"{self.name}: the file is cut short or is not {encoding}. "
                "Name its encoding with --encoding."
            ) from None

    @cached_property
    def head(self) -> list[str]:
        """The first lines, to tell the layout by. `lines` still yields them."""
        lines, size = [], 0
        for line in islice(self._lines, HEAD_LINES):
            lines.append(line)
            size += len(line)
            if size > HEAD_CHARACTERS:
                break
        return lines

    def lines(self) -> Iterator[str]:
        return chain(self.head, self._lines)

    def numbered(self) -> Iterator[tuple[Place, str]]:
        """The lines that are not blank, without their endings."""
        for number, line in enumerate(self.lines(), 1):
            if line.strip():
                yield Place(self.name, number), line.rstrip("\r\n")

    def text(self, limit: int = MAX_TEXT) -> str:
        text = io.StringIO(newline="")
        for line in self.lines():
            text.write(line)
            if text.tell() > limit:
                raise RecordError(
                    Place(self.name),
                    f"the document is longer than the limit of {limit:,} characters. Split it.",
                )
        return text.getvalue()

    def seekable(self) -> IO[bytes]:
        """The bytes, for formats that are not read from front to back. The caller closes it."""
        if isinstance(self.path, Path) and self.path.is_file() and not self._raw.packed:
            return self.path.open("rb")
        return io.BytesIO(self._whole)

    @cached_property
    def _whole(self) -> bytes:
        whole = io.BytesIO()
        while block := self.stream.read(_BLOCK):
            whole.write(block)
            if whole.tell() > MAX_UNPACKED:
                raise SfdaError(
                    f"{self.name}: larger than the limit of {MAX_UNPACKED:,} bytes. "
                    "Pass it as a plain file."
                )
        return whole.getvalue()


@contextmanager
def open_source(path: Path | None, encoding: str | None, id: str | None = None) -> Iterator[Source]:
    name = "standard input" if path is None else str(path)
    with ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if path is None else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise RecordError(Place(name), f"cannot be read ({error.strerror}).") from None
        raw = _Replay(stream, name)
        if raw.start.startswith(GZIP_MAGIC):
            unpacked = stack.enter_context(gzip.GzipFile(fileobj=io.BufferedReader(raw)))
            raw = _Replay(unpacked, name, packed=raw)
        yield Source(path, id, raw, encoding)


def split_ending(path: Path) -> tuple[str, str]:
    """A file's name without its ending, and the ending in lower case. ".gz" is in neither."""
    name = path.name.strip()
    if name.lower().endswith(".gz"):
        name = name[:-3]
    stem, _, ending = name.rpartition(".")
    return (stem, "." + ending.strip().lower()) if stem else (name, "")


def with_label_files(path: object) -> list[Path]:
    """A labelled input, and the files beside it that hold its labels. Rows have none."""
    if not isinstance(path, str | Path):
        return []
    path = Path(path)
    others = (beside(path, ending) for ending in (".labels", ".ann") if path.is_file())
    return [path, *filter(None, others)]


def beside(path: Path | None, ending: str) -> Path | None:
    """The file with the same name and another ending, if there is one."""
    if path is None:
        return None
    stem = split_ending(path)[0]
    for spelling in (ending, ending.upper(), ending.title(), ending + ".gz"):
        if (other := path.with_name(stem + spelling)).is_file():
            return other
    return None


def parse_xml(source: Source) -> Element:
    # Decoded here, because editors change a file's encoding and leave its declaration alone.
    return xml_from(source.text(MAX_LINE), Place(source.name))


def xml_from(text: str, place: Place) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    depth = 0
    try:
        events = iterparse(io.StringIO(text.lstrip(), newline=""), ("start", "end"))
        for event, _ in events:
            depth += 1 if event == "start" else -1
            if depth > MAX_NESTING:
                raise RecordError(
                    place, f"the XML is nested deeper than the limit of {MAX_NESTING} levels."
                )
        root: Element = events.root
        return root
    except DefusedXmlException:
        cause = "the XML declares entities, which are never expanded. Remove its DOCTYPE."
    except ParseError as error:
        place = Place(place.file, place.line or error.position[0])
        cause = f"not well-formed XML ({ErrorString(error.code)})."
    except UnicodeError:
        cause = "the XML holds bytes that are not valid in its encoding. Pass --encoding."
    raise RecordError(place, cause)


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
