"""The factories. Every `spacy.blank` imports this module, so it imports the rest on demand."""

from typing import Any

from spacy.language import Language

from sfda_spacy.tasks.kinds.factories import factory

_CONFIG = {
    "rules": ["sfda.time.v1"],
    "threshold": 0.0,
    "solver": True,
    "cues": "soft",
    "cue_weight": 3.6,
    "time_limit": 10.0,
    "day_first": False,
    "narrative_weight": 0.0,
    "checkpoint": {},
}
_ASSIGNS = ["doc._.sfda_relations", "doc._.sfda_order_caveats"]


@factory("sfda_event_order", _CONFIG, assigns=_ASSIGNS, requires=["doc.spans"])
def make_event_order(
    nlp: Language,
    name: str,
    rules: list[str],
    threshold: float,
    solver: bool,
    cues: str,
    cue_weight: float,
    time_limit: float,
    day_first: bool,
    narrative_weight: float,
    checkpoint: dict[str, Any],
) -> Any:
    from .component import EventOrder

    settings = {
        "solver": solver,
        "cues": cues,
        "cue_weight": cue_weight,
        "time_limit": time_limit,
        "day_first": day_first,
        "narrative_weight": narrative_weight,
    }
    return EventOrder(name, rules, threshold, checkpoint, settings)
