"""The order in which a note tells its events, as a guess at the order in which they happened."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import ORDER_LABELS, Offsets, Relation

from .algebra import AFTER, BEFORE, Indexes, Table

# Within a sentence the order of the words says less, and mostly that the first is not the later.
_SHARE_IN_SENTENCE = 1 / 3
_DISCHARGE_FIELD = re.compile(r"discharged?(?: date| on)? ?:", re.IGNORECASE)


def leanings(turns: Indexes, pairs: Indexes) -> Table:
    """What to add to the log probability of each label, for pairs with head < tail."""
    heads, tails = turns[pairs.T]
    table = np.zeros((len(pairs), len(ORDER_LABELS)))
    table[:, BEFORE] = heads < tails
    table[:, AFTER] = (heads > tails) - _SHARE_IN_SENTENCE * (heads == tails)
    return table


def turns_of(
    text: str, events: Sequence[Offsets], sentences: Indexes, cues: Sequence[Relation]
) -> Indexes:
    """Each event's sentence, or the one where it belongs if dates show it to be told out of turn.

    Left in its place, a stroke of years ago would drag all that is told before it into the past.
    """
    earlier = np.zeros((len(events), len(events)), dtype=bool)
    dated = np.zeros(len(events), dtype=bool)
    for cue in cues:
        earlier[cue.head, cue.tail] = cue.label == "before"
        earlier[cue.tail, cue.head] = cue.label == "after"
        dated[[cue.head, cue.tail]] = True
    # A summary names the day of discharge in its heading, and then tells what led up to it.
    heading = dated & [bool(_DISCHARGE_FIELD.match(text, start)) for start, _ in events]
    kept = _in_turn(earlier & (sentences[:, None] > sentences), dated & ~heading, sentences)
    turns, stops = sentences.copy(), sentences[kept]
    for event in np.flatnonzero(dated & ~kept):
        own = sentences[event]
        last = sentences[kept & earlier[:, event]].max(initial=own)
        first = sentences[kept & earlier[event]].min(initial=own)
        if first < own:
            turns[event] = stops[stops < first].max(initial=sentences.min() - 1)
        elif last > own or heading[event]:
            turns[event] = stops[stops > last].min(initial=sentences.max() + 1)
    return turns


def _in_turn(
    crossed: NDArray[np.bool_], dated: NDArray[np.bool_], sentences: Indexes
) -> NDArray[np.bool_]:
    """Leaves out the event that crosses most others, until none does. Of equals, the last told."""
    crossed, kept = crossed | crossed.T, dated.copy()
    counts = crossed[:, kept].sum(axis=1)
    while (counts * kept).any():
        worst = np.lexsort((sentences, counts * kept))[-1]
        kept[worst] = False
        counts -= crossed[worst]
    return kept
