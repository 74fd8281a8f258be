"""Saving and loading a predictor of any kind, and opening a source model."""

from __future__ import annotations

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Predictor
from sfda_spacy.core.task import ModelOptions, Task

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


def open_source(task: Task, name: str, options: ModelOptions) -> Any:
    """Open a checkpoint, or the model in a pipeline that `sfda adapt` or `spacy train` saved."""
    pipeline = Path(name)
    if (pipeline / "model" / "config.cfg").is_file():
        pipeline /= "model"
    saved = {path.parents[1].name: path.parent for path in pipeline.glob(f"*/model/{_KIND_FILE}")}
    if not saved:
        return task.open_model(name, options)

    from spacy.util import load_config

    from .transformer import Transformer

    components = load_config(pipeline / "config.cfg")["components"]
    own = [saved[key] for key in saved if components.get(key, {}).get("factory") == task.factory]
    folders = own or list(saved.values())
    if len(folders) > 1:
        raise SfdaError(f"{name} holds several models. Pass one's folder, such as {folders[0]}.")
    model: Any = load_predictor(folders[0])
    if not hasattr(model, "configure"):
        raise SfdaError(
            f'{name} holds a model of the kind "{model.kind}", which cannot be adapted further. '
            "Pass the pipeline or checkpoint that it was made from."
        )
    if options.markers or options.negated_label or options.marker_spaces is not None:
        raise SfdaError(
            f"{name} is a pipeline, and knows its markers and labels. Leave out the settings "
            "checkpoint.markers, marker_spaces and negated_label."
        )
    if not isinstance(model, Transformer):
        return model if own else task.open_model(name, options)
    layout = model.layout
    longest = min(options.max_length or layout.max_length, layout.max_length)
    if own:
        model.layout = replace(layout, max_length=longest, normalize=options.normalize)
        model.encoder = model.layout.encoder(model.tokenizer)
        return model
    # Another task's model is a plain checkpoint, as one of negation is for assertion.
    known: dict[str, Any] = {"markers": " ".join(layout.markers), "max_length": longest}
    options = replace(options, marker_spaces=layout.marker_spaces, **known)
    return task.open_model(str(folders[0]), options)
