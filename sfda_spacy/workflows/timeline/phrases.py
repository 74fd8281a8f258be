"""Turns one-word triggers into events for a reader: no headings, and each with its phrase."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml

from sfda_spacy.core.records import Annotation, Offsets, Record
from sfda_spacy.rules.tokens import Tokenizer, Tokens, fold
from sfda_spacy.tasks.events.rules.lexicon import EventLexicon

_TOKENIZER = Tokenizer(r"\w+(?:[-'/]\w+)*", r"\n")
_HEADING = re.compile(
    r"(?:^|(?<=[.,:;]))[^\S\n]{0,9}(?:[A-Z][A-Za-z /&'-]{1,50}:|[A-Z][A-Z /&-]{3,50}(?=,|\r?$))",
    re.M,
)
_TERMS = frozenset(["findings", "procedures", "tests", "drugs", "endings"])
_MOST_WORDS = 4
# "Colonoscopy: 2015" is an event with its date.
_VALUE_GAP = 4


@cache
def _words(name: str) -> frozenset[str]:
    text = Path(__file__).with_name("words.yml").read_text("utf-8")
    return frozenset(yaml.load(text, yaml.BaseLoader)[name])


def without_noise(record: Record, lexicon: EventLexicon | None = None) -> tuple[Annotation, ...]:
    """The record's events, without headings, empty words, and all but the last of one phrase.

    With `lexicon`, only its clinical terms stay, and steps of a course such as "admitted".
    """
    text, times = record.text, record.times or ()
    headings = list(_headings(text, [time.start for time in times]))
    starts = [start for start, _ in headings]
    kept: list[Annotation] = []
    for event in record.events or ():
        word, place = fold(text[event.start : event.end]), bisect_right(starts, event.start)
        if word in _words("no_event") or (place and event.end <= headings[place - 1][1]):
            continue
        if lexicon and _TERMS.isdisjoint(lexicon.sections(word)) and word not in _words("course"):
            continue
        if kept and text[kept[-1].end : event.start] == " ":
            earlier = fold(text[kept[-1].start : kept[-1].end])
            if not (_is_verb(earlier) or _is_verb(word)):
                kept.pop()
        kept.append(event)
    return tuple(kept)


def _headings(text: str, times: list[int]) -> Iterator[Offsets]:
    for match in _HEADING.finditer(text):
        following = bisect_right(times, match.end() - 1)
        dated = following < len(times) and times[following] - match.end() <= _VALUE_GAP
        listed = not match[0].endswith(":") and _words("heading").isdisjoint(fold(match[0]).split())
        if not (dated or listed):
            yield match.span()


def phrases(record: Record) -> list[Offsets]:
    """Each event with the words that describe it: "right hip fracture" for "fracture"."""
    tokens = Tokens(record.text, *_TOKENIZER.cut(fold(record.text)))
    taken = {
        index
        for item in (*(record.times or ()), *(record.events or ()))
        for index in tokens.between(item.start, item.end)
    }

    def describes(index: int) -> bool:
        word = tokens.word(index)
        known = index in taken or word in _words("outside") or word.endswith("lly")
        return word[:1].isalpha() and not known

    def ahead(index: int) -> int:
        stop = index
        while stop - index < _MOST_WORDS and describes(stop) and not _is_verb(tokens.word(stop)):
            stop += 1
        return stop

    found = []
    for event in record.events or ():
        own = tokens.between(event.start, event.end)
        if not own:
            found.append((event.start, event.end))
            continue
        first, stop, verb = own.start, own.stop, _is_verb(tokens.word(own.stop - 1))
        while not verb and own.start - first < _MOST_WORDS and describes(first - 1):
            opens = tokens.word(first - 2) in _words("before_adjective")
            if _is_verb(tokens.word(first - 1)) and not opens:
                break
            first -= 1
        stop = stop if verb else ahead(stop)
        # As in "fracture of the left hip" and "admitted to the hospital".
        linked = tokens.word(stop) in (_words("after_verb") if verb else ("of",))
        noun = stop + linked + (tokens.word(stop + linked) in _words("determiner"))
        if (linked or verb) and (end := ahead(noun)) > noun and end not in taken:
            stop = end
        found.append(
            (min(tokens.starts[first], event.start), max(tokens.ends[stop - 1], event.end))
        )
    return found


def _is_verb(word: str) -> bool:
    return word in _words("verbs") or (word.endswith("ed") and not word.endswith(("eed", "sided")))
