"""Objectives: what a round minimises."""

from .base import (
    CrossEntropy,
    Learner,
    Objective,
    as_learner,
    cross_entropy,
    unlabelled_windows,
    weighted_loss,
)

__all__ = [
    "CrossEntropy",
    "Learner",
    "Objective",
    "as_learner",
    "cross_entropy",
    "unlabelled_windows",
    "weighted_loss",
]
