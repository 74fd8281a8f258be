"""Stages that learn from the user's labels, and keep only what holds in other documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, repeat
from typing import Any

import numpy as np
from scipy.special import softmax

from sfda_spacy.core import registry
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.language import ENGLISH
from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Instance, Record, Scores
from sfda_spacy.rules.induced.conventions import Conventions, Setting
from sfda_spacy.rules.induced.flags import Flags, Table
from sfda_spacy.rules.induced.labelled import labelled_entries

from ..induction.conventions import Rows, learn_conventions
from ..induction.regression import folds_of, regression
from ..objectives.flags import FlagLoss
from ..run import Round, Run, inducible
from ..training.loop import fit
from ..training.schedule import Schedule
from .base import blended, describe, needed, trainable
from .induction import Private

_MOST_UNLABELLED = 4000
# How far a flag's target stands from 0 or 1.
_SMOOTHING = 0.01
_RIDGE = 2.0
# How much of a flag's loss a model must save in documents that it left out, and the F1 that it may
# cost there. F1 alone would be too unsteady a guide for a flag with a few dozen mentions.
_LEAST_SAVED, _MOST_FALL = 4.0, 0.01


@registry.stages("sfda.LearnConventions.v1")
@dataclass
class LearnConventions(Private):
    """Learns from `--labelled` the wordings around a mention at which the answer must change.

    The labelled rows themselves keep their labels, whatever is learnt.
    """

    def __call__(self, model: Any, run: Run) -> Any:
        if not run.labelled:
            return model
        labeller: Any = run.labeller(model)
        if not hasattr(labeller, "cues"):
            raise SfdaError(
                f"The {run.task.name} rules cannot learn from --labelled by themselves. Leave it "
                "out, or use the default recipe, which has a model."
            )
        induced = run.induced
        if induced is None:
            is_english = run.english and not run.own_rules
            data = {"language": ENGLISH} if is_english else {}
            induced = inducible(run.task).induced_from_data(data, labeller.labels)
        records = _labelled_records(run, labeller.labels)
        rows = rows_of(labeller, records)
        if rows.passed_over:
            rows = rows_of(labeller, records + _unlabelled_records(run, _MOST_UNLABELLED))
        learnt = learn_conventions(rows, labeller.flags, self.allowed(run))
        instances = [setting.instance for setting in compress(rows.settings, rows.labelled)]
        notes = [record.text for record in records for _ in record.spans or ()]
        kept = labelled_entries(instances, notes, rows.truth[rows.labelled], labeller.flags.names)
        run.induced = induced.changed(
            conventions=[*induced.file.conventions, *learnt],
            labelled=[*(entry for entry in induced.file.labelled if entry not in kept), *kept],
        )
        run.conventions += learnt
        run.learnt_from.update(item.key for item in run.labelled)
        if run.consensus:
            settings = list(map(Setting, run.consensus, labeller.cues(run.consensus), repeat("")))
            shifts = induced.changed(conventions=learnt).conventions.shifts(settings)
            run.consensus = list(map(_shifted, run.consensus, shifts))
        say(
            f"Of {len(instances):,} labels, {rows.corrected.sum():,} correct the pipeline. They "
            f"gave {len(learnt)} conventions that hold in other documents."
        )
        return model


@registry.stages("sfda.FitLabels.v1")
@dataclass(frozen=True, kw_only=True)
class FitLabels(Schedule):
    """Trains the model on `--labelled`, and weighs it for each flag on documents that it left out.

    It trains one copy without each of `folds` parts of the documents, and gives their mean (a model
    soup). A sentence with a flag or a correction comes `repeats` times in an epoch. With fewer than
    `min_labels` it does nothing, since conventions then learn as much and are safer.
    """

    folds: int = 3
    repeats: int = 3
    min_labels: int = 500

    def __call__(self, model: Any, run: Run) -> Any:
        if len(run.labelled) < max(1, self.min_labels):
            return model
        labeller: Any = run.labeller(needed(model))
        if not hasattr(labeller, "cues"):
            raise SfdaError(f"FitLabels weighs flags, and the {run.task.name} task has none.")
        records = _labelled_records(run, labeller.labels)
        rows = rows_of(labeller, records)
        if rows.passed_over:
            records += _unlabelled_records(run, rows.passed_over)
            rows = rows_of(labeller, records)
        folds = folds_of(rows.documents, rows.corrected, self.folds)
        if not folds.any():
            say("The labels come from one document, so no model could be checked on another.")
            return model
        examples, telling = _examples(rows, labeller.flags), _telling(rows)
        odds, alone = np.empty((2, *rows.odds.shape))
        soup, steps = None, 0
        for fold in range(folds.max() + 1):
            left_out = folds == fold
            student = trainable(model).copy()
            steps += fit(
                student,
                [*compress(examples, ~left_out)]
                + [*compress(examples, ~left_out & telling)] * (self.repeats - 1),
                FlagLoss(labeller.flags),
                self,
                seed=int(run.random.integers(2**31)),
                title=f"Labels, part {fold + 1}",
                snapshot=run.folder and run.folder / f"labels-{fold + 1}.safetensors",
                max_examples=run.budget.max_examples,
                seen=run.seen,
            )
            judge: Any = run.labeller(student)
            odds[left_out] = judge.settings_and_odds(_with_rows(records, left_out))[1]
            alone[left_out] = judge.model_log_odds(list(compress(examples, left_out)))
            soup = student if soup is None else blended(student, soup, fold / (fold + 1))
        hindsight = _hindsight(rows, folds, labeller.flags, run)
        rows = replace(rows, odds=rows.odds - hindsight)
        weights = _model_weights(rows, odds - hindsight, alone, labeller.flags.names)
        if not weights:
            say("A model trained on the labels did no better in other documents, and was dropped.")
            return model
        run.trust = run.trust | weights
        helped = ", ".join(dict.fromkeys(name.partition(".")[0] for name in weights))
        say(f"A model trained on the labels did better in other documents for {helped}.")
        run.rounds.append(Round(examples, steps, *describe(soup, run)))
        return soup


def _hindsight(rows: Rows, folds: Any, flags: Flags, run: Run) -> Table:
    """What conventions add to a row's log odds only because they were learnt from its fold.

    With that left in, they would seem to leave a model nothing to do.
    """

    def shifts(entries: Sequence[Any]) -> Table:
        return Conventions(entries, flags.labels).shifts(rows.settings)[:, flags.columns]

    hindsight = shifts(run.conventions)
    if not run.conventions:
        return hindsight
    before, allowed = replace(rows, odds=rows.odds - hindsight), Private().allowed(run)
    for left_out in (folds == fold for fold in set(folds)):
        rest = replace(before, truth=np.where(left_out[:, None], np.nan, rows.truth))
        hindsight[left_out] -= shifts(learn_conventions(rest, flags, allowed))[left_out]
    return hindsight


def _model_weights(rows: Rows, odds: Table, alone: Table, flags: Sequence[str]) -> dict[str, float]:
    """The new model's place in `trust`, or nothing if the pipeline is no better for it.

    `odds` are those of the pipeline with that model in the place of the old, and `alone` its own.
    """
    trust, ones = dict[str, float](), np.ones(len(odds))
    for at, flag in enumerate(flags):
        old = rows.sample(np.c_[rows.odds[:, at], ones], at, ones)
        new = rows.sample(np.c_[alone[:, at], odds[:, at], ones], at, ones)
        new = replace(new, offsets=new.table[:, 1])
        values = regression(new, _RIDGE)
        shifts = new.table @ values
        saved = old.losses(old.table @ regression(old, _RIDGE)).sum() - new.losses(shifts).sum()
        values[-1] += new.leniency(shifts)
        shifts = new.table @ values
        if values[0] > 0 and saved >= _LEAST_SAVED and new.f1(shifts) >= old.f1() - _MOST_FALL:
            names = (f"{flag}.labels.{name}" for name in ("model_weight", "own_weight", "bias"))
            trust |= dict(zip(names, values.round(4).tolist(), strict=True))
        elif new.f1() < old.f1() - _MOST_FALL:
            return {}
    return trust


def _examples(rows: Rows, flags: Flags) -> list[Instance]:
    """A flag without a label has the pipeline's answer."""
    answers = np.where(np.isnan(rows.truth), rows.odds > 0, rows.truth)
    return [
        replace(one, target=Scores.of(one.focus, [row]), origin="gold" if is_gold else "consensus")
        for one, row, is_gold in zip(
            (setting.instance for setting in rows.settings),
            flags.label_probs(answers.clip(_SMOOTHING, 1 - _SMOOTHING)),
            rows.labelled,
            strict=True,
        )
    ]


