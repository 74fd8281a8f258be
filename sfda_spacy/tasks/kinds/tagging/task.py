"""What the tasks that tag stretches of text share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.text import passages


def passage_instances(record: Record, document: int | None = None) -> list[Instance]:
    return [
        Instance(record.text[start:end], document=document, offset=start)
        for start, end in passages(record.text)
    ]


def annotated_passages(
    record: Record, annotations: Sequence[Annotation]
) -> Iterator[tuple[Instance, list[Annotation]]]:
    """Each passage, with the parts of `annotations` that lie in it, on its own offsets."""
    pieces = [
        (start, end, item.label)
        for item in annotations
        for start, end in item.fragments or [(item.start, item.end)]
    ]
    starts, ends = (np.array([piece[side] for piece in pieces]) for side in (0, 1))
    for instance in passage_instances(record):
        offset, length = instance.offset, len(instance.context)
        touching = np.flatnonzero((starts < offset + length) & (ends > offset))
        inside = [
            Annotation(max(0, start - offset), min(length, end - offset), label)
            for start, end, label in (pieces[index] for index in touching)
        ]
        yield instance, inside
