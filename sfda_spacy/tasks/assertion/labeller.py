"""Assertion as five flags: how its rules are asked, and how an answer is written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from sfda_spacy.context.assertion import NO_EVIDENCE, Assertion
from sfda_spacy.context.flags import FLAGS, STATUS_OF_FLAG, STATUSES, deciding_flag, status_of
from sfda_spacy.context.sections import sections_in
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.rules.induced.flags import Flags, Table
from sfda_spacy.tasks.kinds.attribute.flags import FlagLabeller
from sfda_spacy.terms.mentions import is_negative_result

from . import NOT_AFFIRMED


class AssertionLabeller(FlagLabeller):
    flags = Flags(FLAGS, STATUSES, STATUS_OF_FLAG)
    # The model has no weight until adaptation gives it some.
    defaults = {
        "sure-yes": (0.95, 0.5, 0.0),
        "likely-yes": (0.8, 0.5, 0.0),
        "sure-no": (0.01, 0.5, 0.0),
        "likely-no": (0.08, 0.5, 0.0),
        "none": (0.02, 0.5, 0.0),
    }

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return [found.deciding_flag or "none" for found in self.evidence(instances)]

    def known_flags(self, span: Annotation) -> dict[str, bool]:
        """That a mention is not affirmed does not say which flag it has."""
        known = get_task("assertion").known_flags(span)  # type: ignore[attr-defined]
        if known.pop(NOT_AFFIRMED, True):
            return known
        return {flag: False for flag in FLAGS if flag != "historical"} | known

    def read_records(self, records: Sequence[Record]) -> list[Assertion]:
        return [found for record in records for found in self._decide(record)]

    def read_instances(self, instances: Sequence[Instance]) -> list[Assertion]:
        return [self.rules.decide(item.context, item.focus)[0] for item in instances]

    def answers(
        self,
        texts: Sequence[str],
        spans: Sequence[Annotation],
        found: Sequence[Assertion],
        probs: Table,
    ) -> Iterable[Annotation]:
        statuses = self.flags.label_probs(probs).tolist()
        return map(self._answer, texts, spans, found, probs.round(6).tolist(), statuses)

    def _decide(self, record: Record) -> list[Assertion]:
        spans = [(span.start, span.end) for span in record.spans or ()]
        found = self.rules.decide(
            record.text,
            spans,
            record.sentences,
            sections_in(record),
            written=record.written,
            day_first=record.day_first,
        )
        for span, assertion in zip(record.spans or (), found, strict=True):
            if assertion.flags["negated"].kind == "inside" and is_negative_result(span):
                assertion.flags["negated"] = NO_EVIDENCE
        return found

    def _answer(
        self,
        text: str,
        span: Annotation,
        found: Assertion,
        flags: Sequence[float],
        statuses: Sequence[float],
    ) -> Annotation:
        values: dict[str, Any] = {"section": found.section}
        for flag, prob in zip(FLAGS, flags, strict=True):
            is_set = values[flag] = prob >= self.threshold
            cue = found.flags[flag].cue if is_set and found.flags[flag].value else None
            values[f"{flag}_score"], values[f"{flag}_cue"] = prob, cue and text[slice(*cue)]
        status = values["status"] = status_of(values)
        values["cue"] = values.get(f"{deciding_flag(values)}_cue")
        return Annotation(
            span.start,
            span.end,
            span.label,
            score=round(statuses[STATUSES.index(status)], 6),
            fragments=span.fragments,
            extra=span.extra,
            attributes={k: v for k, v in {**span.attributes, **values}.items() if v is not None},
        )
