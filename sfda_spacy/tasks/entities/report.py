"""How the report sees entities."""

from __future__ import annotations

from sfda_spacy.reporting.subject import Subject


class EntitySubject(Subject):
    idea = "an entity"
    caveat = (
        "The stress tests start from sentences on which the source model and the pipeline agree, "
        "and cannot tell whether your types and span boundaries are the model's."
    )
