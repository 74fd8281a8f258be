"""CPU seconds of several systems, taken in turns so that all meet the same noise."""

from __future__ import annotations

import gc
import resource
import subprocess
import sys
from collections.abc import Callable, Mapping
from statistics import median
from time import process_time
from typing import Any

ONE_CORE = "One thread of an AMD EPYC, in CPU seconds; the median of passes taken in turns."


def seconds(systems: Mapping[Any, Callable[[], object]], passes: int = 9) -> dict[Any, float]:
    """Child processes count too. No system remembers an answer from one pass to the next."""
    taken: dict[Any, list[float]] = {name: [] for name in systems}
    for _ in range(passes):
        for name, run in systems.items():
            gc.collect()
            start = _clock()
            run()
            taken[name].append(_clock() - start)
    return {name: median(times) for name, times in taken.items()}


def python(*arguments: object, status: int = 0) -> None:
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode != status:
        raise SystemExit(done.stderr)


def _clock() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime
