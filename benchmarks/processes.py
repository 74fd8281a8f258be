"""Calls that each get a fresh process, so that their peak memory is their own."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any


def in_processes(function: Callable[..., Any], calls: Sequence[tuple], workers: int) -> list[Any]:
    with ProcessPoolExecutor(workers, get_context("spawn"), max_tasks_per_child=1) as pool:
        return [done.result() for done in [pool.submit(function, *call) for call in calls]]


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    return in_processes(function, [arguments], 1)[0]
