"""What the components that read bare text and write one span group share."""

from __future__ import annotations

from collections.abc import Sequence

from spacy.tokens import Doc, SpanGroup

from sfda_spacy.core.docs import annotations_in, set_group
from sfda_spacy.core.records import Record

from ..component import TrainableComponent


class _OwningGroup(SpanGroup):
    """Keeps its document alive. spaCy's own groups refer to theirs weakly."""

    owner: Doc


class Tagger(TrainableComponent):
    """Sets `doc.spans[group]`, with one score a span in the group's `attrs["scores"]`."""

    @property
    def group(self) -> str:
        return self.task.layer.group

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(tag[2:] for tag in super().labels if tag[2:]))

    def __call__(self, doc: Doc) -> Doc:
        # So that `nlp(text).spans[...]` can be read. `pipe` does without, because documents in a
        # reference cycle would pile up until Python's next full collection.
        found = super().__call__(doc).spans[self.group]
        group = _OwningGroup(doc, name=self.group, attrs=found.attrs, spans=list(found))
        group.owner = doc
        doc.spans[self.group] = group
        return doc

    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None:
        for doc, record in zip(docs, records, strict=True):
            found = record.layers.get(self.task.layer.name, ())
            set_group(doc, self.group, found, scores=[item.score for item in found])

    def collect(self, doc: Doc, record: Record) -> Record:
        if self.group not in doc.spans:
            return record
        return record.with_layer(self.task.layer.name, annotations_in(doc.spans[self.group]))
