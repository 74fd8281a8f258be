"""A source model as plain transformers makes one. It is far weaker than what `sfda train` makes.

Both markers start at the mean embedding, where they stay, and the rare label is not repeated.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

_BATCH, _LEARN_RATE, _WARMUP = 16, 5e-5, 0.1


def train_plain(
    marked: Sequence[str], negated: Sequence[bool], base: str, output: Path, epochs: int = 4
) -> None:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    tokenizer = AutoTokenizer.from_pretrained(base)
    model = AutoModelForSequenceClassification.from_pretrained(base, num_labels=2)
    tokenizer.add_tokens(["<e>", "</e>"], special_tokens=True)
    model.resize_token_embeddings(len(tokenizer))
    model.get_input_embeddings().requires_grad_(False)
    rows = tokenizer(list(marked), truncation=True, max_length=160).input_ids
    labels, batches = torch.tensor(negated).long(), []
    for _ in range(epochs):
        order = np.argsort([len(row) + 3 * random.normal() for row in rows])
        alike = [order[at : at + _BATCH] for at in range(0, len(order), _BATCH)]
        batches += [alike[index] for index in random.permutation(len(alike))]
    weights = [weight for weight in model.train().parameters() if weight.requires_grad]
    optimizer, steps = torch.optim.AdamW(weights, fused=True), len(batches)
    for step, batch in enumerate(batches):
        share = min((step + 1) / _WARMUP, (steps - step) / (1 - _WARMUP)) / steps
        optimizer.param_groups[0]["lr"] = _LEARN_RATE * share
        inputs = tokenizer.pad({"input_ids": [rows[at] for at in batch]}, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            loss = torch.nn.functional.cross_entropy(model(**inputs).logits.float(), labels[batch])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(output)
    tokenizer.save_pretrained(output)
