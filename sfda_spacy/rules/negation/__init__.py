"""Negation rules."""
