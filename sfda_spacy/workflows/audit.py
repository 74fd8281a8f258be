"""What `sfda evaluate` makes of the review page's file, or of a checked table from `find`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sfda_spacy.context.flags import AFFIRMED, status_of
from sfda_spacy.core.errors import OnError, SfdaError
from sfda_spacy.core.passages import mention_instances
from sfda_spacy.evaluation.learnt import Learnt
from sfda_spacy.evaluation.review.figures import UNSURE, Judged, Unit, agreement, figures, remarks
from sfda_spacy.evaluation.review.sampling import MENTION, PATIENT, Draw
from sfda_spacy.inference import Chain, Sources
from sfda_spacy.terms.exclusions import Mark, is_excluded

from .inputs.data import Data
from .inputs.labelled import files_of
from .inputs.reviews import Reviewed, by_row, mention_of, read_reviewed
from .judging import Pipeline

# The copies of one row, one for each reviewer.
Copies = Sequence[Reviewed]
# A unit of the sample, without its mentions, and their numbers among the rows.
Sampled = tuple[Unit, list[int]]


def read_review(data: Data, on_error: OnError) -> list[Reviewed]:
    """The rows to score on. There are none if `find` did not write the data."""
    read = {file: read_reviewed(file, on_error) for file in files_of(data)}
    rows = [row for some in read.values() for row in some or ()]
    for file in (file for file, some in read.items() if rows and some is None):
        raise SfdaError(f"{file}: is no review of what `sfda find` found. Move it out of {data}.")
    if audited := [row for row in rows if row.draws]:
        if len({draw.audit for row in audited for draw in row.draws}) > 1:
            raise SfdaError(f"{data}: mixes the audits of different pages. Score each by itself.")
        return audited
    if any(row.is_from_page for row in rows):
        raise SfdaError(
            f"{data}: holds only corrections. Those rows were chosen for being doubtful, so scores "
            "on them say nothing about the rest. Answer rows under Audit in the page, and save."
        )
    if rows and not any(row.is_checked for row in rows):
        raise SfdaError(
            f"{data}: only the corrected rows are known to have been read, and those are all "
            'wrong. Add a column "checked", and write yes in every row that was read.'
        )
    return rows


def score_review(
    pipelines: Sequence[Pipeline], reviewed: Sequence[Reviewed], name: object
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The first pipeline's figures, with the second's beside them, and its mistakes."""
    systems = [Sources(pipeline) for pipeline in pipelines]
    rows = by_row(reviewed)
    is_audit = bool(rows[0][0].draws)
    sample, caveats = _audit(rows) if is_audit else _table(rows)
    learnt = Learnt.of(nlp.meta for system in systems for nlp in system.pipelines.values())
    seen = {number for number, copies in enumerate(rows) if _was_learnt(copies[0], learnt)}
    sample = [(unit, numbers) for unit, numbers in sample if seen.isdisjoint(numbers)]
    if not sample:
        raise SfdaError(
            f"{name}: the pipeline learnt from all of these rows, so they cannot measure it. "
            "Audit it in a new page: `sfda find --pipeline` with --output review.html."
        )
    answers = [{row.reviewer: row.answer for row in copies if row.answer} for copies in rows]

    def scored(statuses: Sequence[str | None]) -> dict[str, Any]:
        judged = list(map(Judged, statuses, answers))
        return figures([unit._replace(mentions=[judged[n] for n in own]) for unit, own in sample])

    found = [copies[0].found for copies in rows]
    statuses, *others = (_statuses(system, [copies[0] for copies in rows]) for system in systems)
    result = scored(statuses) | {"agreement": agreement(answers), "learnt": len(seen)}
    result |= {"other": scored(others[0])} if others else {}
    if changed := sum(a != b for a, b in zip(statuses, found, strict=True)):
        result["as_reviewed"] = scored(found)
        caveats.append(
            f"This pipeline answers {changed:,} of the rows otherwise than the run that was "
            "reviewed. Its figures by patient cover only patients whom that run listed too."
        )
    if any(copies[0].note is None for copies in rows):
        caveats.append("The pipeline read some sentences without their notes. Pass --notes.")
    result["caveats"] = caveats + remarks(answers, len(seen))
    result["review"] = {"random": is_audit, "rows": sum(map(bool, answers)) - len(seen)}
    return result, list(_mistakes(rows, statuses, seen))


def _audit(rows: Sequence[Copies]) -> tuple[list[Sampled], list[str]]:
    members: dict[Draw, list[int]] = defaultdict(list)
    for number, copies in enumerate(rows):
        for draw in {draw for row in copies for draw in row.draws}:
            members[draw].append(number)
    last = max(members, key=lambda draw: draw.step)
    sample = [
        (Unit(draw.unit, rows[own[0]][0].concept, (), draw.size, draw.weight(last.turn)), own)
        for draw, own in sorted(members.items())
    ]
    missing = last.step - sum(len(own) >= draw.size for draw, own in members.items())
    caveat = (
        f"{missing:,} of the audit's first {last.step:,} draws were deleted from the file, whole "
        "or in part. If those were the hard ones, the figures are too high."
    )
    return sample, [caveat] if missing else []


def _table(rows: Sequence[Copies]) -> tuple[list[Sampled], list[str]]:
    """A patient counts once all the rows that say that they have it were read."""
    sample: list[Sampled] = []
    patients: dict[tuple[str, str, int], list[int]] = defaultdict(list)
    for number, (row, *_) in enumerate(rows):
        sample.append((Unit(MENTION, row.concept, ()), [number]))
        if row.patient and row.found in AFFIRMED:
            patients[row.patient, row.concept, row.listed].append(number)
    for (_, concept, listed), own in patients.items():
        sample += [(Unit(PATIENT, concept, (), len(own)), own)] if len(own) >= listed else []
    return sample, [
        "These rows come from a table, and the reviewer saw its statuses. The figures hold for "
        "other rows only if these were chosen at random."
    ]


def _was_learnt(row: Reviewed, learnt: Learnt) -> bool:
    forms = [row.passage, row.record] if learnt.hashes else []
    return any(learnt.has(form.id, mention_instances(form)[0]) for form in forms)


def _statuses(sources: Sources, rows: Sequence[Reviewed]) -> list[str | None]:
    """None for a mention that the pipeline has learnt to be another concept."""
    labelled = Chain([sources.flags(), sources.unknown()]).stream(row.record for row in rows)
    statuses: list[str | None] = []
    for row, record in zip(rows, labelled, strict=True):
        span = mention_of(record)
        mark = Mark(record.text, span.start, span.end, row.concept, False)
        statuses.append(
            None if is_excluded(sources.exclusions, mark) else status_of(span.attributes)
        )
    return statuses


def _mistakes(
    rows: Sequence[Copies], statuses: Sequence[str | None], seen: set[int]
) -> Iterator[dict[str, Any]]:
    for number, (copies, status) in enumerate(zip(rows, statuses, strict=True)):
        for row in copies if status and number not in seen else ():
            if row.answer not in (status, None, UNSURE):
                span, text = mention_of(row.passage), row.passage.text
                yield {
                    **{"place": str(row.place), "id": row.record.id, "concept": row.concept},
                    **{"status": status, "answer": row.answer, "reviewer": row.reviewer},
                    "before": text[: span.start],
                    "span": text[span.start : span.end],
                    "after": text[span.end :],
                }
