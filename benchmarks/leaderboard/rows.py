"""From the results of single runs to the rows of a leaderboard."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.evaluation import resampling
from sfda_spacy.evaluation.scoring import Outcome

FORMAT = 1
REFERENCE = "default"

Result = dict[str, Any]


@dataclass(frozen=True)
class Row:
    """One recipe's runs. `gain` is its F1 less the reference's, over the seeds that both have."""

    recipe: str
    runs: list[Result]
    interval: list[float]
    gain: float | None = None
    gain_interval: list[float] | None = None

    @property
    def needs(self) -> list[str]:
        return list(self.runs[0]["needs"])

    def mean(self, key: str) -> float:
        return fmean(run[key] for run in self.runs)


@dataclass(frozen=True)
class Board:
    """One pair. `items` counts those `scored`, and those `of` which they are a sample."""

    pair: str
    task: str
    items: dict[str, int]
    unit: str
    rows: list[Row]
    failures: list[Result]


def read_result(path: Path) -> Result:
    try:
        result = json.loads(path.read_bytes())
    except ValueError:
        result = None
    if not isinstance(result, dict) or result.get("format") != FORMAT:
        raise SfdaError(f"{path}: not a leaderboard result of format {FORMAT}. Delete it.")
    return result


def board(results: Sequence[Result], gold: Sequence[Record], reference: str = REFERENCE) -> Board:
    """The rows of results that were all scored on `gold`, best first."""
    runs: dict[str, dict[int, Result]] = {}
    for result in results:
        if "error" not in result:
            runs.setdefault(result["recipe"], {})[result["seed"]] = result
    rows = [_row(name, own, runs.get(reference, {}), gold) for name, own in runs.items()]
    rows.sort(key=lambda row: (-row.mean("f1"), row.recipe))
    first = results[0]
    unit = "sentence" if all(r.excerpt for r in gold) else resampling.cluster_counts(gold)[0]
    failures = [result for result in results if "error" in result]
    return Board(first["pair"], first["task"], first["items"], unit, rows, failures)


def _row(
    name: str, own: dict[int, Result], reference: dict[int, Result], gold: Sequence[Record]
) -> Row:
    runs = [own[seed] for seed in sorted(own)]
    interval = _interval(gold, runs)
    shared = sorted(own.keys() & reference.keys())
    if own is reference or not shared:
        return Row(name, runs, interval)
    gain = fmean(own[seed]["f1"] - reference[seed]["f1"] for seed in shared)
    paired = _interval(gold, [own[s] for s in shared], [reference[s] for s in shared])
    return Row(name, runs, interval, gain, paired)


def _interval(
    gold: Sequence[Record], runs: Sequence[Result], less: Sequence[Result] = ()
) -> list[float]:
    """Of the mean F1 of `runs`, less that of `less`, with every run on the same resamples."""
    _, table = resampling.cluster_counts(gold, *map(_outcomes, (*runs, *less)))
    draws = resampling.bootstrap(runs[0]["task"], table, 0)
    means = draws[:, : len(runs)].mean(axis=1)
    if less:
        means -= draws[:, len(runs) :].mean(axis=1)
    return resampling.intervals(means, len(table))["f1"]


def _outcomes(result: Result) -> list[Outcome]:
    return [
        Outcome(record, Annotation(start, end), bool(gold), bool(predicted))
        for record, start, end, gold, predicted in result["outcomes"]
    ]
