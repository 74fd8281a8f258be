"""The factories. Every `spacy.blank` imports this module, so it imports the rest on demand."""

from typing import Any

from spacy.language import Language
from spacy.util import registry

from sfda_spacy.tasks.kinds.factories import factory

_CONFIG = {"rules": ["sfda.time.v1"], "threshold": 0.5}


@factory("sfda_time", _CONFIG | {"checkpoint": {}}, assigns=["doc.spans"])
def make_time(
    nlp: Language, name: str, rules: list[str], threshold: float, checkpoint: dict[str, Any]
) -> Any:
    from .component import Time

    return Time(name, rules, threshold, checkpoint)


@factory("sfda_time_lexicon", _CONFIG, assigns=["doc.spans"])
def make_time_lexicon(nlp: Language, name: str, rules: list[str], threshold: float) -> Any:
    from .component import Time

    return Time(name, rules, threshold, None)


@factory(
    "sfda_time_cues",
    {"day_first": False},
    assigns=["doc._.sfda_time_cues"],
    requires=["doc.spans"],
    scorer="sfda.time_cues_scorer.v1",
)
def make_time_cues(nlp: Language, name: str, day_first: bool) -> Any:
    from .component import TimeCues

    return TimeCues(nlp, name, day_first)


@registry.scorers("sfda.time_cues_scorer.v1")
def make_cues_scorer() -> Any:
    from .component import score_cues

    return score_cues
