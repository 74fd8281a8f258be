"""Candidate mentions for text that comes without any: short runs of content words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from spacy.lang.en.stop_words import STOP_WORDS

from .records import Annotation
from .text import plain

LABEL = "CANDIDATE"
_LONGEST = 3
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_CLINICAL_STOP_WORDS = """
    patient patients pt denies denying deny reports report has shows show showing reveals reveal
    demonstrates presents complains states notes endorses remains appears seen found evidence sign
    signs history negative positive absent absence present presence free normal today yes known
"""
_SKIPPED = STOP_WORDS | set(_CLINICAL_STOP_WORDS.split())


def candidate_mentions(text: str) -> tuple[Annotation, ...]:
    """Good enough to adapt on, and no replacement for an entity recogniser."""
    return tuple(
        Annotation(run[-_LONGEST:][0].start(), run[-1].end(), LABEL) for run in _runs(plain(text))
    )


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        lower = word.group().lower()
        content = (
            len(lower) > 2 and lower not in _SKIPPED and not lower.endswith(("ed", "ly", "'t"))
        )
        if run and not (content and text[run[-1].end() : word.start()] == " "):
            yield run
            run = []
        if content:
            run.append(word)
    if run:
        yield run
