"""One way in for every input, and what happens to each record after its format's reader."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from sfda_spacy.core.console import without_warnings
from sfda_spacy.core.errors import Place, RecordError, SfdaError, suggest
from sfda_spacy.core.records import Layer, Record
from sfda_spacy.core.task import all_tasks

from .annotated import anafora, brat, conll, corpora, marked, timeml
from .annotated.timeml import Links
from .fields import columns
from .fields.checks import attempt, checked
from .fields.dates import dated
from .fields.labels import LabelColumn
from .files.archives import as_folder
from .files.detection import by_name, detect
from .files.folders import document_id, files_in, without_outputs
from .files.sources import Source, open_source
from .history import History
from .layers import RELATIONS, SPANS, declared, has_own_text, key_of, layer_named, paired
from .notes import documents
from .notes.hl7 import reports as hl7
from .notes.joining import joined, stored_notes
from .notes.saved import without_markup
from .options import Item, ReadOptions, Request
from .records import docbin, jsonl
from .rows import Rows
from .tabular import delimited, excel, parquet
from .tabular.rows import read_mappings
from .versions import Entry, Versions


def _read_text(source: Source, request: Request) -> Iterator[Item]:
    yield Record(source.text(), source.id, place=Place(source.name))


def _read_lines(source: Source, request: Request) -> Iterator[Item]:
    for place, line in source.numbered():
        yield Record(line, place=place)


_READERS: dict[str, Callable[[Source, Request], Iterator[Entry]]] = {
    "jsonl": jsonl.read,
    "csv": delimited.read,
    "tsv": delimited.read_tsv,
    "xlsx": excel.read,
    "parquet": parquet.read,
    "marked": marked.read,
    "text": _read_text,
    "lines": _read_lines,
    "docx": documents.read_docx,
    "rtf": partial(documents.read_markup_file, "text/rtf"),
    "html": partial(documents.read_markup_file, "text/html"),
    "cda": documents.read_cda,
    "hl7": hl7.read,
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
_ONE_RECORD = ("text", "docx", "rtf", "html", "cda", "anafora", "brat", "timeml")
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
    history: History | None = None,
) -> Iterator[Record]:
    """Stream the records of a file, a folder, standard input ("-") or `Rows`.

    `labels` is False to leave gold labels unread, True to require them, and None to keep those
    that there are. A bad record raises `RecordError`, or goes to `on_error` and is skipped. What
    concerns a whole file, such as ambiguous labels, may only be raised after its last record.
    With `passes_labels`, a table's unread label column stays among the other keys, and the
    answers of other tasks in our own tables and DocBins are kept. A `history` carries notes'
    versions and patients' ids from one run into a database to the next.
    """
    if options.format is not None and options.format not in INPUT_FORMATS:
        raise SfdaError(
            f'There is no input format "{options.format}". {suggest(options.format, INPUT_FORMATS)}'
        )
    request = _request(options, labels, task, passes_labels)
    if isinstance(path, Rows):
        if options.format is not None:
            raise SfdaError(f"{path}: is no file, so it has no --input-format. Leave that out.")
        return _from(path, request, on_error, history)
    location = None if str(path) == "-" else Path(path)
    try:
        if location:
            location.stat()
    except FileNotFoundError:
        raise SfdaError(f"{path}: no such file or folder. Check the path.") from None
    except OSError as error:
        raise SfdaError(f"{path}: cannot be read ({error.strerror}).") from None
    return _from(location, request, on_error, history)


def _request(options: ReadOptions, labels: bool | None, task: str | None, passes: bool) -> Request:
    if options.links is not None:
        linking = next(one.name for one in all_tasks() if one.layer.name == RELATIONS)
        if task not in (None, linking):
            raise SfdaError(f"--links is for the {linking} task, not for {task}. Leave it out.")
        task = linking
    return Request(options, labels is not False, bool(labels), task, passes)


def _from(
    input: Path | Rows | None,
    request: Request,
    on_error: Callable[[RecordError], None] | None,
    history: History | None,
) -> Iterator[Record]:
    """None is standard input. No `Rows` give no records, and no error."""
    links = None if request.options.links is None else Links(Path(request.options.links), request)
    name = str(input or "standard input")
    if isinstance(input, Rows):
        entries = finished(read_mappings(input.read(), name, request, input.table), request, True)
    else:
        entries = _items(input, request, links)
    versions = Versions(name, request, lambda one: attempt(_finished, one, request, True), history)
    good = bad = 0
    unlabelled = request.labels_required
    items = dated(versions.current(joined(entries)), request)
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
    if not (good or versions.left_out or versions.notices or isinstance(input, Rows)):
        raise SfdaError(f"{name}: the input is empty: it has no records. {_CHECK}")
    if good and unlabelled:
        hint = (request.layer or declared()[SPANS]).hint
        raise SfdaError(f"{name}: has no {request.task or 'gold'} labels. {hint}")


def _items(
    path: Path | None, request: Request, links: Links | None, prefix: str = ""
) -> Iterator[Entry]:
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
            request = Request(options, True, False, None)
            entries = islice(reader(source, request), 1)
            first = next(Versions(source.name, request, lambda note: note).current(entries), None)
            return first if isinstance(first, Record) else None
    return None


def finished(items: Iterable[Entry], request: Request, exported: bool) -> Iterator[Entry]:
    """The text of an annotation tool's files is as the annotators saw it. An `exported` one may
    come in numbered lines, or with markup."""
    for item in stored_notes(items, request.options) if exported else items:
        yield attempt(_finished, item, request, exported) if isinstance(item, Record) else item


def _finished(record: Record, request: Request, exported: bool) -> Record:
    if exported and not record.layers and documents.is_cda(record.text):
        text = documents.text_of(record.text, "text/xml", record.place or Place("input"))
        record = replace(record, text=text)
    record = as_requested(checked(_with_answers(*_with_texts(record, request), request)), request)
    return without_markup(record, only_repair=not exported) if has_own_text(record) else record


def _with_texts(record: Record, request: Request) -> tuple[Record, Layer | None]:
    """Join a record's several texts, and say which layer it is for."""
    wanted = request.layer.texts if request.layer else ()
    own_text = bool(record.text) and has_own_text(record)
    keys = paired(record.extra) if wanted or not own_text else {}
    if not keys and wanted:
        cause = f"the record needs the keys or columns {' and '.join(wanted)}."
        raise RecordError(record.place or Place("input"), cause)
    if not keys:
        return record, request.layer
    ours = {theirs: name for name, theirs in keys.items()}
    extra = {
        ours.get(k, k): columns.as_string(v) if k in ours else v for k, v in record.extra.items()
    }
    for name in wanted:
        if not extra[name].strip():
            raise RecordError(record.place or Place("input"), f"the {name} is empty.")
    extra |= {"text": record.text} if own_text else {}
    layer = request.layer or next(one for one in declared().values() if one.texts == tuple(keys))
    return replace(record, text="\n".join(extra[name] for name in keys), extra=extra), layer


