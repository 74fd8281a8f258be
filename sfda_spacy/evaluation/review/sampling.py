"""A random sample of mentions and of patients, in an order of which every beginning is one too.

The strata are each concept's affirmed mentions, all other mentions, and each concept's affirmed
patients. A stratum takes turns at a pace that goes with the root of its size, so that rare concepts
get a figure as well. Whoever stops at a turn has seen each unit with a known probability.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.storage import check_version

MENTION, PATIENT = "mention", "patient"
# About an hour of reading, unless that would keep more than this share of the mentions.
SIZE, LARGEST_SHARE = 400, 1 / 3
# A patient is taken not to have it once the reviewer has affirmed none of so many mentions.
MOST_OF_PATIENT = 12
# Mentions that are not affirmed serve only the accuracy, so they get at most so many turns for
# each turn of the affirmed ones.
_OTHERS_PACE = 0.6
_NUMBER = r"\d[\d.]{0,20}(?:e[-+]\d{1,3})?"
_KEY = re.compile(
    rf"v(\d{{1,9}})/(\w+)/(\d+)/({MENTION}|{PATIENT})/({_NUMBER})/({_NUMBER})/(\d+)/(\d+)"
)

Numbers = NDArray[np.integer]


class Draw(NamedTuple):
    """One unit of the sample. It has `size` mentions to read, and its stratum `population` units.

    `rate` is the chance, for each turn that has passed, that a unit of the stratum has been drawn.
    """

    audit: str
    step: int
    unit: str
    turn: float
    rate: float
    size: int
    population: int

    @property
    def key(self) -> str:
        """One word, which a spreadsheet takes for neither a number nor a date."""
        parts = (f"{part:.6g}" if isinstance(part, float) else str(part) for part in self)
        return "/".join([f"v{FORMAT_VERSIONS['audit']}", *parts])

    @classmethod
    def from_key(cls, key: str, place: Place) -> Draw:
        found = _KEY.fullmatch(key)
        if found:
            check_version("audit", int(found[1]), place)
            audit, step, unit, turn, rate, size, population = found.groups()[1:]
            if turn.count(".") < 2 and rate.count(".") < 2 and float(turn) * float(rate) > 0:
                numbers = float(turn), float(rate), int(size), int(population)
                return cls(audit, int(step), unit, *numbers)
        raise RecordError(place, "the audit's key was edited. Undo that, or save the file again.")

    def weight(self, last_turn: float) -> float:
        """How many units this one stands for, in an audit that went as far as `last_turn`."""
        return 1 / min(1.0, self.rate * last_turn)


def draw_audit(
    name: str, concepts: Numbers, patients: Numbers, affirmed: NDArray[np.bool_], seed: int
) -> list[tuple[Draw, list[int]]]:
    """Each draw with its mentions. The arrays describe every mention, with -1 for no patient."""
    random = np.random.default_rng(seed)
    lots = random.random(len(concepts))
    by_lot = np.argsort(lots)
    others = by_lot[~affirmed[by_lot]]
    turns: list[tuple[float, str, float, int, Numbers]] = []

    def take_turns(unit: str, units: list[Numbers], count: int, pace: float, phase: float) -> None:
        for rank, mentions in enumerate(units):
            turns.append(((rank + phase) / pace, unit, pace / count, count, mentions))

    pace = 0.0
    for everything in _grouped(np.concatenate([by_lot[affirmed[by_lot]], others]), concepts):
        if not (count := len(mentions := everything[affirmed[everything]])):
            continue
        phase = 1 - random.random()
        take_turns(MENTION, list(mentions[:SIZE, None]), count, count**0.5, phase)
        pace += count**0.5
        # A patient's affirmed mentions come first. If they are wrong, another may still be right.
        people = _grouped(everything[patients[everything] >= 0], patients)
        listed = [own for own in people if affirmed[own[0]]]
        # The lowest of those mentions' lots, made uniform again. So every patient has the same
        # chance, and the two samples share many mentions, which are then read only once.
        listed.sort(key=lambda own: 1 - (1 - lots[own[0]]) ** affirmed[own].sum())
        first = [own[:MOST_OF_PATIENT] for own in listed[:SIZE]]
        take_turns(PATIENT, first, len(listed), len(listed) ** 0.5, phase)
    pace *= min(_OTHERS_PACE, len(others) / max(1, len(lots) - len(others)))
    take_turns(MENTION, list(others[:SIZE, None]), len(others), pace or 1.0, 1 - random.random())

    drawn: list[tuple[Draw, list[int]]] = []
    asked, kept = set[int](), set[int]()
    for turn, unit, rate, count, mentions in sorted(turns, key=lambda entry: entry[:2]):
        if len(asked) >= SIZE or len(kept) >= int(LARGEST_SHARE * len(lots)):
            break
        rows = mentions.tolist()
        drawn.append((Draw(name, len(drawn) + 1, unit, turn, rate, len(rows), count), rows))
        asked.add(rows[0])
        kept.update(rows)
    return drawn


def _grouped(mentions: Numbers, keys: Numbers) -> Iterator[Numbers]:
    """The mentions of each key, in the order that they have."""
    ordered = mentions[np.argsort(keys[mentions], kind="stable")]
    return filter(len, np.split(ordered, np.flatnonzero(np.diff(keys[ordered])) + 1))
