"""Negation by a part of a word: "non-smoker", "pain-free", "afebrile"."""

from __future__ import annotations

import re

from .lexicon import Lexicon
from .sentence import Sentence
from .verdict import Verdict

LONGEST_AFFIX = 12

_WORD_START = re.compile(r"(?<![^\W\d_])[^\W\d_]+\Z")
_WORD_END = re.compile(rf"[^\W\d_]{{1,{LONGEST_AFFIX}}}")


class Affixes:
    """Decides mentions that are only a part of a word."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._prefixes = set(lexicon.get("prefixes", ()))
        self._suffixes = set(lexicon.get("suffixes", ()))
        self._words = set(lexicon.get("affixed_words", ()))

    def decide(self, text: str, start: int, end: int) -> Verdict | None:
        head = tail = None
        if start and text[start - 1].isalpha():
            head = _WORD_START.search(text, max(0, start - LONGEST_AFFIX), start)
        if text[end : end + 1].isalpha():
            tail = _WORD_END.match(text, end)
        if head:
            word = text[head.start() : tail.end() if tail else end].lower()
            if head.group().lower() in self._prefixes or (word in self._words and not tail):
                return Verdict(True, "affix", head.span(), True)
        if tail and tail.group().lower() in self._suffixes:
            return Verdict(True, "affix", tail.span(), True)
        return None


def read_prefix(sentence: Sentence, index: int) -> None:
    verdict = Verdict(True, "affix", sentence.span(index), True)
    sentence.cues[index] = verdict
    word = index + 1 + ("colon" in sentence.units[index + 1].roles)
    outer = sentence.verdicts[word]
    if outer and outer.negated:
        after_not = "not" in sentence.units[sentence.find(index, {"boundary"}, -1)].roles
        verdict = verdict.spared(False, "double") if after_not else verdict.doubted()
    sentence.verdicts[word] = verdict


def read_suffix(sentence: Sentence, index: int) -> None:
    """Tell "pain free" and "seizure-free period" from "free fluid"."""
    units = sentence.units
    hyphen = "-" in sentence.gap(index)
    if not units[index - 1].roles.isdisjoint(("function", "affirming", "articles")):
        return
    ends_phrase = not sentence.is_content(index + 1) or "states" in units[index + 1].roles
    is_predicate = "be" in units[sentence.skip(index - 2, {"adverbs"}, -1)].roles
    if not hyphen and (units[index].text == "less" or not (ends_phrase or is_predicate)):
        return
    first = index - 1
    if "joiner" in units[first - 1].roles and "-" in sentence.gap(first - 1):
        first -= 2
    outer = sentence.verdicts[index - 1]
    verdict = Verdict(True, "affix", sentence.span(index), True)
    if outer and outer.negated:
        verdict = verdict.spared(True, "double")
    sentence.cues[index] = verdict
    sentence.paint(first, index, verdict)
