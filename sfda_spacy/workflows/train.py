"""`sfda train`: the sharing site's side, from labelled data to a plain Hugging Face checkpoint."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from sfda_spacy.adaptation.configs import load_training
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.adaptation.training.source import source_training_of
from sfda_spacy.core.console import say, warn
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import Task, get_task
from sfda_spacy.evaluation.divergence import MIN_DOCUMENTS, count_words
from sfda_spacy.evaluation.profile import FILE, Embedding, Profile
from sfda_spacy.evaluation.scoring import scorer_of
from sfda_spacy.formats import ReadOptions, read_records, with_label_files
from sfda_spacy.models.embedding import domain_layer, embed, unit, weights_digest
from sfda_spacy.storage import resumable

from .environment import prepare
from .inputs.data import rejects
from .inputs.sampling import sample_instances

# A mean of fewer would say too much about each sentence, and one of more would hardly move.
FEWEST_EMBEDDED, MOST_EMBEDDED = 20, 2000


def train(
    task: str,
    data: str | Path,
    *,
    base: str | Path,
    output: str | Path,
    seed: int = 0,
    profile: bool = False,
    overrides: Mapping[str, Any] | None = None,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> None:
    """Fine-tune the encoder `base` on labelled `data`, and save it in the folder `output`."""
    prepare(gpu_id, code)
    job = get_task(task)
    config = load_training(task, gpu_id >= 0, overrides or {})
    schedule = Schedule(**config["training"])
    inputs = [*with_label_files(data), Path(base), *reading.files]
    settings = {"task": task, "config": config, "seed": seed, "reading": reading}
    with (
        resumable(output, settings=settings, inputs=inputs, force=force, private=False) as work,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        records = list(read_records(data, reading, labels=True, task=task, on_error=reject))
        snapshot = work.folder / "training.safetensors"
        torch.manual_seed(seed)
        training = source_training_of(job)
        model, instances, objective = training.begin(records, str(data), str(base), config, seed)
        fit(model, instances, objective, schedule, seed=seed, snapshot=snapshot)
        training.save(model, work.result)
        if profile:
            write_profile(work.result, job, model, records)
    say(f"Saved the checkpoint in {output}.")


def write_profile(folder: Path, task: Task, model: Any, records: Sequence[Record]) -> None:
    """Save the profile of `records` beside the checkpoint of `model` in `folder`."""
    found = count_words(records, find_common=True)
    per, rates = _label_rates(task, records, found.counts.total())
    profile = Profile(
        task=task.name,
        documents=found.documents,
        min_documents=MIN_DOCUMENTS,
        rates_per=per,
        label_rates=rates,
        other_words=sum(n for word, n in found.content.items() if word not in found.common),
        # Sorted, because the order in which words were met would spell out the first sentences.
        words={word: n for word, n in sorted(found.counts.items()) if word in found.common},
        embedding=_embedding(task, model, records),
    )
    profile.to_disk(folder)
    if not profile.words:
        warn(
            f"No word stands in lower case in {MIN_DOCUMENTS} distinct documents, so the profile "
            "lists none. Short rows without an id count together with their neighbours."
        )
    elif not any(character.isupper() for record in records for character in record.text):
        warn("The text has no capitals, so the profile cannot tell names from other words.")
    say(f"The profile lists {len(profile.words):,} words. Read {FILE} before you share it.")


def _label_rates(task: Task, records: Sequence[Record], words: int) -> tuple[str, dict[str, float]]:
    scorer = scorer_of(task)
    per, labels = scorer.rates_per, [label for r in records for label in scorer.gold_labels(r)]
    total = max(1, words if per == "word" else len(labels))
    return per, {label: round(n / total, 6) for label, n in sorted(Counter(labels).items())}


def _embedding(task: Task, model: Any, records: Sequence[Record]) -> Embedding | None:
    if not source_training_of(task).embeds:
        return None
    instances = sample_instances(task, records, MOST_EMBEDDED, seed=0)
    if len({instance.context for instance in instances}) < FEWEST_EMBEDDED:
        warn(f"The data has fewer than {FEWEST_EMBEDDED} passages, so no mean embedding is saved.")
        return None
    layer, digest = domain_layer(model), weights_digest(model)
    mean = [round(value, 6) for value in unit(embed(model, instances, layer)).mean(axis=0).tolist()]
    return Embedding(instances=len(instances), weights=digest, layer=layer, mean=mean)
