"""What the rules say about one mention."""

from __future__ import annotations

from typing import NamedTuple

from sfda_spacy.core.records import Offsets

KINDS = (
    "none",
    "out_of_scope",
    "before",
    "after",
    "around",
    "form",
    "affix",
    "inside",
    "pseudo",
    "double",
    "uncertain",
    "resolved",
)


class Verdict(NamedTuple):
    """A decision, the construction and cue behind it, and whether it leaves little doubt."""

    negated: bool
    kind: str
    cue: Offsets | None
    sure: bool

    def doubted(self) -> Verdict:
        return Verdict(self.negated, self.kind, self.cue, False)

    def of_kind(self, kind: str) -> Verdict:
        """Name the construction, unless the reason for not negating is already the kind."""
        return self._replace(kind=kind) if self.negated else self

    def spared(self, sure: bool = False, kind: str = "out_of_scope") -> Verdict:
        """The verdict on words that the same cue does not reach."""
        return Verdict(False, kind, self.cue, sure)


NO_CUE = Verdict(False, "none", None, False)
