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
from sfda_spacy.core.task import (
    Labeller,
    ModelOptions,
    Task,
    Wording,
    bare_spans,
    provenance,
    without_labels,
)

from .algebra import distinct, turned

if TYPE_CHECKING:
    from sfda_spacy.adaptation.training.source import SourceTraining
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.reporting.subject import Subject


@registry.tasks.register("ordering")
class OrderingTask(Task):
    """An instance is a whole document. The task's rules are the time lexicon, for its cues."""

    name = "ordering"
    layer = Layer(
        "relations",
        "sfda_relations",
        "relation",
        links="events",
        hint='Give them as TLINKs in TimeML, with --links, or as "relations" in each JSON line.',
    )
    wording = Wording(
        "documents",
        "ordered pair",
        "relations",
        "no document has two events to order. `sfda annotate` with an events pipeline finds them.",
    )
    head = "pair"
    factory = "sfda_event_order"
    builtin_rules = ("sfda.time.v1",)
    rank = 10

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        from .labeller import question

        if record.events is None:
            raise SfdaError(
                f"{record.place or 'A document'}: has no events to order. Add them with "
                "`sfda annotate` and an events pipeline."
            )
        instance = question(record, document)
        return [instance] if len(instance.focus) > 1 and instance.pairs != () else []

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        """A pair that is labelled twice, in two ways, gets half of each label."""
        from .labeller import asked_pairs, question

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
        from .algebra import pairs_of
        from .labeller import record_of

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

    def without_labels(self, record: Record) -> Record:
        """The events, and the pairs that are asked about."""
        # A link's direction can give its label away, as in a corpus that only ever says "before".
        pairs = sorted({(min(r.head, r.tail), max(r.head, r.tail)) for r in record.relations or ()})
        asked = None if record.relations is None else tuple(Relation(*pair) for pair in pairs)
        events = bare_spans(record.events)
        return replace(without_labels(record), spans=None, events=events, relations=asked)

    def open_model(self, name: str, options: ModelOptions) -> Any:
        from .predictor import PairModel

        return PairModel.open(name, options.max_length, options.normalize)

    def load_rules(self, sources: Sequence[str]) -> Any:
        from sfda_spacy.temporal.lexicon import TimeLexicon

        return TimeLexicon.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> Any:
        from sfda_spacy.temporal.lexicon import TimeLexicon

        return TimeLexicon.from_data(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        from .labeller import OrderLabeller

        return OrderLabeller(model, rules)

    def form(self) -> Form:
        raise SfdaError(
            "A sheet cannot ask about the order of events. Label pairs as TimeML links, and pass "
            "them to `sfda adapt --labelled`."
        )

    def scorer(self) -> Scorer:
        from .evaluation import OrderScorer

        return OrderScorer(self)

    def subject(self) -> Subject:
        from .report import OrderSubject

        return OrderSubject(self)

    def source_training(self) -> SourceTraining:
        from .parts import OrderTraining

        return OrderTraining(self)


@registry.predictors.register("pairs")
def _load_model(folder: Path) -> Predictor:
    from .predictor import PairModel

    return PairModel.from_disk(folder)
