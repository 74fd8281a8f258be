"""What `--labelled` names: a sheet from `sfda query`, a folder of them, or other labelled data."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.sheets.answers import Answer, OnError, merged, read_sheet
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.files.folders import files_in
from sfda_spacy.formats.rows import Rows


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
