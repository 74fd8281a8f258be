"""Building examples from the wording in `stress_templates.yml`."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import yaml

from .examples import Example, Mark

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_MARK = re.compile(r"\[(\S+) ([^\]]+)\]")


@cache
def wording() -> dict[str, Any]:
    path = Path(__file__).with_name("stress_templates.yml")
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def fill(template: str, random: Random, mention: str = "") -> Example:
    first, *rest = _MARK.split(_CHOICE.sub(lambda m: random.choice(m[1].split("|")), template))
    text, marks = first, []
    for label, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        words = words.replace("{m}", mention)
        marks.append(Mark(len(text), len(text) + len(words), label))
        text += words + after
    return Example(text, tuple(marks))


def extend(example: Example, ending: Example) -> Example:
    """Go on with the sentence where its full stop was."""
    stop = max([len(example.text.rstrip(" \t\r\n.,;:!?")), *(mark.end for mark in example.marks)])
    moved = ending.edit(0, 0, example.text[:stop])
    return Example(moved.text + ".", example.marks + moved.marks)


def with_clause(example: Example, clause: str, random: Random) -> Example:
    """Put an unrelated clause before or after the sentence."""
    if random.random() < 0.5:
        return extend(example, Example(f"; {clause}"))
    return example.edit(0, 0, f"{clause[0].upper()}{clause[1:]}; ")
