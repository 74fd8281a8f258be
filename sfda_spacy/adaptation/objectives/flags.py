"""A loss for each flag of a mention, on a model that has one output for each label."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch

from sfda_spacy.models.batching import Window
from sfda_spacy.models.transformer import Transformer
from sfda_spacy.rules.induced.flags import Flags


class FlagLoss:
    """Binary cross-entropy on each flag's odds against the labels that it outranks.

    Cross-entropy on labels is the same sum up to the first flag that is set, so it would not teach
    that "no fever last year" is historical. Targets must give every label some probability.
    """

    def __init__(self, flags: Flags) -> None:
        self.flags = flags

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        logits = model.logits(batch)
        others = logits[:, None] + logits.new_tensor(self.flags.outranked).log()
        odds = logits[:, self.flags.columns] - others.logsumexp(dim=2)
        targets = self.flags.conditional(np.concatenate([window.targets for window in batch]))
        weights = logits.new_tensor(np.concatenate([window.weights for window in batch]))
        losses = torch.nn.functional.binary_cross_entropy_with_logits(
            odds, logits.new_tensor(targets), reduction="none"
        )
        return losses.sum(dim=1) @ weights / (weights > 0).sum()
