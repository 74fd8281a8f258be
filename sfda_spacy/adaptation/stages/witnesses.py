"""Estimating how far to trust the written rules, the model and a teacher."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, runtime_checkable

import numpy as np

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Predictor, Scores
from sfda_spacy.models import bio
from sfda_spacy.rules.induced import blended

from ..label_model import Floats, agreement, consensus
from ..run import Run
from ..training.balancing import background_of
from .base import needed

WRITTEN, LEARNT, TEACHER = "written rules", "model and induced rules", "teacher"


@runtime_checkable
class Confirming(Protocol):
    """A task that keeps some induced rules beside written ones, which are silent on `instances`."""

    def confirm_induced(
        self, induced: Any, instances: Sequence[Instance], answers: Sequence[Scores]
    ) -> Any: ...


@runtime_checkable
class Weighing(Protocol):
    """A task that works out the weights with which its labeller joins a model and the rules."""

    def estimate_trust(self, model: Any, run: Run, per_group: int) -> Mapping[str, float]: ...


@registry.stages("sfda.WeighWitnesses.v1")
@dataclass
class WeighWitnesses:
    """Labels `sample` instances by a label model.

    The induced rules were learnt from the model, so the two share one vote. Written rules stay in
    text that is not English only if their F1 against that vote is `min_agreement`, which is lower
    where they include the user's own.
    """

    sample: int = 4000
    min_agreement: float = 0.85
    min_agreement_of_own: float = 0.7

    def __call__(self, model: Any, run: Run) -> Any:
        instances, labels = run.instances[: self.sample], needed(model).labels
        own, background = run.cached(model), background_of(labels)
        answers = blended(own, run.induced).predict(instances)

        def votes(witness: Predictor) -> Floats:
            return _on_units(witness.predict(instances), answers, labels)

        tables = {LEARNT: _on_units(answers, answers, labels)}
        run.witnesses = []
        if run.rules is not None:
            written: Any = run.labeller(None)
            written.induced = None
            if self._fit(agreement(votes(written), tables[LEARNT], background), run):
                if run.induced and not run.induced_given and isinstance(run.task, Confirming):
                    silent = np.array(written.groups(instances)) == "none"
                    gaps = [item for item, gap in zip(instances, silent, strict=True) if gap]
                    run.induced = run.task.confirm_induced(run.induced, gaps, own.predict(gaps))
                tables = {WRITTEN: votes(run.labeller(None))} | tables
            else:
                run.rules = None
                run.witnesses = [{"name": WRITTEN, "voted": False}]
        if run.teacher is not None:
            tables[TEACHER] = votes(run.cached(run.teacher))
        posterior = consensus(list(tables.values()), background)
        run.witnesses += [{"name": name, "voted": True} for name in tables]
        rows = np.split(posterior, np.cumsum([len(answer.units) for answer in answers])[:-1])
        run.consensus = list(map(_labelled, instances, answers, rows))
        return model

    def _fit(self, agreed: float, run: Run) -> bool:
        needs = self.min_agreement_of_own if run.own_rules else self.min_agreement
        if run.english or agreed >= needs:
            return True
        run.warn(
            "The written rules do not fit this text, and were left out: it is not in English, and "
            f"they agree with the model at an F1 of only {agreed:.2f}. The pipeline has the model "
            "and the rules in induced.yml."
        )
        return False


def _on_units(votes: Sequence[Scores], like: Sequence[Scores], labels: Sequence[str]) -> Floats:
    aligned = (
        vote if np.array_equal(vote.units, other.units) else bio.align(vote, other.units, labels)
        for vote, other in zip(votes, like, strict=True)
    )
    return np.concatenate([vote.probs for vote in aligned]).astype(np.float64)


def _labelled(instance: Instance, answer: Scores, posterior: Floats) -> Instance:
    target = Scores.of(answer.units, posterior, answer.mask)
    sure = float(posterior.max(axis=1).min(initial=1))
    return replace(instance, target=target, origin="consensus", confidence=sure)


# A prior rate counts as this many labels.
PRIOR_LABELS = 10


@registry.stages("sfda.EstimateTrust.v1")
@dataclass
class EstimateTrust:
    """Sets the weights with which the pipeline joins model and rules."""

    per_group: int = 100

    def __call__(self, model: Any, run: Run) -> Any:
        if run.rules is None or not isinstance(run.task, Weighing):
            return model
        if trust := run.task.estimate_trust(model, run, self.per_group):
            run.trust = {name: round(float(value), 4) for name, value in trust.items()}
        return model


def ramp(agreement: float, start: float) -> float:
    """0 up to `start`, rising to 1 a tenth above it."""
    return float(np.clip((agreement - start) * 10, 0, 1))


def updated_rate(prior: float, hits: int, count: int) -> float:
    return (prior * PRIOR_LABELS + hits) / (PRIOR_LABELS + count)
