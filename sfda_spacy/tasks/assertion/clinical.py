"""The built-in `clinical` pipeline, which needs no checkpoint."""

from __future__ import annotations

from collections.abc import Sequence

import spacy
from spacy.language import Language

from sfda_spacy.about import __version__
from sfda_spacy.core.task import get_task


def clinical(site_rules: Sequence[str] = ()) -> Language:
    """Sections, assertion and time, by rules. `site_rules` are added to the assertion rules."""
    nlp = spacy.blank("en")
    # Set first, since reading `meta` makes every component load its rules.
    nlp.meta.update(
        name="sfda_clinical",
        version=__version__,
        description="Sections, assertion and time expressions in English notes, by rules.",
        requirements=[f"sfda_spacy>={__version__}"],
    )
    rules = [*get_task("assertion").builtin_rules, *site_rules]
    nlp.add_pipe("sfda_sections", config={"rules": rules})
    nlp.add_pipe("sfda_assertion_cues", config={"rules": rules})
    nlp.add_pipe("sfda_time_lexicon")
    nlp.add_pipe("sfda_time_cues")
    return nlp
