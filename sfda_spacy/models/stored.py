"""Saving and loading a predictor of any kind."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Protocol

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Predictor

# Named, not imported, so that a pipeline pays only for the backend that it uses.
_KINDS = {
    "transformer": ("transformer", "Transformer"),
    "int8": ("int8", "Int8"),
    "gated": ("gate", "Gated"),
    "student": ("student", "Student"),
    "ensemble": ("ensemble", "Ensemble"),
    "crf": ("crf", "CrfTagger"),
}
_KIND_FILE = "kind.txt"


class StoredPredictor(Predictor, Protocol):
    """A predictor that a pipeline can hold. Others register their `from_disk` under `kind`."""

    kind: str

    def to_disk(self, folder: Path) -> None: ...


def save_predictor(predictor: StoredPredictor, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    predictor.to_disk(folder)
    (folder / _KIND_FILE).write_text(predictor.kind, encoding="utf-8")


def load_predictor(folder: Path) -> StoredPredictor:
    kind = (folder / _KIND_FILE).read_text(encoding="utf-8").strip()
    if kind not in _KINDS:
        if kind in registry.predictors:
            return registry.predictors.get(kind)(folder)
        raise SfdaError(
            f'{folder} holds a model of the unknown kind "{kind}". Upgrade sfda_spacy, or install '
            "the package that provides it."
        )
    module, name = _KINDS[kind]
    return getattr(import_module(f".{module}", __package__), name).from_disk(folder)
