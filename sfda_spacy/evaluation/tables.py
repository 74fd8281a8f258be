"""The result of `evaluate` for a person: tables of scores, and each error in its sentence."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from sfda_spacy.core.console import table
from sfda_spacy.core.records import Offsets, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.core.text import enclosing, passages

from .review.figures import as_lines
from .scoring import METRICS, Outcome, scorer_of

_NAMES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def as_text(result: Mapping[str, Any]) -> str:
    parts = [_lines(part) for part in result.get("tasks", {"": result}).values() if "f1" in part]
    parts += [as_lines(result)] if "review" in result else []
    return "\n\n".join(map("\n".join, parts))


def _lines(result: Mapping[str, Any]) -> Iterator[str]:
    if audit := result.get("audit"):
        basis = f"estimated for {audit['population']:,} items from an audit of {audit['labels']:,}"
    else:
        count, unit = result["resampled"]["count"], result["resampled"]["unit"]
        basis = f"on {count:,} {unit}{'s' * (count != 1)}"
    yield f"Scores for {result['task']}, {basis}, with 95% intervals"
    yield from _with_intervals(result, result["intervals"], "")
    yield from scorer_of(get_task(result["task"])).remarks(result)
    if comparison := result.get("comparison"):
        test = f", p = {comparison['p_value']:.4f}" if "p_value" in comparison else ""
        yield f"\nGain over the other pipeline (its F1 is {comparison['other']['f1']:.3f}{test})"
        yield from _with_intervals(comparison["gain"], comparison["intervals"], "+")
    for key, title in (("labels", "Label"), ("vocabulary", "Source vocabulary")):
        if result.get(key):
            rows = ([name, *_cells(row)] for name, row in result[key].items())
            yield "\n" + table([title, *_NAMES.values(), "Gold"], rows)
    if "calibration_error" in result:
        yield f"\nCalibration error {result['calibration_error']:.3f}"


def _cells(row: Mapping[str, Any]) -> Iterator[str]:
    divisors = row["predicted"], row["gold"], row["predicted"] + row["gold"]
    for metric, divisor in zip(METRICS, divisors, strict=True):
        yield f"{row[metric]:.3f}" if divisor else "-"
    yield f"{row['gold']:,}"


def _with_intervals(
    values: Mapping[str, float], intervals: Mapping[str, list[float]], sign: str
) -> Iterator[str]:
    for metric, name in _NAMES.items():
        value, low, high = (
            f"{number:{sign}.3f}" for number in (values[metric], *intervals[metric])
        )
        yield f"{name:<10} {value}  ({low} to {high})"


def mistakes(
    task: str, records: Sequence[Record], items: Sequence[Outcome]
) -> Iterator[dict[str, Any]]:
    wrong = (item for item in items if item.gold != item.predicted)
    scorer = scorer_of(get_task(task))
    for number, group in groupby(wrong, key=lambda item: item.record):
        record = records[number]
        context = partial(_in_passage, record.text, passages(record.text))
        source = {"place": record.place and str(record.place), "id": record.id}
        for item in group:
            if row := scorer.mistake(item, context):
                yield {"task": task, "error": row["error"], **source, **row}


def _in_passage(text: str, stretches: Sequence[Offsets], start: int, end: int) -> dict[str, Any]:
    left, right = enclosing(stretches, start, end)
    return {
        "start": start,
        "end": end,
        "before": text[left:start],
        "span": text[start:end],
        "after": text[end:right],
    }
