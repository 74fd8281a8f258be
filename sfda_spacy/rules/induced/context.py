"""The words around a mention and the heading above it, found in the same way in every language."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sfda_spacy.core.records import Instance, Offsets

from ..tokens import Tokenizer, fold

# No cue reaches further than this many tokens.
WINDOW = 30
NUMBER, LINE_BREAK, ANY_LETTERS = "0", "\n", "*"
# Thai, Lao, Japanese and Chinese put no space between words, so each character is a token.
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"
_MARKS = "\u0300-\u036f\u064b-\u065f\u0900-\u0dff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_TOKENIZER = Tokenizer(r"\d+[.,]\d+", f"[{_UNSPACED}]", f"{_LETTER}(?:{_LETTER}|[{_MARKS}])*", "\n")
is_unspaced = re.compile(f"[{_UNSPACED}]").match

_TITLE = r"[^\W\d_][^\n:：.。,;、【】]{0,48}"
_HEADING = re.compile(
    rf"【({_TITLE})】|(?:^|(?<=[.。] )|(?<=。))[ \t#*]*({_TITLE})[:：](?!\d)"
    rf"|(?:\A|(?<=\n\n))[ \t#*]*({_TITLE})\n(?!\s*\n)",
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\Z")
_LINE_END = re.compile(r"\n|\Z")
_INK = re.compile(r"\S|\Z")


class Context(NamedTuple):
    """A text's tokens. Those from `first` up to `stop` are the mention's."""

    words: list[str]
    starts: list[int]
    ends: list[int]
    first: int
    stop: int

    @property
    def mention(self) -> list[str]:
        return self.words[self.first : self.stop]

    def outwards(self, forward: bool) -> range:
        """Where a cue can stand that reaches the mention forwards, or backwards. Nearest first."""
        if forward:
            return range(self.first - 1, max(0, self.first - WINDOW) - 1, -1)
        return range(self.stop, min(len(self.words), self.stop + WINDOW))


class Section(NamedTuple):
    """`words` are those of its heading, which stands at `heading`."""

    start: int
    end: int
    words: str
    heading: Offsets


def cut(text: str) -> tuple[list[str], list[int], list[int]]:
    """Lower-case tokens with their starts and ends. All numbers are alike."""
    words, starts, ends = _TOKENIZER.cut(fold(text))
    return [NUMBER if word[0].isdigit() else word for word in words], starts, ends


def spelt(words: Sequence[str]) -> str:
    """Tokens as text that `cut` gives back."""
    text = words[0] if words else ""
    for word in words[1:]:
        text += word if "." in (text[-1], word) or is_unspaced(word) else f" {word}"
    return text


def contexts(instances: Iterable[Instance]) -> Iterator[Context]:
    known: dict[str, tuple[list[str], list[int], list[int]]] = {}
    for instance in instances:
        if instance.context not in known:
            known[instance.context] = cut(instance.context)
        words, starts, ends = known[instance.context]
        start, end = instance.focus[0]
        yield Context(words, starts, ends, bisect_right(ends, start), bisect_left(starts, end))


def sections(text: str) -> list[Section]:
    """One ends at the next heading or blank line. On its heading's line, it ends with that."""
    text = fold(text)
    headings = list(_HEADING.finditer(text))
    found = []
    for heading, limit in zip(
        headings, [*(h.start() for h in headings), len(text)][1:], strict=False
    ):
        start = next(_INK.finditer(text, heading.end(), limit)).start()
        is_inline = "\n" not in text[heading.end() - 1 : start]
        end = next((_LINE_END if is_inline else _BLANK_LINE).finditer(text, start, limit)).start()
        title = heading.lastindex or 0
        found.append(Section(start, end, spelt(cut(heading[title])[0]), heading.span(title)))
    return found


def section_at(found: Sequence[Section], place: int) -> Section | None:
    at = bisect_right(found, place, key=lambda section: section.start) - 1
    return found[at] if at >= 0 and place < found[at].end else None
