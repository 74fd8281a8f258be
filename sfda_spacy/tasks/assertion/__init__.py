"""Assertion: does the patient have what a mention names?"""

# Some corpora say only this of a mention: it is negated, uncertain, hypothetical or another's.
NOT_AFFIRMED = "not_affirmed"
