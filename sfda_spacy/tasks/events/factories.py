"""The factories. Every `spacy.blank` imports this module, so it imports the rest on demand."""

from typing import Any

from spacy.language import Language

from sfda_spacy.tasks.kinds.factories import factory

_CONFIG = {"rules": ["sfda.events.v1"], "threshold": 0.5, "checkpoint": {}}


@factory("sfda_events", _CONFIG, assigns=["doc.spans"])
def make_events(
    nlp: Language, name: str, rules: list[str], threshold: float, checkpoint: dict[str, Any]
) -> Any:
    from .component import Events

    return Events(name, rules, threshold, checkpoint)
