"""The factories. Every `spacy.blank` imports this module, so it imports the rest on demand."""

from typing import Any

from spacy.language import Language

from sfda_spacy.tasks.kinds.factories import factory

_CONFIG = {"rules": ["sfda.nli.v1"], "threshold": 0.0}
_ASSIGNS = ["doc.cats", "doc._.sfda_nli_label", "doc._.sfda_nli_reason"]


@factory("sfda_nli", _CONFIG | {"checkpoint": {}}, assigns=_ASSIGNS)
def make_nli(
    nlp: Language, name: str, rules: list[str], threshold: float, checkpoint: dict[str, Any]
) -> Any:
    from .component import NliComponent

    return NliComponent(name, rules, threshold, checkpoint)


@factory("sfda_nli_reasoner", _CONFIG, assigns=_ASSIGNS)
def make_reasoner(nlp: Language, name: str, rules: list[str], threshold: float) -> Any:
    from .component import NliComponent

    return NliComponent(name, rules, threshold, None)


@Language.factory(
    "sfda_quantities",
    default_config={"rules": ["sfda.nli.v1"]},
    assigns=["doc.spans", "span._.sfda_quantity"],
)
def make_quantities(nlp: Language, name: str, rules: list[str]) -> Any:
    from .component import Quantities

    return Quantities(name, rules)
