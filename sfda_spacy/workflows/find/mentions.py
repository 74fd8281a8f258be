"""Records in, one row for each mention out, in constant memory."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from sfda_spacy.context.flags import FLAGS, UNKNOWN, deciding_flag, status_of
from sfda_spacy.core.errors import OnError, Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Offsets, Record
from sfda_spacy.core.text import plain, sentence_around
from sfda_spacy.formats import as_saved
from sfda_spacy.inference import Sources, Step, each, where
from sfda_spacy.quantities.mentions import VALUE_COLUMNS, concept_units
from sfda_spacy.terms.matching import TermMatcher

from ..inputs.data import is_unknown
from .patients import PATIENT_NAMES, find_patient_column, patient_of

MentionRow = dict[str, Any]
Answerer = Callable[[Iterable[Record]], Iterator[Record]]

MENTION_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("note_id", "date", "concept", "concept_id", "status", "mention"), str),
    **{"term": str, "match": str},
    **{"start": int, "end": int, "section": str, "cue": str, "score": float},
    **dict.fromkeys(FLAGS, bool),
    **{"mention_date": str, "mention_date_end": str, "date_approximate": bool, "when": str},
    **{"sentence": str, "start_in_sentence": int},
    **VALUE_COLUMNS,
    # A copy of the status, which shows what a person has since corrected.
    "found_status": str,
}
# The most characters of its sentence that are shown on each side of a mention.
CONTEXT = 300
_NEW_HEADING = re.compile(r"\n(?=[^\n:]{1,40}:)")
_SHOWN, _DATES = "sfda_shown", "sfda_dates"


def steps(sources: Sources) -> list[Step]:
    """The chain of `find`. Without terms, the notes or a pipeline give the mentions."""
    if sources.has_clinical and not sources.finds_mentions:
        raise SfdaError("Say what to look for: pass --terms, or --mentions.")
    # A term list stands above the notes' own mentions.
    without = each(lambda record: record.with_layer("spans", None))
    forget = [where(lambda record: record.spans is not None, without)] if sources.matcher else []
    time = sources.components.get("time")
    return [
        *forget,
        sources.mentions(named=True),
        where(lambda record: record.spans != (), sources.flags()),
        where(lambda record: record.spans, each(partial(_dated, time))),
        sources.values(),
        sources.unknown(),
    ]


def _dated(time: Any, record: Record) -> Record:
    """Each mention with the part of its sentence that a row shows, and with its dates.

    `time` is the pipeline's component for time, if it has one.
    """
    from sfda_spacy.temporal.dating import mention_dates
    from sfda_spacy.temporal.lexicon import hints_for
    from sfda_spacy.temporal.values.vocabulary import DEFAULT_HINTS

    hints = hints_for(time.labeller.rules) if time else DEFAULT_HINTS
    text, spans = record.text, record.spans or ()
    straight, shown, sentence = plain(text), [], (0, 0)
    for span in spans:
        if not sentence[0] <= span.start < sentence[1]:
            sentence = sentence_around(straight, span.start, record.sentences)
        start = sentence[0]
        if span.end > sentence[1]:
            sentence = sentence_around(straight, span.end - 1, record.sentences)
        shown.append(_shown(text, start, sentence[1], span))
    found = zip(spans, shown, mention_dates(record, shown, hints), strict=True)
    dated = (s.with_extra({_SHOWN: at, _DATES: dates}) for s, at, dates in found)
    return record.with_layer("spans", dated)


def with_patients(
    records: Iterable[Record], given: str | None, reject: OnError, *, required: bool = False
) -> Iterator[Record]:
    """A damaged patient id makes a bad record, and with `required` so does a missing one."""
    column = record = None
    no_column = (
        f"--per patient needs a column for the patient, and none is named "
        f"{', '.join(PATIENT_NAMES)}. Name it with --patient-column."
    )
    for record in records:
        column = column or find_patient_column(record, given)
        try:
            if column:
                patient_of(record, column, required)
            elif required:
                raise RecordError(record.place or Place("A note"), no_column)
        except RecordError as error:
            if reject is None:
                raise
            reject(error)
        else:
            yield record
    if required and record and not column:
        raise SfdaError(no_column)


@dataclass
class MentionFinder:
    """`answer` runs the chain. `unknown` counts the notes that it could not read.

    `patient_column` holds the input's own spelling once a note with that column has been read.
    """

    answer: Answerer
    matcher: TermMatcher | None = None
    patient_column: str | None = None
    notes: int = 0
    unknown: int = 0
    _has_column: bool = field(default=False, init=False)

    @cached_property
    def units(self) -> dict[str, str]:
        return concept_units(self.matcher.terms if self.matcher else ())

    def rows(self, records: Iterable[Record]) -> Iterator[MentionRow]:
        return (row for _, rows in self.by_note(records) for row in rows)

    def by_note(self, records: Iterable[Record]) -> Iterator[tuple[Record, Iterator[MentionRow]]]:
        """A row for each span. A note without an id is given its number, counted from 1."""
        for record in self.answer(map(self._numbered, records)):
            if record.spans:
                self.unknown += is_unknown(record)
                yield record, self._rows(record)

    def _numbered(self, record: Record) -> Record:
        self.notes += 1
        if not self._has_column:
            self.patient_column = find_patient_column(record, self.patient_column)
            self._has_column = self.patient_column is not None
        return replace(record, id=str(self.notes)) if record.id is None else record

    def _rows(self, record: Record) -> Iterator[MentionRow]:
        column, text = self.patient_column, record.text
        note = {column: patient_of(record, column)} if column else {}
        note |= {"note_id": record.id, "date": record.date}
        # Offsets count the note as it was saved, markup included.
        for span, saved in zip(record.spans or (), as_saved(record).spans or (), strict=True):
            (start, end), dates = span.extra[_SHOWN], span.extra[_DATES]
            values, written = span.attributes, text[span.start : span.end]
            yield note | {
                "concept": span.extra.get("concept") or " ".join(written.casefold().split()),
                "concept_id": span.extra.get("concept_id"),
                "status": (status := status_of(values)),
                "mention": written,
                "term": span.extra.get("term"),
                "match": span.extra.get("match"),
                "start": saved.start,
                "end": saved.end,
                "section": values.get("section"),
                "cue": values.get(f"{deciding_flag(values)}_cue"),
                "score": span.score,
                **{flag: None if status == UNKNOWN else bool(values.get(flag)) for flag in FLAGS},
                "mention_date": dates["start"],
                "mention_date_end": dates["end"],
                "date_approximate": dates["approximate"]
                if dates["start"] or dates["end"]
                else None,
                "when": dates["when"],
                "sentence": text[start:end],
                "start_in_sentence": span.start - start,
                **{name: saved.extra[name] for name in VALUE_COLUMNS},
                "found_status": status,
            }


def _shown(text: str, start: int, end: int, span: Annotation) -> Offsets:
    start, end = max(start, span.start - CONTEXT), min(end, span.end + CONTEXT)
    before, after = text[start : span.start], text[span.end : end]
    # The rules keep lines together that end in no full stop, but a heading starts afresh.
    before, after = _NEW_HEADING.split(before)[-1], _NEW_HEADING.split(after)[0]
    return span.start - len(before.lstrip(", \t\r\n")), span.end + len(after.rstrip())
