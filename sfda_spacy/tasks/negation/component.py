"""`sfda_negation` and `sfda_negation_cues`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from sfda_spacy.core.docs import CUE, EXCERPT, MENTIONS, SCORE, extension_key, mentions_in
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.tasks.kinds.component import Component


class Negation(Component):
    """Decides for each mention in `span_groups` whether it is negated.

    Sets `span._.is_negated` (or the name in `extension`), `span._.sfda_negation_score` and
    `span._.sfda_negation_cue`:

        nlp.add_pipe("sfda_negation", source=spacy.load("out/model"))
        [ent._.is_negated for ent in nlp("She denies chest pain.").ents]
    """

    task_name = "negation"

    def __init__(
        self,
        name: str,
        rules: Sequence[str],
        threshold: float,
        checkpoint: dict[str, Any] | None,
        span_groups: Sequence[str],
        extension: str,
    ) -> None:
        super().__init__(name, rules, threshold, checkpoint)
        # The commands pass an input's own mentions in this group, whatever else is configured.
        self.span_groups = list(dict.fromkeys([*span_groups, MENTIONS]))
        self.extension = extension
        self._register_extensions()

    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Record]) -> None:
        for doc, record in zip(docs, records, strict=True):
            values = doc.user_data
            for span in record.spans or ():
                values[extension_key(self.extension, span.start, span.end)] = span.negated
                values[extension_key(SCORE, span.start, span.end)] = span.score
                values[extension_key(CUE, span.start, span.end)] = span.cue

    def _record(self, doc: Doc) -> Record:
        found = {(span.start_char, span.end_char) for span in mentions_in(doc, self.span_groups)}
        spans = tuple(Annotation(start, end) for start, end in sorted(found) if start < end)
        return Record(doc.text if spans else "", spans=spans, excerpt=EXCERPT in doc.user_data)

    def __setstate__(self, state: tuple[dict[str, Any], bytes]) -> None:
        super().__setstate__(state)
        self._register_extensions()

    def _register_extensions(self) -> None:
        for name, default in ((self.extension, False), (SCORE, None), (CUE, None)):
            if not Span.has_extension(name):
                Span.set_extension(name, default=default)
