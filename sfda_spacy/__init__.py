"""Adapt a clinical NLP model to your own unlabelled text, and run it in spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .about import __version__
from .core.errors import SfdaError

if TYPE_CHECKING:
    from sfda_spacy.workflows.annotate.main import annotate

    from .adaptation.criteria.base import Criterion
    from .adaptation.feeds.base import Feed
    from .adaptation.objectives.base import Learner, Objective
    from .adaptation.run import Run
    from .adaptation.stages.base import Stage
    from .core.pipelines import load
    from .core.records import Instance, Layer, Predictor, Scores
    from .core.task import Task, Wording
    from .formats import ReadOptions
    from .workflows.adapt.main import adapt
    from .workflows.evaluate import evaluate
    from .workflows.find.main import find
    from .workflows.terms.main import suggest_terms

# Imported on first use, because spaCy imports this package for every pipeline that it makes.
_HOMES = {
    "Criterion": "adaptation.criteria",
    "Feed": "adaptation.feeds",
    "Instance": "core.records",
    "Layer": "core.records",
    "Wording": "core.task",
    "Learner": "adaptation.objectives",
    "Objective": "adaptation.objectives",
    "Predictor": "core.records",
    "Run": "adaptation.run",
    "Scores": "core.records",
    "Stage": "adaptation.stages",
    "Task": "core.task",
    "adapt": "workflows.adapt.main",
    "annotate": "workflows.annotate.main",
    "find": "workflows.find.main",
    "ReadOptions": "formats",
    "evaluate": "workflows.evaluate",
    "load": "core.pipelines",
    "suggest_terms": "workflows.terms.main",
}

__all__ = [
    "Criterion",
    "Feed",
    "Instance",
    "Layer",
    "Learner",
    "Objective",
    "Predictor",
    "ReadOptions",
    "Run",
    "Scores",
    "SfdaError",
    "Stage",
    "Task",
    "Wording",
    "__version__",
    "adapt",
    "annotate",
    "evaluate",
    "find",
    "load",
    "suggest_terms",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
