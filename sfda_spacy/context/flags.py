"""The flags of a mention, and the one status that sums them up."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

FLAGS = ("negated", "uncertain", "hypothetical", "historical", "other_person")

# A mention has the status of the first of these flags that is set.
STATUS_OF_FLAG = {
    "other_person": "other_person",
    "hypothetical": "hypothetical",
    "negated": "absent",
    "uncertain": "possible",
    "historical": "historical",
}
# A note or a patient has the first of these that any of its mentions has.
STATUSES = ("present", "historical", "possible", "absent", "hypothetical", "other_person")
MEANINGS = {
    "present": "the patient has it",
    "historical": "told as the patient's past, though it may be chronic; a stopped drug",
    "possible": "suspected, or still to be ruled out",
    "absent": "denied, not found, or refused",
    "hypothetical": "a condition, a risk, a plan, something to prevent, or an allergy to a drug",
    "other_person": "a relative's or someone else's",
    "unknown": "in a note whose language the pipeline cannot read",
}
# A mention in a note whose language the pipeline cannot read has no flags, and ranks last.
UNKNOWN = "unknown"
RANKED = (*STATUSES, UNKNOWN)
# The patient has, or has had, the condition.
AFFIRMED = ("present", "historical")


def status_of(flags: Mapping[str, Any]) -> str:
    if flags.get("status") == UNKNOWN:
        return UNKNOWN
    return STATUS_OF_FLAG.get(deciding_flag(flags) or "", "present")


def flags_of(status: str) -> dict[str, bool]:
    """What a status tells: its own flag is set, and those that outrank it are not."""
    known = {}
    for flag, named in STATUS_OF_FLAG.items():
        known[flag] = named == status
        if known[flag]:
            break
    return known


def deciding_flag(flags: Mapping[str, Any]) -> str | None:
    return next(filter(flags.get, STATUS_OF_FLAG), None)
