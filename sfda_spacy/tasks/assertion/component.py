"""`sfda_assertion` and `sfda_assertion_cues`."""

from __future__ import annotations

from spacy.tokens import Doc

from sfda_spacy.core.records import Record
from sfda_spacy.tasks.kinds.attribute.component import AttributeComponent

from .sections import with_sections


class AssertionComponent(AttributeComponent):
    """Decides each mention's flags and status.

    Sets medspaCy's `is_negated`, `is_uncertain`, `is_hypothetical`, `is_historical` and
    `is_family`, and `sfda_status`. It goes by the sections of `sfda_sections` where that has run,
    and finds them itself otherwise:

        nlp.add_pipe("sfda_assertion_cues")
        [ent._.sfda_status for ent in nlp("Her father has gout.").ents]
    """

    task_name = "assertion"

    def question(self, doc: Doc) -> Record:
        record = super().question(doc)
        return with_sections(record, doc) if record.spans else record
