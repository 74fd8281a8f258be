"""How unlike the source an instance is, for domain-aware querying (Naik 2022, section 3.5.2)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance

from .panel import Panel
from .similarity import vectors

_FOLDS = 5
# The similarity is a divisor.
_LEAST_SIMILARITY = 0.01


def source_similarity(instances: Sequence[Instance], panel: Panel) -> NDArray[np.floating]:
    """Each instance's cosine with the source's mean (eq. 3.8), moved to lie between 0 and 1.

    All embeddings point nearly one way, and their plain cosines are alike for any two domains. So
    they are taken from midway between the source's mean and the instances'.
    """
    from sfda_spacy.models.embedding import domain_layer, embed, transformer_in, unit

    source = panel.source
    if source is None or (source.mean is None and not source.instances):
        raise SfdaError("daq-cs needs the source's text or its profile. Pass --source.")
    encoder = source.encoder or transformer_in(panel.model)
    if encoder is None:
        raise SfdaError(
            "daq-cs embeds text with a transformer, and this pipeline has none. Pass one that is "
            "not compressed, or a checkpoint with a profile as --source, or choose daq-cc."
        )
    layer, mean = source.layer or domain_layer(encoder), source.mean
    if mean is None:
        mean = unit(embed(encoder, source.instances, layer)).mean(axis=0)
    rows = unit(embed(encoder, instances, layer))
    middle = (mean + rows.mean(axis=0)) / 2
    return np.maximum((1 + unit(rows - middle) @ unit(mean - middle)) / 2, _LEAST_SIMILARITY)


def target_odds(source: Sequence[Instance], target: Sequence[Instance]) -> NDArray[np.floating]:
    """Each target instance's odds (eq. 3.6), by a regression on words that has not seen it."""
    sources, targets = (list(dict.fromkeys(i.context for i in side)) for side in (source, target))
    rows = vectors([Instance(context) for context in [*targets, *sources]])
    is_target = np.arange(rows.shape[0]) < len(targets)
    folds = np.arange(rows.shape[0]) % _FOLDS
    logits = np.zeros(rows.shape[0])
    for fold in range(_FOLDS):
        held = folds == fold
        weights = _regression(rows[~held], is_target[~held])
        logits[held] = rows[held] @ weights[:-1] + weights[-1]
    odds = dict(zip(targets, np.exp(logits[is_target]), strict=True))
    return np.array([odds[instance.context] for instance in target])


def _regression(rows: sparse.csr_array, is_target: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Weights and then a bias, with an L2 penalty. The two domains weigh the same."""
    signs = np.where(is_target, 1.0, -1.0)
    classes = is_target.astype(int)
    shares = len(signs) / 2 / np.bincount(classes)[classes]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        margins = signs * (rows @ weights[:-1] + weights[-1])
        slopes = -shares * signs * expit(-margins)
        value = shares @ np.logaddexp(0, -margins) + weights @ weights / 2
        return value, np.append(rows.T @ slopes, slopes.sum()) + weights

    return minimize(loss, np.zeros(rows.shape[1] + 1), jac=True, method="L-BFGS-B").x
