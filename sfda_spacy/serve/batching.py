"""Requests that arrive while the pipeline is busy go through it together."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from sfda_spacy.core.records import Record

Label = Callable[[Sequence[Record]], list[Record]]
Outcome = list[Record] | Exception


class Batcher:
    """A request never waits for company. One thread runs the pipeline, which is not thread-safe."""

    def __init__(self, label: Label) -> None:
        self._label = label
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[tuple[Sequence[Record], asyncio.Future[Outcome]]] = []
        self._running: asyncio.Task[None] | None = None

    async def label(self, records: Sequence[Record]) -> list[Record]:
        answer: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._waiting.append((records, answer))
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._drain())
        if isinstance(outcome := await answer, Exception):
            raise outcome
        return outcome

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            taken, self._waiting = self._waiting, []
            requests = [records for records, _ in taken]
            outcomes = await loop.run_in_executor(self._thread, self._together, requests)
            for (_, answer), outcome in zip(taken, outcomes, strict=True):
                if not answer.cancelled():
                    answer.set_result(outcome)

    def _together(self, requests: list[Sequence[Record]]) -> list[Outcome]:
        try:
            answers = iter(self._label([record for records in requests for record in records]))
        except Exception as error:
            # One request's fault must not fail the others.
            return [error] if len(requests) == 1 else [self._together([r])[0] for r in requests]
        return [[next(answers) for _ in records] for records in requests]