def _with_answers(record: Record, layer: Layer | None, request: Request) -> Record:
    """Take what is said of the whole record from its other keys."""
    if layer is None or layer.group:
        return record
    names = list(record.extra)
    keys = {name: key_of(name, layer, names) for name in layer.attributes}
    if given := request.options.label_column:
        keys[next(iter(keys))] = next((names[at] for at in columns.named(names, given)), None)
    cells = {name: record.extra[key] for name, key in keys.items() if key and request.labels}
    # A class may be given as a number.
    cells |= {k: str(v) for k, v in cells.items() if layer.attributes[k] is str and type(v) is int}
    place = record.place or Place("input")
    attributes = LabelColumn(None).take(cells, layer.attributes, place)
    for name in attributes.keys() & layer.parsers.keys() if request.task else ():
        try:
            attributes[name] = layer.parsers[name](attributes[name])
        except ValueError as error:
            raise RecordError(place, str(error)) from None
    taken = {key for name, key in keys.items() if name not in cells}
    extra = {key: value for key, value in record.extra.items() if key not in taken}
    return replace(record, extra=extra, attributes=attributes)


def has_labels(record: Record, layer: Layer | None) -> bool:
    if layer is None:
        return any(has_labels(record, one) for one in declared().values())
    items = record.layers.get(layer.name)
    if not layer.group:
        return bool(record.attributes)
    if layer.links:
        return any(item.label for item in items or ())
    if layer.given:
        return any(
            item.attributes.keys() & layer.attributes.keys() - {"cue"} for item in items or ()
        )
    # Where any span counts, finding none says that the wrong file was read.
    return bool(items) if layer.label else items is not None


def as_requested(record: Record, request: Request) -> Record:
    """The record without what the task is to find, and with linked spans in text order."""
    name = request.target
    if request.finds and not request.labels:
        gone = (name, *(other for other, layer in declared().items() if layer.links == name))
        return replace(record, layers={k: v for k, v in record.layers.items() if k not in gone})
    if name != SPANS and name not in record.layers and _spans_stand_for(record, request):
        record = record.with_layer(name, record.spans).with_layer(SPANS, None)
    for layer in declared().values() if record.layers.keys() - {SPANS} else ():
        if layer.links and record.layers.get(layer.links):
            record = _sorted(record, layer.links, layer.name)
    return record


def _spans_stand_for(record: Record, request: Request) -> bool:
    """Whether gold that was given as "spans" is the task's own layer."""
    if not record.spans:
        return record.spans is not None and request.finds
    if only := layer_named(request.target).label.upper():
        return all(span.label.upper() == only for span in record.spans)
    return request.finds and all(span.label and not span.attributes for span in record.spans)


def _sorted(record: Record, name: str, links: str) -> Record:
    items, label = record.layers[name], layer_named(name).label
    order = sorted(range(len(items)), key=lambda index: (items[index].start, items[index].end))
    moved = {old: new for new, old in enumerate(order)}
    if relations := record.layers.get(links):
        relations = tuple(replace(r, head=moved[r.head], tail=moved[r.tail]) for r in relations)
    spans = (items[i] if items[i].label else replace(items[i], label=label) for i in order)
    return record.with_layer(name, spans).with_layer(links, relations)
