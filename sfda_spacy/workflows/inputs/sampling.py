"""What the commands that learn read: a seeded sample of the text."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import Task
from sfda_spacy.formats import ReadOptions

# What an empty record is taken to cost, so that millions of short ones stay bounded too.
_OVERHEAD = 50


def sample_records(
    records: Iterable[Record], max_characters: int, seed: int
) -> tuple[list[Record], int]:
    """Records drawn at random up to `max_characters`, in input order, and how many there were."""
    random = Random(seed)
    heap: list[tuple[float, int, Record]] = []
    size = count = 0
    floor = 0.0
    for count, record in enumerate(records, start=1):
        lot = random.random()
        if lot < floor:
            continue
        heapq.heappush(heap, (lot, count, record))
        size += len(record.text) + _OVERHEAD
        while size - len(heap[0][2].text) - _OVERHEAD >= max_characters and len(heap) > 1:
            floor, _, dropped = heapq.heappop(heap)
            size -= len(dropped.text) + _OVERHEAD
    return [record for _, _, record in sorted(heap, key=lambda entry: entry[1])], count


def sample_instances(task: Task, records: Sequence[Record], most: int, seed: int) -> list[Instance]:
    """The records' distinct instances in random order, at most `most` of them."""
    distinct: dict[object, Instance] = {}
    for number, record in enumerate(records):
        for instance in task.instances(record, number):
            distinct.setdefault(instance.key, instance)
    return Random(seed).sample(list(distinct.values()), min(most, len(distinct)))


def for_labels(reading: ReadOptions) -> ReadOptions:
    """Without the flags that describe TEXT, which is usually a file of another layout."""
    return replace(reading, format=None, text_column=None, id_column=None, encoding=None)
