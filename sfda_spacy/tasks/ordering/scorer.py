"""Micro F1 over the gold pairs (Naik 2022, Table 4.12)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.scoring import Outcome, Scorer, majority

from .pairs import consistency, in_words, ordered_pairs


class OrderScorer(Scorer):
    """A pair without an answer costs recall alone."""

    rates_per = "link"

    def is_labelled(self, record: Record) -> bool:
        return bool(self.gold_labels(record))

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        answers = {pair.fragments: pair for pair in ordered_pairs(predicted)}
        for pair in ordered_pairs(gold):
            answer = answers.get(pair.fragments)
            if answer and answer.label == pair.label:
                yield Outcome(number, answer, True, True)
                continue
            yield Outcome(number, replace(pair, score=None, extra={"answer": answer}), True, False)
            if answer:
                yield Outcome(number, answer, False, True)

    def details(self, items: Sequence[Outcome], answers: Sequence[Record]) -> dict[str, Any]:
        return {"majority": majority(items), "consistency": consistency(answers)}

    def remarks(self, result: Mapping[str, Any]) -> Iterator[str]:
        always = result["majority"]
        yield f'Always answering "{always["label"]}" gives an F1 of {always["f1"]:.3f}'
        yield in_words(result["consistency"])

    def mistake(self, item: Outcome, context: Callable[[int, int], Any]) -> dict[str, Any] | None:
        if not item.gold:
            return None
        given = item.span.extra["answer"]
        head, tail = (context(*event) for event in item.span.fragments)
        return {
            "error": "wrong order" if given else "no answer",
            "gold": item.span.label,
            "label": given and given.label,
            "score": given and given.score,
            "basis": given and given.extra["basis"],
            "head": head,
            "tail": tail,
        }
