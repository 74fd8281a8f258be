"""The merged assertion rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .. import matching
from ..matching import PhraseIndex, phrase_index
from ..sections import Category
from . import treatments
from .reach import GAPPED, KINDS

CUE_KINDS = (*KINDS, *treatments.KINDS, *GAPPED, "people")
# What the negation rules know about English, apart from their cues.
_GRAMMAR = (
    *("before", "not", "scope_ends", "carriers", "shields", "examples", "affirming", "describing"),
    *("clause_verbs", "be", "have", "auxiliaries", "adverbs", "prepositions", "circumstances"),
    *("subjects", "pronouns", "articles", "possessives", "modifiers", "states"),
    "procedures",
)


@dataclass(frozen=True)
class AssertionLexicon:
    """`flags` holds the phrases of each flag, by kind."""

    negation: matching.Lexicon
    flags: dict[str, dict[str, list[str]]]
    sections: dict[str, Category]
    treatments: dict[str, list[str]]

    def to_data(self) -> dict[str, Any]:
        sections = {name: category._asdict() for name, category in self.sections.items()}
        return {"flags": self.flags, "sections": sections, "treatments": self.treatments}

    def index(self) -> PhraseIndex:
        """Gives a flag's phrases roles such as "historical.list", beside their part in grammar."""
        lexicon = {section: list(self.negation.get(section, ())) for section in _GRAMMAR}
        lexicon |= self.treatments
        for flag, lists in self.flags.items():
            lexicon |= {f"{flag}.{kind}": phrases for kind, phrases in lists.items()}
            lexicon["clause_verbs"] += [*lists.get("subject", ()), *lists.get("predicate", ())]
        wanted = [f"{flag}.{kind}" for flag in self.flags for kind in (*CUE_KINDS, "overrules")]
        return phrase_index(lexicon, wanted)
