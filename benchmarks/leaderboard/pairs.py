"""Pairs of a source model and a target, and keeping the scored labels apart from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from filelock import FileLock

from sfda_spacy import SfdaError
from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Record
from sfda_spacy.formats import ReadOptions, read_records, write_records
from sfda_spacy.formats.files.folders import document_id
from sfda_spacy.storage import atomic

TASKS = ("negation", "time", "events")
# The split and the scored sample stay put, so that every seed answers the same questions.
_SEED = 0


@dataclass(frozen=True)
class Pair:
    """Recipes adapt `model` to `text`, may train on `labels` and `source`, and score on `test`."""

    name: str
    task: str
    model: str
    text: Path
    test: Path
    labels: Path | None = None
    source: Path | None = None


@dataclass(frozen=True)
class PublicPair:
    """Names within the prepared corpus. Without `text`, the text of `gold` is adapted on.

    `scored` picks documents in order of name, in place of a random half.
    """

    task: str
    source: str
    gold: str
    text: str | None = None
    scored: tuple[int, int | None, int] | None = None


PUBLIC = {
    "news-to-food-security": PublicPair(
        "time", "news", "food-security/dev", "food-security/unlabelled"
    ),
    "case-reports-to-hospital-notes": PublicPair(
        "negation", "case-reports.tsv", "hospital-notes.tsv"
    ),
    "hospital-notes-to-case-reports": PublicPair(
        "negation", "hospital-notes.tsv", "case-reports.tsv"
    ),
    "hospital-notes-to-abstracts": PublicPair("negation", "hospital-notes.tsv", "abstracts.tsv"),
    # The shared task's problem: a source model of high precision and low recall.
    "abstracts-to-hospital-notes": PublicPair("negation", "abstracts.tsv", "hospital-notes.tsv"),
    # The event rules were developed on the other documents.
    "timebank-to-litbank": PublicPair(
        "events", "timebank.jsonl", "litbank.jsonl", None, (2, 60, 5)
    ),
    "timebank-to-e3c": PublicPair("events", "timebank.jsonl", "e3c.jsonl", None, (1, None, 2)),
}


def public_pair(name: str, corpus: Path, sources: Path, output: Path) -> Pair:
    """Split a public target's labels, into the pair's folder."""
    public = PUBLIC[name]
    model = sources / Path(public.source).stem
    for path in (corpus / public.gold, corpus / public.source, model):
        if not path.exists():
            raise SfdaError(f"{path} is missing. `spacy project run leaderboard` makes it.")
    folder, scored = output / name / "split", slice(*public.scored) if public.scored else None
    text, test, labels = write_split(public.task, corpus / public.gold, folder, scored)
    text = corpus / public.text if public.text else text
    return Pair(name, public.task, str(model), text, test, labels, corpus / public.source)


def write_split(
    task: str, gold: Path, folder: Path, chosen: slice | None = None
) -> tuple[Path, Path, Path]:
    """Write the text to adapt on, the labels that score, and those that recipes may train on."""
    from sfda_spacy.workflows.judging import without_labels

    records = read_gold(gold, task)
    offered, scored = halves(records, chosen)
    text, test, labels = (folder / f"{part}.jsonl" for part in ("text", "test", "labels"))
    # The shared task adapts on its test text, and the thesis's event experiments do not.
    save([without_labels(r, task) for r in (offered if task == "events" else records)], text)
    save(scored, test)
    save(offered, labels)
    return text, test, labels


def halves(
    records: Sequence[Record], chosen: slice | None = None
) -> tuple[list[Record], list[Record]]:
    """The records that recipes may train on, and those that score them."""
    from benchmarks.simulation.gold import split

    names = [record.id or dedup_key(record.text) for record in records]
    if len(set(names)) < 2:
        raise SfdaError("The labels cover one document. Give two: to train on, and to score.")
    held_out = {item.text for item in split([Record(name) for name in names], _SEED)[1]}
    if chosen:
        held_out = set(sorted(set(names))[chosen])
    scored = [record for record, name in zip(records, names, strict=True) if name in held_out]
    # This also leaves out a sentence that a scored document happens to repeat.
    taken = {mark for record in scored for mark in _marks(record)}
    return [record for record in records if taken.isdisjoint(_marks(record))], scored


def scored_records(pair: Pair, most: int | None) -> tuple[list[Record], dict[str, int]]:
    """The test records, in whole documents until there are `most` items, and the item counts."""
    records = read_gold(pair.test, pair.task)
    if pair.labels:
        _refuse_overlap(pair, records, pair.labels, "Labels that train a recipe cannot score it.")
    if pair.task == "events":
        _refuse_overlap(pair, records, pair.text, "Events are scored on text not adapted on.")
    # Ids let the intervals resample a sentence's mentions together.
    numbers: dict[str, int] = {}
    ids = [r.id or f"text-{numbers.setdefault(dedup_key(r.text), len(numbers))}" for r in records]
    records = [replace(r, id=id, extra={}) for r, id in zip(records, ids, strict=True)]
    sizes = dict.fromkeys((record.id for record in records), 0)
    for record in records:
        sizes[record.id] += _items(record, pair.task)
    kept, count = set(), 0
    for document in Random(_SEED).sample(list(sizes), len(sizes)):
        if most is None or count < most:
            kept.add(document)
            count += sizes[document]
    return [r for r in records if r.id in kept], {"scored": count, "of": sum(sizes.values())}


def read_gold(path: Path, task: str, format: str | None = None) -> list[Record]:
    """Labelled records. In a folder of several files, those without an id take their file's."""
    records = list(read_records(path, ReadOptions(format=format), labels=True, task=task))
    files = [Path(record.place.file) if record.place else path for record in records]
    if not path.is_dir() or len(set(files)) < 2:
        return records
    return [
        replace(record, id=record.id or document_id(file, path))
        for record, file in zip(records, files, strict=True)
    ]


def save(records: Sequence[Record], path: Path) -> None:
    """Write JSONL that another process may be writing or reading too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")), atomic(path) as temporary:
        write_records(records, temporary, "jsonl")


def _refuse_overlap(pair: Pair, scored: Sequence[Record], path: Path, reason: str) -> None:
    taken = {mark for record in scored for mark in _marks(record)}
    for record in read_records(path, task=pair.task):
        if not taken.isdisjoint(_marks(record)):
            raise SfdaError(
                f"{record.place or path}: has the id or the text of a record in {pair.test}. "
                f"{reason} Take it out, or use leaderboard-split."
            )


def _marks(record: Record) -> set[tuple[str, str]]:
    marks = {"id": record.id, "text": dedup_key(record.text)}
    return {(kind, mark) for kind, mark in marks.items() if mark}


def _items(record: Record, task: str) -> int:
    if task == "negation":
        return sum(span.negated is not None for span in record.spans or ())
    return len((record.times if task == "time" else record.events) or ())
