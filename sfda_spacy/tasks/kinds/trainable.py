"""Training a component with `spacy train`. `sfda train` and `sfda adapt` have a faster loop."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example

from sfda_spacy.core.docs import bare_record
from sfda_spacy.core.records import Record
from sfda_spacy.models.batching import by_length

from .component import Component


class TrainableComponent(Component):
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
            records = self._gold(get_examples() if get_examples else ())
            training = self.task.source_training()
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
