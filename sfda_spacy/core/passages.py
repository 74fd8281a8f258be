"""A record as the instances that a model reads: its passages, or its mentions in theirs."""

from __future__ import annotations

from .records import Instance, Record
from .text import enclosing, passages


def passage_instances(record: Record, document: int | None = None) -> list[Instance]:
    return [
        Instance(record.text[start:end], document=document, offset=start)
        for start, end in passages(record.text, record.sentences)
    ]


def mention_instances(record: Record, document: int | None = None) -> list[Instance]:
    """One instance for each mention, whose context is the passage around it."""
    if not (spans := record.spans):
        return []
    text = record.text
    stretches = [(0, len(text))] if record.excerpt else passages(text, record.sentences)
    if stretches == [(0, len(text))]:
        return [Instance(text, ((span.start, span.end),), document=document) for span in spans]
    instances = []
    for span in spans:
        start, end = enclosing(stretches, span.start, span.end)
        focus = ((span.start - start, span.end - start),)
        instances.append(Instance(text[start:end], focus, document=document, offset=start))
    return instances


def dedup_key(text: str) -> str:
    """Equal for the marked rows of one sentence, which differ in the spaces around the mention."""
    return "".join(text.casefold().split())
