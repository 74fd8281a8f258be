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

from sfda_spacy.api import annotate_records
from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.pipelines import bounded_vocab, load_pipeline, tasks_of, without_transformers
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import declared_layers
from sfda_spacy.formats.options import Item

from ..environment import prepare
from ..inputs.mentions import fill_mentions, mention_finder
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
        self.find = mention_finder(setup.terms, setup.mentions)
        with without_transformers(setup.pipeline):
            self.nlp = load_pipeline(setup.pipeline)
        self.tasks = tasks_of(self.nlp, setup.pipeline, or_layer=True)
        # The spans that a task relates, unless a component finds them. A span ruler's key will do.
        groups = {getattr(pipe, "key", None) for _, pipe in self.nlp.pipeline}
        groups |= {task.layer.group for task in self.tasks}
        found = {layer.name for layer in declared_layers() if layer.group in groups}
        self.lacking = {task.layer.links for task in self.tasks if task.layer.links} - found

    def answer(self, name: str) -> str:
        if records := self.shards.take(name):
            if self.find is not None:
                records = fill_mentions(records, self.find)
            with bounded_vocab(self.nlp):
                answers = self._annotated(records)
            self.shards.answer(name, answers)
        return name

    def _annotated(self, records: list[Record]) -> list[Item]:
        try:
            return list(annotate_records(self.nlp, records))
        except RecordError as error:
            if len(records) == 1:
                if self.skips:
                    return [error]
                raise RecordError(records[0].place or error.place, error.cause) from None
        # A component that is given documents cannot say which record it refused.
        return [answer for record in records for answer in self._annotated([record])]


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
