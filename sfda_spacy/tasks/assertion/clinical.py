"""The built-in `clinical` pipeline, which needs no checkpoint."""

from __future__ import annotations

import spacy
from spacy.language import Language

from sfda_spacy.about import __version__


def clinical() -> Language:
    """Sections, assertion and time, by rules."""
    nlp = spacy.blank("en")
    # Set first, since reading `meta` makes every component load its rules.
    nlp.meta.update(
        name="sfda_clinical",
        version=__version__,
        description="Sections, assertion and time expressions in English notes, by rules.",
        requirements=[f"sfda_spacy>={__version__}"],
    )
    nlp.add_pipe("sfda_sections")
    nlp.add_pipe("sfda_assertion_cues")
    nlp.add_pipe("sfda_time_lexicon")
    nlp.add_pipe("sfda_time_cues")
    return nlp
