"""The part of speech at each character, from a spaCy tagger or else from word lists and endings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import yaml

from sfda_spacy.core.errors import SfdaError

CLASSES = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB"),
)
USUAL_TAGGER = "en_core_web_sm"
_TOKEN = re.compile(r"\w+|\S")

Tagger = Callable[[Sequence[str]], Iterator[Any]]


def open_tagger(name: str | None, warn: Callable[[str], None]) -> Tagger:
    if name is None and not spacy.util.is_package(USUAL_TAGGER):
        warn(
            f"The spaCy pipeline {USUAL_TAGGER} is not installed, so parts of speech are guessed "
            "from word lists and endings. Install it, or name another as the objective's tagger."
        )
        return _by_rule
    try:
        nlp = spacy.load(name or USUAL_TAGGER, exclude=["parser", "ner", "lemmatizer"])
    except OSError:
        raise SfdaError(f'The tagger "{name}" is no installed spaCy pipeline or folder.') from None
    if not nlp("They saw it.").has_annotation("POS"):
        raise SfdaError(f'The tagger "{name}" sets no parts of speech.')
    return lambda texts: (
        _painted(doc.text, ((token.idx, len(token), token.pos_) for token in doc))
        for doc in nlp.pipe(texts)
    )


def _by_rule(texts: Sequence[str]) -> Iterator[Any]:
    data = yaml.safe_load(Path(__file__).with_suffix(".yml").read_text(encoding="utf-8"))
    listed = {word: name for name, words in data["words"].items() for word in words.split()}
    endings = {name: tuple(ends.split()) for name, ends in data["endings"].items()}

    def guess(word: str, first: bool) -> str:
        lower = word.lower()
        if not word[0].isalpha():
            return "NUM" if word[0].isdigit() else "PUNCT"
        if lower in listed or (word[0].isupper() and not first):
            return listed.get(lower, "PROPN")
        return next((name for name, ends in endings.items() if lower[2:].endswith(ends)), "NOUN")

    for text in texts:
        words = enumerate(_TOKEN.finditer(text))
        yield _painted(text, ((m.start(), len(m[0]), guess(m[0], not n)) for n, m in words))


def _painted(text: str, tokens: Iterable[tuple[int, int, str]]) -> Any:
    classes = np.zeros(len(text), dtype=np.int8)
    for start, length, name in tokens:
        classes[start : start + length] = CLASSES.index(name) if name in CLASSES else 0
    return classes
