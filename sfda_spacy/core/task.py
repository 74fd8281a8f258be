"""What every task provides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from . import registry
from .errors import SfdaError, suggest
from .records import Instance, Layer, Predictor, Record, Scores

if TYPE_CHECKING:
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout


@dataclass(frozen=True)
class ModelOptions:
    """How to read a checkpoint. None leaves the choice to the checkpoint's own files."""

    normalize: bool = True
    max_length: int | None = None
    marker_spaces: bool | None = None
    negated_label: str | None = None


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


@runtime_checkable
class Task(Protocol):
    """`factory` names the component with a model, and `rules_factory` the one without."""

    name: str
    layer: Layer
    head: str
    checkpoint: str
    factory: str
    rules_factory: str

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        """The questions that a record holds, without targets."""

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        """The questions that a record has labels for, with their targets."""

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        """An instance and its target as an annotated record, with confidence and origin."""

    def labels(self, records: Sequence[Record]) -> list[str]:
        """The labels of a model to be trained on these records."""

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        """How to use a checkpoint for this task. Refuses one whose labels do not fit."""

    def load_rules(self, sources: Sequence[str]) -> Any: ...

    def rules_from_data(self, data: dict[str, Any]) -> Any: ...

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller: ...


def provenance(instance: Instance) -> dict[str, Any]:
    return {"origin": instance.origin, "confidence": round(instance.confidence, 6)}


def open_model(task: Task, name: str, options: ModelOptions) -> Any:
    """Load a source checkpoint for a task."""
    if task.head == "pair":
        from sfda_spacy.tasks.ordering.model.predictor import PairModel

        return PairModel.open(name, options.max_length, options.normalize)
    from sfda_spacy.models.checkpoint import open_classifier
    from sfda_spacy.models.transformer import Transformer

    checkpoint = open_classifier(name, task.head)
    return Transformer(checkpoint, task.layout(checkpoint, options))


def get_task(name: str) -> Task:
    known = registry.tasks.get_all()
    if name not in known:
        raise SfdaError(f'There is no task "{name}". {suggest(name, known)}')
    return known[name]()


def declared_layers() -> list[Layer]:
    """The layer of every task, plugins included. Tasks can share a layer's name."""
    return [make().layer for make in registry.tasks.get_all().values()]
