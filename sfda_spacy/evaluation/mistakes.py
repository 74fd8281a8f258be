"""A pipeline's errors, each in its sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from sfda_spacy.core.records import Offsets, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.core.text import enclosing, passages

from .scoring import Outcome


def mistakes(
    task: str, records: Sequence[Record], items: Sequence[Outcome]
) -> Iterator[dict[str, Any]]:
    wrong = (item for item in items if item.gold != item.predicted)
    scorer = get_task(task).scorer()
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
