"""What the commands that learn read: a seeded sample of the text, and the user's labels."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import Task
from sfda_spacy.evaluation.sheets.answers import Answer, OnError, merged, read_sheet
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.files.folders import files_in
from sfda_spacy.formats.rows import Rows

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


def read_answers(
    path: str | Path | Rows, task: str, reading: ReadOptions, on_error: OnError
) -> tuple[list[Answer], list[Record]]:
    """The rows of the sheets at `path`, and the records of whatever else is there."""
    options = for_labels(reading)
    if isinstance(path, Rows):
        return [], list(read_records(path, options, labels=True, task=task, on_error=on_error))
    location = Path(path)
    files = list(files_in(location, None)) if location.is_dir() else [location]
    sheets = {file: read_sheet(file, options, on_error) for file in files}
    answers = merged((answer for sheet in sheets.values() for answer in sheet or ()), on_error)
    for other in {answer.question.task for answer in answers} - {task}:
        raise SfdaError(f"{path}: holds a sheet for the {other} task, not for {task}.")
    ordinary = [file for file, sheet in sheets.items() if sheet is None]
    return answers, [
        record
        for source in (ordinary if len(ordinary) < len(files) else [location])
        for record in read_records(source, options, labels=True, task=task, on_error=on_error)
    ]
