"""Assertion as five flags: how its rules are asked, and how an answer is written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from sfda_spacy.context.assertion import Assertion
from sfda_spacy.context.assertion.mentions import PRIORS, answered, assertions
from sfda_spacy.context.flags import FLAGS, STATUS_OF_FLAG, STATUSES
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.rules.induced.flags import Flags, Table
from sfda_spacy.tasks.kinds.attribute.flags import FlagLabeller

from . import NOT_AFFIRMED


class AssertionLabeller(FlagLabeller):
    flags = Flags(FLAGS, STATUSES, STATUS_OF_FLAG)
    # The model has no weight until adaptation gives it some.
    defaults = {group: (prior, 0.5, 0.0) for group, prior in PRIORS.items()}

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return [found.deciding_flag or "none" for found in self.evidence(instances)]

    def known_flags(self, span: Annotation) -> dict[str, bool]:
        """That a mention is not affirmed does not say which flag it has."""
        known = get_task("assertion").known_flags(span)  # type: ignore[attr-defined]
        if known.pop(NOT_AFFIRMED, True):
            return known
        return {flag: False for flag in FLAGS if flag != "historical"} | known

    def read_records(self, records: Sequence[Record]) -> list[Assertion]:
        return [found for record in records for found in assertions(self.rules, record)]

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
        answer = partial(answered, threshold=self.threshold)
        return map(answer, texts, spans, found, probs.round(6).tolist(), statuses)
