"""A token classifier's output layer: growing it, and fitting it while the encoder stays fixed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch

from sfda_spacy.core.console import progress
from sfda_spacy.core.records import Instance
from sfda_spacy.models import bio
from sfda_spacy.models.batching import by_length
from sfda_spacy.models.device import fast_linear
from sfda_spacy.models.transformer import Transformer
from sfda_spacy.tasks.kinds.base import rebuild_outputs

# A new tag starts as a copy of an old one with logits this much lower, so no answer changes.
_NEW_TAG_OFFSET = 4.0


def with_both_tags(model: Transformer) -> Transformer:
    """A checkpoint with IO tags gets the B tags that targets need."""
    types = dict.fromkeys(tag[2:] for tag in model.labels if tag != bio.OUTSIDE)
    twins = {f"{new}-{name}": f"{old}-{name}" for name in types for new, old in ("BI", "IB")}
    missing = {new: old for new, old in twins.items() if new not in model.labels}
    return _with_tags(model, missing) if missing else model


def with_new_types(
    model: Transformer, gold: Sequence[Instance], types: Sequence[str]
) -> Transformer:
    """Adds types, each from the old type that the model sees most in its `gold` spans.

    The targets' columns are those of `bio.tags_for(types)`.
    """
    tags = bio.tags_for(types)
    old = list(dict.fromkeys(tag[2:] for tag in model.labels if tag != bio.OUTSIDE))
    seen = np.zeros((len(tags), len(model.labels)))
    for item, scores in zip(gold, model.predict(gold), strict=True):
        assert item.target is not None
        target = bio.align(item.target, scores.units, tags)
        seen += target.probs[target.mask].T @ scores.probs[target.mask]
    by_type = (seen[1::2] + seen[2::2]) @ [[tag[2:] == o for o in old] for tag in model.labels]
    nearest = {name: old[index] for name, index in zip(types, by_type.argmax(axis=1), strict=True)}
    return _with_tags(model, {tag: tag[:2] + nearest[tag[2:]] for tag in tags[1:]})


def fit_head(model: Transformer, instances: Sequence[Instance], pull: float, steps: int) -> int:
    """Logistic regression in place, with a penalty of `pull` on the squared change of the weights.

    Returns the number of steps.
    """
    windows = model.windows(instances)
    if not windows:
        return 0
    batches = [
        [windows[index] for index in batch]
        for batch in by_length([len(window.ids) for window in windows], model.batch_pieces)
    ]
    rows = []
    with progress("Encoding", len(windows)) as advance, torch.no_grad(), fast_linear(model.device):
        for batch in batches:
            rows.append(model.features(batch)[0])
            advance(len(batch))
    states, layer = torch.cat(rows), model.output_layer
    targets = states.new_tensor(np.concatenate([w.targets for batch in batches for w in batch]))
    weights = states.new_tensor(np.concatenate([w.weights for batch in batches for w in batch]))
    start = layer(states).detach()
    change = torch.zeros_like(layer.weight, requires_grad=True)
    shift = torch.zeros_like(layer.bias, requires_grad=True)
    optimizer = torch.optim.LBFGS([change, shift], max_iter=steps, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = start + states @ change.T + shift
        losses = torch.nn.functional.cross_entropy(logits, targets, reduction="none")
        total = losses @ weights / weights.sum() + pull * change.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    with torch.no_grad():
        layer.weight += change
        layer.bias += shift
    return max(1, optimizer.state[change]["n_iter"])


def _with_tags(model: Transformer, parents: Mapping[str, str]) -> Transformer:
    twin = model.copy()
    labels, old = [*model.labels, *parents], range(len(model.labels))
    rows = [*old, *(model.labels.index(parent) for parent in parents.values())]
    shifts = [0.0] * len(old) + [-_NEW_TAG_OFFSET] * len(parents)
    rebuild_outputs(twin.module, twin.output_layer, labels, rows, shifts)
    twin.layout = replace(twin.layout, labels=labels, columns=list(range(len(labels))))
    return twin
