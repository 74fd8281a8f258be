"""From a strategy's scores to the questions of a sheet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language

from sfda_spacy.adaptation.criteria.base import Criterion, Panel
from sfda_spacy.adaptation.criteria.domains import unlike
from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import Task, get_task
from sfda_spacy.evaluation.sheets.keys import Question

# The most that a strategy is shown, because the default one compares each with all.
MAX_INSTANCES = 4000


def check_task(task: str) -> None:
    """Refuse a task that no sheet can ask about."""
    get_task(task).form()


def panel_of(task: Task, nlps: Sequence[Language]) -> Panel:
    """The first pipeline's opinions and the others', with each model run once for an instance."""
    run = Run(task, None, None, [])
    labellers = [components_of(nlp)[task.name].labeller for nlp in nlps]
    first, *others = (
        replace(labeller, model=labeller.model and run.remembering(labeller.model))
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
    suggestions = task.form().suggest(panel.pipeline, chosen)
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
