"""What adaptation learns about the lexicon: new terms, and how far to trust each rule."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import needed
from sfda_spacy.adaptation.stages.witnesses import PRIOR_LABELS, ramp, updated_rate
from sfda_spacy.core import registry
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.models import bio
from sfda_spacy.temporal.lexicon import TimeLexicon, propose_terms

from .labeller import PRIOR_TRUST, rate_of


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


def estimate(model: Any, run: Run, per_group: int) -> dict[str, float]:
    model, sample = run.cached(needed(model)), run.stratified(per_group)
    trust = dict(PRIOR_TRUST)
    agreed = tagged = 0
    for instance, scores in zip(sample, model.predict(sample), strict=True):
        matches = {(m.start, m.end, m.label) for m in run.rules.find(instance.context).entities}
        sure = [
            e
            for e in bio.decode(scores, model.labels)
            if (e.score or 0) >= trust["override_threshold"]
        ]
        agreed += sum((e.start, e.end, e.label) in matches for e in sure)
        tagged += len(sure)
    trust["model_weight"] = ramp((agreed + 1) / (tagged + 1), 0.6)

    right: Counter[str] = Counter()
    priors: dict[str, list[float]] = {}
    missed = 0
    for instance in run.labelled:
        assert instance.target is not None
        gold = {(e.start, e.end, e.label) for e in bio.decode(instance.target, model.labels)}
        found = run.rules.find(instance.context).entities
        missed += len(gold - {(m.start, m.end, m.label) for m in found})
        for match in found:
            right[match.rule] += (match.start, match.end, match.label) in gold
            priors.setdefault(match.rule, []).append(rate_of(match, trust))
    for rule, rates in priors.items():
        trust[f"rule:{rule}"] = updated_rate(float(np.mean(rates)), right[rule], len(rates))
    # What the lexicon missed, the model has now been taught.
    taught = missed / (missed + PRIOR_LABELS)
    trust["override_threshold"] -= 0.15 * taught
    trust["model_weight_on_known"] += (1 - trust["model_weight_on_known"]) * taught
    return trust
