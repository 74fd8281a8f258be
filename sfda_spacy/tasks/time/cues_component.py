"""`sfda_time_cues`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from sfda_spacy.core.docs import (
    DATE,
    ENTS,
    EVENTS,
    MENTIONS,
    TIME_CUES,
    TIMES,
    extension_key,
    mentions_in,
)
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation

from .values.cues import Cues


class TimeCues:
    """Groups time entities into expressions, dates them, and links them to events and mentions.

    Reads `doc.spans["sfda_times"]` and the day of writing in `doc._.sfda_date`. Sets
    `doc._.sfda_time_cues`, a list of plain dicts:

        nlp.add_pipe("sfda_time_lexicon")
        nlp.add_pipe("sfda_time_cues")
        doc = nlp.make_doc("She fell 3 days ago.")
        doc._.sfda_date = "2019-03-13"
        nlp(doc)._.sfda_time_cues[0]["start"]  # "2019-03-10"
    """

    def __init__(self, name: str, day_first: bool) -> None:
        self.name = name
        self.day_first = day_first
        _register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        doc.user_data[extension_key(TIME_CUES)] = self.predict(doc)
        return doc

    def predict(self, doc: Doc) -> list[dict[str, Any]]:
        if TIMES not in doc.spans:
            raise SfdaError(
                f'{self.name}: the document has no doc.spans["{TIMES}"]. '
                "Add sfda_time or sfda_time_lexicon before this component."
            )
        date = getattr(doc._, DATE)
        cues = Cues(doc.text, _annotations(doc.spans[TIMES]), date, self.day_first)
        events = _annotations(doc.spans.get(EVENTS, ()))
        return cues.to_dicts(events, _annotations(mentions_in(doc, (ENTS, MENTIONS))))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _register_extensions()


def _annotations(spans: Iterable[Span]) -> list[Annotation]:
    return [Annotation(span.start_char, span.end_char, span.label_) for span in spans]


def _register_extensions() -> None:
    for name in (DATE, TIME_CUES):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
