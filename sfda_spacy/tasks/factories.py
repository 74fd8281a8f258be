"""The factories. Every `spacy.blank` imports this module, so it imports the rest on demand."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

_NEGATION = {
    "rules": ["sfda.negation.v1"],
    "threshold": 0.5,
    "span_groups": ["ents", "sfda_mentions", "sfda_events"],
    "extension": "is_negated",
}
_TIME = {"rules": ["sfda.time.v1"], "threshold": 0.5}
_EVENTS = {"rules": ["sfda.events.v1"], "threshold": 0.5}
_ORDER = {
    "rules": ["sfda.time.v1"],
    "threshold": 0.0,
    "solver": True,
    "cues": "soft",
    "cue_weight": 3.6,
    "time_limit": 10.0,
    "day_first": False,
    "narrative_weight": 0.0,
}
_MODEL: dict[str, Any] = {"checkpoint": {}}


@Language.factory("sfda_negation", default_config=_NEGATION | _MODEL)
def make_negation(
    nlp: Language,
    name: str,
    rules: list[str],
    threshold: float,
    span_groups: list[str],
    extension: str,
    checkpoint: dict[str, Any],
) -> Callable[[Doc], Doc]:
    from .negation.component import Negation

    return Negation(name, rules, threshold, checkpoint, span_groups, extension)


@Language.factory("sfda_negation_cues", default_config=_NEGATION)
def make_negation_cues(
    nlp: Language,
    name: str,
    rules: list[str],
    threshold: float,
    span_groups: list[str],
    extension: str,
) -> Callable[[Doc], Doc]:
    from .negation.component import Negation

    return Negation(name, rules, threshold, None, span_groups, extension)


@Language.factory("sfda_time", default_config=_TIME | _MODEL, assigns=["doc.spans"])
def make_time(
    nlp: Language, name: str, rules: list[str], threshold: float, checkpoint: dict[str, Any]
) -> Callable[[Doc], Doc]:
    from .time.component import Time

    return Time(name, rules, threshold, checkpoint)


@Language.factory("sfda_time_lexicon", default_config=_TIME, assigns=["doc.spans"])
def make_time_lexicon(
    nlp: Language, name: str, rules: list[str], threshold: float
) -> Callable[[Doc], Doc]:
    from .time.component import Time

    return Time(name, rules, threshold, None)


@Language.factory("sfda_time_cues", default_config={"day_first": False})
def make_time_cues(nlp: Language, name: str, day_first: bool) -> Callable[[Doc], Doc]:
    from .time.cues_component import TimeCues

    return TimeCues(name, day_first)


@Language.factory("sfda_events", default_config=_EVENTS | _MODEL, assigns=["doc.spans"])
def make_events(
    nlp: Language, name: str, rules: list[str], threshold: float, checkpoint: dict[str, Any]
) -> Callable[[Doc], Doc]:
    from .events.component import Events

    return Events(name, rules, threshold, checkpoint)


@Language.factory("sfda_event_order", default_config=_ORDER | _MODEL)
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
) -> Callable[[Doc], Doc]:
    from .ordering.component import EventOrder

    settings = {
        "solver": solver,
        "cues": cues,
        "cue_weight": cue_weight,
        "time_limit": time_limit,
        "day_first": day_first,
        "narrative_weight": narrative_weight,
    }
    return EventOrder(name, rules, threshold, checkpoint, settings)
