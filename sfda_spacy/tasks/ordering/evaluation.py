"""Micro F1 over the gold pairs (Naik 2022, Table 4.12), and the consistency of an order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.records import CONVERSE_ORDER, Annotation, Record
from sfda_spacy.evaluation.scoring import Outcome, Scorer, majority
from sfda_spacy.temporal.consistency import count_triples, is_consistent


def ordered_pairs(record: Record) -> Iterator[Annotation]:
    """Each labelled relation as a span whose two fragments are its events, in text order."""
    events = record.events or ()
    for relation in record.relations or ():
        if relation.label:
            head, tail = ((events[n].start, events[n].end) for n in (relation.head, relation.tail))
            label = (
                relation.label
                if head <= tail
                else CONVERSE_ORDER.get(relation.label, relation.label)
            )
            first, second = sorted((head, tail))
            pair = Annotation(first[0], max(first[1], second[1]), label, score=relation.score)
            yield replace(pair, fragments=(first, second), extra={"basis": relation.basis})


def consistency(records: Iterable[Record]) -> dict[str, int]:
    """Documents whose order fits one timeline, and transitive triples (Naik 2022, 4.5.1)."""
    orders = [record.relations for record in records if record.relations]
    triples = [count_triples(order) for order in orders]
    return {
        "documents": len(orders),
        "consistent_documents": sum(map(is_consistent, orders)),
        "triples": sum(total for total, _ in triples),
        "transitive_triples": sum(transitive for _, transitive in triples),
    }


def in_words(counts: Mapping[str, int]) -> str:
    """What `consistency` found."""
    text = f"{counts['consistent_documents']:,} of {counts['documents']:,} documents are consistent"
    if not counts["triples"]:
        return text
    share = counts["transitive_triples"] / counts["triples"]
    # Rounding up would hide the last few contradictions.
    return f"{text}, and {int(share * 1000) / 10}% of {counts['triples']:,} triples transitive"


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
