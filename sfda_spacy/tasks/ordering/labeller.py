"""A document's order of events, from the model, the time cues and the solver."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.console import warn
from sfda_spacy.core.docs import CAVEATS
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import (
    ORDER_LABELS,
    Annotation,
    Instance,
    Offsets,
    Record,
    Relation,
    Scores,
)
from sfda_spacy.temporal.anchors import BASIS, dated_relations
from sfda_spacy.temporal.lexicon import TimeLexicon, hints_for

from .algebra import (
    AFTER,
    BEFORE,
    SIMULTANEOUS,
    Indexes,
    PairInstance,
    Table,
    all_pairs,
    distinct,
    pairs_of,
    sentences_of,
    turned,
)
from .solver import CUE_CONFLICT, TIME_LIMIT, Order, OrderSettings, best_order

# Two million pairs, which take about a gigabyte as Python objects.
MOST_EVENTS = 2000
_WARNINGS = {
    TIME_LIMIT: "the solver did not finish within its time limit. The order is consistent, but a "
    "better one may exist. Raise time_limit to search for longer.",
    CUE_CONFLICT: "no order was found that keeps all time cues, so some were overruled. "
    "Check the dates in the text.",
}


def question(record: Record, document: int | None = None) -> PairInstance:
    """The record's events, and each pair of two of them that it asks about, once."""
    events = tuple((event.start, event.end) for event in record.events or ())
    if len(events) > MOST_EVENTS:
        raise _error(
            record,
            f"it has {len(events):,} events, and at most {MOST_EVENTS:,} can be ordered together. "
            "Cut it into parts.",
        )
    pairs = None
    if record.relations is not None:
        pairs = tuple((a, b) for a, b in distinct(asked_pairs(record))[0].tolist() if a != b)
    return PairInstance(record.text, events, document=document, pairs=pairs, date=record.date)


def asked_pairs(record: Record) -> Indexes:
    count = len(record.events or ())
    if record.relations is None:
        return all_pairs(count)
    pairs = np.array([(item.head, item.tail) for item in record.relations], dtype=np.int64)
    for index in pairs[(pairs < 0) | (pairs >= count)][:1]:
        raise _error(record, f"a pair names event {index}, but there are {count}, counted from 0.")
    return pairs.reshape(-1, 2)


def record_of(instance: Instance) -> Record:
    """The question that an instance asks, as a record."""
    events = tuple(Annotation(start, end, "EVENT") for start, end in instance.focus)
    return Record(instance.context, events=events, date=getattr(instance, "date", None))


@dataclass
class OrderLabeller:
    """Cues come from a record's `times` if it has them, and otherwise from the lexicon `rules`.

    Relations that score below `threshold` are left out, which keeps the rest consistent.
    """

    model: Any
    rules: TimeLexicon | None
    labels: Sequence[str] = ORDER_LABELS
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.0
    settings: OrderSettings = OrderSettings()

    def label(self, records: Sequence[Record]) -> list[Record]:
        return [self._label(record) for record in records]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        choices = np.eye(len(self.labels))
        return [Scores.of(pairs_of(item), choices[self.order(item).labels]) for item in instances]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return ["dated" if self.cues(record_of(item)) else "none" for item in instances]

    def order(self, instance: Instance, record: Record | None = None, exact: bool = True) -> Order:
        """The order of the instance's pairs. A `record` can add time entities to it."""
        if self.model is None:
            raise SfdaError("Ordering needs a model: time cues alone order too few pairs.")
        (scores,) = self.model.predict([instance])
        cues = self.cues(record or record_of(instance)) if len(scores.units) else []
        told: Table | float = 0.0
        if self.settings.narrative_weight and len(scores.units):
            turns = turns_of(instance.context, instance.focus, sentences_of(instance), cues)
            told = narrative_scores(turns, scores.units)
        return best_order(
            scores.units, scores.probs, cues, self.settings, exact=exact, narrative_scores=told
        )

    def cues(self, record: Record) -> list[Relation]:
        times: Any = record.times
        if self.settings.cues == "off" or (times is None and self.rules is None):
            return []
        if times is None and self.rules:
            times = self.rules.find(record.text).entities
        events, doubtful = record.events or (), self.settings.cues == "all"
        return dated_relations(
            record.text,
            events,
            times,
            record.written,
            self.settings.day_first or record.day_first,
            doubtful=doubtful,
            hints=hints_for(self.rules),
        )

    def _label(self, record: Record) -> Record:
        order = self.order(question(record), record)
        asked = asked_pairs(record)
        apart = asked[:, 0] != asked[:, 1]
        rows = distinct(asked[apart])[1]
        # An event is simultaneous with itself.
        labels = np.full(len(asked), SIMULTANEOUS)
        scores, dated = np.ones(len(asked)), np.zeros(len(asked), dtype=bool)
        labels[apart] = turned(order.labels[rows], asked[apart])
        scores[apart], dated[apart] = order.scores[rows].round(6), order.dated[rows]
        columns = (column.tolist() for column in (*asked.T, labels, scores, dated))
        relations = tuple(
            Relation(head, tail, ORDER_LABELS[label], score, BASIS if cued else "model")
            for head, tail, label, score, cued in zip(*columns, strict=True)
            if score >= self.threshold
        )
        extra = {key: value for key, value in record.extra.items() if key != CAVEATS}
        for caveat in order.caveats:
            warn(f"{record.place or 'A document'}: {_WARNINGS[caveat]}")
            extra[CAVEATS] = list(order.caveats)
        return replace(record, relations=relations, extra=extra)