def _telling(rows: Rows) -> Any:
    """Which rows are in a sentence where a label sets a flag, or corrects the pipeline."""
    sentences = [setting.instance.context for setting in rows.settings]
    chosen = set(compress(sentences, rows.corrected | (rows.truth == 1).any(axis=1)))
    return np.array([sentence in chosen for sentence in sentences])


def _labelled_records(run: Run, labels: Sequence[str]) -> list[Record]:
    """The labelled mentions in their whole notes, where the rules also see sections and dates."""
    task: Any = run.task
    labeller: Any = run.labeller(run.source)
    completed = {item.key: task.record(item, labels) for item in run.labelled}
    records = []
    for record in run.labelled_records or completed.values():
        spans = []
        for span, item in zip(record.spans or (), task.instances(record), strict=True):
            if labeller.known_flags(span):
                spans.append(span)
            elif item.key in completed and task.gold(record.with_layer("spans", [span]), labels):
                # A label that names no flag, such as "not affirmed", has been given a status.
                spans.append(replace(span, attributes=completed[item.key].spans[0].attributes))
        records += [record.with_layer("spans", spans)] if spans else []
    return records


def _unlabelled_records(run: Run, count: int) -> list[Record]:
    """The notes of so many random mentions, with only those mentions and none of their labels."""
    labelled = {item.key for item in run.labelled}
    chosen = [item for item in run.instances if item.key not in labelled][:count]
    return run.in_notes(chosen)


