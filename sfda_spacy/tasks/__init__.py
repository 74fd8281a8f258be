"""What each task asks of a model, and how answers become annotations."""

from __future__ import annotations

from importlib import import_module

from .. import registry
from ..errors import SfdaError, suggest
from .base import Labeller, ModelOptions, Task
from .negation import NegationTask
from .time import TimeTask

registry.tasks.register("negation", func=NegationTask)
registry.tasks.register("time", func=TimeTask)
# Imported on first use, which spares every negation and time pipeline their load time.
registry.tasks.register("events", func=lambda: import_module(".events", __name__).EventsTask())
registry.tasks.register(
    "ordering", func=lambda: import_module(".ordering", __name__).OrderingTask()
)


def get_task(name: str) -> Task:
    known = registry.tasks.get_all()
    if name not in known:
        raise SfdaError(f'There is no task "{name}". {suggest(name, known)}')
    return known[name]()


__all__ = ["Labeller", "ModelOptions", "Task", "get_task"]
