"""A worker answers chunks. Several of them run in processes of their own."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.pipelines import pipeline_files
from sfda_spacy.inference import Chain, Sources, Step

from ..environment import prepare
from .chunks import Shards

WORKER_DIED = (
    "A worker process died, perhaps for lack of memory. Finished work is saved: run the command "
    "again, with a lower --n-process if memory was short."
)


@dataclass(frozen=True, slots=True)
class Setup:
    """All that a worker needs in order to start. `steps` is a function at a module's top level."""

    steps: Callable[[Sources], list[Step]]
    pipeline: str
    terms: Path | None = None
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
        names = filter(None, (self.pipeline, self.mentions))
        pipelines = [path for name in names for path in pipeline_files(name)]
        return pipelines + [Path(path) for path in (self.terms, self.code, *self.rules) if path]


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


def in_processes(
    setup: Setup, shards: Shards, names: Iterable[str], workers: int
) -> Generator[str, None, None]:
    """Have the chunks answered, and yield their names as they are done.

    The standard library's pools hang when a worker dies in mid-message, or leave their workers
    behind when the parent is killed. One pipe for each worker shows both deaths.
    """
    context = multiprocessing.get_context("spawn")
    waiting = iter(names)
    processes = []
    busy: list[Any] = []
    try:
        for _ in range(workers):
            ours, theirs = context.Pipe()
            arguments = (theirs, setup, shards, threads_each(workers))
            process = context.Process(target=_serve, args=arguments, daemon=True)
            with _interrupts_ignored():
                process.start()
                processes.append(process)
            theirs.close()
            busy.append(ours)
        while busy:
            pipe: Any = wait(busy)[0]
            name = next(waiting, None)
            try:
                reply = pipe.recv()
                if not isinstance(reply, Exception):
                    pipe.send(name)
            except (EOFError, OSError):
                raise SfdaError(WORKER_DIED) from None
            if isinstance(reply, Exception):
                raise reply
            busy.remove(pipe)
            if name is not None:
                busy.append(pipe)
            if reply is not None:
                yield reply
    finally:
        for process in processes:
            process.kill()
            process.join()


def _serve(pipe: Any, setup: Setup, shards: Shards, threads: int) -> None:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if threads:
        import torch

        os.environ["RAYON_NUM_THREADS"] = str(threads)
        torch.set_num_threads(threads)
    try:
        worker = Worker(setup, shards)
        pipe.send(None)
        while (name := pipe.recv()) is not None:
            pipe.send(worker.answer(name))
    except (EOFError, ConnectionError):
        return
    except (SfdaError, OSError) as error:
        pipe.send(error)


def _die_with_parent() -> None:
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
