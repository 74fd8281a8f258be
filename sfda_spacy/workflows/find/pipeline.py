"""Answers from a spaCy pipeline. Only a `find` that is given one pays for importing spaCy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from spacy.language import Language

from sfda_spacy.context.flags import FLAGS, status_of
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import bounded_vocab, load_pipeline, task_of
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.inference import annotate_records

from .mentions import Answerer, by_rules


def by_pipeline(pipeline: str | Path | Language) -> Answerer:
    nlp = pipeline if isinstance(pipeline, Language) else load_pipeline(pipeline)
    tasks = [task for _, pipe in nlp.pipeline if (task := task_of(pipe))]
    answered = {name for task in tasks for name in task.layer.attributes}
    if answered.isdisjoint(FLAGS):
        raise SfdaError(
            "The pipeline has no component for assertion or negation. Leave out --pipeline, "
            "or pass one that `sfda adapt assertion` wrote."
        )
    if answered >= set(FLAGS):
        return partial(_run, nlp)
    # Negation alone would call a relative's disease present, so the rules add the other flags.
    return partial(_with_other_flags, nlp, by_rules())


def _with_other_flags(nlp: Language, rules: Answerer, records: list[Record]) -> list[Record]:
    answered = _run(nlp, records)
    pairs = zip(answered, rules(answered), strict=True)
    return [replace(own, spans=_joined(own.spans or (), more.spans or ())) for own, more in pairs]


def _run(nlp: Language, records: list[Record]) -> list[Record]:
    """The built-in time rules are left out: `mention_dates` runs them only where it has to."""
    is_default = nlp.meta["name"] == "sfda_clinical"
    idle = [name for name in nlp.pipe_names if is_default and name.startswith("sfda_time")]
    with nlp.select_pipes(disable=[*nlp.disabled, *idle]), bounded_vocab(nlp):
        return list(annotate_records(nlp, records))


def _joined(negation: Sequence[Annotation], rules: Sequence[Annotation]) -> tuple[Annotation, ...]:
    joined = []
    for own, span in zip(negation, rules, strict=True):
        span = span.with_attributes(negated=own.negated, negated_cue=own.cue)
        if status_of(span.attributes) in ("absent", "present") and own.score is not None:
            span = replace(span, score=own.score if own.negated else round(1 - own.score, 6))
        joined.append(span)
    return tuple(joined)
