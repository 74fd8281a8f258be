"""Records in, one row for each mention out, in constant memory."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sfda_spacy.context.flags import FLAGS, deciding_flag, status_of
from sfda_spacy.core.docs import batches
from sfda_spacy.core.records import Annotation, Offsets, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.core.text import enclosing, plain, sentence_starts
from sfda_spacy.formats import as_saved
from sfda_spacy.temporal.dating import mention_dates
from sfda_spacy.terms.matching import TermMatcher
from sfda_spacy.terms.mentions import term_mentions

from .patients import find_patient_column, patient_of

Row = dict[str, Any]
Answerer = Callable[[list[Record]], list[Record]]

MENTION_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("note_id", "date", "concept", "concept_id", "status", "mention"), str),
    **{"start": int, "end": int, "section": str, "cue": str, "score": float},
    **dict.fromkeys(FLAGS, bool),
    **{"mention_date": str, "mention_date_end": str, "date_approximate": bool, "when": str},
    **{"sentence": str, "start_in_sentence": int},
}
# The most characters of its sentence that are shown on each side of a mention.
CONTEXT = 300
_NEW_HEADING = re.compile(r"\n(?=[^\n:]{1,40}:)")
_NOTES_IN_BATCH, _CHARACTERS_IN_BATCH = 1000, 500_000


def by_rules(site_rules: Sequence[str] = ()) -> Answerer:
    """What `clinical` says of mentions, without the seconds that importing spaCy takes."""
    task = get_task("assertion")
    return task.labeller(None, task.load_rules([*task.builtin_rules, *site_rules])).label


@dataclass
class MentionFinder:
    """Without `matcher`, the mentions are the notes' own or those that the pipeline finds.

    `patient_column` holds the input's own spelling once a note with that column has been read.
    """

    answer: Answerer
    matcher: TermMatcher | None = None
    patient_column: str | None = None
    notes: int = 0
    _has_column: bool = field(default=False, init=False)

    def rows(self, records: Iterable[Record]) -> Iterator[Row]:
        """A note without an id is given its number, counted from 1."""
        size = lambda record: len(record.text)  # noqa: E731
        for batch in batches(records, _NOTES_IN_BATCH, _CHARACTERS_IN_BATCH, size):
            batch = list(map(self._prepared, batch))
            for record in self.answer([record for record in batch if record.spans != ()]):
                yield from self._rows(record)

    def _prepared(self, record: Record) -> Record:
        self.notes += 1
        if not self._has_column:
            self.patient_column = find_patient_column(record, self.patient_column)
            self._has_column = self.patient_column is not None
        spans = term_mentions(self.matcher, record.text) if self.matcher else record.spans
        return replace(record, id=str(self.notes) if record.id is None else record.id, spans=spans)

    def _rows(self, record: Record) -> Iterator[Row]:
        column, text = self.patient_column, record.text
        note = {column: patient_of(record, column)} if column else {}
        note |= {"note_id": record.id, "date": record.date}
        starts = sentence_starts(plain(text), record.sentences, scopes=True)
        sentences = list(zip(starts, [*starts[1:], len(text)], strict=True))
        spans = record.spans or ()
        shown = [_shown(text, sentences, span) for span in spans]
        # Offsets count the note as it was saved, markup included.
        found = zip(
            spans, as_saved(record).spans or (), shown, mention_dates(record, shown), strict=True
        )
        for span, saved, (start, end), dates in found:
            values, written = span.attributes, text[span.start : span.end]
            yield note | {
                "concept": span.extra.get("concept") or " ".join(written.casefold().split()),
                "concept_id": span.extra.get("concept_id"),
                "status": status_of(values),
                "mention": written,
                "start": saved.start,
                "end": saved.end,
                "section": values.get("section"),
                "cue": values.get(f"{deciding_flag(values)}_cue"),
                "score": span.score,
                **{flag: bool(values.get(flag)) for flag in FLAGS},
                "mention_date": dates["start"],
                "mention_date_end": dates["end"],
                "date_approximate": dates["approximate"]
                if dates["start"] or dates["end"]
                else None,
                "when": dates["when"],
                "sentence": text[start:end],
                "start_in_sentence": span.start - start,
            }


def _shown(text: str, sentences: Sequence[Offsets], span: Annotation) -> Offsets:
    start, end = enclosing(sentences, span.start, span.end)
    start, end = max(start, span.start - CONTEXT), min(end, span.end + CONTEXT)
    before, after = text[start : span.start], text[span.end : end]
    # The rules keep lines together that end in no full stop, but a heading starts afresh.
    before, after = _NEW_HEADING.split(before)[-1], _NEW_HEADING.split(after)[0]
    return span.start - len(before.lstrip(", \t\r\n")), span.end + len(after.rstrip())
