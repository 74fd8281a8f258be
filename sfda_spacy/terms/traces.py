"""One automaton that finds, in raw text, the few words which may be variants of a list's words.

A trace is a few letters, with a space for the edge of a word. Every variant that `Vocabulary` reads
holds one, so whatever changes there must be followed here. Most notes of an archive hold none.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ahocorasick_rs import BytesAhoCorasick, Implementation

from .misspellings import traces_of_slips
from .tokens import BREAKS, chunks_of
from .words import NEGATING, Vocabulary, keys_of, relatives

# With more words than this, most of a note's words hold some trace.
MOST_WORDS = 60

# A word with a British spelling or a letter beyond ASCII may be a variant of anything.
_RESPELT = (
    *("ae", "oe", "our", "tre ", "tres ", "bre ", "bres ", "sulph", "leuc", "~"),
    *(stem + end for stem in ("is", "ys") for end in ("e ", "ed ", "es ", "ing", "ation")),
)
# Letters in lower case, a tilde for each byte beyond ASCII, and a space for the rest.
_LETTERS = bytes(
    ord("~") if code > 127 else code if chr(code).isalpha() else ord(" ") for code in range(256)
).lower()


class Traces:
    """`words` are those of the vocabulary that are looked for."""

    def __init__(self, vocabulary: Vocabulary, words: Iterable[str]) -> None:
        keys = {key for word in words for key in keys_of(word)}
        related = {other for key in keys for other in relatives(key)}
        self._automaton = None
        if len(keys) <= MOST_WORDS and all(w.isascii() and w.isalpha() for w in keys | related):
            traces = {*_RESPELT, *_traces(keys, related, vocabulary.openings)}
            self._automaton = BytesAhoCorasick(
                [trace.encode() for trace in sorted(traces)], implementation=Implementation.DFA
            )

    @property
    def are_selective(self) -> bool:
        return self._automaton is not None

    def chunks(self, text: str) -> Iterable[bytes]:
        """Those of `chunks_of` that hold a trace, or all where traces would rule out too few."""
        if self._automaton is None:
            return chunks_of(text)
        raw = b" %b " % text.encode(errors="replace")
        found = self._automaton.find_matches_as_indexes(raw.translate(_LETTERS), overlapping=True)
        return _chunks_at(raw.translate(BREAKS), found) if found else ()


def _chunks_at(spaced: bytes, found: list[tuple[int, int, int]]) -> Iterator[bytes]:
    stop = 0
    for _, _, end in found:
        # The last byte of a trace lies in the word, or is the space after it.
        if end - 1 > stop:
            stop = spaced.find(b" ", end - 1)
            yield spaced[spaced.rfind(b" ", 0, end - 1) + 1 : stop]


def _traces(keys: set[str], related: set[str], openings: set[str]) -> Iterator[str]:
    # Endings change at most what follows the second letter, and only of a word with a listed start.
    starts = {key[:2] for key in keys}
    traces = [f" {opening}" for opening in openings if opening[:2] in starts and len(opening) == 3]
    traces += (f" {word} " for word in (*keys, *related, *NEGATING))
    # A compound holds the whole word.
    traces += (key for key in keys if len(key) >= 5)
    traces += (trace for key in keys for trace in traces_of_slips(key))
    yield from traces
    yield from (f"non{trace[1:]}" for trace in traces if trace[0] == " ")
