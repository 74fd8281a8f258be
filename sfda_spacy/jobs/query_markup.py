"""Time entities inside a cell, written as `since {May|Month-Of-Year} {2019|Year}`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..errors import Place, RecordError, suggest
from ..types import Annotation
from .query_keys import GAP, Entity

_ENTITY = re.compile(r"\{([^{}|]+)\|([^{}|]*)\}")


def writable(text: str, entities: Iterable[Annotation]) -> tuple[Entity, ...]:
    """Those of the entities that the markup can express."""
    kept: list[Entity] = []
    for item in sorted(entities, key=lambda item: item.start):
        words = text[item.start : item.end]
        plain = words and not (GAP.match(words) or GAP.match(words[-1]) or set(words) & set("{|}"))
        if plain and (not kept or kept[-1][1] <= item.start):
            kept.append((item.start, item.end, item.label))
    return tuple(kept)


def mark(text: str, entities: Sequence[Entity]) -> str:
    for start, end, label in reversed(entities):
        text = f"{text[:start]}{{{text[start:end]}|{label}}}{text[end:]}"
    return text


def unmark(cell: str, text: str, place: Place) -> list[Entity]:
    """The entities that `cell` marks in `text`. Spaces may differ between the two."""
    gaps = {index for gap in GAP.finditer(text) for index in range(*gap.span())}
    offsets = [index for index in range(len(text)) if index not in gaps]
    wanted, cell = GAP.sub("", text), GAP.sub("", cell)
    read, reached, found = "", 0, []
    for match in _ENTITY.finditer(cell):
        read += cell[reached : match.start()]
        reached = match.end()
        if wanted.startswith(match[0], len(read)):
            read += match[0]
        else:
            found.append((len(read), len(read) + len(match[1]), match[2]))
            read += match[1]
    if read + cell[reached:] != wanted:
        raise RecordError(
            place,
            "the entities cell differs from the text in more than its marks. "
            "Write each entity as {words|Type}, and change nothing else.",
        )
    return [(offsets[start], offsets[end - 1] + 1, label) for start, end, label in found]


def known_type(label: str, types: Iterable[str], place: Place) -> str:
    """The type's own spelling. Case, spaces and hyphens do not matter."""
    spellings = {re.sub(r"[\W_]", "", name).lower(): name for name in types}
    if name := spellings.get(re.sub(r"[\W_]", "", label).lower()):
        return name
    raise RecordError(place, f"an entity's type is unknown. {suggest(label, spellings.values())}")
