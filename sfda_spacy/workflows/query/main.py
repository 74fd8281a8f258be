"""`sfda query`: choose the items whose labels are worth a person's time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from spacy.language import Language

from sfda_spacy.adaptation.criteria.strategies import get_strategy
from sfda_spacy.context.flags import FLAGS, STATUSES
from sfda_spacy.core import registry
from sfda_spacy.core.console import say, warn
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Instance, Record, Scores
from sfda_spacy.core.task import Task, get_task
from sfda_spacy.evaluation.sheets.answers import read_sheet
from sfda_spacy.evaluation.sheets.form import form_of, writer_for
from sfda_spacy.formats import ReadOptions, read_records, with_label_files
from sfda_spacy.formats.terms import TermSource, term_files, with_vocabulary
from sfda_spacy.storage import output_path

from ..environment import prepare
from ..inputs.data import rejects
from ..inputs.labelled import Labelled, read_labelled
from ..inputs.mentions import check_mentions, mention_pipes, with_mentions
from ..inputs.sampling import sample_instances, sample_records
from ..judging import Pipeline, open_pipelines, paths_among, predict, without_labels
from . import audit as query_audit
from .choosing import (
    MAX_INSTANCES,
    check_source,
    check_task,
    choose,
    panel_of,
    questions_for,
    read_source,
)

# Larger input is sampled, so that time and memory do not grow with it.
MAX_CHARACTERS = 2_000_000
SIZE, AUDIT_SIZE = 96, 200


def query(
    pipeline: Pipeline,
    text: str | Path,
    output: str | Path,
    *,
    strategy: str = "default",
    size: int | None = None,
    labelled: str | Path | None = None,
    compare: Pipeline | None = None,
    source: str | Path | None = None,
    task: str | None = None,
    seed: int = 0,
    terms: TermSource = None,
    vocabulary: str | Path | None = None,
    mentions: str | None = None,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> int:
    """Write a sheet of items from `text` to `output`, and return how many it has."""
    terms = with_vocabulary(terms, vocabulary)
    prepare(gpu_id, code)
    output = Path(output)
    write = writer_for(output)
    criterion = None if strategy == query_audit.STRATEGY else get_strategy(strategy)
    check_source(strategy, source)
    size = size or (SIZE if criterion else AUDIT_SIZE)
    inputs = (
        paths_among(pipeline, text, compare, source, *term_files(terms), mentions, code)
        + reading.files
    )
    # A folder of sheets may well hold the output.
    inputs += with_label_files(labelled) if labelled and Path(labelled).is_file() else []
    _keep_labels(output)
    with (
        output_path(output, force=force, inputs=inputs) as target,
        rejects(output, on_error, inputs=inputs) as reject,
    ):
        nlps, tasks = open_pipelines(pipeline, compare)
        job = get_task(_one_task(tasks, task))
        if strategy == "default" and job.query_criterion:
            criterion = get_strategy(job.query_criterion)
        check_mentions([job], terms, mentions)
        known = read_labelled(Path(labelled), job, reading, reject) if labelled else None
        stream = read_records(text, reading, task=job.name, on_error=reject)
        stream = known.tying(stream, text) if known else stream
        records, count = sample_records(stream, MAX_CHARACTERS, seed)
        done = _already(known, job, nlps[0]) if known else []
        if job.takes_mentions:
            records = _with_mentions(
                with_mentions(records, terms=terms, pipeline=mentions), nlps[0], job
            )
        if not any(map(job.instances, records)):
            way = "It needs mentions: give them in the input, or pass --terms or --mentions."
            raise SfdaError(f"{text}: has nothing to label. {way * job.takes_mentions}".strip())
        if criterion is None:
            scale, excluded = count / len(records), {instance.key for instance in done}
            questions = query_audit.draw_audit(
                job, nlps, records, scale=scale, excluded=excluded, size=size, seed=seed
            )
        else:
            pool = sample_instances(job, records, MAX_INSTANCES, seed)
            panel = panel_of(job, nlps)
            if source is not None:
                panel = replace(panel, source=read_source(source, job, panel.model, seed, reject))
            chosen = choose(criterion, panel, pool, done, size)
            questions = questions_for(job, strategy, chosen, panel, records)
        if not questions:
            raise SfdaError(
                f"{text}: every item is already labelled, or nearly repeats one that is."
            )
        if len(questions) < size:
            warn(f"The text has only {len(questions):,} items to offer, not {size:,}.")
        write(questions, target)
    then = "`sfda adapt --labelled`" if criterion else "`sfda evaluate`"
    say(f"Wrote {len(questions):,} items to {output}. Fill it in, and pass it to {then}.")
    return len(questions)


def _one_task(tasks: Sequence[str], chosen: str | None) -> str:
    # A pipeline that finds spans and relates them is asked about its spans.
    tasks = [task for task in tasks if not get_task(task).layer.links] or tasks
    # The statuses of mentions are what a clinical pipeline is for, and times only date them.
    judges = [task for task in tasks if get_task(task).layer.attributes.keys() >= set(FLAGS)]
    chosen = chosen or next(iter(judges), None)
    if chosen is None and len(tasks) > 1:
        raise SfdaError(f"The pipeline does {' and '.join(tasks)}. Choose one with --task.")
    if chosen is not None and chosen not in tasks:
        if chosen in registry.tasks:
            check_task(chosen)
        raise SfdaError(f'The pipeline does not do "{chosen}". {suggest(chosen, tasks)}')
    check_task(chosen or tasks[0])
    return chosen or tasks[0]


def _with_mentions(records: Iterable[Record], nlp: Language, task: Task) -> list[Record]:
    """A pipeline with its own entity recogniser or event tagger finds the missing mentions."""
    records = list(records)
    bare = [record for record in records if record.spans is None]
    if not bare or not mention_pipes(nlp, task):
        return records
    others = components_of(nlp)[task.name].other_layers
    found = (
        without_labels(replace(r, spans=r.spans or sum((r.layers.get(n, ()) for n in others), ())))
        for r in predict(nlp, bare)
    )
    return [next(found) if record.spans is None else record for record in records]


def _already(labelled: Labelled, task: Task, nlp: Language) -> list[Instance]:
    """What has been labelled, and what a person was unsure of, which abstains."""
    labels = components_of(nlp)[task.name].labeller.labels
    form = form_of(task)
    passed = [form.unlabelled(one.question) for one in labelled.answers if one.unsure]
    passed += [row.record for row in labelled.reviewed if row.answer not in STATUSES]
    nothing = Scores.of([], np.zeros((0, len(labels))))
    return [instance for record in labelled.records for instance in task.gold(record, labels)] + [
        replace(instance, target=nothing) for one in passed for instance in task.instances(one)
    ]


def _keep_labels(output: Path) -> None:
    try:
        worked_on = any(answer.record or answer.unsure for answer in read_sheet(output) or ())
    except SfdaError:
        worked_on = True
    if worked_on:
        raise SfdaError(
            f"{output}: may hold labels, so even --force does not replace it. Name a new file."
        )
