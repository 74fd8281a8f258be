"""Reading spaCy's DocBin, with the span groups and extensions that the components use.

Its columns lie one after another, so it is unpacked into a nameless file and read at several
places at once. Only its distinct words are held in memory.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Any

from sfda_spacy.core.docs import batches, extension_key
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats.fields.checks import score
from sfda_spacy.formats.fields.dates import DATE, iso_day
from sfda_spacy.formats.fields.labels import relations_from
from sfda_spacy.formats.files.sources import MAX_RATIO, MAX_UNPACKED, Source, is_bomb
from sfda_spacy.formats.layers import EVENTS, NEGATION, SPANS, declared, extensions_of, layer_named
from sfda_spacy.formats.options import Item, Request
from sfda_spacy.storage import check_version

from .jsonl import EXCERPT

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

VERSION = "sfda_format"
ID = "sfda_id"
EXTRA = "sfda_extra"
# The names of a document's layers that no task declares.
UNDECLARED = "sfda_layers"
# An event's own score is the probability that it is one, so that of its negation is another key.
NEGATION_SCORE = "negation_score"
BATCH_DOCS, BATCH_TOKENS = 256, 50_000
_IN_MEMORY, _BLOCK = 1 << 24, 1 << 14
# How msgpack writes the length of a string of bytes, by the byte that opens it.
_LENGTHS = {0xC4: ">B", 0xC5: ">H", 0xC6: ">I"}
_OF_EACH_DOC = ("cats", "flags", "span_groups", "user_data")


def read(source: Source, request: Request) -> Iterator[Item]:
    for number, doc in enumerate(docs_in(source), 1):
        if VERSION in doc.user_data:
            check_version("docbin", doc.user_data[VERSION], source.name)
        place = Place(f"{source.name}, document {number}")
        try:
            yield _record(doc, place, request)
        except RecordError as error:
            yield error
        except (TypeError, ValueError, LookupError, AttributeError):
            yield RecordError(place, "its spans or user data are damaged. Write the file again.")


def _record(doc: Doc, place: Place, request: Request) -> Record:
    data = doc.user_data
    layers: dict[str, tuple[Any, ...]] = {}
    for layer in (*declared().values(), *map(layer_named, data.get(UNDECLARED, ()))):
        if layer.links in layers and (links := data.get(extension_key(layer.group))) is not None:
            labels = request.labels or not request.links
            layers[layer.name] = relations_from(links, place, labels, layer.name)
        elif layer.group in doc.spans and request.keeps(layer.name):
            layers[layer.name] = _group(doc.spans[layer.group], layer.name, data, request)
    is_foreign = VERSION not in data and SPANS not in layers and len(doc)
    if is_foreign and (doc.has_annotation("ENT_IOB") or "sc" in doc.spans):
        own = layer_named(request.target).group in doc.spans
        name = request.target if not own and not request.events else SPANS
        layers[name] = _group(doc.ents or doc.spans.get("sc", ()), name, data, request)
    return Record(
        doc.text,
        None if data.get(ID) is None else str(data[ID]),
        extra=dict(data.get(EXTRA) or {}),
        excerpt=bool(data.get(EXCERPT)),
        place=place,
        date=iso_day(data.get(extension_key(DATE))),
        layers=layers,
    )


def _set_on(span: Span, names: Mapping[str, str], data: dict[Any, Any]) -> dict[str, Any]:
    keys = (
        (key, extension_key(name, span.start_char, span.end_char)) for key, name in names.items()
    )
    return {key: data[stored] for key, stored in keys if data.get(stored) is not None}


def _group(
    spans: Iterable[Span], layer: str, data: dict[Any, Any], request: Request
) -> tuple[Annotation, ...]:
    attrs, spans = getattr(spans, "attrs", {}), list(spans)
    details = (
        attrs.get(name) or [None] * len(spans)
        for name in ("scores", "fragments", "extra", "attributes")
    )
    answered = layer == EVENTS or request.reads_answers(layer)
    found, extensions = [], extensions_of(layer)
    for span, probability, fragments, extra, attributes in zip(spans, *details, strict=True):
        start, end, extra = span.start_char, span.end_char, dict(extra or {})
        # The task that wrote the span is the one with the most extensions set on it.
        values = max((_set_on(span, names, data) for names in extensions), key=len)
        # The group's own list is exact. Extensions are shared by spans with the same offsets.
        if attributes is not None:
            values = {
                key: values[key] for key in ("score", *NEGATION) if key in values
            } | attributes
        values = values if answered else {}
        if layer != EVENTS:
            probability = values.pop("score", probability)
        elif "negated" not in values:
            values = dict(attributes or {})
        elif "score" in values:
            extra[NEGATION_SCORE] = score(values.pop("score"))
        if "negated" in values:
            values["negated"] = bool(values["negated"])
        parts = tuple((int(left), int(right)) for left, right in fragments or ())
        found.append(
            Annotation(
                start,
                end,
                span.label_,
                score=score(probability),
                fragments=parts,
                extra=extra,
                attributes=values,
            )
        )
    return tuple(found)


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
