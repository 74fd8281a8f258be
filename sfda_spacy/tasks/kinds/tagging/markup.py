"""Spans inside a cell: time entities as `since {May|Month-Of-Year}`, events as `she {fell}`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sfda_spacy.core.errors import Place, RecordError, suggest
from sfda_spacy.core.records import Annotation
from sfda_spacy.evaluation.sheets.keys import GAP, Entity

_MARK = re.compile(r"\{([^{}|]+)(?:\|([^{}|]*))?\}")


@dataclass(frozen=True)
class Markup:
    """How a task's spans stand in the sheet's `column`. A mark leaves out an `implied` type."""

    column: str
    form: str
    types: Sequence[str]
    implied: str | None = None


def writable(text: str, entities: Iterable[Annotation]) -> tuple[Entity, ...]:
    """Those of the entities that the markup can express."""
    kept: list[Entity] = []
    for item in sorted(entities, key=lambda item: item.start):
        words = text[item.start : item.end]
        plain = words and not (GAP.match(words) or GAP.match(words[-1]) or set(words) & set("{|}"))
        if plain and (not kept or kept[-1][1] <= item.start):
            kept.append((item.start, item.end, item.label))
    return tuple(kept)


def mark(text: str, entities: Sequence[Entity], markup: Markup) -> str:
    for start, end, label in reversed(entities):
        kind = "" if label == markup.implied else f"|{label}"
        text = f"{text[:start]}{{{text[start:end]}{kind}}}{text[end:]}"
    return text


def unmark(cell: str, text: str, markup: Markup, place: Place) -> list[Entity]:
    """The entities that `cell` marks in `text`. Spaces may differ between the two."""
    gaps = {index for gap in GAP.finditer(text) for index in range(*gap.span())}
    offsets = [index for index in range(len(text)) if index not in gaps]
    wanted, cell = GAP.sub("", text), GAP.sub("", cell)
    read, reached, found = "", 0, []
    for match in _MARK.finditer(cell):
        read += cell[reached : match.start()]
        reached = match.end()
        label = markup.implied if match[2] is None else match[2]
        if label is None or wanted.startswith(match[0], len(read)):
            read += match[0]
        else:
            found.append((len(read), len(read) + len(match[1]), label))
            read += match[1]
    if read + cell[reached:] != wanted:
        raise RecordError(
            place,
            f"the {markup.column} cell differs from the text in more than its marks. "
            f"Write {markup.form}, and change nothing else.",
        )
    return [(offsets[start], offsets[end - 1] + 1, label) for start, end, label in found]


def known_type(label: str, types: Iterable[str], place: Place) -> str:
    """The type's own spelling. Case, spaces and hyphens do not matter."""
    spellings = {re.sub(r"[\W_]", "", name).lower(): name for name in types}
    if name := spellings.get(re.sub(r"[\W_]", "", label).lower()):
        return name
    raise RecordError(place, f"an entity's type is unknown. {suggest(label, spellings.values())}")
