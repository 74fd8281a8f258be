"""`sfda_event_order`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc

from sfda_spacy.core.docs import (
    CAVEATS,
    DATE,
    EVENTS,
    PAIRS,
    RELATIONS,
    TIMES,
    add_extensions,
    annotations_in,
    bare_record,
    extension_key,
    times_in,
)
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.core.task import Labeller
from sfda_spacy.tasks.kinds.component import Component

from .solver import OrderSettings


class EventOrder(Component):
    """Orders the events in `doc.spans["sfda_events"]`, using `doc._.sfda_date` if it is set.

    Sets `doc._.sfda_relations` to dicts of `head`, `tail`, `label`, `score` and `basis`, for all
    pairs or for those in `doc.user_data["sfda_pairs"]`. `doc._.sfda_order_caveats` lists
    "time_limit" and "cue_conflict" where they apply.

        nlp = spacy.load("events-out/model")
        nlp.add_pipe("sfda_event_order", source=spacy.load("order-out/model"))
        nlp("She fell and was admitted.")._.sfda_relations
    """

    task_name = "ordering"

    def __init__(
        self,
        name: str,
        rules: Sequence[str],
        threshold: float,
        checkpoint: dict[str, Any],
        settings: Mapping[str, Any],
    ) -> None:
        super().__init__(name, rules, threshold, checkpoint)
        try:
            self.settings = OrderSettings(**settings)
        except SfdaError as error:
            raise SfdaError(f"{name}: {error}") from None

    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None:
        for doc, record in zip(docs, records, strict=True):
            doc.user_data[extension_key(RELATIONS)] = [
                {
                    "head": r.head,
                    "tail": r.tail,
                    "label": r.label,
                    "score": r.score,
                    "basis": r.basis,
                }
                for r in record.relations or ()
            ]
            doc.user_data[extension_key(CAVEATS)] = list(record.extra.get(CAVEATS, ()))

    def _configure(self, labeller: Labeller) -> None:
        super()._configure(labeller)
        labeller.settings = self.settings  # type: ignore[attr-defined]

    def question(self, doc: Doc) -> Record:
        if EVENTS not in doc.spans:
            raise SfdaError(
                f'{self.name} orders doc.spans["{EVENTS}"], which nothing has set. Put sfda_events '
                "before it, or set that span group yourself."
            )
        pairs = doc.user_data.get(PAIRS)
        return replace(
            bare_record(doc),
            events=tuple(Annotation(span.start_char, span.end_char) for span in doc.spans[EVENTS]),
            times=times_in(doc) if TIMES in doc.spans else None,
            relations=None if pairs is None else tuple(Relation(a, b) for a, b in pairs),
        )

    def collect(self, doc: Doc, record: Record) -> Record:
        # A component of the user's own can find the events that are ordered.
        if record.events is None and EVENTS in doc.spans:
            record = replace(record, events=annotations_in(doc.spans[EVENTS]))
        links = doc.user_data.get(extension_key(RELATIONS)) or ()
        extra = {name: value for name, value in record.extra.items() if name != CAVEATS}
        if caveats := doc.user_data.get(extension_key(CAVEATS)):
            extra[CAVEATS] = list(caveats)
        return replace(record, relations=tuple(Relation(**link) for link in links), extra=extra)

    def register_extensions(self) -> None:
        add_extensions(Doc, dict.fromkeys((RELATIONS, CAVEATS, DATE)))
