"""One way in for every input."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from sfda_spacy.core import registry
from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError, suggest
from sfda_spacy.core.records import Layer, Record
from sfda_spacy.core.task import get_task

from .annotated import anafora, brat, conll, corpora, marked, timeml
from .annotated.links import Links
from .fields import columns
from .fields.checks import attempt, checked
from .fields.dates import dated, has_unread_date
from .fields.labels import LabelColumn
from .fields.relations import as_requested
from .files.detection import by_name, detect
from .files.folders import document_id, files_in
from .files.sources import Source, open_source
from .layers import RELATIONS, SPANS, declared, has_own_text, paired
from .notes import plain
from .options import Item, ReadOptions, Request
from .records import docbin, jsonl
from .tabular import delimited, excel, parquet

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
        linking = next(n for n in registry.tasks.get_all() if get_task(n).layer.name == RELATIONS)
        if task not in (None, linking):
            raise SfdaError(f"--links is for the {linking} task, not for {task}. Leave it out.")
        task = linking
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
    minds_dates = request.links and request.options.date_column is None
    links = None if request.options.links is None else Links(Path(request.options.links), request)
    items: Iterator[Item] = (
        attempt(_finished, item, request) if isinstance(item, Record) else item
        for item in _items(path, request, links)
    )
    for item in links.pick(items) if links else items:
        if isinstance(item, Record):
            good += 1
            labelled = labelled or (request.labels_required and _has_labels(item, request.layer))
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
        hint = (request.layer or declared()[SPANS]).hint
        raise SfdaError(f"{name}: has no {request.task or 'gold'} labels. {hint}")


def _finished(record: Record, request: Request) -> Record:
    record = checked(_with_answers(record, request))
    return as_requested(dated(record, request.options.date_column), request)


def _with_answers(record: Record, request: Request) -> Record:
    """Join a record's several texts, and take what is said of the whole record from its keys."""
    layer, place = request.layer, record.place or Place("input")
    wanted = layer.texts if layer else ()
    if (wanted or not record.text or not has_own_text(record)) and (
        keys := paired(record.extra) if record.extra else {}
    ):
        ours = {theirs: name for name, theirs in keys.items()}
        extra = {
            ours.get(k, k): columns.as_string(v) if k in ours else v
            for k, v in record.extra.items()
        }
        extra |= {"text": record.text} if record.text and has_own_text(record) else {}
        record = replace(record, text="\n".join(extra[name] for name in keys), extra=extra)
        layer = layer or next(one for one in declared().values() if one.texts == tuple(keys))
    elif wanted:
        raise RecordError(place, f"the record needs the keys or columns {' and '.join(wanted)}.")
    if layer is None or layer.group:
        return record
    names = list(record.extra)
    ours = {names[at]: key for key in layer.attributes for at in columns.named(names, key)[:1]}
    if given := request.options.label_column:
        first = next(iter(layer.attributes))
        ours = {k: v for k, v in ours.items() if v != first} | {
            names[at]: first for at in columns.named(names, given)[:1]
        }
    cells = {ours[name]: record.extra[name] for name in ours}
    # A class may be given as a number.
    cells |= {k: str(v) for k, v in cells.items() if layer.attributes[k] is str and type(v) is int}
    attributes = LabelColumn(None).take(cells, layer.attributes, place) if request.labels else {}
    kept = cells if request.labels else ()
    extra = {k: v for k, v in record.extra.items() if k not in ours or ours[k] in kept}
    return replace(record, extra=extra, attributes=attributes)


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


def _has_labels(record: Record, layer: Layer | None) -> bool:
    if layer is None:
        return any(_has_labels(record, one) for one in declared().values())
    if not layer.group:
        return bool(record.attributes)
    items = record.layers.get(layer.name)
    if layer.given or layer.links:
        return any(
            item.label
            if layer.links
            else item.attributes.keys() & layer.attributes.keys() - {"cue"}
            for item in items or ()
        )
    # Where any span counts, finding none says that the wrong file was read.
    return bool(items) if layer.label else items is not None
