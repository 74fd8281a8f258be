"""`sfda_negation` and `sfda_negation_cues`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import Any

from spacy.tokens import Doc

from sfda_spacy.core.docs import batches, extension_key, sentences_of
from sfda_spacy.core.text import SHORT_TEXT
from sfda_spacy.tasks.kinds.attribute.component import AttributeComponent
from sfda_spacy.tasks.kinds.component import TOKENS_IN_BATCH


class Negation(AttributeComponent):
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
        self.extension = extension
        super().__init__(name, rules, threshold, checkpoint, span_groups)

    @property
    def extensions(self) -> dict[str, str]:
        return super().extensions | {"negated": self.extension}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        labeller: Any = self.labeller
        if (read := labeller.rule_reader()) is None:
            yield from super().pipe(stream, batch_size=batch_size)
            return
        flag, score, cue = (self.extensions[name] for name in ("negated", "score", "cue"))
        # `read` would pass on a longer text, whose characters would then be joined twice.
        longest = SHORT_TEXT if labeller.model or labeller.induced else inf
        # Taking each step for a whole batch is far quicker than taking turns with the tokenizer.
        for docs in batches(stream, batch_size, TOKENS_IN_BATCH, len):
            asked = [
                (doc, doc.text, places, sentences_of(doc))
                for doc in docs
                if len(doc) <= longest and (places := self.places(doc))
            ]
            left = [doc for doc in docs if len(doc) > longest]
            for doc, text, places, sentences in asked:
                if (answers := read(text, places, sentences)) is None:
                    left.append(doc)
                    continue
                values = doc.user_data
                for (start, end), answer in zip(places, answers, strict=True):
                    values[extension_key(flag, start, end)] = answer[0]
                    values[extension_key(score, start, end)] = answer[1]
                    values[extension_key(cue, start, end)] = answer[2]
            if left:
                self.set_annotations(left, self.predict(left))
            yield from docs
