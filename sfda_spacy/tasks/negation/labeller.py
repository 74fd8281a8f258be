"""Negation as one flag: how its rules are asked, and how an answer is written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from sfda_spacy.context.assertion import NO_EVIDENCE, Assertion, Evidence
from sfda_spacy.context.assertion.evidence import group_of
from sfda_spacy.context.negation import Verdict
from sfda_spacy.core.records import Annotation, Instance, Offsets, Record, Scores
from sfda_spacy.rules.induced.flags import Flags, Table
from sfda_spacy.tasks.kinds.attribute.flags import GROUPS, FlagLabeller

from . import LABELS

Places = Sequence[Offsets]
# Whether a mention is negated, the score, and the cue.
Answer = tuple[bool, float, str | None]
RuleReader = Callable[[str, Places, Places | None], list[Answer]]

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
        """Where the written rules decide alone, a function that gives the answers of `label`.

        It makes no records or arrays, which on one sentence cost as much as the rules do.
        """
        if self.model or self.induced or not self.rules:
            return None
        decide, priors = self.rules.decide, self._settings()[0, :, 0].tolist()
        by_group = {
            group: (prior >= self.threshold, round(prior, 6))
            for group, prior in zip(GROUPS, priors, strict=True)
        }

        @cache
        def answer(negated: bool, kind: str, sure: bool) -> tuple[bool, float, bool]:
            evidence = _as_flag(Verdict(negated, kind, None, sure)).flags["negated"]
            is_negated, score = by_group[group_of(evidence)]
            return is_negated, score, _names_cue(evidence, is_negated)

        def read(text: str, spans: Places, sentences: Places | None) -> list[Answer]:
            answers = []
            for negated, kind, cue, sure in decide(text, spans, sentences):
                is_negated, score, is_named = answer(negated, kind, sure)
                words = text[cue[0] : cue[1]] if cue and is_named else None
                answers.append((is_negated, score, words))
            return answers

        return read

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
