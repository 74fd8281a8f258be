"""`sfda_nli`, `sfda_nli_reasoner` and `sfda_quantities`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span

from sfda_spacy.core.docs import add_extensions, extension_key, set_group
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.quantities.lexicon import Lexicon
from sfda_spacy.quantities.parser import find_quantities
from sfda_spacy.tasks.kinds.marker import Marker
from sfda_spacy.tasks.kinds.text_pair.component import TextPairComponent


class NliComponent(TextPairComponent):
    """Labels the last line of a document as entailed by the lines before it, or not.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("sfda_nli_reasoner")
    >>> doc = nlp("EF is 35%\\nejection fraction below 40%")
    >>> doc._.sfda_nli_label, doc._.sfda_nli_reason
    ('entailment', '35% is < 40%')
    """

    task_name = "nli"


LAYER, GROUP, EXTENSION, LABEL = "quantities", "sfda_quantities", "sfda_quantity", "QUANTITY"


class Quantities(Marker):
    """Writes `doc.spans["sfda_quantities"]`, and each span's NUMSET to `span._.sfda_quantity`.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("sfda_quantities")
    >>> doc = nlp("EF is 35%.")
    >>> [span] = doc.spans["sfda_quantities"]
    >>> [span._.sfda_quantity[key] for key in ("value", "unit", "entity")]
    [35.0, 'percent', 'EF']
    """

    group = GROUP
    labels = (LABEL,)

    def __init__(self, name: str, rules: Sequence[str]) -> None:
        self.name, self.rule_sources = name, list(rules)
        add_extensions(Span, {EXTENSION: None})

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.load(self.rule_sources)

    def __call__(self, doc: Doc) -> Doc:
        add_extensions(Span, {EXTENSION: None})
        found = self._find(doc.text)
        set_group(doc, GROUP, found)
        for item in found:
            doc.user_data[extension_key(EXTENSION, item.start, item.end)] = dict(item.extra)
        return doc

    def label(self, records: Sequence[Record]) -> list[Record]:
        return [record.with_layer(LAYER, self._find(record.text)) for record in records]

    def collect(self, doc: Doc, record: Record) -> Record:
        places = [(span.start_char, span.end_char) for span in doc.spans.get(GROUP, ())]
        numsets = (doc.user_data.get(extension_key(EXTENSION, *at)) or {} for at in places)
        found = (Annotation(*at, LABEL, extra=n) for at, n in zip(places, numsets, strict=True))
        return record.with_layer(LAYER, found)

    def state(self) -> dict[str, Any]:
        return {"rule_sources": self.rule_sources, "rules": self.lexicon.to_data()}

    def restore(self, state: dict[str, Any]) -> None:
        if state["rule_sources"] == self.rule_sources:
            self.lexicon = Lexicon.from_data(state["rules"])

    def _find(self, text: str) -> list[Annotation]:
        return [
            Annotation(quantity.start, quantity.end, LABEL, extra=quantity.to_json())
            for quantity in find_quantities(text, self.lexicon)
            if quantity.kind != "date"
        ]
