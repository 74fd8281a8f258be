"""From one format to another, with the labels that the input has."""

from __future__ import annotations

from pathlib import Path

from sfda_spacy.core.task import get_task
from sfda_spacy.formats import (
    ReadOptions,
    output_format,
    read_records,
    with_label_files,
    write_records,
)
from sfda_spacy.storage import output_path

from .inputs.data import rejects

_NO_OPTIONS = ReadOptions()


def convert(
    input: str | Path,
    output: str | Path,
    *,
    format: str | None = None,
    task: str | None = None,
    reading: ReadOptions = _NO_OPTIONS,
    on_error: str = "stop",
    force: bool = False,
    compact: bool = False,
) -> int:
    """Write the records of `input` to `output`, and return how many there were.

    The spans of a format that has only one layer are mentions, time entities or events, as `task`
    says. With "ordering", TimeML's links come along.
    """
    if task is not None:
        get_task(task)
    input, output = Path(input), Path(output)
    format = output_format(output, format, compact)
    inputs = [*with_label_files(input), *reading.files]
    with (
        output_path(output, force=force, inputs=inputs, stdout=True) as temporary,
        rejects(output, on_error, inputs=inputs) as reject,
    ):
        records = read_records(input, reading, labels=None, task=task, on_error=reject)
        return write_records(records, temporary, format, compact)
