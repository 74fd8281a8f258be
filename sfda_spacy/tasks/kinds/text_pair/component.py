"""The component of a task that labels a pair of texts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc

from sfda_spacy.core.docs import TEXTS, add_extensions, extension_key
from sfda_spacy.core.records import Record

from ..component import TrainableComponent


class TextPairComponent(TrainableComponent):
    """A document's last line is the second text. The scores go to `doc.cats`."""

    def question(self, doc: Doc) -> Record:
        return Record(doc.text, extra=doc.user_data.get(TEXTS, {}))

    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None:
        for doc, record in zip(docs, records, strict=True):
            doc.cats.update(record.attributes.get("scores", {}))
            for name, extension in self.task.layer.extensions.items():
                doc.user_data[extension_key(extension)] = record.attributes.get(name)

    def collect(self, doc: Doc, record: Record) -> Record:
        extensions = self.task.layer.extensions.items()
        found = {
            name: doc.user_data.get(extension_key(extension)) for name, extension in extensions
        }
        found["scores"] = {name: doc.cats[name] for name in self.labels if name in doc.cats}
        answers = {name: found[name] for name in self.task.layer.attributes if found.get(name)}
        extra = {**doc.user_data.get(TEXTS, {}), **record.extra}
        return replace(record, extra=extra, attributes={**record.attributes, **answers})

    def register_extensions(self) -> None:
        add_extensions(Doc, dict.fromkeys(self.task.layer.extensions.values()))
