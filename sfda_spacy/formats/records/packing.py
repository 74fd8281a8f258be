"""Records as one DocBin, written in bounded memory.

A DocBin is a zlib-packed msgpack map of columns. spaCy builds it for a batch of documents at a
time; each column waits in a file of its own, and they are joined at the end.
"""

from __future__ import annotations

import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.docs import batches, extension_key, set_group
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.text import LONG_RUN
from sfda_spacy.formats.fields.checks import score
from sfda_spacy.formats.fields.dates import DATE
from sfda_spacy.formats.files.targets import plain_value, spool_beside
from sfda_spacy.formats.layers import (
    EVENTS,
    NEGATION,
    SPANS,
    declared,
    extensions_of,
    holds_links,
    layer_named,
    layers_of,
)
from sfda_spacy.formats.notes.saved import as_saved

from .docbin import EXTRA, ID, NEGATION_SCORE, UNDECLARED, VERSION
from .jsonl import EXCERPT

if TYPE_CHECKING:
    from spacy.tokens import Doc

BATCH_RECORDS = 1000
BATCH_CHARACTERS = 200_000
MOST_STRINGS = 50_000
_TIME_CUES = "sfda_time_cues"
# msgpack counts bytes and items in 32 bits, after one byte for the type.
LONGEST_COLUMN = 2**32 - 1
_BYTES, _LIST, _MAP = 0xC6, 0xDD, 0xDF
_SAME_IN_EACH_BATCH = ("version", "attrs")
_BLOCK = 1 << 20


@dataclass(slots=True)
class _Column:
    kind: int
    spool: IO[bytes]
    length: int = 0


def write_docbin(records: Iterable[Record], path: Path) -> int:
    """Write records as a DocBin, and return how many there were."""
    with Path(path).open("wb") as stream:
        return write(records, stream)


def write(records: Iterable[Record], stream: IO[bytes]) -> int:
    from srsly.msgpack import Packer

    # Made once, because each new one searches the installed packages for plugins.
    pack = Packer(use_bin_type=True).pack
    parts = _parts(map(as_saved, records))
    empty = next(parts)
    with ExitStack() as stack:
        columns = {
            name: _Column(
                _LIST if isinstance(value, list) else _BYTES,
                stack.enter_context(spool_beside(stream)),
            )
            for name, value in empty.items()
            if name not in _SAME_IN_EACH_BATCH
        }
        for part in parts:
            for name, column in columns.items():
                values = part[name]
                column.spool.writelines(map(pack, values) if column.kind == _LIST else [values])
                column.length += len(values)
                if column.length > LONGEST_COLUMN:
                    raise SfdaError(
                        "A DocBin holds about 500 million tokens, and the input has more. "
                        "Split it, or write jsonl."
                    )
        zipper = zlib.compressobj()
        stream.write(zipper.compress(struct.pack(">BI", _MAP, len(empty))))
        for name in _SAME_IN_EACH_BATCH:
            stream.write(zipper.compress(pack(name) + pack(empty[name])))
        for name, column in columns.items():
            header = pack(name) + struct.pack(">BI", column.kind, column.length)
            stream.write(zipper.compress(header))
            column.spool.seek(0)
            while block := column.spool.read(_BLOCK):
                stream.write(zipper.compress(block))
        stream.write(zipper.flush())
    return columns["cats"].length


def _parts(records: Iterable[Record]) -> Iterator[dict[str, Any]]:
    """The columns of an empty DocBin, then those of each batch."""
    yield _columns_of([])
    tokenizer = _tokenizer()
    written: set[str] = set()
    for batch in batches(records, BATCH_RECORDS, BATCH_CHARACTERS, lambda r: len(r.text)):
        if len(written) > MOST_STRINGS:
            # A vocabulary never forgets a word. spaCy does not mind a string that is stored twice.
            tokenizer, written = _tokenizer(), set()
        part = _columns_of(_filled(tokenizer(record.text), record) for record in batch)
        part["strings"] = [string for string in part["strings"] if string not in written]
        written.update(part["strings"])
        yield part


def _tokenizer() -> Any:
    from spacy.lang.en import English

    tokenizer: Any = English().tokenizer
    tokenizer.token_match = LONG_RUN.match
    return tokenizer


def _columns_of(batch: Iterable[Doc]) -> dict[str, Any]:
    from spacy.tokens import DocBin
    from srsly import msgpack_loads

    packed = DocBin(attrs=["ORTH"], store_user_data=True, docs=batch).to_bytes()
    return dict(msgpack_loads(zlib.decompress(packed)))


def _filled(doc: Doc, record: Record) -> Doc:
    data: dict[Any, Any] = doc.user_data
    data[VERSION] = FORMAT_VERSIONS["docbin"]
    extra = _plain({**record.extra, **record.attributes}) or None
    undeclared = [name for name in record.layers if name not in declared()] or None
    fields = {ID: record.id, EXTRA: extra, EXCERPT: record.excerpt, UNDECLARED: undeclared}
    data.update({name: value for name, value in fields.items() if value not in (None, False)})
    # A mention and an event with the same offsets share their extensions, and the mention's win.
    for name, items in sorted(layers_of(record), key=lambda entry: entry[0] != EVENTS):
        extensions = extensions_of(name)
        for item in items if any(extensions) else ():
            names = max(extensions, key=lambda one: len(one.keys() & item.attributes.keys()))
            probability = score(item.extra.get(NEGATION_SCORE)) if name == EVENTS else item.score
            values = {"negated": None, "score": probability, "cue": None, **item.attributes}
            if any(value is not None for value in values.values()):
                for key, value in _plain(values).items():
                    if key in names:
                        data[extension_key(names[key], item.start, item.end)] = value
    for name, items in layers_of(record):
        if holds_links(name, items):
            data[extension_key(layer_named(name).group)] = _plain(list(map(asdict, items)))
        else:
            set_group(doc, layer_named(name).group, items, **_details(items, name))
    for name, value in ((DATE, record.date), (_TIME_CUES, record.extra.get(_TIME_CUES))):
        if value is not None:
            data[extension_key(name)] = _plain(value)
    return doc


def _details(items: Sequence[Annotation], layer: str) -> dict[str, Any]:
    lists = {name: [getattr(item, name) for item in items] for name in ("fragments", "extra")}
    elsewhere = NEGATION.keys() & extensions_of(layer)[0].keys()
    lists["attributes"] = [
        {k: v for k, v in item.attributes.items() if k not in elsewhere} for item in items
    ]
    scores = {} if layer == SPANS else {"scores": [score(item.score) for item in items]}
    return scores | {name: _plain(values) for name, values in lists.items() if any(values)}


def _plain(value: Any) -> Any:
    """Only the types that msgpack stores, whose integers end at 64 bits."""
    written = json.dumps(value, default=plain_value)
    return json.loads(written, parse_int=lambda n: int(n) if abs(int(n)) < 2**63 else n)
