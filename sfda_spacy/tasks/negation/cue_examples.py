"""Training examples from nothing but a list of negation cues and the user's text."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core import registry
from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Offsets, Predictor
from sfda_spacy.core.text import plain

from .labeller import negation_scores

_TOKEN = re.compile(r"\w+|[^\w\s]")


@registry.feeds("sfda.NearCue.v1")
@dataclass
class NearCue:
    """Content words at most `reach` tokens from a cue are negated.

    As many from sentences with no cue are not.
    """

    cues: list[str]
    reach: int = 3

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if run.task.name != "negation" or not self.cues:
            raise SfdaError("sfda.NearCue.v1 needs the negation task and at least one cue.")
        longest_first = sorted(map(re.escape, self.cues), key=len, reverse=True)
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)", re.IGNORECASE)
        negated, affirmed = [], []
        for sentence in {instance.context: instance for instance in run.instances}.values():
            text = plain(sentence.context)
            cues = [match.span() for match in pattern.finditer(text)]
            # Blanked, so that no candidate holds a cue.
            for span in candidate_mentions(pattern.sub(lambda m: "." * len(m[0]), text)):
                focus = span.start, span.end
                if not cues:
                    affirmed.append(_example(sentence, focus, False))
                elif any(_distance(text, cue, focus) <= self.reach for cue in cues):
                    negated.append(_example(sentence, focus, True))
        drawn = run.random.permutation(len(affirmed))[: len(negated)]
        return negated + [affirmed[index] for index in drawn]


def _distance(text: str, one: Offsets, other: Offsets) -> int:
    """In tokens, and 1 for neighbours."""
    first, second = sorted((one, other))
    return 1 + len(_TOKEN.findall(text, first[1], second[0]))


def _example(sentence: Instance, focus: Offsets, negated: bool) -> Instance:
    question = replace(sentence, focus=(focus,), origin="cues")
    return replace(question, target=negation_scores(question, negated))
