"""Word counts, and how far a corpus's words lie from a source's (Naik 2022, section 2.7.2)."""

from __future__ import annotations

import calendar
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, rel_entr
from spacy.lang.en.stop_words import STOP_WORDS

from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Record
from sfda_spacy.core.text import plain

VOCABULARY, ALPHA = 10_000, 0.99

Counts = NDArray[np.float64]


def compare(source: WordCounts, target: WordCounts, top: int = 20) -> dict[str, Any]:
    """The measures in nats, and the `top` words that lean most to each side.

    Each side needs a content word. With a profile, the other side needs its `common` words.
    """
    sides = source, target
    partial = any(side.unlisted is not None for side in sides)
    contents = [side.content for side in sides]
    totals = [c.total() + (side.unlisted or 0) for c, side in zip(contents, sides, strict=True)]
    words = _joint_vocabulary(sides, contents)
    table = np.array([[content[word] for word in words] for content in contents], dtype=np.float64)
    if partial:
        # A word that a profile lacks is not absent, only uncounted. Both sides pool all such words.
        table = np.column_stack([table, totals - table.sum(axis=1)])
    known, asked = (side.common if partial else side.counts.keys() for side in sides)
    return {
        "basis": "profile" if partial else "text",
        "compared_words": len(words),
        "overlap": len(asked & known) / len(asked) if asked else None,
        **divergences(*table),
        "source": _size(source, totals[0]),
        "target": _size(target, totals[1]),
        "differing": _differing(words, table, totals, top),
        "not_in_profile": _unlisted(sides, contents, top),
    }


def divergences(source: Counts, target: Counts) -> dict[str, float]:
    """KL and Rényi add one to each count: a word that the source lacks would make KL infinite."""
    s, t = _shares(source + 1), _shares(target + 1)
    values = {
        "kl": rel_entr(t, s).sum(),
        "jensen_shannon": _jensen_shannon_terms(source, target).sum(),
        "renyi": logsumexp(ALPHA * np.log(t) + (1 - ALPHA) * np.log(s)) / (ALPHA - 1),
    }
    return {name: max(0.0, float(value)) for name, value in values.items()}


def _shares(counts: Counts) -> Counts:
    return counts / max(counts.sum(), 1)


def _jensen_shannon_terms(source: Counts, target: Counts) -> Counts:
    s, t = _shares(source), _shares(target)
    return (rel_entr(s, (s + t) / 2) + rel_entr(t, (s + t) / 2)) / 2


def _joint_vocabulary(sides: Sequence[WordCounts], contents: Sequence[Counter[str]]) -> list[str]:
    joint = contents[0] + contents[1]
    profiles = [side.counts for side in sides if side.unlisted is not None]
    counted = [word for word in joint if all(word in profile for profile in profiles)]
    return sorted(counted, key=lambda word: (-joint[word], word))[:VOCABULARY]


def _size(side: WordCounts, content_words: int) -> dict[str, Any]:
    return {
        "profile": side.unlisted is not None,
        "content_words": content_words,
        "vocabulary": len(side.counts),
    }


def _differing(
    words: Sequence[str], table: Counts, totals: Sequence[int], top: int
) -> dict[str, list[dict[str, Any]]]:
    terms = _jensen_shannon_terms(*table)
    leaning: dict[str, list[dict[str, Any]]] = {"source": [], "target": []}
    for index in np.argsort(-terms[: len(words)], kind="stable"):
        word = words[index]
        source, target = (table[:, index] / totals).tolist()
        rows = leaning["source" if source > target else "target"]
        if source != target and len(rows) < top:
            part = float(terms[index])
            rows.append({"word": word, "source": source, "target": target, "jensen_shannon": part})
    return leaning


def _unlisted(
    sides: Sequence[WordCounts], contents: Sequence[Counter[str]], top: int
) -> dict[str, list[str]]:
    """For each side, its most frequent common words that the other side's profile lacks."""
    found = {}
    pairs = zip(("source", "target"), sides, reversed(sides), contents, strict=True)
    for name, side, other, content in pairs:
        lacking = () if other.unlisted is None else (side.common - other.common) & content.keys()
        found[name] = [word for _, word in sorted((-content[word], word) for word in lacking)[:top]]
    return found


MIN_DOCUMENTS = 10
# Rows without an id may be sentences of one note, so neighbours count as one up to this length.
DOCUMENT_CHARACTERS = 2000

_LETTERS = re.compile(r"[^\W\d_]+")
_ADDRESS_OR_CODE = re.compile(r"[\d@_\\]|\w\.\w|://")
_STOP_WORDS = frozenset(part for word in STOP_WORDS for part in _LETTERS.findall(word))
_CALENDAR = frozenset([*calendar.month_name, *calendar.day_name])


@dataclass(frozen=True)
class WordCounts:
    """`common` are the words of many documents, if they were sought.

    `unlisted` is None where `counts` is complete. A profile has only the common words' counts, and
    in `unlisted` the total of all other content words.
    """

    counts: Counter[str]
    common: frozenset[str] = frozenset()
    documents: int = 0
    unlisted: int | None = None

    @property
    def content(self) -> Counter[str]:
        return Counter({word: n for word, n in self.counts.items() if word not in _STOP_WORDS})


def count_words(records: Iterable[Record], *, find_common: bool = False) -> WordCounts:
    """Count runs of letters, case aside. Without `find_common`, only the counts stay in memory."""
    counts: Counter[str] = Counter()
    spread = _Spread()
    for record in _once_each(records):
        text = plain(record.text)
        found = _LETTERS.findall(text.casefold())
        counts.update(found)
        if find_common and found:
            spread.add(record.id, text, found)
    return WordCounts(counts, spread.common(), len(spread.documents))


class _Spread:
    """The documents in which each word stands in lower case, and outside any code or address."""

    def __init__(self) -> None:
        self.documents: set[str | int] = set()
        self._of_word: dict[str, set[str | int]] = defaultdict(set)
        self._texts: set[bytes] = set()
        self._bundle = self._length = 0

    def add(self, id: str | None, text: str, words: list[str]) -> None:
        # A note that is copied with a new id or a new date is still one note.
        digest = hashlib.blake2b(" ".join(words).encode(), digest_size=8).digest()
        if digest in self._texts:
            return
        self._texts.add(digest)
        document = id or self._bundled(len(text))
        self.documents.add(document)
        for word in _ordinary(text):
            if len(documents := self._of_word[word]) < MIN_DOCUMENTS:
                documents.add(document)

    def common(self) -> frozenset[str]:
        return frozenset(w for w, found in self._of_word.items() if len(found) >= MIN_DOCUMENTS)

    def _bundled(self, length: int) -> int:
        if self._length >= DOCUMENT_CHARACTERS:
            self._bundle, self._length = self._bundle + 1, 0
        self._length += length
        return self._bundle


def _ordinary(text: str) -> set[str]:
    return {
        word.casefold()
        for chunk in set(text.split())
        if not _ADDRESS_OR_CODE.search(chunk)
        for word in _LETTERS.findall(chunk)
        if word.islower() or word in _CALENDAR
    }


def _once_each(records: Iterable[Record]) -> Iterator[Record]:
    """The shared task's format repeats a sentence for each of its mentions."""
    last = None
    for record in records:
        text = dedup_key(record.text) if record.excerpt else None
        if text is None or text != last:
            yield record
        last = text
