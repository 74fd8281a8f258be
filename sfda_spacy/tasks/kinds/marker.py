"""A component that marks spans by rules alone, for other components to use. It is no task."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.scorer import Scorer
from spacy.training import Example

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.storage import check_version


class Marker(ABC):
    """Writes `doc.spans[group]`. It reads its files on first use, so a saved one needs none."""

    name: str
    group: str
    factory_name = ""
    scorer: Callable[..., dict[str, Any]] | None = None

    @abstractmethod
    def state(self) -> dict[str, Any]: ...

    @abstractmethod
    def restore(self, state: dict[str, Any]) -> None: ...

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return self.scorer(examples, component=self) if self.scorer else {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.json_dumps({"format": FORMAT_VERSIONS["pipeline"], **self.state()}).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state: Any = srsly.json_loads(data)
        check_version("pipeline", state.get("format"), Path(self.name))
        self.restore(state)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / "state.json").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / "state.json").read_bytes())


def score_group(examples: Iterable[Example], *, component: Marker) -> dict[str, Any]:
    """Exact spans and labels, in the references that have the component's group."""
    return Scorer.score_spans(
        examples,
        component.factory_name,
        getter=lambda doc, _: doc.spans.get(component.group, []),
        has_annotation=lambda doc: component.group in doc.spans,
        allow_overlap=True,
    )
