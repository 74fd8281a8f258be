"""Scores from gold and predicted records that stand in the same order."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import Task, get_task

METRICS = ("precision", "recall", "f1")
CALIBRATION_BINS = 10


class Outcome(NamedTuple):
    """One scored mention, entity or pair. `span` is the pipeline's, where it has one.

    A pair in the wrong order gives two: the gold order missed, and another predicted.
    """

    record: int
    span: Annotation
    gold: bool
    predicted: bool


class Scorer:
    """How a task's answers are compared with gold labels."""

    # What 0/0 comes to. scikit-learn says 0, and anaforatools 1.
    undefined = 0.0
    # What a profile's label rates are counted per.
    rates_per = "word"
    # Whether an audit has strata for each label, and so can score each.
    audits_each_label = False

    def __init__(self, task: Task) -> None:
        self.task, self.layer = task, task.layer.name

    def is_labelled(self, record: Record) -> bool:
        return self.layer in record.layers

    def comparable(
        self, gold: Sequence[Record], predicted: Sequence[Record], options: Comparison
    ) -> tuple[Sequence[Record], Sequence[Record]]:
        """The labels and one system's answers, as `evaluate` is to count them."""
        if options != Comparison():
            raise SfdaError(
                f"The {self.task.name} task takes no --label-map or --coarse. Leave them out."
            )
        return gold, predicted

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        raise NotImplementedError

    def gold_labels(self, record: Record) -> list[str]:
        return [item.label for item in record.layers.get(self.layer, ()) if item.label]

    def decisions(self, record: Record) -> list[set[Any]]:
        """What was found in each of a record's instances, to compare two pipelines by."""
        raise NotImplementedError

    def by_label(self, items: Sequence[Outcome]) -> dict[str, list[Outcome]]:
        groups: dict[str, list[Outcome]] = defaultdict(list)
        for item in sorted(items, key=lambda item: item.span.label):
            groups[item.span.label].append(item)
        return groups

    def details(self, items: Sequence[Outcome], answers: Sequence[Record]) -> dict[str, Any]:
        """Further keys for the result of `evaluate`."""
        return {}

    def remarks(self, result: Mapping[str, Any]) -> Iterable[str]:
        """Those keys as lines for a person."""
        return ()

    def mistake(self, item: Outcome, context: Callable[[int, int], Any]) -> dict[str, Any] | None:
        """A wrong outcome for `--errors`. `context` puts a span in its passage."""
        span, error = item.span, "false positive" if item.predicted else "false negative"
        answer = {"error": error, "label": span.label, "score": span.score, "cue": span.cue}
        return answer | context(span.start, span.end)

    def contrary(self, counts: NDArray[Any]) -> NDArray[Any]:
        """An audit's counts if each item's label had been another: with one span different."""
        correct, predicted, gold = np.moveaxis(counts, -1, 0)
        missed = ~correct.any(axis=-1, keepdims=True)
        return np.stack([np.maximum(correct - 1, 0), predicted, gold + missed], axis=-1)

    def is_foreign(self, records: Sequence[Record]) -> bool:
        """Whether these labels follow another scheme, which no answer can match."""
        return False


@runtime_checkable
class Scored(Protocol):
    """A task that `evaluate` can score."""

    def scorer(self) -> Scorer: ...


def scorer_of(task: Task) -> Scorer:
    if not isinstance(task, Scored):
        raise SfdaError(f"The {task.name} task has no scorer.")
    return task.scorer()


def score(task: str, gold: Iterable[Record], predicted: Iterable[Record]) -> dict[str, Any]:
    """Precision, recall and F1, with their counts: `gold`, `predicted` and `correct`."""
    return summary(task, outcomes(task, gold, predicted))


def calibration_error(task: str, gold: Iterable[Record], predicted: Iterable[Record]) -> float:
    """The expected gap between a score and how often it comes true, in ten equal bins."""
    return calibration(outcomes(task, gold, predicted))


def outcomes(task: str, gold: Iterable[Record], predicted: Iterable[Record]) -> list[Outcome]:
    compare = scorer_of(get_task(task)).outcomes
    return [
        outcome
        for number, pair in enumerate(zip(gold, predicted, strict=True))
        for outcome in compare(number, *pair)
    ]


def is_labelled(task: str, record: Record) -> bool:
    return scorer_of(get_task(task)).is_labelled(record)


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
    undefined = scorer_of(get_task(task)).undefined
    return np.divide(found, whole, out=np.full(found.shape, undefined), where=whole > 0)


def by_label(task: str, items: Sequence[Outcome]) -> dict[str, dict[str, Any]]:
    groups = scorer_of(get_task(task)).by_label(items)
    return {label: summary(task, group) for label, group in groups.items()}


def calibration(items: Sequence[Outcome]) -> float:
    pairs = [(item.span.score, item.gold) for item in items if item.span.score is not None]
    if not pairs:
        return 0.0
    scores, truths = np.array(pairs, dtype=np.float64).T
    bins = np.clip((scores * CALIBRATION_BINS).astype(int), 0, CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, scores - truths)).sum() / len(pairs))


_FORM = 'Write {"person": "PER", "protein": null}, with null for a type that is not scored.'


@dataclass(frozen=True)
class Comparison:
    """`label_map` renames types, and None leaves one out. `coarse` compares spans alone."""

    label_map: Mapping[str, str | None] | None = None
    coarse: bool = False


def read_label_map(path: str | Path, corpus: str) -> dict[str, str | None]:
    """A JSON object of types. A file can also hold one such object for each corpus, by its name."""
    try:
        data = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise SfdaError(f"{path}: cannot read this label map ({error.strerror}).") from None
    except ValueError as error:
        raise SfdaError(f"{path}: not valid JSON ({error}). {_FORM}") from None
    if isinstance(data, dict) and data and all(isinstance(part, dict) for part in data.values()):
        if corpus not in data:
            raise SfdaError(f'{path}: has no map for "{corpus}". {suggest(corpus, data)}')
        data = data[corpus]
    targets = list(data.values()) if isinstance(data, dict) else []
    if not any(targets) or not all(isinstance(target, str | None) for target in targets):
        raise SfdaError(f"{path}: this is no label map. {_FORM}")
    return {name: target or None for name, target in data.items()}
