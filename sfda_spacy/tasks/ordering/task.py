"""Event ordering: how does each event of a document lie in time to each other one?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import (
    ORDER_LABELS,
    Instance,
    Layer,
    Predictor,
    Record,
    Relation,
    Scores,
)
from sfda_spacy.core.task import Labeller, ModelOptions, provenance
from sfda_spacy.tasks.time.rules import TimeLexicon

from .algebra import distinct, turned
from .labeller import OrderLabeller, asked_pairs, question, record_of
from .model.instances import pairs_of

if TYPE_CHECKING:
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout


@registry.tasks.register("ordering")
class OrderingTask:
    """An instance is a whole document. The task's rules are the time lexicon, for its cues."""

    name = "ordering"
    layer = Layer(
        "relations",
        "sfda_relations",
        "relation",
        links="events",
        hint='Give them as TLINKs in TimeML, with --links, or as "relations" in each JSON line.',
    )
    head = "pair"
    checkpoint = ""
    factory = "sfda_event_order"
    rules_factory = ""

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        if record.events is None:
            raise SfdaError(
                f"{record.place or 'A document'}: has no events to order. Add them with "
                "`sfda annotate` and an events pipeline."
            )
        instance = question(record, document)
        return [instance] if len(instance.focus) > 1 and instance.pairs != () else []

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        """A pair that is labelled twice, in two ways, gets half of each label."""
        links = [item for item in record.relations or () if item.label and item.head != item.tail]
        if not links:
            return []
        record = replace(record, relations=tuple(links))
        instance, given = question(record), asked_pairs(record)
        found = turned(np.array([ORDER_LABELS.index(item.label) for item in links]), given)
        pairs, rows = distinct(given)
        counts = np.zeros((len(pairs), len(ORDER_LABELS)))
        np.add.at(counts, (rows, found), 1)
        target = Scores.of(pairs, counts / counts.sum(axis=1, keepdims=True))
        return [replace(instance, target=target, origin="gold")]

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        if (target := instance.target) is None:
            links = [Relation(*pair) for pair in pairs_of(instance).tolist()]
        else:
            pairs, probs = target.units[target.mask], target.probs[target.mask]
            links = [
                Relation(head, tail, ORDER_LABELS[label])
                for (head, tail), label in zip(pairs.tolist(), probs.argmax(axis=1), strict=True)
            ]
        return replace(record_of(instance), relations=tuple(links), extra=provenance(instance))

    def labels(self, records: Sequence[Record]) -> list[str]:
        return list(ORDER_LABELS)

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        raise SfdaError(
            f"{checkpoint.name} is a classifier, and ordering needs a checkpoint from "
            "`sfda train ordering`."
        )

    def load_rules(self, sources: Sequence[str]) -> TimeLexicon:
        return TimeLexicon.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> TimeLexicon:
        return TimeLexicon.from_data(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        return OrderLabeller(model, rules)


@registry.predictors.register("pairs")
def _load_model(folder: Path) -> Predictor:
    from .model.predictor import PairModel

    return PairModel.from_disk(folder)
