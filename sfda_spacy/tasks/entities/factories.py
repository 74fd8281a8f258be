"""The factories. Every `spacy.blank` imports this module, so it imports the rest on demand."""

from typing import Any

from spacy.language import Language

from sfda_spacy.tasks.kinds.factories import factory

_CONFIG = {"rules": [], "threshold": 0.0, "set_ents": True}
_ASSIGNS = ["doc.spans", "doc.ents", "token.ent_iob", "token.ent_type"]


@factory("sfda_entities", _CONFIG | {"checkpoint": {}}, assigns=_ASSIGNS)
def make_entities(
    nlp: Language,
    name: str,
    rules: list[str],
    threshold: float,
    set_ents: bool,
    checkpoint: dict[str, Any],
) -> Any:
    from .component import Entities

    return Entities(name, rules, threshold, checkpoint, set_ents)


@factory("sfda_gazetteer", _CONFIG, assigns=_ASSIGNS)
def make_gazetteer(
    nlp: Language, name: str, rules: list[str], threshold: float, set_ents: bool
) -> Any:
    from .component import Entities

    return Entities(name, rules, threshold, None, set_ents)
