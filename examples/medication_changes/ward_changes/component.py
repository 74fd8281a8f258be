"""Kept apart, because every spaCy program imports the module of the factory."""

from sfda_spacy.tasks.kinds.attribute.component import AttributeComponent


class Changes(AttributeComponent):
    task_name = "changes"
