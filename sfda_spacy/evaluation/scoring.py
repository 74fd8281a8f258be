"""Each task's scores, from gold and predicted records that stand in the same order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.tasks.ordering.pairs import ordered_pairs

from .strata import field_of

METRICS = ("precision", "recall", "f1")
CALIBRATION_BINS = 10
# What 0/0 comes to: anaforatools, the time task's scorer, says 1, and scikit-learn says 0.
_UNDEFINED = {"negation": 0.0, "time": 1.0, "events": 0.0, "ordering": 0.0}


class Outcome(NamedTuple):
    """One scored mention, entity or pair. `span` is the pipeline's, where it has one.

    A pair in the wrong order gives two: the gold order missed, and another predicted.
    """

    record: int
    span: Annotation
    gold: bool
    predicted: bool


def score(task: str, gold: Iterable[Record], predicted: Iterable[Record]) -> dict[str, Any]:
    """Precision, recall and F1, with their counts: `gold`, `predicted` and `correct`.

    Negation scores the negated class, and leaves out mentions without a label. Time is micro F1
    over exact spans and type, and events over exact spans. Ordering is micro F1 over the gold
    pairs, where a pair without an answer costs recall alone (Naik 2022, Table 4.12).
    """
    return summary(task, outcomes(task, gold, predicted))


def calibration_error(task: str, gold: Iterable[Record], predicted: Iterable[Record]) -> float:
    """The expected gap between a score and how often it comes true, in ten bins of equal width.

    A negation score is the probability of "negated", and any other that of a right answer.
    """
    return calibration(outcomes(task, gold, predicted))


def outcomes(task: str, gold: Iterable[Record], predicted: Iterable[Record]) -> list[Outcome]:
    if task not in _UNDEFINED:
        raise SfdaError(f'There are no scores for the task "{task}". {suggest(task, _UNDEFINED)}')
    compare = {"negation": _negations, "time": _times, "events": _events, "ordering": _orders}[task]
    return [
        outcome
        for number, pair in enumerate(zip(gold, predicted, strict=True))
        for outcome in compare(number, *pair)
    ]


def is_labelled(task: str, record: Record) -> bool:
    if task == "negation":
        return any(span.negated is not None for span in record.spans or ())
    if task == "ordering":
        return any(relation.label for relation in record.relations or ())
    return getattr(record, field_of(task)) is not None


def majority(items: Sequence[Outcome]) -> dict[str, Any]:
    """The commonest gold label, and the F1 of giving it to every pair."""
    seen = Counter(item.span.label for item in items if item.gold)
    label = max(sorted(seen), key=seen.__getitem__)
    return {"label": label, "f1": seen[label] / seen.total()}


def summary(task: str, items: Sequence[Outcome]) -> dict[str, Any]:
    totals = counts(items).sum(axis=0)
    return dict(zip(METRICS, metrics(task, totals).tolist(), strict=True)) | dict(
        zip(("correct", "predicted", "gold"), totals.tolist(), strict=True)
    )


def counts(items: Sequence[Outcome]) -> NDArray[np.int64]:
    """A row for each outcome: whether it is correct, predicted and gold."""
    rows = [(item.gold and item.predicted, item.predicted, item.gold) for item in items]
    return np.array(rows, dtype=np.int64).reshape(-1, 3)


def counts_by_record(records: int, *systems: Sequence[Outcome]) -> NDArray[np.int64]:
    """Counts by record, system and kind."""
    table = np.zeros((records, len(systems), 3), dtype=np.int64)
    for number, items in enumerate(systems):
        np.add.at(table[:, number], np.array([i.record for i in items], np.int64), counts(items))
    return table


def metrics(task: str, totals: NDArray[Any]) -> NDArray[np.float64]:
    """Turn a last axis of correct, predicted and gold into one of precision, recall and F1."""
    correct, predicted, gold = np.moveaxis(totals, -1, 0)
    found = np.stack([correct, correct, 2 * correct], axis=-1)
    whole = np.stack([predicted, gold, predicted + gold], axis=-1)
    return np.divide(found, whole, out=np.full(found.shape, _UNDEFINED[task]), where=whole > 0)


def by_label(task: str, items: Sequence[Outcome]) -> dict[str, dict[str, Any]]:
    groups: dict[str, list[Outcome]] = defaultdict(list)
    if task == "negation":
        groups["negated"] = list(items)
        groups["affirmed"] = [Outcome(i.record, i.span, not i.gold, not i.predicted) for i in items]
    else:
        for item in sorted(items, key=lambda item: item.span.label):
            groups[item.span.label].append(item)
    return {label: summary(task, group) for label, group in groups.items()}


def calibration(items: Sequence[Outcome]) -> float:
    pairs = [(item.span.score, item.gold) for item in items if item.span.score is not None]
    if not pairs:
        return 0.0
    scores, truths = np.array(pairs, dtype=np.float64).T
    bins = np.clip((scores * CALIBRATION_BINS).astype(int), 0, CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, scores - truths)).sum() / len(pairs))


def _negations(number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
    answers = {(span.start, span.end): span for span in predicted.spans or ()}
    for span in gold.spans or ():
        if span.negated is not None:
            answer = answers.get((span.start, span.end)) or Annotation(span.start, span.end)
            yield Outcome(number, answer, span.negated, bool(answer.negated))


def _times(number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
    return _spans(number, gold.times, predicted.times)


def _events(number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
    # Some corpora give their events classes, which the task does not ask for.
    wanted, found = (
        events and [replace(event, label="EVENT") for event in events]
        for events in (gold.events, predicted.events)
    )
    return _spans(number, wanted, found)


def _orders(number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
    answers = {pair.fragments: pair for pair in ordered_pairs(predicted)}
    for pair in ordered_pairs(gold):
        answer = answers.get(pair.fragments)
        if answer and answer.label == pair.label:
            yield Outcome(number, answer, True, True)
            continue
        yield Outcome(number, replace(pair, score=None, extra={"answer": answer}), True, False)
        if answer:
            yield Outcome(number, answer, False, True)


def _spans(
    number: int, gold: Sequence[Annotation] | None, predicted: Sequence[Annotation] | None
) -> Iterator[Outcome]:
    if gold is None:
        return
    wanted, found = (
        {(item.fragments or ((item.start, item.end),), item.label): item for item in spans or ()}
        for spans in (gold, predicted)
    )
    for key in sorted(wanted | found):
        item = found.get(key) or wanted[key]
        if key not in found:
            item = Annotation(item.start, item.end, item.label, fragments=item.fragments)
        yield Outcome(number, item, key in wanted, key in found)
