"""The English text that teaches every flag. It is model-written and model-labelled.

A line is one example, in which `\\n` is a line break, `[fever|negated,historical]` is a mention
with its flags, and `[fever]` one without any.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from sfda_spacy.context.flags import FLAGS
from sfda_spacy.core.records import Annotation, Instance, Record

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# It reads a hundred languages where the default reads fifty, and takes three times as long.
WIDER_ENCODER = "FacebookAI/xlm-roberta-base"

_MARK = re.compile(r"\[([^\]|]+)(?:\|([a-z_,]+))?\]")
_MARKED_WORDS = re.compile(r"(?<=\[)[^\]|]+")
_FITS_A_MARK = re.compile(r"[^][|\\\n]{2,40}")


def marked_record(line: str) -> Record:
    """One line in the format of the teaching text."""
    line, text, spans, done = line.replace("\\n", "\n"), "", [], 0
    for mark in _MARK.finditer(line):
        text += line[done : mark.start()]
        flags = {flag: flag in (mark[2] or "").split(",") for flag in FLAGS}
        spans.append(Annotation(len(text), len(text + mark[1])).with_attributes(**flags))
        text, done = text + mark[1], mark.end()
    return Record(text + line[done:], spans=tuple(spans), excerpt=True)


@cache
def teaching_text() -> tuple[str, ...]:
    files = sorted(Path(__file__).parent.glob("*.txt"))
    return tuple(line for path in files for line in path.read_text("utf-8").splitlines())


def teaching_instances(task: Any, lines: Iterable[str]) -> Iterator[Instance]:
    for line in lines:
        for item in task.gold(marked_record(line), task.choices):
            yield replace(item, origin="counterfactual")


def with_mentions(mentions: Iterable[str], random: Random) -> Iterator[str]:
    """The lines of the text in random order, with these mentions in the place of their own."""
    if fitting := list(filter(_FITS_A_MARK.fullmatch, mentions)):
        for line in random.sample(teaching_text(), len(teaching_text())):
            yield _MARKED_WORDS.sub(lambda _: random.choice(fitting), line)


def is_built_in(model: Any) -> bool:
    """Whether a model is the built-in source, or was adapted from it."""
    return getattr(getattr(model, "layout", None), "reads", None) == "span"
