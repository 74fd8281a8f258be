"""Word counts of a stream of records, and the words that are too common to point to anyone."""

from __future__ import annotations

import calendar
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy.lang.en.stop_words import STOP_WORDS

from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Record
from sfda_spacy.core.text import plain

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
