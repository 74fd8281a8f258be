"""A worker answers chunks. Several of them run in processes of their own."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

import torch

from sfda_spacy.core.errors import RecordError, SfdaError

from ..environment import prepare
from .annotator import Annotator
from .chunks import Shards

WORKER_DIED = (
    "A worker process died, perhaps for lack of memory. Finished work is saved: run the command "
    "again, with a lower --n-process if memory was short."
)


@dataclass(frozen=True, slots=True)
class Setup:
    """All that a worker needs in order to start."""

    pipeline: str
    terms: Path | None
    mentions: str | None
    gpu_id: int
    code: Path | None
    skips: bool = False


class Worker:
    def __init__(self, setup: Setup, shards: Shards) -> None:
        prepare(setup.gpu_id, setup.code)
        self.shards, self.skips = shards, setup.skips
        self.annotator = Annotator(setup.pipeline, setup.terms, setup.mentions)
        self.tasks, self.lacking = self.annotator.tasks, self.annotator.lacking

    def answer(self, name: str) -> str:
        if records := self.shards.take(name):
            answers = self.annotator.attempt(records)
            for error in (item for item in answers if isinstance(item, RecordError)):
                if not self.skips:
                    raise error
            self.shards.answer(name, answers)
        return name


def threads_each(workers: int) -> int:
    return max(1, torch.get_num_threads() // workers)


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
