"""One registry for each kind of part.

A config names a part as `@sfda_feeds = "sfda.PseudoLabel.v1"`. Other packages add theirs with the
decorators here, or through the entry point group `spacy_sfda_feeds` and its siblings.
"""

from __future__ import annotations

import catalogue
from spacy.util import registry as spacy_registry


def _create(name: str) -> catalogue.Registry:
    created = catalogue.create("spacy", name, entry_points=True)
    # spaCy resolves `@name` in a config by looking for this attribute.
    setattr(spacy_registry, name, created)
    return created


criteria = _create("sfda_criteria")
feeds = _create("sfda_feeds")
objectives = _create("sfda_objectives")
predictors = _create("sfda_predictors")
rules = _create("sfda_rules")
stages = _create("sfda_stages")
stress = _create("sfda_stress")
tasks = _create("sfda_tasks")
