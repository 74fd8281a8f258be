"""One way in for every input."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from sfda_spacy.core import registry
from sfda_spacy.core.console import without_warnings
from sfda_spacy.core.errors import Place, RecordError, SfdaError, suggest
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task

from .annotated import anafora, brat, conll, corpora, marked, timeml
from .annotated.links import Links
from .fields.dating import dated
from .files.archives import as_folder
from .files.detection import by_name, detect
from .files.folders import document_id, files_in
from .files.outputs import without_outputs
from .files.sources import Source, open_source
from .finishing import finished, has_labels
from .layers import RELATIONS, SPANS, declared
from .notes import documents, hl7v2, plain
from .options import Item, ReadOptions, Request
from .records import docbin, jsonl
from .rows import Rows
from .tabular import delimited, excel, mappings, parquet

_READERS: dict[str, Callable[[Source, Request], Iterator[Item]]] = {
    "jsonl": jsonl.read,
    "csv": delimited.read,
    "tsv": delimited.read_tsv,
    "xlsx": excel.read,
    "parquet": parquet.read,
    "marked": marked.read,
    "text": plain.read,
    "lines": plain.read_lines,
    "docx": documents.read_docx,
    "rtf": documents.read_rtf,
    "html": documents.read_html,
    "hl7": hl7v2.read,
    "fhir": jsonl.read,
    "anafora": anafora.read,
    "spacy": docbin.read,
    "brat": brat.read,
    "conll": conll.read,
    "timeml": timeml.read,
    "negex": corpora.read_negex,
    "e3c": corpora.read_e3c,
    "bionlp": corpora.read_bionlp,
}
INPUT_FORMATS = tuple(_READERS)
_ONE_RECORD = ("text", "docx", "rtf", "html", "anafora", "brat", "timeml")
_EXPORTS = ("jsonl", "csv", "tsv", "xlsx", "parquet", "spacy", "text", "lines", "hl7", "fhir")
_NO_OPTIONS = ReadOptions()
_CHECK = "Check the path and --input-format."


def read_records(
    path: str | Path | Rows,
    options: ReadOptions = _NO_OPTIONS,
    *,
    labels: bool | None = False,
    task: str | None = None,
    on_error: Callable[[RecordError], None] | None = None,
    passes_labels: bool = False,
) -> Iterator[Record]:
    """Stream the records of a file, a folder, standard input ("-") or `Rows`.

    `labels` is False to leave gold labels unread, True to require them, and None to keep those
    that there are. A bad record raises `RecordError`, or goes to `on_error` and is skipped. What
    concerns a whole file, such as ambiguous labels, may only be raised after its last record.
    With `passes_labels`, a table's unread label column stays among the other keys, and the
    answers of other tasks in our own tables and DocBins are kept.
    """
    if options.format is not None and options.format not in INPUT_FORMATS:
        raise SfdaError(
            f'There is no input format "{options.format}". {suggest(options.format, INPUT_FORMATS)}'
        )
    request = _request(options, labels, task, passes_labels)
    if isinstance(path, Rows):
        if options.format is not None:
            raise SfdaError(f"{path}: is no file, so it has no --input-format. Leave that out.")
        return _from_rows(path, request, on_error)
    location = None if str(path) == "-" else Path(path)
    try:
        if location:
            location.stat()
    except FileNotFoundError:
        raise SfdaError(f"{path}: no such file or folder. Check the path.") from None
    except OSError as error:
        raise SfdaError(f"{path}: cannot be read ({error.strerror}).") from None
    return _from_path(location, request, on_error)


def records_from_rows(
    rows: Iterable[Any],
    options: ReadOptions = _NO_OPTIONS,
    *,
    labels: bool | None = False,
    task: str | None = None,
    on_error: Callable[[RecordError], None] | None = None,
    passes_labels: bool = False,
    name: str = "input",
    table: bool = True,
) -> Iterator[Record]:
    """Stream mappings or strings as records, just as `read_records` would from a file.

    The rows of a `table` share their keys, and are read as a CSV file's. Others are read as the
    lines of JSONL. `name` stands in messages. No rows give no records, and no error.
    """
    request = _request(options, labels, task, passes_labels)
    return _from_rows(Rows(name, lambda: rows, table), request, on_error)


def _from_rows(
    rows: Rows, request: Request, on_error: Callable[[RecordError], None] | None
) -> Iterator[Record]:
    links = None if request.options.links is None else Links(Path(request.options.links), request)
    items = mappings.read(rows.read(), rows.name, request, rows.table)
    yield from _records(
        finished(items, request, exported=True), rows.name, request, links, on_error
    )


def _request(options: ReadOptions, labels: bool | None, task: str | None, passes: bool) -> Request:
    if options.links is not None:
        linking = next(n for n in registry.tasks.get_all() if get_task(n).layer.name == RELATIONS)
        if task not in (None, linking):
            raise SfdaError(f"--links is for the {linking} task, not for {task}. Leave it out.")
        task = linking
    return Request(options, labels is not False, bool(labels), task, passes)


def _from_path(
    path: Path | None, request: Request, on_error: Callable[[RecordError], None] | None
) -> Iterator[Record]:
    links = None if request.options.links is None else Links(Path(request.options.links), request)
    name, empty = str(path or "standard input"), True
    for record in _records(_items(path, request, links), name, request, links, on_error):
        empty = False
        yield record
    if empty:
        raise SfdaError(f"{name}: the input is empty: it has no records. {_CHECK}")


def _records(
    items: Iterable[Item],
    name: str,
    request: Request,
    links: Links | None,
    on_error: Callable[[RecordError], None] | None,
) -> Iterator[Record]:
    good = bad = 0
    unlabelled = request.labels_required
    items = dated(items, request)
    for item in links.pick(items) if links else items:
        if isinstance(item, Record):
            good += 1
            unlabelled = unlabelled and not has_labels(item, request.layer)
            yield item
        elif on_error is None:
            raise item from None
        else:
            bad += 1
            on_error(item)
    if bad and not good:
        raise SfdaError(f"{name}: all {bad} records are bad. {_CHECK}")
    if good and unlabelled:
        hint = (request.layer or declared()[SPANS]).hint
        raise SfdaError(f"{name}: has no {request.task or 'gold'} labels. {hint}")


def _items(
    path: Path | None, request: Request, links: Links | None, prefix: str = ""
) -> Iterator[Item]:
    options = request.options
    folder = path if path and path.is_dir() else None
    files = list(files_in(folder, options.format)) if folder else []
    if folder and not request.labels_required:
        files = without_outputs(files, folder, partial(_first, options=options))
    for file in files if folder else [path]:
        id = prefix + document_id(file, folder) if file else None
        if links and file and by_name(file) == "timeml" and not links.name_of(id):
            continue
        try:
            with open_source(file, options.encoding, id) as source:
                # In a folder an empty file is an empty note. Alone, it is a mistake.
                if not source.start and not folder:
                    continue
                format = detect(source, options, bool(folder))
                if format != "archive":
                    yield from finished(
                        _READERS[format](source, request), request, format in _EXPORTS
                    )
                elif file is None or isinstance(file, Path):
                    with as_folder(source) as inner:
                        yield from _items(inner, request, links, f"{id}/" if folder else "")
                else:
                    raise RecordError(Place(str(file)), "is an archive in an archive. Unpack it.")
        except RecordError as error:
            yield error
        except SfdaError as error:
            if not (
                folder and file and (by_name(file) or options.format or "text") in _ONE_RECORD
            ) or options.format not in (None, *_ONE_RECORD):
                raise
            # The file is one record, so the rest of the folder can still be read.
            yield RecordError(Place(str(file)), str(error).removeprefix(str(file)).lstrip(":, "))


def _first(path: Path, id: str, options: ReadOptions) -> Record | None:
    with suppress(SfdaError), without_warnings(), open_source(path, options.encoding, id) as source:
        if reader := _READERS.get(detect(source, options, True)):
            first = next(reader(source, Request(options, True, False, None)), None)
            return first if isinstance(first, Record) else None
    return None
