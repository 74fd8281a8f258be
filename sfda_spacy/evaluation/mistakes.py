"""A pipeline's errors, each in its sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from sfda_spacy.core.records import Offsets, Record
from sfda_spacy.core.text import enclosing, passages

from .scoring import Outcome


def mistakes(
    task: str, records: Sequence[Record], items: Sequence[Outcome]
) -> Iterator[dict[str, Any]]:
    wrong = (item for item in items if item.gold != item.predicted)
    for number, group in groupby(wrong, key=lambda item: item.record):
        record = records[number]
        stretches = passages(record.text)
        source = {"place": record.place and str(record.place), "id": record.id}
        for item in group:
            span = item.span
            if task != "ordering":
                error = "false positive" if item.predicted else "false negative"
                answer = {"label": span.label, "score": span.score, "cue": span.cue}
                context = _in_passage(record.text, stretches, span.start, span.end)
                yield {"task": task, "error": error, **source, **answer, **context}
            elif item.gold:
                given = span.extra["answer"]
                head, tail = (_in_passage(record.text, stretches, *at) for at in span.fragments)
                yield {
                    "task": task,
                    "error": "wrong order" if given else "no answer",
                    **source,
                    "gold": span.label,
                    "label": given and given.label,
                    "score": given and given.score,
                    "basis": given and given.extra["basis"],
                    "head": head,
                    "tail": tail,
                }


def _in_passage(text: str, stretches: Sequence[Offsets], start: int, end: int) -> dict[str, Any]:
    left, right = enclosing(stretches, start, end)
    return {
        "start": start,
        "end": end,
        "before": text[left:start],
        "span": text[start:end],
        "after": text[end:right],
    }
