"""From instances to windows of word pieces, and from logits to scores, for any backend."""

from __future__ import annotations

import string
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.core.text import plain

from . import bio
from .batching import Ids, Window, by_length, pad

OPEN, CLOSE = "<e>", "</e>"
_END = np.array([0, 1])


@dataclass(frozen=True, slots=True, eq=False)
class Encoded:
    """An instance's windows. Their counted rows, joined, stand for `units`."""

    units: Ids
    windows: list[Window]


class Encoder(Protocol):
    """`normalize` straightens quotes and spaces and reads CRLF as LF."""

    tokenizer: Any
    max_length: int
    normalize: bool

    def encode(self, instances: Sequence[Instance]) -> list[Encoded]: ...

    def target(self, target: Scores, units: Ids, labels: Sequence[str]) -> Scores: ...


@dataclass
class MentionEncoder:
    """Puts the focus between two `markers`, and centres the window on it."""

    tokenizer: Any
    max_length: int
    normalize: bool = True
    marker_spaces: bool = True
    markers: Sequence[str] = (OPEN, CLOSE)

    def encode(self, instances: Sequence[Instance]) -> list[Encoded]:
        parts = [self._parts(instance) for instance in instances]
        rows = tokenize(self.tokenizer, ["".join(part) for part in parts])
        return [
            Encoded(np.array(instance.focus[:1], dtype=np.int64), [Window(self._fit(row, part))])
            for instance, row, part in zip(instances, rows, parts, strict=True)
        ]

    def target(self, target: Scores, units: Ids, labels: Sequence[str]) -> Scores:
        return target

    def _parts(self, instance: Instance) -> tuple[str, str, str]:
        start, end = instance.focus[0]
        text, (opening, closing) = instance.context, self.markers
        # Markers that the text itself holds would be taken for ours.
        for marker in self.markers:
            text = text.replace(marker, _disarmed(marker))
        left, mention, right = text[:start], text[start:end], text[end:]
        if self.normalize:
            left, mention, right = (plain(t.replace("\r\n", "\n")) for t in (left, mention, right))
        if self.marker_spaces:
            return left, f"{opening} {mention} {closing}", right
        # Checkpoints from 2020 were trained with no space pieces around the markers.
        return left.rstrip(), f"{opening}{mention.strip()}{closing}", right.lstrip()

    def _fit(self, row: Any, parts: tuple[str, str, str]) -> Ids:
        ids = np.array(row.ids, dtype=np.int64)
        if len(ids) <= self.max_length:
            return ids
        first, stop = _body(row)
        room = self.max_length - (len(ids) - (stop - first))
        ends = np.array(row.offsets)[first:stop, 1]
        opens = int(np.searchsorted(ends, len(parts[0]), side="right"))
        closes = int(np.searchsorted(ends, len(parts[0]) + len(parts[1]), side="right"))
        if closes - opens > room:
            kept = np.r_[opens : opens + room // 2, closes - (room - room // 2) : closes]
        else:
            begin = min(max(0, opens - (room - (closes - opens)) // 2), len(ends) - room)
            kept = np.arange(begin, begin + room)
        return np.concatenate([ids[:first], ids[first + kept], ids[stop:]])


def _disarmed(marker: str) -> str:
    """Text of the same length that is no marker: other brackets, or else spaces."""
    changed = marker.translate(str.maketrans("<>[]", "[]()"))
    return changed if changed != marker else " " * len(marker)


@dataclass
class SpanEncoder:
    """Reads the text as it is, and scores the focus by the mean of its pieces.

    Mentions of one sentence thus share one pass through the network.
    """

    tokenizer: Any
    max_length: int
    normalize: bool = True

    def encode(self, instances: Sequence[Instance]) -> list[Encoded]:
        texts = list(dict.fromkeys(instance.context for instance in instances))
        rows = tokenize(self.tokenizer, [plain(t) if self.normalize else t for t in texts])
        known = {
            text: (np.array(row.ids, np.int64), np.array(row.offsets).reshape(-1, 2), *_body(row))
            for text, row in zip(texts, rows, strict=True)
        }
        return [
            Encoded(np.array(i.focus[:1], np.int64), [self._window(*known[i.context], *i.focus[0])])
            for i in instances
        ]

    def target(self, target: Scores, units: Ids, labels: Sequence[str]) -> Scores:
        return target

    def _window(
        self, ids: Ids, offsets: Ids, first: int, stop: int, start: int, end: int
    ) -> Window:
        inside = np.flatnonzero((offsets[:, 1] > start) & (offsets[:, 0] < end))
        # A mention of nothing but white space has no piece.
        inside = inside if len(inside) else np.array([first])
        if len(ids) <= self.max_length:
            return Window(ids, inside)
        room = self.max_length - (len(ids) - (stop - first))
        inside = inside[:room]
        begin = min(max(first, inside[0] - (room - len(inside)) // 2), stop - room)
        kept = np.concatenate([ids[:first], ids[begin : begin + room], ids[stop:]])
        return Window(kept, inside - begin + first)


@dataclass
class PairEncoder:
    """The text before the focus and the focus, as a pair. Of the two, the longer is cut first."""

    tokenizer: Any
    max_length: int
    normalize: bool = True

    def encode(self, instances: Sequence[Instance]) -> list[Encoded]:
        backend = self.tokenizer.backend_tokenizer
        backend.enable_truncation(self.max_length)
        backend.no_padding()
        # A separator that the text itself holds would be taken for the pair's.
        backend.encode_special_tokens = True
        rows = backend.encode_batch([self._texts(instance) for instance in instances])
        backend.encode_special_tokens = False
        backend.no_truncation()
        return [
            Encoded(np.array(item.focus[:1], dtype=np.int64), [Window(np.array(row.ids, np.int64))])
            for item, row in zip(instances, rows, strict=True)
        ]

    def target(self, target: Scores, units: Ids, labels: Sequence[str]) -> Scores:
        return target

    def _texts(self, instance: Instance) -> tuple[str, str]:
        (start, end), text = instance.focus[0], instance.context
        text = plain(text) if self.normalize else text
        return text[:start].strip(), text[start:end].strip()


@dataclass
class PieceEncoder:
    """Makes each word piece a unit. Long text gets windows that overlap, and meet in the middle.

    With `by_word` the units are words, each scored at its first piece.
    """

    tokenizer: Any
    max_length: int
    normalize: bool = True
    by_word: bool = False

    def encode(self, instances: Sequence[Instance]) -> list[Encoded]:
        return [self._windows(*item) for item in self._cut([item.context for item in instances])]

    def pieces(self, texts: Sequence[str]) -> list[tuple[Ids, Ids, Ids]]:
        """For each whole text: its ids, its units, and each unit's place among the ids."""
        return [(ids, units, pieces + first) for ids, units, pieces, first, _ in self._cut(texts)]

    def target(self, target: Scores, units: Ids, labels: Sequence[str]) -> Scores:
        return bio.align(target, units, labels)

    def _cut(self, originals: Sequence[str]) -> Iterator[tuple[Ids, Ids, Ids, int, int]]:
        texts = [plain(t.replace("\r\n", "\n")) if self.normalize else t for t in originals]
        rows = tokenize(self.tokenizer, texts)
        for original, text, row in zip(originals, texts, rows, strict=True):
            first, stop = _body(row)
            offsets = np.fromiter(chain.from_iterable(row.offsets[first:stop]), np.int64)
            units, pieces = _visible(text, offsets)
            if self.by_word:
                units, firsts = whole_words(text, units)
                pieces = pieces[firsts]
            if len(text) != len(original):
                codes = _codes(original)
                kept = np.flatnonzero(~((codes == 13) & (np.append(codes[1:], 0) == 10)))
                units = np.stack([kept[units[:, 0]], kept[units[:, 1] - 1] + 1], axis=1)
            yield np.array(row.ids, dtype=np.int64), units, pieces, first, stop

    def _windows(self, ids: Ids, units: Ids, pieces: Ids, first: int, stop: int) -> Encoded:
        if len(ids) <= self.max_length:
            return Encoded(units, [Window(ids, pieces + first)])
        length = stop - first
        room = self.max_length - (len(ids) - length)
        starts = [*range(0, length - room, max(1, room // 2)), length - room]
        seams = [(a + room + b) // 2 for a, b in zip(starts, starts[1:], strict=False)]
        shares = np.split(pieces, np.searchsorted(pieces, seams))
        windows = [
            Window(
                np.concatenate([ids[:first], ids[first + at : first + at + room], ids[stop:]]),
                share - at + first,
            )
            for at, share in zip(starts, shares, strict=True)
        ]
        return Encoded(units, windows)


def tokenize(tokenizer: Any, texts: list[str]) -> list[Any]:
    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    return list(backend.encode_batch(texts))


def _body(row: Any) -> tuple[int, int]:
    """Where the text's own pieces lie between the special ones that frame them."""
    special = row.special_tokens_mask
    return (special.index(0), len(special) - special[::-1].index(0)) if 0 in special else (0, 0)


def _codes(text: str) -> Any:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def _visible(text: str, offsets: Ids) -> tuple[Ids, Ids]:
    """Offsets without white space, and the pieces they belong to.

    Pieces of nothing but white space are left out, as are the later bytes of one character.
    """
    ink = (~np.char.isspace(_codes(text).view("<U1"))).nonzero()[0]
    ranks = ink.searchsorted(offsets).reshape(-1, 2)
    first, stop = ranks.T
    first[1:] = np.maximum(first[1:], np.maximum.accumulate(stop)[:-1])
    pieces = (first < stop).nonzero()[0]
    return ink[ranks[pieces] - _END] + _END, pieces


def whole_words(text: str, pieces: Ids) -> tuple[Ids, Ids]:
    """The words' offsets, and the index of each one's first piece.

    As in BERT, a word ends at white space, and a punctuation mark or Chinese character is a word.
    """
    opens = np.ones(len(pieces) + 1, dtype=bool)
    touching = np.flatnonzero(pieces[1:, 0] == pieces[:-1, 1]) + 1
    opens[touching] = [
        _stands_alone(text[at - 1]) or _stands_alone(text[at])
        for at in pieces[touching, 0].tolist()
    ]
    edges = np.flatnonzero(opens)
    return np.column_stack([pieces[edges[:-1], 0], pieces[edges[1:] - 1, 1]]), edges[:-1]


@cache
def _stands_alone(character: str) -> bool:
    return (
        character in string.punctuation
        or unicodedata.category(character).startswith("P")
        or unicodedata.name(character, "").startswith("CJK")
    )


# Characters on either side of the mention. A longer premise could be cut before it.
_AROUND = 300


@dataclass
class HypothesisEncoder(PairEncoder):
    """The mention's passage is the premise, and the mention fills the gap in `hypothesis`."""

    hypothesis: str = "There is {}."

    def _texts(self, instance: Instance) -> tuple[str, str]:
        (start, end), text = instance.focus[0], instance.context
        text = plain(text) if self.normalize else text
        premise = text[max(0, start - _AROUND) : end + _AROUND]
        return premise.strip(), self.hypothesis.format(text[start:end])


Forward = Callable[[Ids, Ids], NDArray[np.float32]]


def predict(
    encoder: Encoder,
    forward: Forward,
    instances: Sequence[Instance],
    budget: int,
    *,
    padding: bool = True,
) -> list[Scores]:
    """Score instances in batches by length. Repeated instances are computed once.

    `forward` takes padded ids and their mask, and returns logits. Without `padding`, the rows of a
    batch have one length.
    """
    unique = {instance.key: instance for instance in instances}
    encoded = encoder.encode(list(unique.values()))
    windows = [window for item in encoded for window in item.windows]
    sharing: dict[bytes, list[int]] = {}
    for index, window in enumerate(windows):
        sharing.setdefault(window.ids.tobytes(), []).append(index)
    groups = list(sharing.values())
    inputs = [windows[group[0]].ids for group in groups]
    rows: list[Any] = [None] * len(windows)
    for batch in by_length(list(map(len, inputs)), budget, padding=padding):
        logits = forward(*pad([inputs[n] for n in batch], encoder.tokenizer.pad_token_id or 0))
        for number, table in zip(batch, logits, strict=True):
            for index in groups[number]:
                positions = windows[index].positions
                own = table[None] if positions is None else table[positions]
                pooled = isinstance(encoder, SpanEncoder)
                rows[index] = softmax(own.mean(axis=0, keepdims=True) if pooled else own)
    remaining = iter(rows)
    scores = {
        key: Scores.of(item.units, np.concatenate([next(remaining) for _ in item.windows]))
        for key, item in zip(unique, encoded, strict=True)
    }
    return [scores[instance.key] for instance in instances]


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
