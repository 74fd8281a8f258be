"""A record's mentions with their flags, as the rules alone give them or with other odds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from sfda_spacy.core.records import Annotation, Record

from ..flags import FLAGS, STATUS_OF_FLAG, STATUSES, deciding_flag
from ..sections import sections_in
from . import AssertionRules
from .evidence import NO_EVIDENCE, Assertion, group_of

# For each group of evidence, the share of its mentions that is taken to have the flag.
PRIORS = {"sure-yes": 0.95, "likely-yes": 0.8, "sure-no": 0.01, "likely-no": 0.08, "none": 0.02}
THRESHOLD = 0.5

_KEYS = [(flag, f"{flag}_score", f"{flag}_cue") for flag in FLAGS]
_NEGATIVE = re.compile(r"(?:[-\u2212\u2013](?:ve)?|\bneg|\bnegative)\)?\Z", re.IGNORECASE)


def with_flags(rules: AssertionRules, record: Record) -> Record:
    """The answers of the rules alone, for which no arrays are needed."""

    def judged(span: Annotation, found: Assertion) -> Annotation:
        groups = tuple([group_of(found.flags[flag]) for flag in FLAGS])
        return answered(record.text, span, found, *_probabilities(groups), THRESHOLD)

    return record.with_layer("spans", map(judged, record.spans or (), assertions(rules, record)))


def assertions(rules: AssertionRules, record: Record) -> list[Assertion]:
    spans = [(span.start, span.end) for span in record.spans or ()]
    found = rules.decide(
        record.text,
        spans,
        record.sentences,
        sections_in(record),
        written=record.written,
        day_first=record.day_first,
    )
    for span, assertion in zip(record.spans or (), found, strict=True):
        if assertion.flags["negated"].kind == "inside" and _is_negative_result(span):
            assertion.flags["negated"] = NO_EVIDENCE
    return found


def answered(
    text: str,
    span: Annotation,
    found: Assertion,
    flags: Sequence[float],
    statuses: Sequence[float],
    threshold: float,
) -> Annotation:
    """`flags` and `statuses` are the probabilities of `FLAGS` and of `STATUSES`."""
    values: dict[str, Any] = dict(span.attributes, section=found.section)
    for (flag, score_key, cue_key), prob in zip(_KEYS, flags, strict=True):
        is_set = values[flag] = prob >= threshold
        cue = found.flags[flag].cue if is_set and found.flags[flag].value else None
        values[score_key], values[cue_key] = prob, cue and text[slice(*cue)]
    deciding = deciding_flag(values)
    status = values["status"] = STATUS_OF_FLAG[deciding] if deciding else "present"
    values["cue"] = values[f"{deciding}_cue"] if deciding else None
    return Annotation(
        span.start,
        span.end,
        span.label,
        score=round(statuses[STATUSES.index(status)], 6),
        fragments=span.fragments,
        extra=span.extra,
        attributes={key: value for key, value in values.items() if value is not None},
    )


@cache
def _probabilities(groups: tuple[str, ...]) -> tuple[list[float], list[float]]:
    flags = {flag: PRIORS[group] for flag, group in zip(FLAGS, groups, strict=True)}
    statuses = {"present": 1.0}
    for flag, status in STATUS_OF_FLAG.items():
        statuses[status] = flags[flag] * statuses["present"]
        statuses["present"] *= 1 - flags[flag]
    return list(flags.values()), [statuses[status] for status in STATUSES]


def _is_negative_result(mention: Annotation) -> bool:
    """Whether its term is one like "HER2-", which the words "HER2 negative" affirm."""
    term = mention.extra.get("term")
    return isinstance(term, str) and bool(_NEGATIVE.search(term))
