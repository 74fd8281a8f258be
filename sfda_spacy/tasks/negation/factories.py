"""The factories. Every `spacy.blank` imports this module, so it imports the rest on demand."""

from typing import Any

from spacy.language import Language

from sfda_spacy.tasks.kinds.factories import factory

_CONFIG = {
    "rules": ["sfda.negation.v1"],
    "threshold": 0.5,
    "span_groups": ["ents", "sfda_mentions", "sfda_events"],
    "extension": "is_negated",
}
_ASSIGNS = ["span._.is_negated", "span._.sfda_negation_score", "span._.sfda_negation_cue"]


@factory("sfda_negation", _CONFIG | {"checkpoint": {}}, assigns=_ASSIGNS, requires=["doc.ents"])
def make_negation(
    nlp: Language,
    name: str,
    rules: list[str],
    threshold: float,
    span_groups: list[str],
    extension: str,
    checkpoint: dict[str, Any],
) -> Any:
    from .component import Negation

    return Negation(name, rules, threshold, checkpoint, span_groups, extension)


@factory("sfda_negation_cues", _CONFIG, assigns=_ASSIGNS, requires=["doc.ents"])
def make_negation_cues(
    nlp: Language,
    name: str,
    rules: list[str],
    threshold: float,
    span_groups: list[str],
    extension: str,
) -> Any:
    from .component import Negation

    return Negation(name, rules, threshold, None, span_groups, extension)
