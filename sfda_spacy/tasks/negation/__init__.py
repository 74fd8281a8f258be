"""Negation: is this mention negated?"""

LABELS = ("affirmed", "negated")
