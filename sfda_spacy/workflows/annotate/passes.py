"""A chain over an input of any size, in workers, with a checkpoint for each chunk.

The records are cut into chunks. Workers answer these in any order, and each answer is a checkpoint.
The answers are then put on the records, in their order and with all their other fields. `first` and
`second` do that in two readings, so that bad records are found before any work is spent, and
`single` in one.
"""

from __future__ import annotations

import shutil
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sfda_spacy.core.console import progress, say
from sfda_spacy.core.errors import OnError, RecordError, SfdaError, require, suggest
from sfda_spacy.core.records import Record
from sfda_spacy.formats.files.targets import Spool
from sfda_spacy.formats.options import Item
from sfda_spacy.formats.rows import Rows
from sfda_spacy.formats.tabular.rows import plain_cell
from sfda_spacy.inference import Sources, accepted, chunks
from sfda_spacy.storage.guards import check_output

from ..inputs.data import Data
from .workers import Processes, Setup, Shards, Worker, in_processes

BACKENDS = ("local", "ray")
# For each worker, the chunks that are read beyond the one whose answer is awaited.
_CHUNKS_AHEAD = 4


class Chunk(NamedTuple):
    """`asked` holds the indexes of the records that workers get. With none, it has no `name`."""

    name: str
    records: list[Record]
    asked: Sequence[int]


@dataclass(frozen=True)
class Workers:
    """`--n-process`, `--backend` and `--address`."""

    count: int = 1
    backend: str = "local"
    address: str | None = None

    def __post_init__(self) -> None:
        if self.count < 1:
            raise SfdaError(f"--n-process is {self.count}, but must be at least 1.")
        if self.backend not in BACKENDS:
            cause = f'--backend cannot be "{self.backend}".'
            raise SfdaError(f"{cause} {suggest(self.backend, BACKENDS)}")
        if self.backend == "ray":
            require("ray", "--backend ray", "ray", "pandas")
        elif self.address is not None:
            raise SfdaError("--address names a Ray cluster. Pass --backend ray with it.")

    @property
    def alone(self) -> bool:
        return self.backend == "local" and self.count == 1

    def refuse_unless_alone(self, needed: str) -> None:
        if not self.alone:
            flag = "--n-process" if self.count > 1 else "--backend"
            raise SfdaError(f"{flag} is for {needed}. Leave it out.")


