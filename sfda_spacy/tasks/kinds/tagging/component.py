"""What the components that read bare text and write one span group share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from spacy.tokens import Doc, SpanGroup

from sfda_spacy.core.docs import set_group
from sfda_spacy.core.records import Annotation, Record

from ..component import Component


class _OwningGroup(SpanGroup):
    """Keeps its document alive. spaCy's own groups refer to theirs weakly."""

    owner: Doc


class Tagger(Component):
    """Sets `doc.spans[group]`, with one score a span in the group's `attrs["scores"]`."""

    group: ClassVar[str]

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
            found = self._found(record)
            set_group(doc, self.group, found, scores=[item.score for item in found])

    def _record(self, doc: Doc) -> Record:
        return Record(doc.text)

    @abstractmethod
    def _found(self, record: Record) -> Sequence[Annotation]: ...
