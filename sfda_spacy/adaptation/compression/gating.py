"""Fitting a gate: the rules' cue words, and those that the model's own decisions call for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sfda_spacy.core.records import Instance
from sfda_spacy.models.gate import Gate, words_in
from sfda_spacy.rules.induced.context import is_unspaced

from ..training.balancing import is_positive

MIN_DOCUMENTS = 3
# The share of the model's findings that may lie behind a closed gate. Most of these are errors.
_TOLERATED_MISSES = 0.01
# So may this many in any case, because one finding does not show which word called for it.
_STRAY_FINDINGS = 2
# A word that comes with a finding this often is taken even when the gate is good enough.
_INFORMATIVE = 0.3
_ENOUGH_USES = 30


def fit_gate(
    labelled: Sequence[Instance], first_words: Callable[[Counter[str]], set[str]], background: int
) -> Gate | None:
    """A gate that opens for nearly all of the model's findings, or None if no words do that.

    `first_words` gives the words to begin with, from the text's word counts.
    """
    counts = Counter(word for item in labelled for word in set(words_in(item.context.lower())))
    known = first_words(counts)
    findings = np.array([_findings(item, background) for item in labelled])
    held = [known.intersection(words_in(item.context.lower())) for item in labelled]
    known -= _idle_words(held, findings)
    shut = np.array([known.isdisjoint(words) for words in held])
    places = _learnable(labelled)
    learnt = []
    while findings[shut].any():
        enough = findings[shut].sum() <= max(_TOLERATED_MISSES * findings.sum(), _STRAY_FINDINGS)
        gains = {word: _gain(findings[rows[shut[rows]]]) for word, rows in places.items()}
        places = {word: places[word] for word, gain in gains.items() if gain}
        best = max(sorted(places), key=gains.__getitem__, default=None)
        if best is None and not enough:
            return None
        if best is None or (enough and gains[best] < _INFORMATIVE):
            break
        learnt.append(best)
        shut[places[best]] = False
    return Gate(known, learnt)


def resting_probs(labelled: Sequence[Instance], gate: Gate, background: int) -> list[float]:
    """What the model says, on average, where the gate stays shut and it finds nothing."""
    targets = [(item, item.target) for item in labelled if item.target is not None]
    quiet = [
        target.probs
        for item, target in targets
        if not gate.opens(item.context) and not is_positive(target, background)
    ]
    certain = np.eye(targets[0][1].probs.shape[1])[[background]]
    return np.concatenate([*quiet, certain]).mean(axis=0).tolist()


def _idle_words(held: Sequence[set[str]], findings: Any) -> set[str]:
    """Known words that often open the gate alone, and always in vain, as "un" does in French."""
    alone = defaultdict(list)
    for words, found in zip(held, findings, strict=True):
        if len(words) == 1:
            alone[min(words)].append(found > 0)
    return {
        word
        for word, found in alone.items()
        if len(found) >= _ENOUGH_USES and np.mean(found) <= _TOLERATED_MISSES
    }


def _findings(item: Instance, background: int) -> int:
    return int((item.target.probs.argmax(axis=1) != background).sum()) if item.target else 0


def _gain(findings: Any) -> float:
    """The share of instances with a finding, shrunk so that one lucky instance counts little."""
    return np.count_nonzero(findings) / (len(findings) + 3)


def _learnable(labelled: Sequence[Instance]) -> dict[str, Any]:
    """Where each word occurs that several documents use, and that is no name or number.

    In a script without spaces, a run of letters is a whole clause, and may well be a name.
    """
    rows = defaultdict(list)
    sources: dict[str, dict[str, int | None]] = defaultdict(dict)
    for row, item in enumerate(labelled):
        for place, word in enumerate(words_in(item.context)):
            rows[word.lower()].append(row)
            is_word = not word.isnumeric() and not any(map(is_unspaced, word))
            if is_word and (place == 0 or word == word.lower()):
                sources[word.lower()].setdefault(item.context, item.document)
    return {
        word: np.unique(rows[word])
        for word, documents in sources.items()
        if len(set(documents.values())) >= MIN_DOCUMENTS
    }
