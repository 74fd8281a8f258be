"""The pattern language of rule files, and the tokens that its patterns are matched against."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.records import Offsets
from sfda_spacy.rules.tokens import Tokenizer, Tokens, fold

from .. import SCATE_TYPES

VETO = "not-time"
LABELS = SCATE_TYPES
CONTEXTS = ("after", "before", "not_after", "not_before")
PARAGRAPH = "\n\n"
_TOKENIZER = Tokenizer(PARAGRAPH)
_BLANK_LINE = re.compile(r"\n([^\S\n]+)\n")
_OPENERS = frozenset(["", PARAGRAPH, *'.!?:;•*"'])
Phrase = tuple[str, ...]
# The start and end of a match or of its first step, and the shape that this is, if any.
Hit = tuple[int, int, str]
ANY_WORD = "word"
NAME = "name"
PAST_VERB = "word-ed"
WILDCARDS = frozenset([ANY_WORD, NAME, PAST_VERB])
LONGEST_GAP = 7
_GAP = "..."
_GAP_STOPS = frozenset(["", PARAGRAPH, *".;!?*"])


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put a place in front of any error."""
    try:
        yield
    except SfdaError as error:
        raise SfdaError(f"{place}: {error}") from None


def split(phrase: str) -> tuple[str, ...]:
    return tuple(_TOKENIZER.words(_fold(phrase)))


def _fold(text: str) -> str:
    return _BLANK_LINE.sub(lambda blank: PARAGRAPH + blank[1], fold(text))


class MarkedTokens(Tokens):
    """`words` ends with an empty string, which a look past either end of the text finds.

    The start of a given sentence counts as a line break. With `stretches`, which are in order and
    apart, the rest of the text has no tokens.
    """

    def __init__(
        self,
        text: str,
        sentences: Sequence[Offsets] | None = None,
        stretches: Sequence[Offsets] | None = None,
    ) -> None:
        super().__init__(text, [], [], [])
        self.folded = _fold(text)
        self.stretches = [(0, len(text))] if stretches is None else stretches
        for start, end in self.stretches:
            words, starts, ends = _TOKENIZER.cut(self.folded[start:end], start)
            self.words += words
            self.starts += starts
            self.ends += ends
        self.words.append("")
        self.starts.append(len(text))
        self._given = {bisect_left(self.starts, start) for start, _ in sentences or ()}
        self.opening: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self.closing: dict[int, list[tuple[str, int]]] = defaultdict(list)

    def mark(self, name: str, start: int, end: int) -> None:
        """Let patterns refer to the tokens from `start` to `end` as `<name>`."""
        self.opening[start].append((name, end))
        self.closing[end].append((name, start))

    def breaks_line(self, position: int) -> bool:
        if position <= 0 or position in self._given:
            return position > 0
        return "\n" in self.folded[self.ends[position - 1] : self.starts[position]]

    def opens_sentence(self, position: int) -> bool:
        if self.words[position - 1] == "-":
            return not self.joined(position - 1)
        return self.words[position - 1] in _OPENERS or self.breaks_line(position)

    def closes_phrase(self, position: int) -> bool:
        word = self.words[position]
        return word in _OPENERS or word in ",)]" or self.breaks_line(position)

    def is_name(self, index: int) -> bool:
        """Whether a word is capitalised where no sentence starts."""
        word = self.words[index]
        return len(word) > 1 and self.written(index).istitle() and not self.opens_sentence(index)


_CHECKS = {
    "+": MarkedTokens.joined,
    "^": MarkedTokens.opens_sentence,
    "$": MarkedTokens.closes_phrase,
}


@dataclass(slots=True)
class Step:
    """A choice of phrases and named stretches, or else one `sign`: a gap or a check."""

    phrases: set[Phrase] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    optional: bool = False
    sign: str = ""


class Grammar:
    """What `<name>` can stand for: a word list, or a stretch such as a shape or an entity."""

    def __init__(self, lists: Mapping[str, Sequence[str]], stretches: Collection[str]) -> None:
        self.lists = {name: {split(entry) for entry in entries} for name, entries in lists.items()}
        self.stretches = {*stretches, *WILDCARDS}

    def parse(self, pattern: str) -> list[Step]:
        return [self._step(part) for part in pattern.split()]

    def _step(self, part: str) -> Step:
        if part == _GAP or part in _CHECKS:
            return Step(sign=part)
        step = Step(optional=len(part) > 1 and part.endswith("?"))
        for choice in part[: -1 if step.optional else None].split("|"):
            name = choice[1:-1]
            if not choice:
                raise SfdaError('a "|" needs a choice on each side, with no space between.')
            if not (name and choice[0] == "<" and choice[-1] == ">"):
                step.phrases.add(split(choice))
            elif name in self.lists:
                step.phrases |= self.lists[name]
            elif name in self.stretches:
                step.names.add(name)
            else:
                known = [*self.lists, *self.stretches]
                raise SfdaError(f"no word list, shape or label <{name}>. {suggest(name, known)}")
        return step


