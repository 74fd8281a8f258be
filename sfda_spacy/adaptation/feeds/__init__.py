"""Feeds: where a round's training instances come from."""

from .base import Balance, Feed, Gold, PseudoLabel, Source, Unlabelled, hardened, mix

__all__ = ["Balance", "Feed", "Gold", "PseudoLabel", "Source", "Unlabelled", "hardened", "mix"]
