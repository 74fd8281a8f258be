"""Stages: from one model to the next."""

from .base import (
    Average,
    Fit,
    Repeat,
    SetTrust,
    Stage,
    describe,
    keep,
    needed,
    reset,
    sequence,
    trainable,
)

__all__ = [
    "Average",
    "Fit",
    "Repeat",
    "SetTrust",
    "Stage",
    "describe",
    "keep",
    "needed",
    "reset",
    "sequence",
    "trainable",
]
