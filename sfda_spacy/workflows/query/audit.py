"""Drawing an audit sheet, and scoring one that has been filled in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import OnError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import Task, get_task
from sfda_spacy.evaluation import audit, scoring
from sfda_spacy.evaluation.audit import decisions_of, items_of
from sfda_spacy.evaluation.learnt import Learnt
from sfda_spacy.evaluation.review.figures import UNSURE, WRONG_CONCEPT
from sfda_spacy.evaluation.scoring import scorer_of
from sfda_spacy.evaluation.sheets.answers import Answer, read_sheet
from sfda_spacy.evaluation.sheets.form import Form, form_of
from sfda_spacy.evaluation.sheets.keys import Question, digest
from sfda_spacy.formats import ReadOptions
from sfda_spacy.formats.files.detection import by_name
from sfda_spacy.formats.files.folders import files_in

from ..judging import predict
from .statuses import described

STRATEGY = "audit"


def draw_audit(
    task: Task,
    nlps: Sequence[Language],
    records: Sequence[Record],
    *,
    scale: float,
    excluded: Set[object],
    size: int,
    seed: int,
) -> list[Question]:
    """`records` are a random sample of a corpus that is `scale` times as large."""
    instances = [task.instances(record) for record in records]
    keys = [instance.key for some in instances for instance in some]
    offered = [number for number, key in enumerate(keys) if key not in excluded]
    whole = [items_of(task.name, instances, predict(nlp, records)) for nlp in nlps]
    systems = [[items[number] for number in offered] for items in whole]
    if not systems[0]:
        return []
    strata = audit.stratify(*decisions_of(task.name, systems))
    if size < (fewest := audit.fewest_labels(strata)):
        raise SfdaError(f"An audit of this text needs at least {fewest} labels. Raise --size.")
    drawn = audit.draw(strata, size, seed)
    chosen = [systems[0][index] for index, _ in drawn]
    alone = [predict(nlp, chosen) for nlp in nlps]
    design = {
        "sheet": digest(repr([drawn, [item.text for item in chosen]])),
        "sizes": [round(len(stratum) * scale) for stratum in strata],
    }
    questions, form = [], form_of(task)
    about = form.asks_status and described(records, list(map(form.answer, whole[0])), scale == 1)
    for row, ((index, stratum), item) in enumerate(zip(drawn, chosen, strict=True)):
        answers = {
            "stratum": stratum,
            "in_note": [form.answer(items[index]) for items in systems],
            "alone": [form.answer(items[row]) for items in alone],
            **(about[offered[index]] if about else {}),
        }
        # No suggestion: it would draw the labels towards the pipeline that they are to judge.
        question = Question(row + 1, task.name, STRATEGY, item.text, form.span(item), id=item.id)
        questions.append(replace(question, audit=design | answers))
    return questions


class Filled(NamedTuple):
    """The labelled `records` of a sheet, and their `rows` in its audit, if it is one.

    `answers` has each reviewer's word for those, and then for the items that nobody was sure of.
    `learnt` counts the items that were left out because the pipeline learnt from them.
    """

    records: list[Record]
    rows: list[Any]
    answers: list[dict[str, str]]
    learnt: int


def read_filled(
    path: Path, tasks: Sequence[str], reading: ReadOptions, on_error: OnError, learnt: Learnt
) -> Filled | None:
    """A sheet, or a folder with each reviewer's copy of it. None if it is anything else."""
    copies: dict[str, dict[str, Answer]] = defaultdict(dict)
    files = list(files_in(path, None)) if path.is_dir() else [path]
    if path.is_dir() and not all(by_name(file) in ("csv", "xlsx", "jsonl") for file in files):
        return None
    for file in files:
        if (sheet := read_sheet(file, reading, on_error)) is None:
            return None
        for answer in sheet:
            copies[answer.question.key][file.name] = answer
    if not copies:
        return None
    answers, given, left_out = [], [], 0
    for same in copies.values():
        answer = max(
            same.values(), key=lambda one: (bool(one.record), one.wrong_concept, one.unsure)
        )
        if answer.question.task not in tasks:
            raise SfdaError(
                f"{path}: this sheet is for the {answer.question.task} task, which the pipeline "
                "does not do. Pass the pipeline that it was drawn with."
            )
        form = form_of(get_task(answer.question.task))
        if len(same) > 1 and not form.asks_status:
            raise SfdaError(f"{path}: holds several copies of one sheet. Score each by itself.")
        bare = form.unlabelled(answer.question)
        is_seen = any(learnt.has(None, instance) for instance in form.task.instances(bare))
        if is_seen and (answer.record or answer.unsure):
            left_out += 1
            continue
        answers.append(answer._replace(record=bare) if answer.wrong_concept else answer)
        words = {name: _word(one, form) for name, one in same.items() if one.record or one.unsure}
        given += [(not answers[-1].record, words)] if words else []
    _check_sample([next(iter(same.values())) for same in copies.values()], path)
    if left_out and not any(answer.record for answer in answers):
        raise SfdaError(f"{path}: the pipeline learnt from all of these items. Draw a new audit.")
    ordered = [words for _, words in sorted(given, key=lambda pair: pair[0])]
    return Filled(*_labelled_rows(answers, path, left_out), ordered, left_out)


