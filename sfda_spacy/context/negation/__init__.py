"""The negation rules as one object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import SHORT_TEXT, sentence_starts
from sfda_spacy.rules import VERSION

from ..matching import Lexicon, Note, PhraseFinder, PhraseIndex, phrase_index
from ..outcomes import may_be_all_clear, search_outcome
from ..sentence import KINDS, NO_CUE, Verdict
from .forms import answered_no
from .predicates import Affixes
from .reading import Decisions, read

__all__ = ["KINDS", "NegationRules", "Verdict"]


class NegationRules:
    """Decides which mentions of a text are negated, and names the cue behind each decision.

    >>> NegationRules.load().decide("She denies fever.", [(11, 16)])
    [Verdict(negated=True, kind='before', cue=(4, 10), sure=True)]
    """

    def __init__(self, lexicon: Lexicon, index: PhraseIndex | None = None) -> None:
        self._lexicon = lexicon
        self._finder = PhraseFinder(index or phrase_index(lexicon))
        self._affixes = Affixes(lexicon)

    @classmethod
    def load(cls, sources: Sequence[str] = ("sfda.negation.v1",)) -> NegationRules:
        """Merge registered rule sets and YAML files, in order."""
        from ..schema import read

        return cls(read(sources))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> NegationRules:
        from ..schema import merge

        return cls(merge([("The saved negation rules", dict(data))]))

    def to_data(self) -> dict[str, Any]:
        """The merged rules as plain JSON data."""
        return {"version": VERSION} | {name: list(held) for name, held in self._lexicon.items()}

    def __reduce__(self) -> tuple[Callable[[Lexicon], NegationRules], tuple[Lexicon]]:
        return type(self), (self._lexicon,)

    def decide(
        self, text: str, spans: Sequence[Offsets], sentences: Sequence[Offsets] | None = None
    ) -> list[Verdict]:
        """One verdict for each (start, end) of characters. Pass a document's mentions together.

        `sentences` replace the rules' own boundaries.
        """
        if not spans:
            return []
        note = Note(text, sentences)
        if self._has_no_cue(note.text):
            return [self._without_cue(note.text, *span) for span in spans]
        if len(spans) == 1:
            return list(self._verdicts(note, spans))
        order = sorted(range(len(spans)), key=spans.__getitem__)
        verdicts = self._verdicts(note, map(spans.__getitem__, order))
        return [verdict for _, verdict in sorted(zip(order, verdicts, strict=True))]

    def verdicts(self, note: Note, spans: Iterable[Offsets]) -> Iterator[Verdict]:
        """The verdicts on sorted spans. Holding one sentence at a time keeps time linear."""
        if self._has_no_cue(note.text):
            return (self._without_cue(note.text, *span) for span in spans)
        return self._verdicts(note, spans)

    def _has_no_cue(self, text: str) -> bool:
        """A short text is tested whole, which spares most the search for their sentences."""
        return len(text) < SHORT_TEXT and "?" not in text and not self._finder.may_hold_cue(text)

    def _without_cue(self, text: str, start: int, end: int) -> Verdict:
        verdict = self._affixes.decide(text, start, end) or NO_CUE
        return _with_outcome(verdict, text, start, end) if may_be_all_clear(text) else verdict

    def _verdicts(self, note: Note, spans: Iterable[Offsets]) -> Iterator[Verdict]:
        text = note.text
        has_question = "?" in text
        current, found, beyond = None, None, None
        for start, end in spans:
            if (sentence := note.sentence(start)) != current:
                # The last sentence that was read is often the one before this.
                beyond = _beyond(found) if current and current[1] == sentence[0] else None
                current, found = sentence, self._read(note, *sentence)
            verdict = found.decide(start, end) if found else NO_CUE
            if verdict.kind != "double":
                verdict = self._affixes.decide(text, start, end) or verdict
            if has_question and not verdict.negated:
                verdict = answered_no(text, start, end) or verdict
            verdict = _with_outcome(verdict, text, start, end)
            if verdict is NO_CUE and sentence[0] and _is_easily_missed(text, sentence[0]):
                beyond = beyond or _beyond(self._read(note, *note.sentence_before(sentence[0])))
                verdict = beyond
            yield verdict

    def decide_many(self, pairs: Sequence[tuple[Any, ...]]) -> list[list[Verdict]]:
        """`decide` for each (text, spans) or (text, spans, sentences). Each text is read once."""
        if len({question[0] for question in pairs}) == len(pairs):
            return list(starmap(self.decide, pairs))
        keys = [(text, tuple(rest[0] or ()) if rest else ()) for text, _, *rest in pairs]
        asked: dict[tuple[str, tuple[Offsets, ...]], list[Offsets]] = {}
        for key, question in zip(keys, pairs, strict=True):
            asked.setdefault(key, []).extend(question[1])
        verdicts = {key: iter(self.decide(key[0], spans, key[1])) for key, spans in asked.items()}
        return [
            [next(verdicts[key]) for _ in question[1]]
            for key, question in zip(keys, pairs, strict=True)
        ]

    def cues(self, text: str) -> list[Offsets]:
        """The offsets of the cues that negate, in order. Pseudo-cues and the like are left out."""
        note = Note(text)
        starts = sentence_starts(note.text, scopes=True)
        return [
            verdict.cue
            for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
            if (found := self._read(note, start, end))
            for verdict in found.cues()
            if verdict.negated and verdict.cue
        ]

    def _read(self, note: Note, start: int, end: int) -> Decisions | None:
        # A short text was tested as a whole.
        is_whole = end - start == len(note.text) < SHORT_TEXT
        if not (is_whole or self._finder.may_hold_cue(note.text[start:end])):
            return None
        return Decisions(read(self._finder, note, start, end))


def _with_outcome(verdict: Verdict, text: str, start: int, end: int) -> Verdict:
    outcome = None if verdict.negated else search_outcome(text, start, end)
    return Verdict(True, "after", outcome.cue, False) if outcome and not outcome.found else verdict


def _beyond(earlier: Decisions | None) -> Verdict:
    return earlier.beyond() if earlier else NO_CUE


def _is_easily_missed(text: str, start: int) -> bool:
    """Whether a sentence begins after a blank line, or with no space after the full stop."""
    return text[start - 1].isspace() or not text[start : start + 1].isspace()
