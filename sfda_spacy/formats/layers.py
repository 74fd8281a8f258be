"""The layers and attributes that tasks declare, as readers and writers need them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from sfda_spacy.core.records import Layer, Record, Relation
from sfda_spacy.core.task import declared_layers

from .fields import columns

# The layers that corpus formats such as TimeML have words for, in the order of all output.
SPANS, TIMES, EVENTS, RELATIONS = "spans", "times", "events", "relations"
_RANKS = {SPANS: 0, TIMES: 1, EVENTS: 2, RELATIONS: 4}
# A span of any layer can be judged for negation, and every format has a place for that.
NEGATION: Mapping[str, type] = {"negated": bool, "cue": str}


def declared() -> Mapping[str, Layer]:
    """Every layer by its name, with the attributes of all the tasks that share it."""
    return _declared(_registered())


def _registered() -> int:
    """Importing this reads every installed package's entry points, which `find` does not need."""
    import catalogue

    return len(catalogue.REGISTRY)


@lru_cache(maxsize=1)
def _declared(registered: int) -> dict[str, Layer]:
    merged: dict[str, Layer] = {}
    for layer in _of_tasks(registered):
        first = merged.get(layer.name, layer)
        merged[layer.name] = replace(first, attributes={**layer.attributes, **first.attributes})
    return merged


@lru_cache(maxsize=1)
def _of_tasks(registered: int) -> list[Layer]:
    """Of the tasks that share a layer, the one that judges negation alone comes first."""
    return sorted(
        declared_layers(),
        key=lambda layer: (_RANKS.get(layer.name, 3), layer.attributes != NEGATION),
    )


def extensions_of(name: str) -> list[Mapping[str, str]]:
    """The Span extensions of each task on a layer. Events are judged as mentions are."""
    name = SPANS if name == EVENTS else name
    found = [one.extensions for one in _of_tasks(_registered()) if one.name == name]
    return [{**found[0], **one} for one in found] or [{}]


def layer_named(name: str) -> Layer:
    """A component may also write a layer that no task declares."""
    return declared().get(name) or Layer(name, f"sfda_{name}", name)


def layers_of(record: Record) -> list[tuple[str, tuple[Any, ...]]]:
    return sorted(record.layers.items(), key=lambda entry: _RANKS.get(entry[0], 3))


def holds_links(name: str, items: tuple[Any, ...]) -> bool:
    return isinstance(items[0], Relation) if items else bool(layer_named(name).links)


def key_of(name: str, layer: Layer, names: list[str]) -> str | None:
    """The column or key that holds one of a layer's texts or attributes."""
    found = (columns.named(names, spelling) for spelling in (name, *layer.aliases.get(name, ())))
    return next((names[places[0]] for places in found if places), None)


def paired(names: Iterable[Any]) -> dict[str, str]:
    """For a row that holds a task's several texts and no `text`: the column of each."""
    names = [name for name in names if isinstance(name, str)]
    for layer in declared().values() if len(names) > 1 else ():
        found = {text: key for text in layer.texts if (key := key_of(text, layer, names))}
        if found and len(found) == len(layer.texts):
            return found
    return {}


def has_own_text(record: Record) -> bool:
    """False where the text only joins the record's several texts, which are written instead."""
    parts = record.extra.values() if "\n" in record.text else ()
    if not any(isinstance(part, str) and record.text.startswith(part + "\n") for part in parts):
        return True
    return record.text != "\n".join(str(record.extra[key]) for key in paired(record.extra).values())
