"""Adapt a clinical NLP model to your own unlabelled text, and run it in spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .about import __version__
from .errors import SfdaError

if TYPE_CHECKING:
    from .adaptation.criteria import Criterion
    from .adaptation.feeds import Feed
    from .adaptation.objectives import Learner, Objective
    from .adaptation.run import Run
    from .adaptation.stages import Stage
    from .jobs.adapt import adapt
    from .jobs.evaluate import evaluate
    from .tasks import Task
    from .types import Instance, Predictor, Scores

# Imported on first use, because spaCy imports this package for every pipeline that it makes.
_HOMES = {
    "Criterion": "adaptation.criteria",
    "Feed": "adaptation.feeds",
    "Instance": "types",
    "Learner": "adaptation.objectives",
    "Objective": "adaptation.objectives",
    "Predictor": "types",
    "Run": "adaptation.run",
    "Scores": "types",
    "Stage": "adaptation.stages",
    "Task": "tasks",
    "adapt": "jobs.adapt",
    "evaluate": "jobs.evaluate",
}

__all__ = [
    "Criterion",
    "Feed",
    "Instance",
    "Learner",
    "Objective",
    "Predictor",
    "Run",
    "Scores",
    "SfdaError",
    "Stage",
    "Task",
    "__version__",
    "adapt",
    "evaluate",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
