"""The factories. Every `spacy.blank` imports this module, so it imports the rest on demand."""

from typing import Any

from spacy.language import Language
from spacy.util import registry

from sfda_spacy.tasks.kinds.factories import factory

_SPAN_SCORER = "sfda.span_scorer.v1"
_RULES = ["sfda.negation.v1", "sfda.assertion.v1"]
_CONFIG = {
    "rules": _RULES,
    "threshold": 0.5,
    "span_groups": ["ents", "sfda_mentions", "sfda_events"],
}
_FLAGS = ("negated", "uncertain", "hypothetical", "historical", "family")
_ASSIGNS = [*(f"span._.is_{flag}" for flag in _FLAGS), "span._.sfda_status"]


@factory("sfda_assertion", _CONFIG | {"checkpoint": {}}, assigns=_ASSIGNS, requires=["doc.ents"])
def make_assertion(
    nlp: Language,
    name: str,
    rules: list[str],
    threshold: float,
    span_groups: list[str],
    checkpoint: dict[str, Any],
) -> Any:
    from .component import AssertionComponent

    return AssertionComponent(name, rules, threshold, checkpoint, span_groups)


@factory("sfda_assertion_cues", _CONFIG, assigns=_ASSIGNS, requires=["doc.ents"])
def make_assertion_cues(
    nlp: Language, name: str, rules: list[str], threshold: float, span_groups: list[str]
) -> Any:
    from .component import AssertionComponent

    return AssertionComponent(name, rules, threshold, None, span_groups)


@factory(
    "sfda_sections",
    {"rules": _RULES},
    assigns=["doc.spans", "span._.section_category"],
    scorer=_SPAN_SCORER,
)
def make_sections(nlp: Language, name: str, rules: list[str]) -> Any:
    from .component import SectionFinder

    return SectionFinder(name, rules)


@factory("sfda_terms", {"terms": None}, assigns=["doc.spans"], scorer=_SPAN_SCORER)
def make_terms(nlp: Language, name: str, terms: Any) -> Any:
    from sfda_spacy.tasks.kinds.marker import Terms

    return Terms(name, terms)


@registry.scorers(_SPAN_SCORER)
def make_span_scorer() -> Any:
    from sfda_spacy.tasks.kinds.marker import score_group

    return score_group
