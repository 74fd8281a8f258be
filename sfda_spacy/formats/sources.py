"""An input file or standard input, opened once, with gzip undone."""

from __future__ import annotations

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError

from .decoding import decoded_lines
from .limits import MAX_RATIO, MAX_TEXT, MAX_UNPACKED, is_bomb

GZIP_MAGIC = b"\x1f\x8b"
HEAD_LINES = 50
HEAD_CHARACTERS = 1_000_000
_START_BYTES = 512
_BLOCK = 1 << 20


class _Replay(io.RawIOBase):
    """A stream whose beginning can be looked at first, which a pipe does not allow."""

    def __init__(self, stream: Any, name: str, packed: _Replay | None = None) -> None:
        self.stream, self.name, self.packed = stream, name, packed
        self.count = 0
        self.start = self.pending = self._take(stream.read, _START_BYTES)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.pending or self._take(self.stream.read1, len(buffer))
        data, self.pending = data[: len(buffer)], data[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)

    def _take(self, read: Any, size: int) -> bytes:
        try:
            data: bytes = read(size)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise SfdaError(
                f"{self.name}: the gzip data is damaged or cut short. Copy the file again."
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
        self._stream = io.BufferedReader(raw)

    @cached_property
    def _lines(self) -> Iterator[str]:
        return decoded_lines(self._stream, self.start, self.name, self._encoding)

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
        if self.path and self.path.is_file() and not self._raw.packed:
            return self.path.open("rb")
        whole = io.BytesIO()
        while block := self._stream.read(_BLOCK):
            whole.write(block)
            if whole.tell() > MAX_UNPACKED:
                raise SfdaError(
                    f"{self.name}: larger than the limit of {MAX_UNPACKED:,} bytes. "
                    "Pass it as a plain file."
                )
        whole.seek(0)
        return whole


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


def with_label_files(path: str | Path) -> list[Path]:
    """A labelled input, and the files beside it that hold its labels."""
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
