"""A table with the thesis's findings beside it, and whether the runs bear each one out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from benchmarks.leaderboard.rows import Result, board
from sfda_spacy.core.records import Record

INTERVALS = """Brackets hold a paired 95% bootstrap interval over the scored text, which does not
cover the choice of seed. A finding holds, or is reversed, if that leaves out 0 and all seeds
agree."""
HOLDS, REVERSED, UNCLEAR = "holds", "reversed", "too small to tell"
SMALLER = "less than the thesis's, if anything"


@dataclass(frozen=True)
class Table:
    """`key` is TOPIC/NAME in the results, and `plots` are SVG files for docs/, by name."""

    key: str
    title: str
    rows: Sequence[Mapping[str, Any]]
    paragraphs: Sequence[str]
    credits: str
    plots: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Difference:
    mean: float
    interval: Sequence[float]
    by_seed: Sequence[float] = ()

    def __str__(self) -> str:
        return "{:+.3f} [{:+.3f}, {:+.3f}]".format(self.mean, *self.interval)

    @property
    def verdict(self) -> str:
        """On the finding that the difference is above 0."""
        values = [*self.interval, *self.by_seed]
        if not (all(value > 0 for value in values) or all(value < 0 for value in values)):
            return UNCLEAR
        return (HOLDS if self.mean > 0 else REVERSED) + " in this one run" * (
            len(self.by_seed) == 1
        )


def difference(
    ours: Sequence[Result], theirs: Sequence[Result], gold: Sequence[Record]
) -> Difference:
    """In mean F1. The runs pair off in order, and a single one of `theirs` stands against all."""
    pairs = list(zip(ours, [*theirs] * (len(ours) // len(theirs)), strict=True))
    named = [
        run | {"recipe": side, "seed": number}
        for number, pair in enumerate(pairs)
        for side, run in zip(("ours", "theirs"), pair, strict=True)
    ]
    (row,) = (row for row in board(named, gold, "theirs").rows if row.recipe == "ours")
    by_seed = [
        fmean(one["f1"] - other["f1"] for one, other in pairs if one["seed"] == seed)
        for seed in {run["seed"] for run in ours}
    ]
    return Difference(row.gain, row.gain_interval, by_seed)


def finding(
    claim: str, measure: str, differences: Mapping[str, Difference], size: float = 0.0
) -> str:
    """`measure` names the difference that would be above 0 if the claim held, and `size` in it."""

    def verdict(one: Difference) -> str:
        return SMALLER if one.verdict == UNCLEAR and one.interval[1] < size else one.verdict

    here = "; ".join(f"{name} {one}, **{verdict(one)}**" for name, one in differences.items())
    return f"*Thesis:* {claim} *Here,* {measure}: {here or 'no case to compare'}."


def mean_f1(runs: Iterable[Result]) -> float:
    return fmean(run["f1"] for run in runs)


def counted(seeds: Sequence[int]) -> str:
    return "one seed" if len(seeds) == 1 else f"the mean of {len(seeds)} seeds"
