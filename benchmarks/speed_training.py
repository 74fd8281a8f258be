"""Our training loop against a plain one, on the same examples with the same layers frozen."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from random import Random
from time import perf_counter

import torch
from speed_inputs import Row, marked
from speed_systems import record_of
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from sfda_spacy.adaptation.objectives.base import CrossEntropy
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.passages import mention_instances
from sfda_spacy.core.records import Instance
from sfda_spacy.models.device import precision
from sfda_spacy.models.transformer import Transformer, read_layout
from sfda_spacy.tasks.negation.labeller import negation_scores

EXAMPLES, BATCH_SIZE, FROZEN_LAYERS = 160, 16, 2


def compare(checkpoint: Path, rows: list[Row]) -> Row:
    """Examples a second, each after one step to warm up."""
    examples = [
        replace(item, target=negation_scores(item, bool(row["gold"])))
        for row in Random(0).sample(rows, min(EXAMPLES, len(rows)))
        for item in mention_instances(record_of(row))
    ]
    rates = {}
    for name, mixed in (("float32", False), ("mixed", True)):
        for loop, train in (("plain", _plain), ("ours", _ours)):
            train(checkpoint, examples[:2], mixed)
            rates[f"{loop} {name}"] = len(examples) / train(checkpoint, examples, mixed)
        rates[f"ratio {name}"] = rates[f"ours {name}"] / rates[f"plain {name}"]
    return rates


def _ours(checkpoint: Path, examples: list[Instance], mixed: bool) -> float:
    model = Transformer.from_disk(checkpoint)
    model.mixed_precision = mixed
    schedule = Schedule(batch_size=BATCH_SIZE, frozen_layers=FROZEN_LAYERS)
    start = perf_counter()
    fit(model, examples, CrossEntropy(), schedule, seed=0)
    return perf_counter() - start


def _plain(checkpoint: Path, examples: list[Instance], mixed: bool) -> float:
    longest = read_layout(checkpoint).max_length
    tokenizer = AutoTokenizer.from_pretrained(checkpoint, model_max_length=longest)
    module = AutoModelForSequenceClassification.from_pretrained(checkpoint).train()
    module.base_model.embeddings.requires_grad_(False)
    module.base_model.encoder.layer[:-1][:FROZEN_LAYERS].requires_grad_(False)
    weights = [weight for weight in module.parameters() if weight.requires_grad]
    start = perf_counter()
    optimizer = torch.optim.AdamW(weights, lr=Schedule.learn_rate)
    for at in range(0, len(examples), BATCH_SIZE):
        batch = examples[at : at + BATCH_SIZE]
        texts = [marked(item.context, *item.focus[0]) for item in batch]
        inputs = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        labels = torch.tensor([item.target.probs.argmax() for item in batch])
        with precision(module.device, mixed):
            loss = module(**inputs, labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
    return perf_counter() - start
