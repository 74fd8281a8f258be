"""`sfda stress`: a task's stress tests on any pipeline, with no adaptation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from spacy.language import Language

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import Task, get_task
from sfda_spacy.evaluation.scoring import scorer_of
from sfda_spacy.evaluation.stress.examples import Example
from sfda_spacy.evaluation.stress.suite import StressResult, System, run_stress_tests, subject_of
from sfda_spacy.formats import (
    ReadOptions,
    output_format,
    read_records,
    with_label_files,
    write_records,
)
from sfda_spacy.formats.terms import TermSource, term_files, with_vocabulary
from sfda_spacy.inference import annotate_records
from sfda_spacy.storage import output_path

from .environment import prepare
from .inputs.mentions import check_mentions, with_some_mentions
from .inputs.sampling import sample_instances, sample_records
from .judging import Pipeline, open_pipelines, paths_among, set_aside

PIPELINE, OTHER = "pipeline", "other"
_SAMPLED_CHARACTERS = 2_000_000
# Many sentences hold no number or no find, so a test is offered more than it needs.
_OFFERED_FOR_EACH_EXAMPLE = 5


def stress(
    pipeline: Pipeline,
    data: str | Path,
    *,
    output: str | Path | None = None,
    compare: Pipeline | None = None,
    size: int = 100,
    seed: int = 0,
    terms: TermSource = None,
    vocabulary: str | Path | None = None,
    mentions: str | None = None,
    reading: ReadOptions = ReadOptions(),
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> dict[str, Any]:
    """Return what `sfda stress --json` prints. `output` gets the examples, as labelled data."""
    if size < 1:
        raise SfdaError(f"--size is {size}, but must be at least 1.")
    terms = with_vocabulary(terms, vocabulary)
    prepare(gpu_id, code)
    format = output_format(Path(output), None) if output else ""
    inputs = paths_among(pipeline, *with_label_files(data), compare, *term_files(terms), code)
    with output_path(output, force=force, inputs=inputs) if output else nullcontext() as target:
        nlps, names = open_pipelines(pipeline, compare)
        tasks = [task for task in map(get_task, names) if not task.layer.links]
        if not tasks:
            raise SfdaError(f"The {names[0]} task has no stress tests.")
        check_mentions(tasks, terms, mentions)
        if len(tasks) > 1 and str(data) == "-":
            raise SfdaError("A pipeline with several tasks reads its data for each. Pass a file.")
        figures: dict[str, Any] = {}
        examples: list[Record] = []
        for task in tasks:
            read = read_records(data, reading, labels=None, task=task.name)
            records, _ = sample_records(read, _SAMPLED_CHARACTERS, seed)
            systems: dict[str, System] = {
                name: partial(_answers, nlp, task)
                for name, nlp in zip((PIPELINE, OTHER), nlps, strict=False)
            }
            most = size * _OFFERED_FOR_EACH_EXAMPLE
            if any(map(scorer_of(task).is_labelled, records)):
                basis, settled = "labels", _labelled(nlps[0], task, records, most, seed)
            else:
                if task.takes_mentions:
                    records = with_some_mentions(records, terms, mentions)
                basis, settled = "agreement", _agreed(task, records, systems, most, seed)
            results = run_stress_tests(task.name, settled, systems, size=size, seed=seed, warn=warn)
            if results:
                figures[task.name] = {"basis": basis, "tests": {r.name: _row(r) for r in results}}
                examples += (record for result in results for record in _records(task, result))
        if not figures:
            raise SfdaError(
                f"{data}: no stress test could make an example from this text. Tests start from "
                f"{tasks[0].wording.units} of up to 400 characters."
            )
        if target:
            write_records(examples, target, format)
    return {"tasks": figures}


def _answers(nlp: Language, task: Task, examples: Sequence[Example]) -> list[Example]:
    subject = subject_of(task)
    with nlp.select_pipes(disable=set_aside(nlp, task.name)):
        return list(map(subject.example, annotate_records(nlp, map(subject.record, examples))))


def _labelled(
    nlp: Language, task: Task, records: Sequence[Record], most: int, seed: int
) -> list[Example]:
    labels = list(dict.fromkeys([*components_of(nlp)[task.name].labels, *task.labels(records)]))
    gold = list({item.key: item for r in records for item in task.gold(r, labels)}.values())
    chosen = Random(seed).sample(gold, min(most, len(gold)))
    return [subject_of(task).example(task.record(item, labels)) for item in chosen]


def _agreed(
    task: Task, records: Sequence[Record], systems: dict[str, System], most: int, seed: int
) -> list[Example]:
    """Without labels, the tests start from answers that the pipelines and built-in rules share."""
    subject = subject_of(task)
    questions = list(map(subject.question, sample_instances(task, records, most, seed)))
    opinions = [system(questions) for system in systems.values()]
    if task.standalone_rules:
        rules = task.labeller(None, task.load_rules(task.builtin_rules))
        opinions.append(
            list(map(subject.example, rules.label(list(map(subject.record, questions)))))
        )
    return [row[0] for row in zip(*opinions, strict=True) if len({e.found for e in row}) == 1]


def _row(result: StressResult) -> dict[str, Any]:
    passed = {system: sum(result.passes(system)) for system in result.answers}
    count = len(result.examples)
    return {"title": result.title, "kind": result.kind, "examples": count, "passed": passed}


def _records(task: Task, result: StressResult) -> Iterator[Record]:
    for example, passed in zip(result.examples, result.passes(PIPELINE), strict=True):
        record = subject_of(task).labelled(example)
        yield replace(record, extra={**record.extra, "stress_test": result.name, "passed": passed})
