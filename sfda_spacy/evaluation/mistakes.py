"""A pipeline's errors, each in its sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ..text import enclosing, passages
from ..types import Record
from .scoring import Outcome


def mistakes(
    task: str, records: Sequence[Record], items: Sequence[Outcome]
) -> Iterator[dict[str, Any]]:
    wrong = (item for item in items if item.gold != item.predicted)
    for number, group in groupby(wrong, key=lambda item: item.record):
        record = records[number]
        stretches = passages(record.text)
        for item in group:
            span = item.span
            start, end = enclosing(stretches, span.start, span.end)
            yield {
                "task": task,
                "error": "false positive" if item.predicted else "false negative",
                "place": record.place and str(record.place),
                "id": record.id,
                "start": span.start,
                "end": span.end,
                "label": span.label,
                "score": span.score,
                "cue": span.cue,
                "before": record.text[start : span.start],
                "span": record.text[span.start : span.end],
                "after": record.text[span.end : end],
            }
