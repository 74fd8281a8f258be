"""How alike instances are, and how unlike the source (Naik 2022, section 3.5.2).

Likeness by words works for any pipeline, rules alone included.
"""

from __future__ import annotations

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance
from sfda_spacy.core.text import plain

from .base import Panel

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


NEAR_DUPLICATE = 0.8
_WORD = re.compile(r"[^\W\d_]+|\d+")
_STEM = 6
# Cues mostly stand before their mention, and further off than those after it.
_BEFORE, _AFTER = 4, 2


def vectors(instances: Sequence[Instance]) -> sparse.csr_array:
    """Rows of length one at most. A mention and the words around it count for half each."""
    parts = [_parts(instance) for instance in instances]
    blocks = [_tf_idf(column) for column in zip(*parts, strict=True)]
    blocks = [block for block in blocks if block.nnz] or blocks
    return sparse.hstack(blocks, format="csr") / np.sqrt(len(blocks), dtype=np.float32)


def mean_similarity(instances: Sequence[Instance]) -> NDArray[np.floating]:
    """Each instance's mean cosine with all the others."""
    rows = vectors(instances)
    own = rows.multiply(rows).sum(axis=1)
    return (rows @ rows.sum(axis=0) - own) / max(1, len(instances) - 1)


def covering(instances: Sequence[Instance], weights: NDArray[np.floating]) -> NDArray[np.floating]:
    """Each instance's gain in greedy facility location. Gains only fall, so they keep the order."""
    rows = vectors(instances)
    # Squared, so that sharing a common word or two covers next to nothing.
    alike = (rows @ rows.T).power(2).tocsr()
    covered, gains = np.zeros((2, len(instances)))

    def gain(index: int, take: bool = False) -> float:
        stretch = slice(alike.indptr[index], alike.indptr[index + 1])
        near = alike.indices[stretch]
        more = np.maximum(alike.data[stretch] - covered[near], 0)
        if take:
            covered[near] += more
        return float(more @ weights[near])

    for index, instance in enumerate(instances):
        if instance.target is not None:
            gain(index, take=True)
    queue = sorted((-gain(index), index) for index in range(len(instances)))
    while queue:
        index = heapq.heappop(queue)[1]
        now = gain(index)
        if queue and now < -queue[0][0]:
            heapq.heappush(queue, (-now, index))
        else:
            gains[index] = gain(index, take=True)
    return gains


def unlike(instances: Iterable[Instance], taken: Iterable[Instance] = ()) -> Iterator[Instance]:
    """The instances, without near-duplicates of `taken` or of an earlier one.

    Near-duplicates have the same mention, if any, and share most words, case and digits aside.
    """
    seen: dict[tuple[str, ...], list[set[str]]] = defaultdict(list)
    for instance in taken:
        seen[tuple(_split(instance)[1])].append(set(_words(instance.context)))
    for instance in instances:
        own, others = set(_words(instance.context)), seen[tuple(_split(instance)[1])]
        if all(len(own & other) < NEAR_DUPLICATE * len(own | other) for other in others):
            others.append(own)
            yield instance


def _words(text: str) -> list[str]:
    found = _WORD.findall(plain(text).casefold())
    return ["0" if word.isdigit() else word for word in found] or text.split()[:1]


def _split(instance: Instance) -> tuple[list[str], list[str], list[str]]:
    text = instance.context
    start, end = instance.focus[0] if instance.focus else (len(text), len(text))
    return _words(text[:start]), _words(text[start:end]), _words(text[end:])


def _parts(instance: Instance) -> tuple[set[str], set[str]]:
    before, mention, after = ([word[:_STEM] for word in part] for part in _split(instance))
    if not instance.focus:
        return set(), set(before)
    return set(mention), {*before[-_BEFORE:], *(f">{word}" for word in after[:_AFTER])}


def _tf_idf(bags: Sequence[set[str]]) -> sparse.csr_array:
    numbers: dict[str, int] = {}
    found = [numbers.setdefault(word, len(numbers)) for bag in bags for word in sorted(bag)]
    columns = np.array(found, dtype=np.int64)
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    weights = np.log1p(len(bags) / np.bincount(columns)[columns])
    weights /= np.sqrt(np.bincount(rows, weights**2)[rows])
    shape = len(bags), max(1, len(numbers))
    return sparse.csr_array((weights.astype(np.float32), (rows, columns)), shape=shape)
