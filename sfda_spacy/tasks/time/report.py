"""What the report says of time entities."""

from __future__ import annotations

from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.reporting.subject import Subject


class TimeSubject(Subject):
    idea = "a time entity"
    lists_terms = True

    def reference_rules(self, run: Run) -> Any:
        rules = super().reference_rules(run)
        return rules.with_terms(run.terms) if run.terms else rules
