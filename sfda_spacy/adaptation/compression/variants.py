"""Variants of the user's sentences, for a teacher to label and a student to learn from."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from sfda_spacy.core.records import Instance

# Longer variants cost the teacher more and teach no more.
MARGIN = 120
_SWAPPED = re.compile(r"\b[a-z]{5,}\b")
_SWAPPED_SHARE = 0.4

Parts = tuple[str, str, str]


def word_variants(own: Sequence[Instance], tokenizer: Any, random: Random) -> Iterator[Instance]:
    """Without end: passages in which words give way to the tokenizer's own with the same ending.

    Any verb or noun can be an event, so the student must meet words that the user's text lacks.
    """
    texts = tokenizer.decode_batch([[piece] for piece in range(tokenizer.get_vocab_size())])
    pieces = [(n, text.strip()) for n, text in enumerate(texts) if _SWAPPED.fullmatch(text.strip())]
    spelt = tokenizer.encode_batch([f" {word}" for _, word in pieces], add_special_tokens=False)
    alike = defaultdict(list)
    for (piece, word), encoding in zip(pieces, spelt, strict=True):
        if encoding.ids == [piece]:
            alike[word[-2:]].append(word)

    def swapped(word: re.Match[str]) -> str:
        others = alike.get(word[0][-2:])
        return random.choice(others) if others and random.random() < _SWAPPED_SHARE else word[0]

    while True:
        yield Instance(_SWAPPED.sub(swapped, random.choice(own).context))


def parts_of(item: Instance) -> Parts:
    """The text before, in and after the focus, cut to whole words within the margin."""
    start, end = item.focus[0]
    left, right = item.context[:start], item.context[end:]
    if len(left) > MARGIN:
        left = left[-MARGIN:].partition(" ")[2]
    if len(right) > MARGIN:
        right = right[:MARGIN].rpartition(" ")[0]
    return left, item.context[start:end], right
