"""`sfda_time` and `sfda_time_lexicon`."""

from __future__ import annotations

from collections.abc import Sequence

from spacy.tokens import Doc, SpanGroup

from ..docs import TIMES, set_group
from ..types import Record
from .base import Component


class _OwningGroup(SpanGroup):
    """Keeps its document alive. spaCy's own groups refer to theirs weakly."""

    owner: Doc


class Time(Component):
    """Finds SCATE time entities.

    Sets `doc.spans["sfda_times"]`, with one score a span in the group's `attrs["scores"]`:

        spacy.load("time-out/model")("Seen twice since May 2019.").spans["sfda_times"]
    """

    task_name = "time"

    def __call__(self, doc: Doc) -> Doc:
        # So that `nlp(text).spans[...]` can be read. `pipe` does without, because documents in a
        # reference cycle would pile up until Python's next full collection.
        found = super().__call__(doc).spans[TIMES]
        group = _OwningGroup(doc, name=TIMES, attrs=found.attrs, spans=list(found))
        group.owner = doc
        doc.spans[TIMES] = group
        return doc

    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None:
        for doc, record in zip(docs, records, strict=True):
            times = record.times or ()
            set_group(doc, TIMES, times, scores=[time.score for time in times])

    def _record(self, doc: Doc) -> Record:
        return Record(doc.text)
