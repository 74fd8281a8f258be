"""`sfda_entities` and `sfda_gazetteer`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from sfda_spacy.core.records import Record
from sfda_spacy.tasks.kinds.tagging.component import Tagger


class Entities(Tagger):
    """Finds named entities.

    Sets `doc.spans["sfda_entities"]`, with one score a span in the group's `attrs["scores"]`.
    With `set_ents` it also replaces `doc.ents`, where an entity widens to whole tokens:

        spacy.load("entities-out/model")("Jane Doe moved to Leeds.").ents
    """

    task_name = "entities"

    def __init__(
        self,
        name: str,
        rules: Sequence[str],
        threshold: float,
        checkpoint: dict[str, Any] | None,
        set_ents: bool = True,
    ) -> None:
        super().__init__(name, rules, threshold, checkpoint)
        self.set_ents = set_ents

    @property
    def labels(self) -> tuple[str, ...]:
        rules = self._labeller.rules if self._labeller else None
        return tuple(dict.fromkeys([*super().labels, *(rules.types if rules else ())]))

    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None:
        super().set_annotations(docs, records)
        for doc in docs if self.set_ents else ():
            found = doc.spans[self.group]
            doc.set_ents(filter_spans(Span(doc, s.start, s.end, s.label) for s in found))
