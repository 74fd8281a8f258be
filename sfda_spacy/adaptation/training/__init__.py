"""The training loop, its schedule and its snapshots."""

from .loop import SECONDS_BETWEEN_SNAPSHOTS, Schedule, fit

__all__ = ["SECONDS_BETWEEN_SNAPSHOTS", "Schedule", "fit"]
