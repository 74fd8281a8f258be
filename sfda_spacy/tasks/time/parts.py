"""Learning the target text's own time terms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core import registry
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.temporal.lexicon import TimeLexicon, propose_terms


@registry.stages("sfda.LearnTerms.v1")
@dataclass
class LearnTerms:
    """Adds to the lexicon the terms, such as season names, that `min_documents` documents use."""

    min_documents: int = 3

    def __post_init__(self) -> None:
        if self.min_documents < 2:
            raise SfdaError(
                "min_documents must be at least 2: a word from one document may identify a patient."
            )

    def __call__(self, model: Any, run: Run) -> Any:
        if isinstance(run.rules, TimeLexicon):
            terms = propose_terms(run.texts, run.rules, min_documents=self.min_documents)
            run.rules = run.rules.with_terms(terms)
            run.terms = [*run.terms, *terms]
            say(f"Learnt {len(terms)} time terms. They are listed for review in terms.yml.")
        return model