def _word(answer: Answer, form: Form) -> str:
    if answer.record:
        return str(form.answer(answer.record))
    return WRONG_CONCEPT if answer.wrong_concept else UNSURE


def _check_sample(answers: Sequence[Answer], name: object) -> None:
    designs = [answer.question.audit for answer in answers]
    for strategy in {answer.question.strategy for answer in answers} - {STRATEGY, "random"}:
        raise SfdaError(
            f'{name}: these items were chosen by the strategy "{strategy}", so scores on them say '
            "nothing about the rest. Draw a sample with `sfda query --strategy audit`."
        )
    if len({design and design["sheet"] for design in designs}) > 1:
        raise SfdaError(f"{name}: mixes an audit with rows of another sheet. Keep them apart.")


def _labelled_rows(
    answers: Sequence[Answer], name: object, left_out: int
) -> tuple[list[Record], list[Any]]:
    records = [answer.record for answer in answers if answer.record]
    if not records:
        raise SfdaError(f"{name}: no item has a label yet.")
    rows = [a.question.audit for a in answers if a.record and a.question.audit]
    if rows and (empty := set(range(len(rows[0]["sizes"]))) - {row["stratum"] for row in rows}):
        firsts = {
            a.question.audit["stratum"]: a.question.number
            for a in reversed(answers)
            if a.question.audit and not a.unsure
        }
        wanted = sorted(firsts[stratum] for stratum in empty if stratum in firsts)
        way = f"Label the items {', '.join(map(str, wanted))}." if wanted else "Draw a larger one."
        raise SfdaError(f"{name}: the audit has no label for some kinds of decision. {way}")
    reached = max(a.question.number for a in answers if a.record or a.unsure)
    if rows and reached > len(rows) + left_out:
        warn(
            f"{name}: no label for {reached - len(rows) - left_out:,} of the first {reached:,} "
            "items. If those are the hard ones, the scores are too high."
        )
    return records, rows


def as_in_notes(
    task: str, gold: Sequence[Record], rows: Sequence[Any], systems: Sequence[Sequence[Record]]
) -> list[list[Record]]:
    """The systems' answers, and those of the sheet's second pipeline if there is only one.

    Rules can read beyond the passage that a sheet shows. A pipeline that answers each passage as
    one did when the sheet was drawn is taken for it, and gets the answers it gave in the notes.
    """
    form, stored = form_of(get_task(task)), range(len(rows[0]["alone"]))

    def recalled(number: int, records: Sequence[Record]) -> list[Record]:
        answers = (row["in_note"][number] for row in rows)
        return [
            record if answer == form.answer(record) else form.with_answer(record, answer)
            for record, answer in zip(records, answers, strict=True)
        ]

    found, matched = [], []
    for place, records in enumerate(systems):
        answers = [form.answer(record) for record in records]
        same = [n for n in stored if answers == [row["alone"][n] for row in rows]]
        # Two pipelines can answer every passage alike, and still differ in the notes.
        same = [place] if place in same else same
        found.append(recalled(same[0], records) if same else list(records))
        matched += same[:1]
    if len(found) == 1 and len(stored) > 1 and matched != [1]:
        found.append(recalled(1, gold))
    return found


def audit_scores(
    task: str, rows: Sequence[Any], systems: Sequence[Sequence[scoring.Outcome]], seed: int
) -> dict[str, Any]:
    counts = scoring.counts_by_record(len(rows), *systems)
    design = [row["stratum"] for row in rows], (sizes := rows[0]["sizes"])
    scorer = scorer_of(get_task(task))
    groups = scorer.by_label(systems[0]) if scorer.audits_each_label else {}
    labels = {
        label: audit.point_estimate(task, scoring.counts_by_record(len(rows), some)[:, 0], *design)
        for label, some in groups.items()
    }
    return {
        "task": task,
        **audit.estimate(task, counts, *design, seed),
        **({"labels": labels} if labels else {}),
        "audit": {"labels": len(rows), "population": sum(sizes), "strata": len(sizes)},
    }
