"""Prints the weights for workflows/terms/synonyms.py, fitted to the read halves.

python -m benchmarks.site_terms.fit CORPORA
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.terms import CORPORA, Note
from sfda_spacy.core.records import Term
from sfda_spacy.workflows.terms.encoder import ENGLISH_ENCODER, Encoder, load_encoder
from sfda_spacy.workflows.terms.names import names_of
from sfda_spacy.workflows.terms.pairs import Name
from sfda_spacy.workflows.terms.phrases import Site
from sfda_spacy.workflows.terms.synonyms import WEIGHTS, judged_pairs
from sfda_spacy.workflows.terms.words import Lexicon

from .corpora import concepts_of, half, verdicts

# Evidence of likeness may not count against a pair, whatever these corpora suggest.
LIKENESS = ("cosine", "near", "spelling", "roots", "cover", "company")
PENALTY = 0.01

# A pair's evidence, the share of its new matches that are right, and its weight.
Example = tuple[dict[str, float], float, float]


def examples(notes: Sequence[Note], encoder: Encoder) -> list[Example]:
    """Every pair, and not only each phrase's best, as a short list has no better concept for it."""
    terms = [Term(name, name) for name in concepts_of(notes)]
    site = Site([note["text"] for note in notes], terms, Lexicon(["en"]))
    names = [Name(text, one) for one, own in names_of(site, encoder).items() for text in own]
    coded = sum(len(note["concepts"]) for note in notes)
    found = []
    for pair, evidence, doubt in judged_pairs(site, names, encoder):
        known = site.notes_of_concept.get(pair.name.concept, ())
        new = verdicts(
            notes, pair.name.concept, (use for use in pair.uses if use.note not in known)
        )
        if new and not doubt:
            found.append((evidence, sum(new.values()) / len(new), (len(new) / coded) ** 0.5))
    return found


def fitted(data: Sequence[Example]) -> dict[str, float]:
    names = list(WEIGHTS)
    table = np.array([[evidence[name] for name in names] for evidence, _, _ in data], dtype=float)
    right, weight = np.array([example[1:] for example in data]).T
    penalty = PENALTY * np.array([name != "bias" for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights
        value = weight @ (np.logaddexp(0, odds) - right * odds) + penalty @ weights**2
        return value, table.T @ (weight * (expit(odds) - right)) + 2 * penalty * weights

    bounds = [(0 if any(word in name for word in LIKENESS) else None, None) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    return {name: round(float(value), 2) for name, value in zip(names, best, strict=True)}


if __name__ == "__main__":
    model = load_encoder(ENGLISH_ENCODER)
    halves = (half(Path(sys.argv[1]), name, read=True) for name in CORPORA)
    print(fitted([example for notes in halves for example in examples(notes, model)]))
