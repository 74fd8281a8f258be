"""How time entities are scored and audited."""

from __future__ import annotations

import re
from collections.abc import Sequence

from sfda_spacy.core.records import Record
from sfda_spacy.tasks.kinds.tagging.form import MarkupForm
from sfda_spacy.tasks.kinds.tagging.scorer import SpanScorer

_TIMEML_TYPES = {"DATE", "TIME", "DURATION", "SET", "TIMEX3"}


class TimeScorer(SpanScorer):
    """As anaforatools, the shared task's scorer."""

    undefined = 1.0

    def is_foreign(self, records: Sequence[Record]) -> bool:
        """TimeML's times are whole expressions, which no SCATE entity can match."""
        labels = {time.label for record in records for time in record.times or ()}
        return bool(labels) and labels <= _TIMEML_TYPES


class TimeForm(MarkupForm):
    def room_for_misses(self, text: str) -> float:
        """Times hide in numbers."""
        return len(text) * (2 if re.search(r"\d", text) else 1)
