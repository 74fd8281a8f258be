"""Saving a pipeline without the words that it has read, which spaCy keeps in its vocabulary."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.strings import StringStore


class Discreet:
    """A component that keeps any pipeline which holds it from saving the words of notes.

    A factory would be the place for that, but `add_pipe(..., source=...)` calls none. All that
    spaCy does to every component that it adds is to set its name, so that is where we step in.
    """

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name
        if isinstance(nlp := sys._getframe(1).f_locals.get("self"), Language):
            vars(nlp).update(to_disk=partial(_to_disk, nlp), to_bytes=partial(_to_bytes, nlp))


def _to_disk(nlp: Language, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
    exclude = list(exclude)
    type(nlp).to_disk(nlp, path, exclude=[*exclude, "strings"])
    needed = _needed_strings(nlp)
    if {"vocab", "strings"}.isdisjoint(exclude):
        needed.to_disk(Path(path, "vocab", "strings.json"))
    # An entity linker's knowledge base writes a copy of its own.
    for name in nlp.component_names:
        if (copy := Path(path, name, "kb", "strings.json")).is_file():
            needed.to_disk(copy)


def _to_bytes(nlp: Language, *, exclude: Iterable[str] = ()) -> bytes:
    exclude = list(exclude)
    packed = type(nlp).to_bytes(nlp, exclude=[*exclude, "strings"])
    if not {"vocab", "strings"}.isdisjoint(exclude):
        return packed
    parts: Any = srsly.msgpack_loads(packed)
    vocab: Any = srsly.msgpack_loads(parts["vocab"])
    vocab["strings"] = _needed_strings(nlp).to_bytes()
    return srsly.msgpack_dumps(parts | {"vocab": srsly.msgpack_dumps(vocab)})


def _needed_strings(nlp: Language) -> StringStore:
    """Those that components know only by their hashes. Rules add their own when they are loaded."""
    strings = nlp.vocab.strings
    needed = [strings[key] for key in getattr(nlp.vocab.vectors, "key2row", ()) if key in strings]
    for _, component in nlp.components:
        needed += [label for label in getattr(component, "labels", ()) if isinstance(label, str)]
        for listing in ("get_entity_strings", "get_alias_strings"):
            needed += getattr(getattr(component, "kb", None), listing, list)()
    return StringStore(needed)