class Passes:
    def __init__(
        self,
        setup: Setup,
        sources: Sources,
        shards: Shards,
        workers: Workers,
        may_mention: Callable[[str], bool] | None = None,
    ) -> None:
        """Building the chain here reports a mistake once, and before any worker starts.

        A record whose text fails `may_mention` goes to no worker, and comes back without spans.
        """
        self.setup, self.shards, self.workers = setup, shards, workers
        self.may_mention = may_mention
        worker = Worker(setup, shards, sources)
        self.worker = worker if workers.alone else None
        self.count: int | None = None

    def first(self, records: Iterable[Record]) -> None:
        """Have every chunk answered."""
        self._answer_all(records, lambda chunk: None)

    def second(self, records: Iterable[Record], input: Data, reject: OnError) -> Iterator[Record]:
        """The records of `first`, read again, with their answers."""
        named = (
            Chunk(self.shards.name_of(number, some), some, range(len(some)))
            for number, some in enumerate(chunks(records))
        )
        return self._merged(named, input, reject)

    def single(
        self, records: Iterable[Record], input: Data, reject: OnError
    ) -> Generator[Record, None, None]:
        """The records with their answers, from one reading."""
        if self.workers.backend == "ray":
            # Ray takes the names of all chunks at once, so the records wait on disk.
            with (self.shards.questions / "records").open("wb") as beside, Spool(beside) as spool:
                self._answer_all(records, spool.add)
                yield from self._merged(spool, input, reject)
        else:
            with closing(self._in_order(records)) as answered:
                yield from self._merged(answered, input, reject)

    def _ask(self, number: int, records: list[Record]) -> tuple[Chunk, bool]:
        """The chunk, and whether it needs no more work."""
        test = self.may_mention
        asked = [at for at, record in enumerate(records) if test is None or test(record.text)]
        if not asked:
            return Chunk("", records, asked), True
        name, is_answered = self.shards.ask(number, [records[at] for at in asked])
        return Chunk(name, records, asked), is_answered

    def _in_order(self, records: Iterable[Record]) -> Generator[Chunk, None, None]:
        """Each chunk once it has its answer. Workers go on while this process reads and writes."""
        ahead = 0 if self.worker else _CHUNKS_AHEAD * self.workers.count
        held: deque[Chunk] = deque()
        unanswered: set[str] = set()
        with closing(Processes(self.setup, self.shards, self.workers.count)) as processes:

            def oldest() -> Chunk:
                while held[0].name in unanswered:
                    unanswered.difference_update(processes.finished())
                return held.popleft()

            for number, some in enumerate(chunks(records)):
                chunk, is_answered = self._ask(number, some)
                held.append(chunk)
                if not is_answered and self.worker:
                    self.worker.answer(chunk.name)
                elif not is_answered:
                    unanswered.add(chunk.name)
                    processes.submit(chunk.name)
                    unanswered.difference_update(processes.finished(timeout=0))
                if len(held) > ahead:
                    yield oldest()
            while held:
                yield oldest()

    def _answer_all(self, records: Iterable[Record], keep: Callable[[Chunk], None]) -> None:
        self.count = reused = 0
        waiting = {}
        with progress("Reading", None) as advance:
            for number, some in enumerate(chunks(records)):
                chunk, is_answered = self._ask(number, some)
                keep(chunk)
                if is_answered:
                    reused += len(chunk.asked)
                else:
                    waiting[chunk.name] = sum(len(some[at].text) + 1 for at in chunk.asked)
                self.count += len(some)
                advance(len(some))
        if reused:
            say(f"{reused:,} of {self.count:,} records were already done.")
        if not waiting:
            return
        count = min(self.workers.count, len(waiting))
        if self.worker is not None:
            done = (self.worker.answer(name) for name in waiting)
        elif self.workers.backend == "ray":
            from .cluster import on_ray

            done = on_ray(self.setup, self.shards, list(waiting), count, self.workers.address)
        else:
            done = in_processes(self.setup, self.shards, waiting, count)
        with closing(done), progress("Annotating", sum(waiting.values())) as advance:
            for name in done:
                advance(waiting[name])

    def _merged(self, named: Iterable[Chunk], input: Data, reject: OnError) -> Iterator[Record]:
        changed = SfdaError(f"{input}: changed during the run. Run the command again.")
        read, refused, error = 0, 0, None
        for name, records, asked in named:
            answers = self.shards.answered(name, [records[at] for at in asked]) if asked else []
            if answers is None:
                raise changed
            items: list[Item] = list(map(_without_spans, records) if self.may_mention else records)
            for at, answer in zip(asked, answers, strict=True):
                items[at] = answer
            yield from accepted(items, reject)
            read += len(records)
            if errors := [item for item in answers if isinstance(item, RecordError)]:
                refused, error = refused + len(errors), errors[-1]
        if self.count not in (None, read):
            raise changed
        if error and refused == read:
            raise SfdaError(f"{input}: the pipeline refused every record. {error}")


def _without_spans(record: Record) -> Record:
    return record.with_layer("spans", None) if record.layers else record


def files_of(input: Data, output: Path, force: bool) -> list[Path]:
    """What to fingerprint. A stream has none, but its chunks have, so it resumes all the same."""
    if isinstance(input, Rows):
        return []
    if not is_stream(input):
        return [input]
    if str(output) != "-":
        # The shell may have opened the output itself as the stream.
        check_output(Path(output), force, [input])
    return []


def is_stream(input: Path) -> bool:
    return str(input) == "-" or not (input.is_file() or input.is_dir())


@contextmanager
def rereadable(input: Data, scratch: Path) -> Iterator[Callable[[], Data]]:
    """Yield a function that gives the input from its start. A stream is copied for that."""
    if isinstance(input, Rows):
        # A query may give its rows in another order the second time.
        with Spool() as spool:
            for row in input.read():
                spool.add({key: plain_cell(row[key]) for key in row} if input.table else row)
            yield lambda: Rows(input.name, lambda: spool, input.table)
        return
    if not is_stream(input):
        yield lambda: input
        return
    with (scratch / "input").open("w+", encoding="utf-8") as copy:
        with nullcontext(sys.stdin.buffer) if str(input) == "-" else input.open("rb") as stream:
            shutil.copyfileobj(stream, copy.buffer)

        def rewound() -> Path:
            copy.seek(0)
            return Path("-")

        # Read as standard input, so that neither messages nor ids show the copy's name.
        original, sys.stdin = sys.stdin, copy
        try:
            yield rewound
        finally:
            sys.stdin = original
