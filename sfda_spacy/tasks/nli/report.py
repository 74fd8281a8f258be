"""How the report sees the nli task."""

from __future__ import annotations

from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.tasks.kinds.text_pair.subject import TextPairSubject


class NliSubject(TextPairSubject):
    idea = "entailment"
    # The thesis's six tests stand in their place.
    skipped_tests = (
        "sfda.LongTail.v1",
        "sfda.TypingSlip.v1",
        "sfda.LetterCase.v1",
        "sfda.LineBreaks.v1",
    )

    def reference_rules(self, run: Run) -> Any:
        """Q-REAS is another method, and no faulty edit of the built-in rules."""
        is_other = run.rules is not None and run.rules.reasoner != "default"
        return run.rules if is_other else super().reference_rules(run)
