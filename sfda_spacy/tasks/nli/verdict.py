"""What a reasoner answers."""

from __future__ import annotations

from typing import NamedTuple

NEUTRAL, ENTAILMENT, CONTRADICTION = LABELS = ("neutral", "entailment", "contradiction")

# A pair with more quantities than this, or a longer text, gets no answer from a reasoner.
MAX_QUANTITIES = 24
MAX_CHARACTERS = 20_000


class Verdict(NamedTuple):
    """`reason` shows the working, in numbers and units. It quotes no other word of the pair.

    Without `has_numbers`, no number bears on the label, which is a guess from word overlap.
    """

    label: str
    reason: str
    sure: bool = False
    has_numbers: bool = False


TOO_MANY = Verdict(NEUTRAL, f"abstained: more than {MAX_QUANTITIES} quantities")
TOO_LONG = Verdict(NEUTRAL, f"abstained: more than {MAX_CHARACTERS:,} characters")
