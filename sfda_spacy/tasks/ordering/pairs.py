"""Pairs of events, told apart by their offsets and always read in the order of the text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sfda_spacy.core.records import CONVERSE_ORDER, Annotation, Record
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
