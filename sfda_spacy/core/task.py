"""What every task provides. `tasks/kinds/` fills most of it in for the common shapes."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from .errors import SfdaError, suggest
from .records import Annotation, Instance, Layer, Predictor, Record, Scores


@dataclass(frozen=True)
class ModelOptions:
    """How to read a checkpoint. None leaves the choice to the checkpoint's own files."""

    normalize: bool = True
    max_length: int | None = None
    markers: str | None = None
    marker_spaces: bool | None = None
    negated_label: str | None = None


@dataclass(frozen=True)
class Wording:
    """How messages and reports speak of a task.

    `units` are what a model is asked about, and `finds` (or one `find`) what it looks for.
    `nothing` says why an input can have no unit, and `definition` tells a reader of the report what
    the answers mean.
    """

    units: str
    find: str
    finds: str
    nothing: str = "the task finds nothing to label in it."
    definition: str = ""


class Labeller(Protocol):
    """A model and rules, either of which may be absent, and the way to join their answers.

    `trust` holds the weights of that join, as plain data. Implementations are dataclasses.
    """

    model: Any
    rules: Any
    trust: dict[str, float]
    threshold: float
    labels: Sequence[str]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]: ...

    def label(self, records: Sequence[Record]) -> list[Record]: ...

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        """What the rules make of each instance, as one of a few names. No model is asked."""


class Task:
    """One kind of question about text. Its module is imported often, so it loads nothing heavy.

    Its folder may hold `recipes/*.cfg`, `base.cfg` and `train.cfg`, which stand above the shared
    ones in `configs/`, and `stress.yml`.

    This is what every task answers. A command that needs more declares a Protocol for it, such as
    `Scored` for `evaluate`, and a task takes part by having that Protocol's methods.
    """

    name: str
    layer: Layer
    wording: Wording
    folder: Path
    # The kind of checkpoint, and the default of `--model` if there is one.
    head: str
    checkpoint = ""
    # The component with a model, and the one without.
    factory: str
    rules_factory = ""
    builtin_rules: Sequence[str] = ()
    # Whether the rules do the whole task, where others only shift a model's odds.
    standalone_rules = False
    # Whether it answers about the spans that `--terms` and `--mentions` find.
    takes_mentions = False
    # The output formats that can hold nothing but the answers of a task like this.
    formats: Sequence[str] = ()
    # Of a pipeline's tasks, the lowest leads the result of `evaluate`.
    rank = 50
    # The criterion behind the default strategy of `query`, if it is not the shared one.
    query_criterion = ""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # `inspect` cannot find the file of a class from `--code`, which is in no imported module.
        # One from a notebook has no file, and gets the folder of `core`, where no config lies.
        cls.folder = Path(sys._getframe(1).f_globals.get("__file__", __file__)).resolve().parent

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        """The questions that a record holds, without targets."""
        raise NotImplementedError

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        """The questions that a record has labels for, with their targets."""
        raise NotImplementedError

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        """An instance and its target as an annotated record, with confidence and origin."""
        raise NotImplementedError

    def labels(self, records: Sequence[Record]) -> list[str]:
        """The labels of a model to be trained on these records."""
        raise NotImplementedError

    def without_labels(self, record: Record) -> Record:
        """What a pipeline is shown when it is judged on this task."""
        return without_labels(record)

    def open_model(self, name: str, options: ModelOptions) -> Any:
        """Load a source checkpoint. Refuses one whose labels do not fit."""
        raise NotImplementedError

    def load_rules(self, sources: Sequence[str]) -> Any:
        raise SfdaError(f"The {self.name} task takes no rules. Leave component.rules empty.")

    def rules_from_data(self, data: dict[str, Any]) -> Any:
        """The inverse of the rules' `to_data`."""
        raise NotImplementedError

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        raise NotImplementedError

    def open_teacher(self, name: str, labels: Sequence[str]) -> Predictor:
        """A further witness, which answers with the source model's labels."""
        teacher = self.open_model(name, ModelOptions())
        if list(teacher.labels) != list(labels):
            raise SfdaError(f"{name} cannot be the teacher: its labels are not the model's.")
        return teacher


def get_task(name: str) -> Task:
    from . import registry

    if name not in registry.tasks:
        raise SfdaError(f'There is no task "{name}". {suggest(name, registry.tasks.get_all())}')
    return registry.tasks.get(name)()


def all_tasks() -> list[Task]:
    """Plugins included."""
    from . import registry

    return [make() for make in registry.tasks.get_all().values()]


def declared_layers() -> list[Layer]:
    """The layer of every task. Tasks can share a layer's name."""
    return [task.layer for task in all_tasks()]


def is_linked(layer: Layer) -> bool:
    """Whether a layer holds relations, or the spans that another layer relates."""
    return bool(layer.links) or any(other.links == layer.name for other in declared_layers())


def without_labels(record: Record) -> Record:
    """The text, its date and the places of its mentions."""
    spans = bare_spans(record.spans)
    return Record(
        record.text,
        record.id,
        spans=spans,
        excerpt=record.excerpt,
        place=record.place,
        date=record.date,
    )


def bare_spans(spans: tuple[Annotation, ...] | None) -> tuple[Annotation, ...] | None:
    return spans and tuple(Annotation(span.start, span.end, span.label) for span in spans)


def provenance(instance: Instance) -> dict[str, Any]:
    return {"origin": instance.origin, "confidence": round(instance.confidence, 6)}
