"""Workers, each in a process of its own, and the files through which they get and answer chunks.

A chunk is named after its content, so an answer is never put on any other text.
"""

from __future__ import annotations

import gc
import hashlib
import json
import marshal
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sfda_spacy.core.docs import CAVEATS
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.pipelines import pipeline_files
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.formats.options import Item
from sfda_spacy.formats.terms import TermSource, term_files
from sfda_spacy.inference import Chain, Sources, Step, is_clinical
from sfda_spacy.storage import atomic

from ..environment import prepare

WORKER_DIED = (
    "A worker process died, perhaps for lack of memory. Finished work is saved: run the command "
    "again, with a lower --n-process if memory was short."
)

Rows = list[Any] | None
# The layers that a worker is sent, and that its answer therefore replaces.
_SENT = ("spans", "events", "relations")
# With a second chunk, a worker need not wait while the parent reads or writes.
_CHUNKS_IN_HAND = 2
# The answer for most notes of an archive.
_NO_MENTION: dict[str, Any] = {"layers": {"spans": []}, "attributes": {}, "extra": {}}


@dataclass(frozen=True, slots=True)
class Setup:
    """All that a worker needs in order to start. `steps` is a function at a module's top level."""

    steps: Callable[[Sources], list[Step]]
    pipeline: str
    terms: TermSource = None
    mentions: str | None = None
    rules: tuple[str, ...] = ()
    gpu_id: int = -1
    code: Path | None = None
    skips: bool = False

    def sources(self) -> Sources:
        prepare(self.gpu_id, self.code)
        return Sources(self.pipeline, terms=self.terms, mentions=self.mentions, rules=self.rules)

    @property
    def files(self) -> list[Path]:
        """What the answers depend on, beside the notes."""
        names = [name for name in (self.pipeline, self.mentions) if name and not is_clinical(name)]
        pipelines = [path for name in names for path in pipeline_files(name)]
        others = [Path(path) for path in (self.code, *self.rules) if path]
        return pipelines + term_files(self.terms) + others


class Worker:
    def __init__(self, setup: Setup, shards: Shards, sources: Sources | None = None) -> None:
        self.shards, self.skips = shards, setup.skips
        self.chain = Chain(setup.steps(sources or setup.sources()))

    def answer(self, name: str) -> str:
        if records := self.shards.take(name):
            answers = self.chain.attempt(records)
            for error in (item for item in answers if isinstance(item, RecordError)):
                if not self.skips:
                    raise error
            self.shards.answer(name, answers)
        return name


def threads_each(workers: int) -> int:
    """0 where loading the pipeline here brought in no torch, so that the workers need none."""
    torch = sys.modules.get("torch")
    return max(1, torch.get_num_threads() // workers) if torch else 0


class Processes:
    """Workers on this machine. Each starts when there is a chunk for it, and ends with `close`.

    The standard library's pools hang when a worker dies in mid-message, or leave their workers
    behind when the parent is killed. One pipe for each worker shows both deaths.
    """

    def __init__(self, setup: Setup, shards: Shards, count: int) -> None:
        self.count = count
        self._arguments = setup, shards, threads_each(count), gc.get_threshold()[0]
        self._processes: list[Any] = []
        # For each worker's pipe, the chunks that it was sent and has not answered.
        self._sent: dict[Any, deque[str]] = {}
        self._waiting: deque[str] = deque()

    def submit(self, name: str) -> None:
        self._waiting.append(name)
        self._hand_out()

    def finished(self, timeout: float | None = None) -> list[str]:
        """The chunks that were answered since the last call. It waits for at least one."""
        from multiprocessing.connection import wait

        names = []
        pipe: Any
        for pipe in wait(list(self._sent), timeout):
            try:
                reply = pipe.recv()
            except (EOFError, OSError):
                raise SfdaError(WORKER_DIED) from None
            if isinstance(reply, Exception):
                raise reply
            names.append(self._sent[pipe].popleft())
        self._hand_out()
        return names

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.join()

    def _hand_out(self) -> None:
        while self._waiting:
            if len(self._sent) < self.count and all(self._sent.values()):
                self._start()
            pipe = min(self._sent, key=lambda one: len(self._sent[one]))
            if len(self._sent[pipe]) == _CHUNKS_IN_HAND:
                return
            self._sent[pipe].append(name := self._waiting.popleft())
            # `finished` reports a worker that has died.
            with suppress(OSError):
                pipe.send(name)

    def _start(self) -> None:
        import multiprocessing

        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, *self._arguments), daemon=True)
        with _interrupts_ignored():
            process.start()
            self._processes.append(process)
        theirs.close()
        self._sent[ours] = deque()


