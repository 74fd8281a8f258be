"""The order of events."""

from sfda_spacy.moved import forwarding

__getattr__ = forwarding(__name__)
