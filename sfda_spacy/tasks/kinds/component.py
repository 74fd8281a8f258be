"""What the components share: batching, loading, saving, and training with `spacy train`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.adaptation.run import inducible
from sfda_spacy.core.docs import bare_record, batches, doc_of
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Record
from sfda_spacy.core.saving import Discreet
from sfda_spacy.core.task import Labeller, ModelOptions, declared_layers, get_task
from sfda_spacy.models.batching import by_length
from sfda_spacy.models.stored import load_predictor, save_predictor
from sfda_spacy.storage import check_version
from sfda_spacy.storage.migrations import migrated_trust

# Bounds the memory that a batch of long documents takes.
TOKENS_IN_BATCH = 100_000


class Component(Discreet, ABC):
    """Runs a task's labeller on documents. With `checkpoint=None` it has rules alone.

    spaCy calls a factory before `from_disk`, so nothing is read here until it is needed: a saved
    pipeline depends on neither its checkpoint nor its rule files.

    `label` gives every answer. `question` and `set_annotations` carry its records from and to a
    Doc, and `collect` reads back what later components have left of them.
    """

    task_name: str
    factory_name = ""
    scorer: Callable[..., dict[str, Any]] | None = None

    def __init__(
        self, name: str, rules: Sequence[str], threshold: float, checkpoint: dict[str, Any] | None
    ) -> None:
        if not 0 <= threshold <= 1:
            raise SfdaError(f"{name}: threshold is {threshold}, but must lie between 0 and 1.")
        if checkpoint is None and not rules:
            raise SfdaError(f"{name}: rules is empty, and this component has nothing but rules.")
        known = ["name", *(option.name for option in fields(ModelOptions))]
        for key in (checkpoint or {}).keys() - known:
            raise SfdaError(f'{name}: checkpoint has no setting "{key}". {suggest(key, known)}')
        self.name = name
        self.task = get_task(self.task_name)
        self.rule_sources = list(rules)
        self.threshold = threshold
        self.checkpoint = checkpoint
        self._labeller: Labeller | None = None
        self._saved: Mapping[str, Any] | None = None
        self.register_extensions()

    @property
    def labeller(self) -> Labeller:
        if self._labeller is None:
            if self.checkpoint is not None:
                raise SfdaError(
                    f"{self.name} has no model yet. Call nlp.initialize() to load its checkpoint, "
                    "or add it from an adapted pipeline with nlp.add_pipe(..., source=...)."
                )
            self._labeller = self._build(None)
        self._configure(self._labeller)
        return self._labeller

    @labeller.setter
    def labeller(self, labeller: Labeller) -> None:
        self._labeller = labeller

    @property
    def labels(self) -> tuple[str, ...]:
        """Loads nothing, because spaCy asks before `from_disk`."""
        return tuple(self._labeller.labels if self._labeller else self.task.labels([]))

    def initialize(self, get_examples: Any = None, *, nlp: Any = None) -> None:
        """Load the checkpoint. A model that is already here, adapted perhaps, stays."""
        if self._labeller is None and self.checkpoint is not None:
            options = dict(self.checkpoint)
            name = options.pop("name", None) or self.task.checkpoint
            if not name:
                raise SfdaError(
                    f"{self.name}: the {self.task_name} task has no official checkpoint. Name one "
                    f"as checkpoint.name. `sfda train {self.task_name}` makes one."
                )
            model = self.task.open_model(str(name), ModelOptions(**options))
            self._labeller = self._build(model)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in batches(stream, batch_size, TOKENS_IN_BATCH, len):
            self.set_annotations(docs, self.predict(docs))
            yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Record]:
        return self.label([self.question(doc) for doc in docs])

    def label(self, records: Sequence[Record]) -> list[Record]:
        return list(self.labeller.label(records))

    def question(self, doc: Doc) -> Record:
        return bare_record(doc)

    @abstractmethod
    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None: ...

    @abstractmethod
    def collect(self, doc: Doc, record: Record) -> Record:
        """The record, with this task's answers as they stand in the document."""

    def register_extensions(self) -> None:  # noqa: B027
        """Called in every process that the component reaches."""

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return self.scorer(examples, component=self) if self.scorer else {}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        state: dict[str, Any] = {"format": FORMAT_VERSIONS["pipeline"]}
        if self._labeller is not None or self.checkpoint is None:
            labeller = self.labeller
            state["rule_sources"] = self.rule_sources
            state["rules"] = labeller.rules.to_data() if labeller.rules else None
            state["trust"] = labeller.trust
            if induced := getattr(labeller, "induced", None):
                state["induced"] = induced.to_data()
            if labeller.model is not None:
                save_predictor(labeller.model, folder / "model")
        srsly.write_json(folder / "state.json", state)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = Path(path)
        state: Any = srsly.read_json(folder / "state.json")
        check_version("pipeline", state.get("format"), folder)
        if on_load := vars(self).pop("on_load", None):
            on_load(folder)
        if "rules" not in state:
            return self
        self._saved, self._labeller = state, None
        # Stored rules are compiled on first use. Those overridden in `spacy.load` are checked now.
        if self.checkpoint is not None:
            self._labeller = self._build(load_predictor(folder / "model"))
        elif state["rule_sources"] != self.rule_sources:
            self._labeller = self._build(None)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
            content = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
        return srsly.msgpack_dumps(content)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        files: Any = srsly.msgpack_loads(data)
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            for relative, content in files.items():
                path = (folder / relative).resolve()
                if not path.is_relative_to(folder):
                    raise SfdaError(f"{self.name}: these bytes are not a saved component.")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            return self.from_disk(folder)

    def __getstate__(self) -> tuple[dict[str, Any], bytes]:
        return self.__dict__ | {"_labeller": None, "_saved": None}, self.to_bytes()

    def __setstate__(self, state: tuple[dict[str, Any], bytes]) -> None:
        self.__dict__.update(state[0])
        self.from_bytes(state[1])
        self.register_extensions()

    def _configure(self, labeller: Labeller) -> None:
        labeller.threshold = self.threshold

    def _build(self, model: Any) -> Labeller:
        saved, self._saved = self._saved or {}, None
        if saved.get("rule_sources") == self.rule_sources:
            rules = saved["rules"] and self.task.rules_from_data(saved["rules"])
        else:
            rules = self.task.load_rules(self.rule_sources) if self.rule_sources else None
        labeller: Any = self.task.labeller(model, rules)
        if "induced" in saved:
            labeller.induced = inducible(self.task).induced_from_data(
                saved["induced"], labeller.labels
            )
        labeller.trust = migrated_trust(saved.get("trust", labeller.trust))
        return labeller