def in_processes(
    setup: Setup, shards: Shards, names: Collection[str], workers: int
) -> Generator[str, None, None]:
    """Have the chunks answered, and yield their names as they are done."""
    with closing(Processes(setup, shards, workers)) as processes:
        for name in names:
            processes.submit(name)
        left = len(names)
        while left:
            done = processes.finished()
            left -= len(done)
            yield from done


def _serve(pipe: Any, setup: Setup, shards: Shards, threads: int, gc_threshold: int) -> None:
    gc.set_threshold(gc_threshold)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if threads:
        import torch

        os.environ["RAYON_NUM_THREADS"] = str(threads)
        torch.set_num_threads(threads)
    try:
        worker = Worker(setup, shards)
        while True:
            pipe.send(worker.answer(pipe.recv()))
    except (EOFError, ConnectionError):
        return
    except (SfdaError, OSError) as error:
        pipe.send(error)
        # Closing a pipe that holds unread names would lose the error on some systems.
        threading.Event().wait()


def _die_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """A child started here ignores Ctrl-C, which would print a traceback for each worker."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


@dataclass(frozen=True, slots=True)
class Shards:
    """The files through which the reader, the workers and the writer pass chunks.

    With `placed`, workers learn where each record was read, for their errors and warnings.
    `texts` name the keys, such as a premise, that a task reads beside the text.
    """

    questions: Path
    answers: Path
    placed: bool = False
    texts: Collection[str] = ()

    def ask(self, number: int, chunk: Sequence[Record]) -> tuple[str, bool]:
        """Store a chunk for the workers. Return its name, and whether it has its answer already."""
        name, question = _question(number, chunk, self.placed, self.texts)
        if (self.answers / name).exists():
            return name, True
        path = self.questions / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(question)
        return name, False

    def take(self, name: str) -> list[Record] | None:
        """The records to annotate, or None if a worker that died had got as far as answering."""
        if (self.answers / name).exists():
            return None
        try:
            rows = marshal.loads((self.questions / name).read_bytes())
        except FileNotFoundError:
            raise self._not_shared() from None
        return [_asked(*row) for row in rows]

    def count_attempt(self, name: str) -> int:
        """How often a worker has begun on this chunk in this run, this time included."""
        try:
            with (self.questions / f"{name}.attempts").open("ab") as tally:
                tally.write(b".")
                return tally.tell()
        except FileNotFoundError:
            raise self._not_shared() from None

    def answer(self, name: str, items: Sequence[Item]) -> None:
        """A record that the pipeline refused is stored as the cause."""
        rows = [_answer(item) if isinstance(item, Record) else item.cause for item in items]
        with atomic(self.answers / name) as temporary:
            temporary.write_text(json.dumps(rows, default=lambda number: number.item()))
        (self.questions / name).unlink(missing_ok=True)

    def name_of(self, number: int, chunk: Sequence[Record]) -> str:
        return _question(number, chunk, self.placed, self.texts)[0]

    def answered(self, name: str, chunk: Sequence[Record]) -> list[Item] | None:
        """The chunk with its answers in it, or None if there are none."""
        path = self.answers / name
        try:
            rows = json.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError:
            path.unlink()
            raise SfdaError(f"{path}: damaged. Run the command again to redo this part.") from None
        return [
            RecordError(record.place or Place("A record"), row)
            if isinstance(row, str)
            else _merged(record, row)
            for record, row in zip(chunk, rows, strict=True)
        ]

    def _not_shared(self) -> SfdaError:
        return SfdaError(
            f"{self.questions}: a worker cannot find its input here. "
            "Put the output, or for a database TMPDIR, on a file system that all workers share."
        )


def _question(
    number: int, chunk: Sequence[Record], placed: bool, texts: Collection[str]
) -> tuple[str, bytes]:
    # Ten times as quick as JSON. Later versions of the format give equal values different bytes.
    question = marshal.dumps([_given(record, placed, texts) for record in chunk], 2)
    folder, file = divmod(number, 1000)
    return f"{folder}/{file:03}-{hashlib.sha256(question).hexdigest()[:32]}.json", question


def _given(record: Record, placed: bool, texts: Collection[str]) -> list[Any]:
    row = [record.text, record.spans and [_place(span) for span in record.spans], record.excerpt]
    extra = texts and {name: value for name, value in record.extra.items() if name in texts}
    # Most records need no more than that.
    if record.events is None and record.date is None and not (placed or extra or record.day_first):
        return row
    events = record.events and [(*_place(e), e.negated, e.score, e.cue) for e in record.events]
    pairs = record.relations and list(map(_row, record.relations))
    place = (record.place.file, record.place.line) if placed and record.place else None
    more = [extra or None, True] if record.day_first else [extra] if extra else []
    return [*row, record.written, events, pairs, place, *more]


def _asked(
    text: str,
    spans: Rows,
    excerpt: bool,
    date: str | None = None,
    events: Rows = None,
    pairs: Rows = None,
    place: Rows = None,
    extra: dict[str, Any] | None = None,
    day_first: bool = False,
) -> Record:
    date, _, clock = date.partition("T") if date else (None, "", "")
    return Record(
        text,
        spans=_items(Annotation, spans),
        events=_items(_event, events),
        relations=_items(Relation, pairs),
        extra=extra or {},
        excerpt=excerpt,
        place=Place(*place) if place else None,
        date=date,
        clock=clock or None,
        day_first=day_first,
    )


def _event(start: int, end: int, label: str, *judged: Any) -> Annotation:
    negated, score, cue = judged
    return Annotation(start, end, label, score=score, negated=negated, cue=cue)


def _answer(record: Record) -> dict[str, Any]:
    layers = {name: list(map(_row, items)) for name, items in record.layers.items()}
    return {"layers": layers, "attributes": record.attributes, "extra": record.extra}


def _merged(record: Record, answer: dict[str, Any]) -> Record:
    if answer == _NO_MENTION and not record.layers:
        return record.with_layer("spans", ())
    layers = {name: items for name, items in record.layers.items() if name not in _SENT}
    for name, rows in answer["layers"].items():
        items = tuple(map(_item, rows))
        layers[name] = _with_own_keys(items, record.layers.get(name) if name in _SENT else None)
    # The caveats of an earlier order do not hold for a new one.
    own = {k: v for k, v in record.extra.items() if k != CAVEATS or "relations" not in layers}
    attributes = {**record.attributes, **answer["attributes"]}
    return replace(record, layers=layers, attributes=attributes, extra=own | answer["extra"])


def _with_own_keys(answers: tuple[Any, ...], given: tuple[Any, ...] | None) -> tuple[Any, ...]:
    if not given or isinstance(given[0], Relation):
        return answers
    if list(map(_place, answers)) != list(map(_place, given)):
        return answers
    return tuple(
        # A span that came back as it was sent keeps what an earlier run said of it.
        own
        if answer == Annotation(*_place(own))
        else replace(answer, fragments=own.fragments, extra={**own.extra, **answer.extra})
        for answer, own in zip(answers, given, strict=True)
    )


def _place(item: Annotation) -> tuple[int, int, str]:
    return item.start, item.end, item.label


def _row(item: Annotation | Relation) -> tuple[Any, ...]:
    if isinstance(item, Relation):
        return item.head, item.tail, item.label, item.score, item.basis
    return *_place(item), item.score, item.fragments, item.extra, item.attributes


def _item(row: list[Any]) -> Annotation | Relation:
    if not isinstance(row[-1], dict):
        return Relation(*row)
    start, end, label, score, pieces, extra, attributes = row
    fragments = tuple(map(tuple, pieces))
    return Annotation(
        start, end, label, score=score, fragments=fragments, extra=extra, attributes=attributes
    )


def _items(kind: Any, rows: Rows) -> Any:
    return None if rows is None else tuple(kind(*row) for row in rows)