class Walk:
    """Steps, ready to be followed in one direction. None repeats, so a walk has a bounded cost."""

    def __init__(self, steps: Sequence[Step], *, backwards: bool = False) -> None:
        self._way = -1 if backwards else 1
        self._look = -1 if backwards else 0
        self._steps = [(step, self._by_first_word(step)) for step in steps[:: self._way]]
        self.first_words, self.first_names, self.open_ended = self._first()

    def ends(self, tokens: MarkedTokens, position: int) -> Collection[int]:
        """Every position at which the steps can end."""
        words, way, look = tokens.words, self._way, self._look
        stretches = tokens.opening if way > 0 else tokens.closing
        places: Collection[int] = (position,)
        for step, phrases in self._steps:
            reached = set(places) if step.optional else set()
            for at in places:
                if step.sign:
                    reached.update(self._follow_sign(step.sign, tokens, at))
                    continue
                word = words[at + look]
                for phrase in phrases.get(word, ()):
                    to = at + way * len(phrase)
                    if len(phrase) == 1 or (words[at:to] if way > 0 else words[to:at]) == phrase:
                        reached.add(to)
                if names := step.names:
                    if at in stretches:
                        reached.update([to for name, to in stretches[at] if name in names])
                    if (
                        (ANY_WORD in names and word.isalpha())
                        or (PAST_VERB in names and word.endswith("ed"))
                        or (NAME in names and tokens.is_name(at + look))
                    ):
                        reached.add(at + way)
            if not reached:
                return ()
            places = reached
        return places

    def _follow_sign(self, sign: str, tokens: MarkedTokens, at: int) -> Iterable[int]:
        if sign != _GAP:
            return (at,) if _CHECKS[sign](tokens, at) else ()
        reached = [at]
        while len(reached) <= LONGEST_GAP and tokens.words[at + self._look] not in _GAP_STOPS:
            if tokens.breaks_line(at):
                break
            at += self._way
            reached.append(at)
        return reached

    def _by_first_word(self, step: Step) -> dict[str, list[list[str]]]:
        index: dict[str, list[list[str]]] = {}
        for phrase in step.phrases:
            index.setdefault(phrase[self._look], []).append(list(phrase))
        return index

    def _first(self) -> tuple[set[str], set[str], bool]:
        words: set[str] = set()
        names: set[str] = set()
        for step, phrases in self._steps:
            if step.sign == _GAP or step.names & WILDCARDS:
                break
            words.update(phrases)
            names |= step.names
            if not step.optional and not step.sign:
                return words, names, False
        return words, names, True


class Context:
    """Patterns, any one of which may stand on one side of a match."""

    def __init__(self, patterns: Iterable[Sequence[Step]], *, left: bool) -> None:
        self._left = left
        # Most patterns fail on the nearest word, so each is filed under what it can start with.
        self._always: list[Walk] = []
        self._by_word: dict[str, list[Walk]] = {}
        self._by_name: dict[str, list[Walk]] = {}
        for steps in patterns:
            walk = Walk(steps, backwards=left)
            if walk.open_ended:
                self._always.append(walk)
                continue
            for word in walk.first_words:
                self._by_word.setdefault(word, []).append(walk)
            for name in walk.first_names:
                self._by_name.setdefault(name, []).append(walk)

    @property
    def has_names(self) -> bool:
        return bool(self._by_name)

    def viable(self, tokens: MarkedTokens, hits: list[Hit]) -> list[Hit]:
        """The hits beside which a pattern could start. A left context must have no names."""
        if self._always:
            return hits
        words, wanted = tokens.words, self._by_word
        if not self._left:
            marked = tokens.opening if self._by_name else ()
            return [hit for hit in hits if words[hit[1]] in wanted or hit[1] in marked]
        return [hit for hit in hits if words[hit[0] - 1] in wanted]

    def holds(self, tokens: MarkedTokens, position: int) -> bool:
        walks = self._always
        if (word := tokens.words[position - self._left]) in self._by_word:
            walks = self._by_word[word] + walks
        if self._by_name:
            for name, _ in (tokens.closing if self._left else tokens.opening).get(position, ()):
                if name in self._by_name:
                    walks = walks + self._by_name[name]
        for walk in walks:  # noqa: SIM110 (`any` makes the whole lexicon 5% slower)
            if walk.ends(tokens, position):
                return True
        return False
