"""A student made of the teacher's lowest layers, narrowed to what the user's text needs most.

Where most of the words to tag are new to a student, it needs more of the pretrained network than
word vectors, and many narrow layers keep more of it than a few whole ones.

After each cut, least squares refits the next matrix so that the layer gives what it gave before.
That also makes up for some of what was cut in the layers below.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from sfda_spacy.core.docs import batches
from sfda_spacy.core.records import Instance
from sfda_spacy.models.device import fast_linear, precision
from sfda_spacy.models.embedding import transformer_in
from sfda_spacy.models.int8 import Int8
from sfda_spacy.models.quantizing import quantize
from sfda_spacy.models.transformer import Transformer

from ..objectives.base import CrossEntropy
from ..training.loop import Schedule, fit

# The pull of a refitted matrix towards its old values, as a share of its inputs' variance.
_RIDGE = 0.05
# The text that decides what is cut. Its activations are held in memory.
_SAMPLED_PIECES = 16_000
_LSTM_WIDTH = 64
_DROPOUT = 0.1


def lowest_layers(model: Any, share: float) -> Transformer:
    """A copy of the model's transformer with that share of its layers."""
    teacher: Any = transformer_in(model)
    student = teacher.copy()
    config, body = student.module.config, student.module.base_model
    config.num_hidden_layers = max(1, int(share * config.num_hidden_layers))
    layers = next(part for part in body.modules() if isinstance(part, nn.ModuleList))
    del layers[config.num_hidden_layers :]
    student.mixed_precision = True
    return student


def trained(student: Transformer, lessons: Sequence[Instance], plan: Schedule, seed: int) -> Int8:
    fit(student, lessons, CrossEntropy(), plan, seed=seed)
    return quantize(student)


def narrow_tagger(
    student: Transformer, own: Sequence[Instance], heads: float, units: float, seed: int
) -> None:
    """Narrow every layer, and let an LSTM read the last, as those that are gone read context."""
    rows = [torch.from_numpy(window.ids).to(student.device) for window in student.windows(own)]
    order = torch.randperm(len(rows), generator=torch.Generator().manual_seed(seed)).tolist()
    sample = next(batches((rows[at] for at in order), len(rows), _SAMPLED_PIECES, len))
    states = narrow(student.module.base_model, sample, heads, units)
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        head = _RecurrentHead(states.float(), student.output_layer.out_features)
    student.module.classifier = head.to(student.device)


class _RecurrentHead(nn.Module):
    """A tagger's output layer. `states` is a sample of its inputs, of which a few are huge."""

    def __init__(self, states: torch.Tensor, labels: int) -> None:
        super().__init__()
        self.register_buffer("mean", states.mean(dim=0))
        self.register_buffer("scale", 1 / states.std(dim=0).clamp(min=1e-3))
        self.projection = nn.Linear(states.shape[1], 2 * _LSTM_WIDTH)
        self.lstm = nn.LSTM(2 * _LSTM_WIDTH, _LSTM_WIDTH, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(_DROPOUT)
        self.output = nn.Linear(2 * _LSTM_WIDTH, labels)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        inputs = self.dropout(self.projection((states - self.mean) * self.scale).float())
        with precision(inputs.device, False):
            return self.output(self.lstm(inputs)[0] + inputs)


@torch.no_grad()
def narrow(body: Any, rows: Sequence[torch.Tensor], heads: float, units: float) -> torch.Tensor:
    """Keep those shares of each layer's heads and units, and return the last states of `rows`."""
    lengths = list(map(len, rows))
    with precision(body.device, True), fast_linear(body.device):
        embedded = torch.cat([body.embeddings(row[None])[0] for row in rows])
        full = kept = getattr(body, "embeddings_project", nn.Identity())(embedded)
        # The pieces that frame a text have huge activations, which say nothing about it.
        inner = torch.cat([torch.arange(n) % (n - 1) > 0 for n in lengths]).to(body.device)
        for layer in body.encoder.layer:
            attention, after = layer.attention.self, layer.attention.output
            size = attention.attention_head_size
            read = _attended(attention, full, lengths)
            chosen = _strongest(read[inner], after.dense, size, heads)
            for projection in (attention.query, attention.key, attention.value):
                _keep_outputs(projection, chosen)
            attention.num_attention_heads = len(chosen) // size
            attention.all_head_size = len(chosen)
            narrowed = _attended(attention, kept, lengths)
            full, kept = _refit(after, chosen, (read, full), (narrowed, kept))

            read = layer.intermediate(full)
            chosen = _strongest(read[inner], layer.output.dense, 1, units)
            _keep_outputs(layer.intermediate.dense, chosen)
            full, kept = _refit(
                layer.output, chosen, (read, full), (layer.intermediate(kept), kept)
            )
    return kept


def _attended(attention: Any, states: torch.Tensor, lengths: list[int]) -> torch.Tensor:
    return torch.cat([attention(text[None])[0][0] for text in states.split(lengths)])


def _strongest(inputs: torch.Tensor, linear: Any, size: int, share: float) -> torch.Tensor:
    """The inputs that move the outputs most, in whole groups of `size`."""
    effects = inputs.float().var(dim=0) * linear.weight.square().sum(dim=0)
    groups = effects.view(-1, size).sum(dim=1)
    best = groups.topk(max(1, round(share * len(groups)))).indices.sort().values
    return (best[:, None] * size + torch.arange(size, device=best.device)).ravel()


def _keep_outputs(linear: Any, chosen: torch.Tensor) -> None:
    linear.weight, linear.bias = (nn.Parameter(part[chosen]) for part in linear.parameters())
    linear.out_features = len(chosen)


def _refit(
    block: Any, chosen: torch.Tensor, full: Sequence[torch.Tensor], kept: Sequence[torch.Tensor]
) -> tuple[torch.Tensor, torch.Tensor]:
    """Refit a block's matrix to the `chosen` inputs, and return its outputs before and after.

    `full` and `kept` are its inputs and the states that it adds them to, before and after the cut.
    """
    linear, (inputs, states) = block.dense, kept
    wanted = linear(full[0]) + full[1]
    old = linear.weight[:, chosen]
    missing = wanted - states - nn.functional.linear(inputs, old)
    mean = inputs.float().mean(dim=0)
    centred = inputs - mean
    spread, covariance = (centred.T @ centred).float(), (centred.T @ missing).float()
    spread.diagonal().add_(_RIDGE * spread.diagonal().mean() + 1e-6)
    change = torch.linalg.solve(spread, covariance).T
    linear.weight = nn.Parameter((old + change).contiguous())
    linear.bias = nn.Parameter(missing.mean(dim=0) - (change * mean).sum(dim=1))
    linear.in_features = len(chosen)
    return block.LayerNorm(wanted), block(inputs, states)
