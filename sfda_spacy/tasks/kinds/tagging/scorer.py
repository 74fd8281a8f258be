"""Micro F1 over exact spans and types."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.text import passages
from sfda_spacy.evaluation.scoring import Outcome, Scorer


class SpanScorer(Scorer):
    """If the task's layer has one label for all its spans, types are not compared."""

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        if self.layer not in gold.layers:
            return
        wanted, found = self._keyed(gold), self._keyed(predicted)
        for key in sorted(wanted | found):
            item = found.get(key) or wanted[key]
            if key not in found:
                item = Annotation(item.start, item.end, item.label, fragments=item.fragments)
            yield Outcome(number, item, key in wanted, key in found)

    def decisions(self, record: Record) -> list[set[Any]]:
        later = [start for start, _ in passages(record.text)[1:]]
        found: list[set[Any]] = [set() for _ in range(len(later) + 1)]
        for span in record.layers.get(self.layer, ()):
            found[bisect_right(later, span.start)].add((span.start, span.end, span.label))
        return found

    def _keyed(self, record: Record) -> dict[Any, Annotation]:
        spans = record.layers.get(self.layer, ())
        if label := self.task.layer.label:
            spans = tuple(replace(span, label=label) for span in spans)
        return {(s.fragments or ((s.start, s.end),), s.label): s for s in spans}
