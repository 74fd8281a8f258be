"""What is fitted for events: the weights that join model and rules, and a smaller student."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from sfda_spacy.adaptation.compression.distillation import Distillation
from sfda_spacy.adaptation.compression.pruning import lowest_layers, trained
from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import needed
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.records import Instance

from .cues import Word, read
from .labeller import Weights
from .lexicon import genres_of, tokens_in
from .tags import event_probs, on_tokens

# A model that was taught the joined labels already holds most of what the rules know.
_WEIGHT_ONCE_TAUGHT = 0.3
# With this many labelled instances learnt, the rules have half of that weight.
_HALVING_LABELS = 50
# The labels that correct the cues. More would take time and change little.
_MOST_LABELS = 500
# The spread of a cue's shift around its prior, in log odds.
_SPREAD = 1.5


def events_trust(model: Any, run: Run) -> dict[str, float]:
    """The text's genre, what labels say of each cue, and the rules' weight beside this model."""
    needed(model)
    texts = run.texts or [item.context for item in run.instances]
    trust = {f"{genre}.share": share for genre, share in genres_of(texts, run.rules).items()}
    if run.labelled:
        trust |= _corrections(trust, run)
    learnt = {i.key for done in run.rounds for i in done.instances if i.origin == "gold"}
    fading = _HALVING_LABELS / (_HALVING_LABELS + len(learnt))
    return trust | {"rules_weight": 1.0 if model is run.source else _WEIGHT_ONCE_TAUGHT * fading}


def _corrections(trust: dict[str, float], run: Run) -> dict[str, float]:
    """Logistic regression on the cues, beside the source model, which has not seen the labels."""
    sample = run.labelled[:: -(-len(run.labelled) // _MOST_LABELS)]
    labels = run.source.labels
    words: list[Word] = []
    predicted, wanted = [], []
    for item, scores in zip(sample, run.cached(run.source).predict(sample), strict=True):
        tokens = tokens_in(item.context)
        words += read(item.context, run.rules)
        predicted.append(event_probs(on_tokens(scores, tokens, labels), labels))
        wanted.append(event_probs(on_tokens(item.target, tokens, labels), labels))
    columns = {cue: at for at, cue in enumerate(sorted({c for word in words for c in word.cues}))}
    cells = [(row, columns[cue]) for row, word in enumerate(words) for cue in word.cues]
    if not cells:
        return {}
    table = csr_array((np.ones(len(cells)), np.array(cells).T), (len(words), len(columns)))
    prior = Weights.of(trust).odds(words, np.concatenate(predicted))
    truth = np.concatenate(wanted)

    def cost(changes: Any) -> tuple[float, Any]:
        odds, pull = prior + table @ changes, changes / _SPREAD**2
        loss = np.logaddexp(0, odds).sum() - truth @ odds + changes @ pull / 2
        return loss, table.T @ (expit(odds) - truth) + pull

    found = minimize(cost, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    return {f"cue:{cue}": found[at] for cue, at in columns.items()}


_LAYERS = 1 / 3
_SCHEDULE = Schedule(epochs=2, learn_rate=3e-4, batch_size=16, min_steps=100, max_steps=2000)


class EventsDistillation(Distillation):
    """Any verb or noun can be an event, so a student keeps a third of the teacher's layers."""

    hands_over = False

    def student(self, model: Any, labelled: Sequence[Instance], seed: int) -> Any:
        return trained(lowest_layers(model, _LAYERS), labelled, _SCHEDULE, seed)
