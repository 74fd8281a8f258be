"""The component of a task that answers about spans which something else has found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span

from sfda_spacy.core.docs import (
    ENTS,
    MENTIONS,
    add_extensions,
    bare_record,
    extension_key,
    mention_of,
    mentions_in,
)
from sfda_spacy.core.records import Annotation, Offsets, Record
from sfda_spacy.core.task import declared_layers

from ..component import TrainableComponent


class AttributeComponent(TrainableComponent):
    """Answers for each span in `span_groups`, in the Span extensions of the task's layer."""

    def __init__(
        self,
        name: str,
        rules: Sequence[str],
        threshold: float,
        checkpoint: dict[str, Any] | None,
        span_groups: Sequence[str] = (ENTS,),
    ) -> None:
        super().__init__(name, rules, threshold, checkpoint)
        # The commands pass an input's own mentions in this group, whatever else is configured.
        self.span_groups = list(dict.fromkeys([*span_groups, MENTIONS]))

    @property
    def extensions(self) -> dict[str, str]:
        return dict(self.task.layer.extensions)

    @cached_property
    def other_layers(self) -> dict[str, str]:
        """The groups of the layers, such as events, whose spans are asked about too."""
        layers = (layer for layer in declared_layers() if not layer.given)
        return {layer.name: layer.group for layer in layers if layer.group in self.span_groups}

    def label(self, records: Sequence[Record]) -> list[Record]:
        """Mentions and other spans are asked about together, so that the same words count once."""
        if not any(record.layers.get(name) for name in self.other_layers for record in records):
            return super().label(records)
        asked = [replace(r, spans=(*(r.spans or ()), *self._others(r))) for r in records]
        labelled = []
        for record, answer in zip(records, super().label(asked), strict=True):
            spans = answer.spans or ()
            record = replace(record, spans=record.spans and spans[: len(record.spans)])
            answers = {(item.start, item.end): item for item in spans}
            labelled.append(self._with_others(record, lambda s, a=answers: a[s.start, s.end]))
        return labelled

    def places(self, doc: Doc) -> list[Offsets]:
        """The characters of the document's mentions, in order and each once."""
        spans = mentions_in(doc, self.span_groups)
        found = [
            (span.start_char, span.end_char) for span in spans if span.start_char < span.end_char
        ]
        return sorted(set(found)) if len(found) > 1 else found

    def question(self, doc: Doc) -> Record:
        spans = tuple(Annotation(start, end) for start, end in self.places(doc))
        return bare_record(doc, spans=spans) if spans else Record("", spans=())

    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None:
        extensions = self.extensions.items()
        for doc, record in zip(docs, records, strict=True):
            values = doc.user_data
            for span in record.spans or ():
                for name, extension in extensions:
                    value = span.score if name == "score" else span.attributes.get(name)
                    values[extension_key(extension, span.start, span.end)] = value

    def collect(self, doc: Doc, record: Record) -> Record:
        def answered(span: Annotation) -> Annotation:
            values = {
                name: doc.user_data.get(extension_key(extension, span.start, span.end))
                for name, extension in self.extensions.items()
            }
            return replace(span, score=values.pop("score", None)).with_attributes(**values)

        taken = [group for name, group in self.other_layers.items() if name in record.layers]
        mentions = record.spans
        if mentions is None:
            found = mentions_in(doc, [name for name in self.span_groups if name not in taken])
            if found or not taken:
                mentions = tuple(map(mention_of, found))
        record = replace(record, spans=mentions and tuple(map(answered, mentions)))
        return self._with_others(record, answered)

    def register_extensions(self) -> None:
        kinds = self.task.layer.attributes
        defaults = {e: False if kinds.get(n) is bool else None for n, e in self.extensions.items()}
        add_extensions(Span, defaults)

    def _others(self, record: Record) -> list[Annotation]:
        places = {(item.start, item.end) for item in record.spans or ()}
        spans = (item for name in self.other_layers for item in record.layers.get(name, ()))
        return [item for item in spans if (item.start, item.end) not in places]

    def _with_others(self, record: Record, answer: Any) -> Record:
        for name in self.other_layers.keys() & record.layers.keys():
            spans = (self.with_answer(span, answer(span)) for span in record.layers[name])
            record = record.with_layer(name, spans)
        return record

    def with_answer(self, span: Annotation, answer: Annotation) -> Annotation:
        """Another task's span keeps its own score, and gets this task's among its other keys."""
        values = {name: answer.attributes.get(name) for name in self.task.layer.attributes}
        # There is no answer for spans that were found after this component had run.
        if all(value is None for value in values.values()):
            return span
        score = {} if answer.score is None else {f"{self.task.name}_score": answer.score}
        return replace(span, extra={**span.extra, **score}).with_attributes(**values)
