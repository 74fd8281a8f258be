"""The documents of a DocBin, read a batch at a time.

Its columns lie one after another, so it is unpacked into a nameless file and read at several
places at once. Only its distinct words are held in memory.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Any

from sfda_spacy.core.docs import batches
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.formats.files.limits import MAX_RATIO, MAX_UNPACKED, is_bomb
from sfda_spacy.formats.files.sources import Source

if TYPE_CHECKING:
    from spacy.tokens import Doc

BATCH_DOCS, BATCH_TOKENS = 256, 50_000
_IN_MEMORY, _BLOCK = 1 << 24, 1 << 14
# How msgpack writes the length of a string of bytes, by the byte that opens it.
_LENGTHS = {0xC4: ">B", 0xC5: ">H", 0xC6: ">I"}
_OF_EACH_DOC = ("cats", "flags", "span_groups", "user_data")


class _Cursor:
    def __init__(self, file: IO[bytes], position: int) -> None:
        self.file, self.position = file, position

    def read(self, size: int) -> bytes:
        self.file.seek(self.position)
        data = self.file.read(size)
        self.position += len(data)
        return data


def docs_in(source: Source) -> Iterator[Doc]:
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        try:
            _unpack(source, file)
            yield from _docs(file)
        except SfdaError:
            raise
        except Exception:  # spaCy does not check what it unpacks, so damage can raise anything.
            raise SfdaError(
                f"{source.name}: not a spaCy DocBin, or a damaged one. Write it again."
            ) from None


def _unpack(source: Source, file: IO[bytes]) -> None:
    unpacker, packed = zlib.decompressobj(), 0
    while not unpacker.eof:
        if not (block := source.stream.read(_BLOCK)):
            raise EOFError
        packed += len(block)
        file.write(unpacker.decompress(block))
        # Most of a DocBin is columns of zeros, which pack far better than text does.
        if file.tell() > MAX_UNPACKED / 4 and is_bomb(packed, file.tell()):
            raise SfdaError(
                f"{source.name}: unpacks to over {MAX_RATIO} times its size, which is the limit. "
                "Split it into a folder of smaller DocBins."
            )


def _unpacker(file: IO[bytes], position: int) -> Any:
    from srsly.msgpack import Unpacker

    return Unpacker(
        _Cursor(file, position), raw=False, read_size=_BLOCK, max_buffer_size=MAX_UNPACKED // 4
    )


def _columns(file: IO[bytes]) -> dict[str, tuple[int, int]]:
    """Where each column starts and ends."""
    head, found = _unpacker(file, 0), {}
    count, end = head.read_map_header(), head.tell()
    for _ in range(count):
        unpacker, origin = _unpacker(file, end), end
        name, start = unpacker.unpack(), origin + unpacker.tell()
        cursor = _Cursor(file, start)
        if code := _LENGTHS.get(cursor.read(1)[0]):
            (size,) = struct.unpack(code, cursor.read(struct.calcsize(code)))
            start, end = cursor.position, cursor.position + size
        else:
            unpacker.skip()
            end = origin + unpacker.tell()
        found[name] = start, end
    return found


def _docs(file: IO[bytes]) -> Iterator[Doc]:
    import numpy as np
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    columns = _columns(file)

    def items(name: str) -> Iterator[Any]:
        if name in columns:
            unpacker = _unpacker(file, columns[name][0])
            yield from (unpacker.unpack() for _ in range(unpacker.read_array_header()))

    def rows(name: str, count: int, dtype: Any, width: int) -> Any:
        data = cursors[name].read(count * width * np.dtype(dtype).itemsize)
        return np.frombuffer(data, dtype).reshape(count, width)

    vocab, part = Vocab(), DocBin(store_user_data=True)
    for string in items("strings"):
        vocab.strings.add(string)
    part.attrs = list(items("attrs"))
    cursors = {name: _Cursor(file, start) for name, (start, _) in columns.items()}
    lists = {name: items(name) for name in _OF_EACH_DOC}
    count = (columns["lengths"][1] - columns["lengths"][0]) // 4
    lengths = (int(rows("lengths", 1, "int32", 1)[0, 0]) for _ in range(count))
    for batch in batches(lengths, BATCH_DOCS, BATCH_TOKENS, abs):
        part.tokens = [rows("tokens", length, "uint64", len(part.attrs)) for length in batch]
        part.spaces = [rows("spaces", length, bool, 1) for length in batch]
        for name, values in lists.items():
            absent: Any = {"cats": {}, "flags": {}, "span_groups": b""}.get(name)
            setattr(part, name, list(islice(values, len(batch))) or [absent] * len(batch))
        yield from part.get_docs(vocab)
