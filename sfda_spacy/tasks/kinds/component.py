"""What the components share: batching across documents, loading and saving."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, Self

import srsly
from spacy.tokens import Doc

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.docs import batches
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import Labeller, ModelOptions, get_task, open_model
from sfda_spacy.models.stored import load_predictor, save_predictor
from sfda_spacy.storage import check_version

# Bounds the memory that a batch of long documents takes.
_TOKENS_IN_BATCH = 100_000


class Component(ABC):
    """Runs a task's labeller on documents. With `checkpoint=None` it has rules alone.

    spaCy calls a factory before `from_disk`, so nothing is read here until it is needed: a saved
    pipeline depends on neither its checkpoint nor its rule files.
    """

    task_name: ClassVar[str]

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

    @property
    def labeller(self) -> Labeller:
        if self._labeller is None:
            if self.checkpoint is not None:
                raise SfdaError(
                    f"{self.name} has no model yet. Call nlp.initialize() to load its checkpoint, "
                    "or add it from an adapted pipeline with nlp.add_pipe(..., source=...)."
                )
            self._labeller = self.task.labeller(None, self._load_rules())
        self._configure(self._labeller)
        return self._labeller

    @labeller.setter
    def labeller(self, labeller: Labeller) -> None:
        self._labeller = labeller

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
            model = open_model(self.task, str(name), ModelOptions(**options))
            self._labeller = self.task.labeller(model, self._load_rules())

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in batches(stream, batch_size, _TOKENS_IN_BATCH, len):
            self.set_annotations(docs, self.predict(docs))
            yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Record]:
        return self.labeller.label([self._record(doc) for doc in docs])

    @abstractmethod
    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None: ...

    @abstractmethod
    def _record(self, doc: Doc) -> Record: ...

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        state: dict[str, Any] = {"format": FORMAT_VERSIONS["pipeline"]}
        if self._labeller is not None or self.checkpoint is None:
            labeller = self.labeller
            state["rule_sources"] = self.rule_sources
            state["rules"] = labeller.rules.to_data() if labeller.rules else None
            state["trust"] = labeller.trust
            if labeller.model is not None:
                save_predictor(labeller.model, folder / "model")
        srsly.write_json(folder / "state.json", state)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = Path(path)
        state: Any = srsly.read_json(folder / "state.json")
        check_version("pipeline", state.get("format"), folder)
        if "rules" not in state:
            return self
        if state["rule_sources"] != self.rule_sources:  # Overridden in `spacy.load`.
            rules = self._load_rules()
        else:
            rules = state["rules"] and self.task.rules_from_data(state["rules"])
        model = None if self.checkpoint is None else load_predictor(folder / "model")
        self._labeller = self.task.labeller(model, rules)
        self._labeller.trust = state["trust"]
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
        return self.__dict__ | {"_labeller": None}, self.to_bytes()

    def __setstate__(self, state: tuple[dict[str, Any], bytes]) -> None:
        self.__dict__.update(state[0])
        self.from_bytes(state[1])

    def _configure(self, labeller: Labeller) -> None:
        labeller.threshold = self.threshold

    def _load_rules(self) -> Any:
        return self.task.load_rules(self.rule_sources) if self.rule_sources else None