class TrainableComponent(Component):
    """Can be trained with `spacy train`. `sfda train` and `sfda adapt` have a faster loop."""

    @property
    def model(self) -> Any:
        """The Thinc model, if there is one that can be trained."""
        return getattr(self._labeller and self._labeller.model, "wrapper", None)

    @property
    def is_trainable(self) -> bool:
        return self.model is not None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Any = None,
        base: str | None = None,
    ) -> None:
        """With `base`, start from that pretrained encoder and a new head, not from a checkpoint."""
        if base and self._labeller is None:
            from sfda_spacy.adaptation.training.source import source_training_of

            records = self._gold(get_examples() if get_examples else ())
            training = source_training_of(self.task)
            self._labeller = self._build(training.untrained(base, self.task.labels(records)))
        super().initialize(get_examples, nlp=nlp)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Any = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        if not self.is_trainable:
            return losses
        from torch.nn import Dropout

        from sfda_spacy.adaptation.objectives.base import CrossEntropy

        model = self.labeller.model
        gold = [item for r in self._gold(examples) for item in self.task.gold(r, model.labels)]
        losses.setdefault(self.name, 0.0)
        for part in model.module.train().modules():
            if isinstance(part, Dropout):
                part.p = drop
        windows = model.windows(gold)
        # A batch of long documents is added up in parts that fit in memory.
        for rows in by_length([len(window.ids) for window in windows], model.batch_pieces):
            loss = CrossEntropy().loss(model, [windows[row] for row in rows])
            (loss := loss * len(rows) / len(windows)).backward()
            losses[self.name] += loss.item()
        model.module.eval()
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Any) -> None:
        self.model.finish_update(sgd)

    def _gold(self, examples: Iterable[Example]) -> list[Record]:
        return [self.collect(item.reference, bare_record(item.reference)) for item in examples]


def read_examples(path: Path | None, task: str, nlp: Language) -> Iterator[Example]:
    from sfda_spacy.formats import read_records

    if path is None:
        raise SfdaError("sfda.Corpus.v1 has no path. Pass --paths.train and --paths.dev.")
    if (component := components_of(nlp).get(task)) is None:
        raise SfdaError(f"sfda.Corpus.v1 reads {task} labels, but the pipeline does not do {task}.")
    layers = declared_layers()
    for record in read_records(path, labels=True, task=task):
        reference = doc_of(nlp, record, layers)
        component.set_annotations([reference], [record])
        yield Example(doc_of(nlp, component.task.without_labels(record), layers), reference)


def score_examples(examples: Iterable[Example], component: Any) -> dict[str, Any]:
    """As `sfda evaluate` would."""
    from sfda_spacy.evaluation import scoring

    task, examples = component.task, list(examples)
    gold = [component.collect(item.reference, bare_record(item.reference)) for item in examples]
    if task.layer.given or task.layer.links:
        # `spacy evaluate` starts from bare text, so the gold spans are asked about here.
        predicted = component.label([task.without_labels(record) for record in gold])
    else:
        predicted = [component.collect(e.predicted, bare_record(e.predicted)) for e in examples]
    labelled = any(map(scoring.scorer_of(task).is_labelled, gold))
    found = scoring.score(task.name, gold, predicted)
    name, figures = component.factory_name, {key[0]: found[key] for key in scoring.METRICS}
    scores = {f"{name}_{key}": value if labelled else None for key, value in figures.items()}
    return scores | (_as_printed(name, figures, examples) if labelled else {})


def _as_printed(name: str, figures: dict[str, float], examples: list[Example]) -> dict[str, Any]:
    """The same scores as those of a span group, since `spacy evaluate` prints no key of ours.

    It shows the group that `--spans-key` names. Its default, "sc", is left to a real `spancat`.
    """
    groups = [name] if any("sc" in item.predicted.spans for item in examples) else [name, "sc"]
    values = {**figures, "per_type": {name: figures}}
    return {f"spans_{group}_{key}": value for group in groups for key, value in values.items()}
