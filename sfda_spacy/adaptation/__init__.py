"""The parts that a recipe composes, and the run that they share."""

from sfda_spacy.moved import forwarding

__getattr__ = forwarding(__name__)
