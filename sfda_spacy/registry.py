"""The registries, for other packages to add their parts to. spaCy's configs can name them all."""

from .core.registry import (
    criteria,
    feeds,
    objectives,
    predictors,
    rules,
    show_to_spacy,
    stages,
    stress,
    tasks,
)

__all__ = ["criteria", "feeds", "objectives", "predictors", "rules", "stages", "stress", "tasks"]

show_to_spacy()
