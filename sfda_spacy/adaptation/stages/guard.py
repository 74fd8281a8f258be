"""Stages that hold another back: when it made the model worse, or when it lacks labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.evaluation.stress.suite import subject_of
from sfda_spacy.models import bio

from ..run import Run
from ..teaching import is_built_in
from ..training.balancing import background_of, positive_rate
from .base import Stage, describe, needed


@runtime_checkable
class Probed(Protocol):
    """A task that generates questions with known answers, the same at every call in one run."""

    def probes(self, run: Run, labels: Sequence[str]) -> list[Instance]: ...


@registry.stages("sfda.Guard.v1")
@dataclass
class Guard:
    """Runs `stage`, and keeps the model from before it if the new one fails a check.

    The new predicted rate may lie between the source model's and the rules', or up to `max_drift`
    times beyond them. Its score on generated probes may fall by `max_probe_fall` from the best
    so far, if the task has any and the text is English, as they are.
    Inside a Repeat, the last model that passed thus stays.
    """

    stage: Stage
    min_instances: int = 20
    max_drift: float = 2.0
    max_probe_fall: float = 0.05

    def __call__(self, model: Any, run: Run) -> Any:
        count = len(run.instances) + len(run.labelled)
        if count < self.min_instances:
            run.warn(
                f"There is too little text to adapt on: {count} distinct instances, where "
                f"{self.min_instances} are the least. The pipeline has the source model unchanged."
            )
            return model
        state = run.rules, dict(run.trust), list(run.terms), run.induced
        candidate = self.stage(needed(model), run)
        check = self._check(model, candidate, run)
        run.checks.append(check)
        if check["kept"]:
            return candidate
        run.rules, run.trust, run.terms, run.induced = state
        earlier = "the source model" if model is run.source else "the model from before it"
        run.warn(f"The guard undid round {len(run.rounds)} and kept {earlier}: {check['fault']}.")
        return model

    def _check(self, model: Predictor, candidate: Predictor, run: Run) -> dict[str, Any]:
        task = run.task
        questions = (
            task.probes(run, model.labels) if run.english and isinstance(task, Probed) else []
        )
        before, after = (probe_score(run.cached(m), questions) for m in (model, candidate))
        best = max([before, *(check["probes_after"] for check in run.checks if check["kept"])])
        rate = describe(candidate, run)[0]
        expected = [describe(run.source, run)[0]]
        if run.rules is not None or run.induced:
            # Rules that only shift a model's odds have the rate of the two joined.
            alone = run.rules is not None and run.task.standalone_rules
            rules = run.labeller(None if alone else run.source)
            expected.append(positive_rate(rules.predict(run.monitor_sample), model.labels))
        low, high = min(expected), max(expected)
        # A few instances either way mean nothing.
        slack = 2 / len(run.monitor_sample)
        fault = None
        if (rate == 0 and high > 2 * slack) or (rate == 1 and low < 1 - 2 * slack):
            fault = "the model collapsed to one class"
        elif not low / self.max_drift - slack <= rate <= _odds_times(high, self.max_drift) + slack:
            fault = f"the predicted rate drifted to {rate:.1%}, far from {low:.1%} to {high:.1%}"
        elif after < best - self.max_probe_fall:
            fault = f"the score on generated probes fell from {best:.2f} to {after:.2f}"
        return {
            "round": len(run.rounds),
            "rate": rate,
            "expected_rate": [low, high],
            "probes_before": before,
            "probes_after": after,
            "kept": fault is None,
            "fault": fault,
        }


@registry.stages("sfda.FallBack.v1")
def fall_back() -> Stage:
    """Gives the source model alone if the report's checks find the pipeline worse. It comes last.

    Labels and rules that the user passed may mean to depart from the checks, and are not undone.
    """

    def check(model: Any, run: Run) -> Any:
        if run.labelled or run.induced_given or run.own_rules:
            return model
        if not (faults := subject_of(run.task).faults(needed(model), run)):
            return model
        run.rules, run.induced, run.trust, run.terms, run.fell_back = None, None, {}, [], True
        run.warn(f"The guard fell back to the source model alone. {' '.join(faults)}")
        return run.source

    return check


@registry.stages("sfda.IfLabelled.v1")
@dataclass
class IfLabelled:
    """Runs `stage` only if the user passed labels, and `otherwise` if not."""

    stage: Stage
    otherwise: Stage | None = None

    def __call__(self, model: Any, run: Run) -> Any:
        chosen = self.stage if run.labelled else self.otherwise
        return chosen(model, run) if chosen else model


@registry.stages("sfda.UnlessBuiltIn.v1")
@dataclass
class UnlessBuiltIn:
    """Runs `stage` only for a checkpoint of the user's, and not for the built-in source."""

    stage: Stage

    def __call__(self, model: Any, run: Run) -> Any:
        return model if is_built_in(model) else self.stage(model, run)


def probe_score(model: Predictor, questions: Sequence[Instance]) -> float:
    """The share of right answers: for each mention, or each piece that is or should be tagged."""
    if not questions:
        return 1.0
    background = background_of(model.labels)
    right = total = 0
    for question, scores in zip(questions, model.predict(questions), strict=True):
        assert question.target is not None
        target = bio.align(question.target, scores.units, model.labels)
        wanted, given = target.probs.argmax(axis=1), scores.probs.argmax(axis=1)
        counted = target.mask & (bool(question.focus) | (wanted != background) | (given != wanted))
        right += int((target.probs[range(len(given)), given] > 0)[counted].sum())
        total += int(counted.sum())
    return right / total if total else 1.0


def _odds_times(rate: float, factor: float) -> float:
    return rate * factor / (rate * factor + 1 - rate)