def _error(record: Record, cause: str) -> RecordError:
    return RecordError(record.place or Place("A document"), cause)


# Within a sentence the order of the words says less, and mostly that the first is not the later.
_SHARE_IN_SENTENCE = 1 / 3
_DISCHARGE_FIELD = re.compile(r"discharged?(?: date| on)? ?:", re.IGNORECASE)


def narrative_scores(turns: Indexes, pairs: Indexes) -> Table:
    """What to add to the log probability of each label, for pairs with head < tail."""
    heads, tails = turns[pairs.T]
    table = np.zeros((len(pairs), len(ORDER_LABELS)))
    table[:, BEFORE] = heads < tails
    table[:, AFTER] = (heads > tails) - _SHARE_IN_SENTENCE * (heads == tails)
    return table


def turns_of(
    text: str, events: Sequence[Offsets], sentences: Indexes, cues: Sequence[Relation]
) -> Indexes:
    """Each event's sentence, or the one where it belongs if dates show it to be told out of turn.

    Left in its place, a stroke of years ago would drag all that is told before it into the past.
    """
    earlier = np.zeros((len(events), len(events)), dtype=bool)
    dated = np.zeros(len(events), dtype=bool)
    for cue in cues:
        earlier[cue.head, cue.tail] = cue.label == "before"
        earlier[cue.tail, cue.head] = cue.label == "after"
        dated[[cue.head, cue.tail]] = True
    # A summary names the day of discharge in its heading, and then tells what led up to it.
    heading = dated & [bool(_DISCHARGE_FIELD.match(text, start)) for start, _ in events]
    kept = _in_turn(earlier & (sentences[:, None] > sentences), dated & ~heading, sentences)
    turns, stops = sentences.copy(), sentences[kept]
    for event in np.flatnonzero(dated & ~kept):
        own = sentences[event]
        last = sentences[kept & earlier[:, event]].max(initial=own)
        first = sentences[kept & earlier[event]].min(initial=own)
        if first < own:
            turns[event] = stops[stops < first].max(initial=sentences.min() - 1)
        elif last > own or heading[event]:
            turns[event] = stops[stops > last].min(initial=sentences.max() + 1)
    return turns


def _in_turn(
    crossed: NDArray[np.bool_], dated: NDArray[np.bool_], sentences: Indexes
) -> NDArray[np.bool_]:
    """Leaves out the event that crosses most others, until none does. Of equals, the last told."""
    crossed, kept = crossed | crossed.T, dated.copy()
    counts = crossed[:, kept].sum(axis=1)
    while (counts * kept).any():
        worst = np.lexsort((sentences, counts * kept))[-1]
        kept[worst] = False
        counts -= crossed[worst]
    return kept
