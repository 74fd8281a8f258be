"""From a strategy's scores, and the source data that some need, to a sheet's questions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from sfda_spacy.adaptation.criteria.base import Criterion, Panel, SourceDomain
from sfda_spacy.adaptation.criteria.domains import unlike
from sfda_spacy.adaptation.criteria.strategies import BUILT_IN, NEED_SOURCE
from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import ModelOptions, Task, get_task
from sfda_spacy.evaluation.profile import Profile, find_profile, is_checkpoint
from sfda_spacy.evaluation.sheets.answers import OnError
from sfda_spacy.evaluation.sheets.form import form_of
from sfda_spacy.evaluation.sheets.keys import Question
from sfda_spacy.formats import read_records

from ..inputs.sampling import sample_instances, sample_records

# The most that a strategy is shown, because the default one compares each with all.
MAX_INSTANCES = 4000
_MOST_CHARACTERS, _MOST_INSTANCES = 2_000_000, 2000


def check_task(task: str) -> None:
    """Refuse a task that no sheet can ask about."""
    form_of(get_task(task))


def panel_of(task: Task, nlps: Sequence[Language]) -> Panel:
    """The first pipeline's opinions and the others', with each model run once for an instance."""
    run = Run(task, None, None, [])
    labellers = [components_of(nlp)[task.name].labeller for nlp in nlps]
    first, *others = (
        replace(labeller, model=labeller.model and run.cached(labeller.model))
        for labeller in labellers
    )
    return Panel.of(first, others)


def choose(
    criterion: Criterion,
    panel: Panel,
    pool: Sequence[Instance],
    done: Sequence[Instance],
    size: int,
) -> list[Instance]:
    """The best instances of `pool`, none of them nearly the same as another or as one of `done`."""
    known = {instance.key for instance in done}
    fresh = [instance for instance in pool if instance.key not in known]
    if not fresh:
        return []
    instances = [*fresh, *done[:MAX_INSTANCES]]
    scores = np.asarray(criterion(instances, panel), dtype=np.float64)
    if scores.shape != (len(instances),):
        raise SfdaError(
            f"The strategy must give one number for each of {len(instances)} instances."
        )
    ranked = (fresh[index] for index in np.argsort(-scores[: len(fresh)], kind="stable"))
    return list(islice(unlike(ranked, done), size))


def questions_for(
    task: Task, strategy: str, chosen: Sequence[Instance], panel: Any, records: Sequence[Record]
) -> list[Question]:
    suggestions = form_of(task).suggest(panel.pipeline, chosen)
    return [
        Question(
            number,
            task.name,
            strategy,
            instance.context,
            span=instance.focus[0] if instance.focus else None,
            suggestion=marks,
            id=records[instance.document or 0].id,
        )
        for number, (instance, marks) in enumerate(zip(chosen, suggestions, strict=True), 1)
    ]


def check_source(strategy: str, source: str | Path | None) -> None:
    """Refuse, before any model is loaded, a strategy and a source that do not go together."""
    name = (BUILT_IN | NEED_SOURCE).get(strategy, strategy)
    by_classifier = name == NEED_SOURCE["daq-cc"]
    if source is None:
        if name in NEED_SOURCE.values():
            also = "" if by_classifier else ", or a checkpoint from `sfda train --profile`"
            raise SfdaError(
                f"The strategy {strategy} compares your text with the source's. "
                f"Pass the source data with --source{also}."
            )
    elif strategy == "audit" or name in BUILT_IN.values():
        raise SfdaError(
            f"The strategy {strategy} reads no source. Drop --source, or choose daq-cc or daq-cs."
        )
    elif by_classifier and (is_checkpoint(Path(source)) or find_profile(source)):
        raise SfdaError(
            f"{source}: daq-cc learns from the source's text, which no checkpoint or profile "
            "holds. Pass the source data, or choose daq-cs."
        )


def read_source(
    path: str | Path, task: Task, model: Any, seed: int, on_error: OnError
) -> SourceDomain:
    """`model` is the pipeline's, if it has one."""
    if profile := find_profile(path):
        return _profiled(Path(path), profile, task, model)
    # The reading flags describe TEXT, which is usually a file of another layout.
    stream = read_records(path, task=task.name, on_error=on_error)
    records, _ = sample_records(stream, _MOST_CHARACTERS, seed)
    instances = sample_instances(task, records, _MOST_INSTANCES, seed)
    if not instances:
        lacking = "mentions" if task.takes_mentions else "text"
        raise SfdaError(f"{path}: has no {lacking}. Pass the data that the model was trained on.")
    return SourceDomain(instances)


def _profiled(path: Path, profile: Profile, task: Task, model: Any) -> SourceDomain:
    """Adaptation moves the embeddings, so only the weights that gave the mean will do."""
    from sfda_spacy.models.embedding import transformer_in, weights_digest

    if profile.task != task.name:
        raise SfdaError(
            f"{path}: this profile is for the {profile.task} task, not for {task.name}. "
            "Pass that of this pipeline's source."
        )
    if (embedding := profile.embedding) is None:
        raise SfdaError(f"{path}: the profile has no mean embedding. Pass the source data.")

    def fits(encoder: Any) -> bool:
        return (
            encoder is not None
            and encoder.module.config.hidden_size == len(embedding.mean)
            and encoder.module.config.num_hidden_layers >= embedding.layer
            and weights_digest(encoder) == embedding.weights
        )

    encoder = transformer_in(model)
    if not fits(encoder):
        folder = path if path.is_dir() else path.parent
        encoder = task.open_model(str(folder), ModelOptions()) if is_checkpoint(folder) else None
        if not fits(encoder):
            raise SfdaError(
                f"{path}: its mean embedding comes from other weights than the pipeline's, and "
                "they are not beside it. Pass the checkpoint folder that `sfda train` wrote."
            )
    mean = np.array(embedding.mean, dtype=np.float32)
    return SourceDomain(mean=mean, encoder=encoder, layer=embedding.layer)
