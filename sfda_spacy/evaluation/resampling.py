"""Intervals and a paired test. Whole documents are resampled, because their errors go together."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Offsets, Record
from sfda_spacy.core.text import enclosing, sentences

from .scoring import METRICS, Outcome, counts, metrics

LEVEL = 0.95
RESAMPLES = 2000
# With fewer, resampling documents has a handful of outcomes, or one.
FEWEST_DOCUMENTS = 5


def cluster_counts(
    records: Sequence[Record], *systems: Sequence[Outcome]
) -> tuple[str, NDArray[np.int64]]:
    """The unit that is resampled, and counts by unit, system and kind (correct, predicted, gold).

    Records with one id, or without ids and with one text, are one document.
    """
    names = [record.id or dedup_key(record.text) for record in records]

    @cache
    def sentences_of(number: int) -> list[Offsets]:
        return sentences(records[number].text)

    def document(item: Outcome) -> Hashable:
        return names[item.record]

    def sentence(item: Outcome) -> Hashable:
        start = item.span.start
        return document(item), enclosing(sentences_of(item.record), start, start + 1)

    units = {n for n, r in zip(names, records, strict=True) if any(r.layers.values())}
    key = document if len(units) >= FEWEST_DOCUMENTS else sentence
    numbers: dict[Hashable, int] = {}
    rows = [[numbers.setdefault(key(item), len(numbers)) for item in items] for items in systems]
    table = np.zeros((max(len(numbers), 1), len(systems), 3), dtype=np.int64)
    for system, items in enumerate(systems):
        np.add.at(table[:, system], np.array(rows[system], dtype=np.int64), counts(items))
    whole = key is document and any(record.id or not record.excerpt for record in records)
    return "document" if whole else "sentence", table


def bootstrap(task: str, table: NDArray[np.int64], seed: int) -> NDArray[np.float64]:
    """Metrics by resample and system. All systems see the same resamples."""
    kinds, sizes = np.unique(table, axis=0, return_counts=True)
    random = np.random.default_rng(seed)
    drawn = random.multinomial(len(table), sizes / len(table), size=RESAMPLES)
    return metrics(task, np.tensordot(drawn, kinds, axes=1))


def intervals(draws: NDArray[np.float64], units: int | None = None) -> dict[str, list[float]]:
    """Percentile intervals, widened for few `units` as Student's t widens a normal one."""
    tail = (1 - LEVEL) / 2
    if units is not None and units > 1:
        tail = stats.norm.cdf(np.sqrt(units / (units - 1)) * stats.t.ppf(tail, units - 1))
    return dict(zip(METRICS, np.quantile(draws, [tail, 1 - tail], axis=0).T.tolist(), strict=True))


def p_value(task: str, table: NDArray[np.int64], seed: int) -> float:
    """How often swapping two systems' answers on random units gives an F1 gap this large."""
    totals = table.sum(axis=0)
    kinds, sizes = np.unique(table[:, 1] - table[:, 0], axis=0, return_counts=True)
    moved = np.random.default_rng(seed).binomial(sizes, 0.5, (5 * RESAMPLES, len(sizes))) @ kinds

    def gap(shift: Any) -> Any:
        return np.abs(metrics(task, totals[0] + shift) - metrics(task, totals[1] - shift))[..., 2]

    return float((1 + np.sum(gap(moved) >= gap(0) - 1e-12)) / (1 + len(moved)))
