"""What `adapt` makes of the rows that a person marked as the wrong concept."""

from __future__ import annotations

import csv
import io
from collections.abc import Hashable, Sequence

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.console import say
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.review.figures import WRONG_CONCEPT
from sfda_spacy.formats.tabular.results import defuse
from sfda_spacy.formats.terms import TermSource, read_terms
from sfda_spacy.terms.exclusions import FEWEST_PATIENTS, Exclusion, Mark, learn_exclusions
from sfda_spacy.terms.matching import TermMatcher

from ..find.patients import find_patient_column
from .labelled import Labelled
from .reviews import mention_of

FILE = "exclusions.csv"


def exclusions_from(
    labelled: Labelled, terms: TermSource, notes: Sequence[Record], run: Run
) -> list[Exclusion]:
    """They are listed among the run's files too."""
    marks = [
        Mark(row.record.text, span.start, span.end, row.concept, row.answer == WRONG_CONCEPT)
        for row in labelled.reviewed
        for span in [mention_of(row.record)]
    ] + [
        Mark(answer.question.text, *answer.question.span, "", answer.wrong_concept)
        for answer in labelled.answers
        if answer.question.span and (answer.record or answer.wrong_concept)
    ]
    if not (wrong := sum(mark.is_wrong for mark in marks)):
        return []
    if terms is None:
        run.warn(
            f"{wrong:,} rows are marked as the wrong concept. Pass --terms to learn from them."
        )
        return []
    owned = [(_patient(note) or number, note.text) for number, note in enumerate(notes)]
    learnt, left = learn_exclusions(TermMatcher(read_terms(terms)), marks, owned)
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow([*Exclusion._fields, "marks", "mentions"])
    writer.writerows([*map(defuse, one), *counts] for one, counts in learnt.items())
    run.files[FILE] = table.getvalue()
    say(f"Exclusions learnt from wrong-concept marks: {len(learnt):,}. {FILE} will list them.")
    if left:
        run.warn(
            f"{left:,} of the {wrong:,} mentions marked as the wrong concept are still found: no "
            f"word in the notes of {FEWEST_PATIENTS} patients sets them apart. Mark more like "
            "them, or fill in the term's `unless` column."
        )
    return list(learnt)


def _patient(note: Record) -> Hashable:
    column = find_patient_column(note)
    return str(note.extra[column] or "") if column else note.id
