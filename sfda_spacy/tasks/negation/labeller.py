"""Negation as one flag: how its rules are asked, and how an answer is written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np

from sfda_spacy.context.assertion import NO_EVIDENCE, Assertion, Evidence
from sfda_spacy.context.assertion.evidence import group_of
from sfda_spacy.context.negation import Verdict
from sfda_spacy.core.records import Annotation, Instance, Offsets, Record, Scores
from sfda_spacy.core.text import SHORT_TEXT
from sfda_spacy.rules.induced.flags import Flags, Table
from sfda_spacy.tasks.kinds.attribute.flags import GROUPS, FlagLabeller

from . import LABELS

Places = Sequence[Offsets]
# Whether a mention is negated, the score, and the cue.
Answer = tuple[bool, float, str | None]
RuleReader = Callable[[str, Places, Places | None], list[Answer] | None]

_PLACE = attrgetter("start", "end")
_NOTHING_READ = Assertion({"negated": NO_EVIDENCE}, None)


def negation_scores(instance: Instance, negated: float) -> Scores:
    return Scores.of(instance.focus, [[1.0 - negated, negated]])


class NegationLabeller(FlagLabeller):
    flags = Flags(["negated"], LABELS, {"negated": LABELS[1]})
    # Where the rules have read a cue, the threshold is out of the model's reach until labels lower
    # it: a model disagrees there mostly over forms and shorthand that it has never seen.
    defaults = {
        "sure-yes": (0.97, 0.001, 0.0),
        "likely-yes": (0.85, 0.001, 0.0),
        "sure-no": (0.01, 0.999, 0.0),
        "likely-no": (0.08, 0.999, 1.0),
        "none": (0.01, 0.95, 1.0),
    }
    typical_log_odds = 3.0
    names_distant_cues = True

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return self.group_table(instances)[:, 0].tolist()

    def read_records(self, records: Sequence[Record]) -> list[Assertion]:
        return self._decide(
            [(r.text, list(map(_PLACE, r.spans)), r.sentences) for r in records if r.spans]
        )

    def read_instances(self, instances: Sequence[Instance]) -> list[Assertion]:
        return self._decide([(instance.context, instance.focus) for instance in instances])

    def answers(
        self,
        texts: Sequence[str],
        spans: Sequence[Annotation],
        found: Sequence[Assertion],
        probs: Table,
    ) -> Iterable[Annotation]:
        for text, span, one, prob in zip(texts, spans, found, probs[:, 0].tolist(), strict=True):
            negated = prob >= self.threshold
            yield Annotation(
                span.start,
                span.end,
                span.label,
                negated=negated,
                score=round(prob, 6),
                cue=_cue(text, one.flags["negated"], negated),
                fragments=span.fragments,
                extra=span.extra,
                attributes=span.attributes,
            )

    def rule_reader(self) -> RuleReader | None:
        """A function that gives the answers of `label`, or None for a text that needs `label`.

        Most sentences need only the written rules, since they hold no induced cue and do not open
        a compressed model's gate. For those it makes no records or arrays, which on one sentence
        cost as much as the rules do.
        """
        gate, induced = getattr(self.model, "gate", None), self.induced
        if not self.rules or (self.model and not gate) or self._label_weights():
            return None
        if induced and (induced.file.headings or induced.file.conventions or induced.file.labelled):
            return None
        decide, (probs, is_asked) = self.rules.decide, self._behind_shut_gate()
        if gate and (self._margins(probs[is_asked]) < self.model.margin).any():
            return None
        by_group = dict(zip(GROUPS, zip(probs[:, 0].tolist(), is_asked, strict=True), strict=True))

        @cache
        def answer(negated: bool, kind: str, sure: bool) -> tuple[bool, float, bool, bool]:
            evidence = _as_flag(Verdict(negated, kind, None, sure)).flags["negated"]
            prob, asks = by_group[group_of(evidence)]
            is_negated = prob >= self.threshold
            return is_negated, round(prob, 6), _names_cue(evidence, is_negated), asks

        def read(text: str, spans: Places, sentences: Places | None) -> list[Answer] | None:
            # The gate and induced cues read a longer text sentence by sentence.
            if (gate or induced) and (len(text) > SHORT_TEXT or len(sentences or ()) > 1):
                return None
            answers = []
            for negated, kind, cue, sure in decide(text, spans, sentences):
                is_negated, score, is_named, asks = answer(negated, kind, sure)
                if asks and gate and gate.opens(text):
                    return None
                if induced and kind == "none" and induced.has_cue(text):
                    return None
                words = text[cue[0] : cue[1]] if cue and is_named else None
                answers.append((is_negated, score, words))
            return answers

        return read

    def _behind_shut_gate(self) -> tuple[Table, list[bool]]:
        """For each group, the probability where the gate is shut, and whether the model counts."""
        settings = self._settings()
        if not self.model:
            return settings[0], [False] * len(GROUPS)
        odds = self.model_log_odds([Instance("", ((0, 0),))])
        is_asked = settings[2] != 0
        probs = np.where(is_asked, self._joined(settings, odds), settings[0])
        return probs, is_asked[:, 0].tolist()

    def _decide(self, questions: Sequence[tuple[Any, ...]]) -> list[Assertion]:
        return [_as_flag(verdict) for some in self.rules.decide_many(questions) for verdict in some]


def _cue(text: str, evidence: Evidence, negated: bool) -> str | None:
    return text[slice(*evidence.cue)] if evidence.cue and _names_cue(evidence, negated) else None


def _names_cue(evidence: Evidence, negated: bool) -> bool:
    return negated or not (evidence.value or evidence.kind == "out_of_scope")


def _as_flag(verdict: Verdict) -> Assertion:
    if verdict.kind == "none":
        return _NOTHING_READ
    # Models cannot tell a cue inside the mention from one before it, so they get no weight there.
    sure = verdict.sure or (verdict.kind == "inside" and not verdict.negated)
    return Assertion({"negated": Evidence(verdict.negated, verdict.kind, verdict.cue, sure)}, None)
