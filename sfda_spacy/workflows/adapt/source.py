"""Which source model an adaptation starts from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from sfda_spacy.adaptation.teaching.source import built_in_source
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import ModelOptions, Task
from sfda_spacy.models.checkpoint import is_encoder
from sfda_spacy.models.stored import open_source


@runtime_checkable
class Growing(Protocol):
    """A task whose source model can be given the labels of new records, with the same answers."""

    def fit_labels(self, model: Any, records: Sequence[Record]) -> Any: ...


@runtime_checkable
class Teachable(Protocol):
    """A task whose labels the teaching text has, so that a bare encoder can become its source."""

    def default_source(self, english: bool) -> str: ...


def checkpoint_for(task: Task, model: str | Path | None, english: bool = True) -> str:
    if isinstance(task, Teachable) and not model:
        return task.default_source(english)
    if name := model or task.checkpoint:
        return str(name)
    raise SfdaError(
        f"The {task.name} task has no official checkpoint. Pass one with --model. "
        f"`sfda train {task.name}` makes one."
    )


def open_checkpoint(task: Task, name: str, config: Mapping[str, Any]) -> Any:
    options = ModelOptions(**{k: v for k, v in config["checkpoint"].items() if k != "use"})
    if not (isinstance(task, Teachable) and is_encoder(name)):
        return open_source(task, name, options)
    if replace(options, normalize=True, max_length=None) != ModelOptions():
        raise SfdaError(f"{name} is a bare encoder, with no markers or labels for [checkpoint].")
    model = built_in_source(task, name, config["hardware"])
    longest = min(options.max_length or model.layout.max_length, model.layout.max_length)
    return model.with_layout(normalize=options.normalize, max_length=longest)
