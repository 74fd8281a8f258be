"""A mention as a question for a model of natural language inference."""

from __future__ import annotations

from dataclasses import dataclass

from sfda_spacy.core.records import Instance
from sfda_spacy.core.text import plain

from .encoding import PairEncoder

# Characters on either side of the mention. A longer premise could be cut before it.
_AROUND = 300


@dataclass
class HypothesisEncoder(PairEncoder):
    """The mention's passage is the premise, and the mention fills the gap in `hypothesis`."""

    hypothesis: str = "There is {}."

    def _texts(self, instance: Instance) -> tuple[str, str]:
        (start, end), text = instance.focus[0], instance.context
        text = plain(text) if self.normalize else text
        premise = text[max(0, start - _AROUND) : end + _AROUND]
        return premise.strip(), self.hypothesis.format(text[start:end])
