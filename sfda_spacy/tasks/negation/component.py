"""`sfda_negation` and `sfda_negation_cues`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sfda_spacy.tasks.kinds.attribute.component import AttributeComponent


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
