"""One way in for every input."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError, suggest
from sfda_spacy.core.records import Record

from . import (
    anafora,
    brat,
    conll,
    corpora,
    delimited,
    docbin,
    excel,
    jsonl,
    marked,
    parquet,
    plain,
    timeml,
)
from .checks import attempt, checked
from .dates import dated, has_unread_date
from .detection import by_name, detect
from .events import as_requested
from .folders import document_id, files_in
from .links import Links
from .options import Item, ReadOptions, Request
from .sources import Source, open_source

_READERS: dict[str, Callable[[Source, Request], Iterator[Item]]] = {
    "jsonl": jsonl.read,
    "csv": delimited.read,
    "tsv": delimited.read_tsv,
    "xlsx": excel.read,
    "parquet": parquet.read,
    "marked": marked.read,
    "text": plain.read,
    "lines": plain.read_lines,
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
_ONE_RECORD = ("text", "anafora", "brat", "timeml")
_NO_OPTIONS = ReadOptions()
_WHERE_LABELS_GO = {
    "negation": 'Give them as a first column, a .labels file beside a .tsv, "negated" in each '
    "span, or a column named by --label-column.",
    "time": 'Give them as Anafora XML files, or as "times" in each JSON line.',
    "events": 'Give them as TimeML, CoNLL or E3C files, or as "events" in each JSON line.',
    "ordering": 'Give them as TLINKs in TimeML, with --links, or as "relations" in each JSON line.',
}


def read_records(
    path: str | Path,
    options: ReadOptions = _NO_OPTIONS,
    *,
    labels: bool | None = False,
    task: str | None = None,
    on_error: Callable[[RecordError], None] | None = None,
    passes_labels: bool = False,
) -> Iterator[Record]:
    """Stream the records of a file, a folder, or standard input ("-").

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
    if options.links is not None:
        if task not in (None, "ordering"):
            raise SfdaError(f"--links is for the ordering task, not for {task}. Leave it out.")
        task = "ordering"
    location = None if str(path) == "-" else Path(path)
    try:
        if location:
            location.stat()
    except FileNotFoundError:
        raise SfdaError(f"{path}: no such file or folder. Check the path.") from None
    except OSError as error:
        raise SfdaError(f"{path}: cannot be read ({error.strerror}).") from None
    request = Request(options, labels is not False, bool(labels), task, passes_labels)
    return _records(location, request, on_error)


def _records(
    path: Path | None, request: Request, on_error: Callable[[RecordError], None] | None
) -> Iterator[Record]:
    good = bad = 0
    labelled = False
    minds_dates = request.task == "ordering" and request.options.date_column is None
    links = None if request.options.links is None else Links(Path(request.options.links), request)
    items: Iterator[Item] = (
        attempt(_finished, item, request) if isinstance(item, Record) else item
        for item in _items(path, request, links)
    )
    for item in links.pick(items) if links else items:
        if isinstance(item, Record):
            good += 1
            labelled = labelled or _has_labels(item, request.task)
            if minds_dates and has_unread_date(item):
                minds_dates = False
                warn(
                    f'{item.place}: "date" is not written as year-month-day, so it is not used. '
                    "If it is the day of writing, pass --date-column date."
                )
            yield item
        elif on_error is None:
            raise item from None
        else:
            bad += 1
            on_error(item)
    name = path or "standard input"
    if not good:
        cause = f"all {bad} records are bad" if bad else "the input is empty: it has no records"
        raise SfdaError(f"{name}: {cause}. Check the path and --input-format.")
    if request.labels_required and not labelled:
        task = request.task or ""
        raise SfdaError(
            f"{name}: has no {task or 'gold'} labels. "
            + _WHERE_LABELS_GO.get(task, _WHERE_LABELS_GO["negation"])
        )


def _finished(record: Record, request: Request) -> Record:
    return as_requested(dated(checked(record), request.options.date_column), request)


def _items(path: Path | None, request: Request, links: Links | None) -> Iterator[Item]:
    options = request.options
    folder = path if path and path.is_dir() else None
    for file in files_in(folder, options.format) if folder else [path]:
        id = document_id(file, folder) if file else None
        if links and file and by_name(file) == "timeml" and not links.name_of(id):
            continue
        try:
            with open_source(file, options.encoding, id) as source:
                # In a folder an empty file is an empty note. Alone, it is a mistake.
                if source.start or folder:
                    yield from _READERS[detect(source, options, bool(folder))](source, request)
        except RecordError as error:
            yield error
        except SfdaError as error:
            if not (folder and file and (options.format or by_name(file) or "text") in _ONE_RECORD):
                raise
            # The file is one record, so the rest of the folder can still be read.
            yield RecordError(Place(str(file)), str(error).removeprefix(str(file)).lstrip(":, "))


def _has_labels(record: Record, task: str | None) -> bool:
    negation = any(span.negated is not None for span in record.spans or ())
    found = {
        "negation": negation,
        "time": record.times is not None,
        "events": bool(record.events),
        "ordering": any(relation.label for relation in record.relations or ()),
    }
    return found.get(task or "", any(found.values()))
