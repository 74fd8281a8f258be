"""`sfda_terms`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from spacy.tokens import Doc

from sfda_spacy.core.docs import MENTIONS, set_group
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record, Term
from sfda_spacy.formats.terms import TermSource, read_terms
from sfda_spacy.terms.matching import TermMatcher
from sfda_spacy.terms.mentions import TERM_LABEL, term_mentions

from .marker import Marker


class Terms(Marker):
    """Puts a list's terms in `doc.spans["sfda_mentions"]`, unless the input brought its own.

    A span's `id_` is its concept, and its `kb_id_` the concept's id:

        nlp.add_pipe("sfda_terms", first=True, config={"terms": "terms.csv"})

    A saved pipeline holds the terms, and no longer needs the file.
    """

    group = MENTIONS
    # Concepts are labels too, but may be too many for the pipeline's meta.json.
    labels = (TERM_LABEL,)

    def __init__(self, name: str, source: TermSource) -> None:
        self.name, self.source = name, source

    @cached_property
    def matcher(self) -> TermMatcher:
        if self.source is None:
            raise SfdaError(f'{self.name} has no terms. Pass config={{"terms": "terms.csv"}}.')
        return TermMatcher(read_terms(self.source))

    def __call__(self, doc: Doc) -> Doc:
        if MENTIONS not in doc.spans:
            mentions = term_mentions(self.matcher, doc.text)
            set_group(doc, MENTIONS, mentions)
            group = doc.spans[MENTIONS]
            for index, mention in enumerate(mentions):
                span = group[index]
                span.id_ = mention.extra["concept"]
                span.kb_id_ = mention.extra.get("concept_id", "")
                group[index] = span
        return doc

    def label(self, records: Sequence[Record]) -> list[Record]:
        return [
            record.with_layer("spans", term_mentions(self.matcher, record.text))
            if record.spans is None
            else record
            for record in records
        ]

    def collect(self, doc: Doc, record: Record) -> Record:
        """The component that answers about the mentions collects them, with any others."""
        return record

    def state(self) -> dict[str, Any]:
        return {"terms": list(map(list, self.matcher.terms))}

    def restore(self, state: dict[str, Any]) -> None:
        self.matcher = TermMatcher(Term(*row) for row in state["terms"])
