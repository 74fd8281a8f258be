"""What the rules say about a mention, and why."""

from __future__ import annotations

from typing import NamedTuple

from sfda_spacy.core.records import Offsets

from ..flags import STATUS_OF_FLAG, deciding_flag


class Evidence(NamedTuple):
    """Whether a flag is set, the construction and cue behind that, and whether it is sure."""

    value: bool
    kind: str
    cue: Offsets | None
    sure: bool


NO_EVIDENCE = Evidence(False, "none", None, False)


class Assertion(NamedTuple):
    """What the rules say about one mention."""

    flags: dict[str, Evidence]
    section: str | None

    @property
    def deciding_flag(self) -> str | None:
        return deciding_flag({flag: evidence.value for flag, evidence in self.flags.items()})

    @property
    def status(self) -> str:
        return STATUS_OF_FLAG.get(self.deciding_flag or "", "present")


def group_of(evidence: Evidence) -> str:
    """Evidence of one group shares one estimate of how often it is right."""
    if evidence.kind == "none":
        return "none"
    if evidence.value:
        return "sure-yes" if evidence.sure else "likely-yes"
    return "sure-no" if evidence.sure else "likely-no"