def rows_of(labeller: Any, records: Sequence[Record]) -> Rows:
    settings, odds = labeller.settings_and_odds(records)
    known = [labeller.known_flags(span) for record in records for span in record.spans or ()]
    truth = np.array([[one.get(flag, np.nan) for flag in labeller.flags.names] for one in known])
    notes = [record.id or record.text for record in records for _ in record.spans or ()]
    documents = _documents(notes, [setting.instance.context for setting in settings])
    return Rows(settings, odds, truth.astype(float), documents, bool(labeller.rules))


def _documents(notes: Sequence[str], sentences: Sequence[str]) -> Any:
    """A number for each row's note. A copied sentence belongs to the note that had it first."""
    numbers: dict[str, int] = {}
    owners: dict[str, int] = {}
    return np.array(
        [
            owners.setdefault(dedup_key(sentence), numbers.setdefault(note, len(numbers)))
            for note, sentence in zip(notes, sentences, strict=True)
        ]
    )


def _with_rows(records: Sequence[Record], chosen: Any) -> list[Record]:
    marks = iter(chosen)
    return [r.with_layer("spans", [s for s in r.spans or () if next(marks)]) for r in records]


def _shifted(instance: Instance, shift: Any) -> Instance:
    assert instance.target is not None
    probs = softmax(np.log(instance.target.probs.clip(0.01)) + shift, axis=1).astype(np.float32)
    target = replace(instance.target, probs=probs)
    return (
        replace(instance, target=target, confidence=float(probs.max())) if shift.any() else instance
    )
