"""Sparse logistic regression on top of given log odds, checked on unseen documents."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from .selection import Floats

_FOLDS = 5
# A feature must first pay one of these L1 penalties, the most cautious first.
_PENALTIES = (1.6, 0.8)
_RIDGE = 0.7
# Rules are less often right than they claim, and F1 gains from finds that are a little under even.
_OFFSET_FACTOR, _POSITIVE_WEIGHT = 0.7, 2.0
_LOWEST_F1 = 0.2
_SMALLEST_SHIFT = 0.5
# How many more rows than it spoils a fit must mend in documents that it has not seen.
_LEAST_GAIN = 2.5
_STANDARD_ERRORS = 1.3
# How much of the loss there a single feature must save.
_LEAST_SAVED = 0.5
# Without written rules: how far a shift of cost 1 usually lies from 0, its L1 penalty in those
# units, and the same spread for the factor by which the pipeline is too sure of itself.
_SPREAD, _SLIGHT_PENALTY, _SPREAD_OF_SCALE = 2.9, 0.4, 0.3
# How much such shifts may add to the loss in unseen documents before all are dropped.
_MOST_HARM = 5.0


@dataclass(frozen=True)
class Sample:
    """For each row: its features, its log odds so far, its answer, its weight and its document."""

    table: Any
    offsets: Floats
    truth: Any
    weights: Floats
    documents: Any

    def rows(self, chosen: Any) -> Sample:
        return Sample(*(values[chosen] for values in vars(self).values()))

    def right(self, shifts: Floats | float = 0.0) -> Any:
        return (self.offsets + shifts > 0) == self.truth

    def gain(self, shifts: Floats) -> float:
        return self.weights @ self.right(shifts) - self.weights @ self.right()

    def f1(self, shifts: Floats | float = 0.0) -> float:
        said = self.offsets + shifts > 0
        marked = self.weights @ said + self.weights @ self.truth
        return 2 * self.weights @ (said & self.truth) / marked if marked else 1.0

    def is_improved_by(self, shifts: Floats) -> bool:
        """In right answers, and beyond chance in F1, lest a hard flag be given up."""
        turned = self.weights * (self.offsets + shifts > 0) - self.weights * (self.offsets > 0)
        # Each document's part of the change in F1, up to a common factor.
        parts = np.bincount(self.documents, turned * (2 * self.truth - self.f1(shifts)))
        is_clear = parts.sum() > _STANDARD_ERRORS * np.linalg.norm(parts)
        return bool(is_clear and self.gain(shifts) >= _LEAST_GAIN)

    def leniency(self, shifts: Floats) -> float:
        """What to add to fitted shifts, so that a flag which is hard to get right is not given up.

        F1 is best where a flag is set from a probability of half of that F1 (Lipton et al. 2014).
        The fit itself turns at a third.
        """
        half = max(_LOWEST_F1, *(self.f1(shifts + more) for more in range(4))) / 2
        return max(0.0, -np.log(_POSITIVE_WEIGHT * half / (1 - half)) / _OFFSET_FACTOR)

    def losses(self, shifts: Floats) -> Floats:
        odds = _OFFSET_FACTOR * (self.offsets + shifts)
        return self._loss_weights * (np.logaddexp(0, odds) - self.truth * odds)

    def slopes(self, shifts: Floats) -> Floats:
        odds = _OFFSET_FACTOR * (self.offsets + shifts)
        return _OFFSET_FACTOR * self._loss_weights * (expit(odds) - self.truth)

    @property
    def _loss_weights(self) -> Floats:
        return self.weights * np.where(self.truth, _POSITIVE_WEIGHT, 1)


def validated_shifts(sample: Sample, costs: Floats) -> Floats:
    """Each feature's shift, or 0 unless it also helped where it was learnt without the document.

    `costs` multiply the penalties. Of these, the one with the best F1 on unseen documents is taken.
    """
    if sample.right().all():
        return np.zeros(len(costs))
    folds = folds_of(sample.documents, ~sample.right(), _FOLDS)
    parts = [(sample.rows(folds != n), sample.rows(folds == n), folds == n) for n in set(folds)]
    best, chosen = sample.f1(), np.zeros(len(costs))
    for penalty in _PENALTIES:
        unseen, saved = np.zeros(len(folds)), np.zeros(len(costs))
        for rest, held, rows in parts:
            shifts = _fitted(rest, _selected(rest, penalty, costs), costs)
            unseen[rows] = held.table @ shifts
            for column in np.flatnonzero(shifts):
                own = held.table[:, [column]] @ shifts[[column]]
                saved[column] += (held.losses(unseen[rows] - own) - held.losses(unseen[rows])).sum()
        if sample.is_improved_by(unseen) and sample.f1(unseen) > best:
            columns = _selected(sample, penalty, costs)
            best = sample.f1(unseen)
            chosen = _fitted(sample, columns[saved[columns] > _LEAST_SAVED], costs)
    return chosen


def supported_shifts(sample: Sample, costs: Floats) -> Floats:
    """Each feature's shift, or 0 unless a second document bears out a correction at it.

    This is for a pipeline that is often wrong. There, `validated_shifts` would wait for hundreds of
    labels, and give up far more than the few false lessons cost.
    """
    spreads = _merged(sample.table, _SPREAD / costs**2)
    shifts = _supported(sample, spreads)
    if not shifts.any():
        return shifts
    folds = folds_of(sample.documents, ~sample.right(), _FOLDS)
    unseen = np.zeros(len(folds))
    for rows in (folds == fold for fold in set(folds)):
        unseen[rows] = sample.table[rows] @ _supported(sample.rows(~rows), spreads)
    harm = (sample.losses(unseen) - sample.losses(0 * unseen)).sum()
    return shifts * (harm < _MOST_HARM)


def _supported(sample: Sample, spreads: Floats) -> Floats:
    up, down = (
        (_documents(sample, rows & ~sample.right()) >= 1) & (_documents(sample, rows) >= 2)
        for rows in (sample.truth, ~sample.truth)
    )

    def fitted(columns: Any, penalty: float) -> Floats:
        table = hstack([sample.table[:, columns], csr_array(sample.offsets[:, None])], "csr")
        ridge = np.r_[spreads[columns], _SPREAD_OF_SCALE] ** -2.0
        values = regression(
            replace(sample, table=table), ridge, np.r_[penalty / spreads[columns], 0]
        )
        shifts = np.zeros(len(spreads))
        shifts[columns] = values[:-1] / max(1 + values[-1], 0.5)
        return shifts

    shifts = fitted((up | down) & (spreads > 0), _SLIGHT_PENALTY)
    return fitted(up & (shifts > _SMALLEST_SHIFT) | down & (shifts < -_SMALLEST_SHIFT), 0)


def _merged(table: Any, spreads: Floats) -> Floats:
    """Of features at the very same rows, such as the parts of "V.a.", the widest stands for all."""
    order = np.argsort(-spreads, kind="stable")
    signatures = table.T @ np.random.default_rng(0).random(table.shape[0])
    _, firsts, groups = np.unique(signatures[order], return_index=True, return_inverse=True)
    merged = np.zeros(len(spreads))
    merged[order[firsts]] = np.bincount(groups, spreads[order] ** 2) ** 0.5
    return merged


def _documents(sample: Sample, rows: Any) -> Any:
    """For each feature, in how many documents one of these rows has it."""
    chosen = np.flatnonzero(rows)
    places = sample.documents[chosen], chosen
    shape = sample.documents.max(initial=0) + 1, len(sample.truth)
    return (csr_array((np.ones(len(chosen)), places), shape) @ sample.table > 0).sum(axis=0)


def folds_of(documents: Any, wrong: Any, count: int) -> Any:
    """Documents are dealt out by their errors, so that each fold gets some."""
    documents = np.unique(documents, return_inverse=True)[1]
    order = np.argsort(-np.bincount(documents, wrong), kind="stable")
    return (np.argsort(order) % count)[documents]


def regression(sample: Sample, ridge: Any, lasso: Any = 0.0) -> Floats:
    """A weight is a positive part less a negative one, which makes the L1 penalty smooth."""
    count, transposed = sample.table.shape[1], sample.table.T

    def cost(parts: Floats) -> tuple[float, Floats]:
        values = parts[:count] - parts[count:]
        shifts = sample.table @ values
        slope = transposed @ sample.slopes(shifts) + ridge * values
        penalty = lasso * (parts[:count] + parts[count:]) + ridge * values**2 / 2
        return sample.losses(shifts).sum() + penalty.sum(), np.r_[lasso + slope, lasso - slope]

    start = np.zeros(2 * count)
    parts = minimize(cost, start, jac=True, bounds=[(0, None)] * len(start), tol=1e-5).x
    return parts[:count] - parts[count:]


def _selected(sample: Sample, penalty: float, costs: Floats) -> Any:
    """The lasso's choice among the features that stand at errors in at least two documents."""
    lasso = _OFFSET_FACTOR * penalty * costs
    is_steep = abs(sample.table.T @ sample.slopes(np.zeros(len(sample.truth)))) > lasso
    columns = np.flatnonzero((_documents(sample, ~sample.right()) >= 2) & is_steep)
    return columns[_on(sample, columns, 0.01, lasso[columns]) != 0]


def _fitted(sample: Sample, columns: Any, costs: Floats) -> Floats:
    """Without the L1 penalty, under which few labels could never overturn a rule."""
    shifts = np.zeros(len(costs))
    shifts[columns] = _on(sample, columns, _OFFSET_FACTOR**2 * _RIDGE * costs[columns] ** 2)
    return np.where(abs(shifts) >= _SMALLEST_SHIFT, shifts, 0)


def _on(sample: Sample, columns: Any, ridge: Any, lasso: Any = 0.0) -> Floats:
    if not len(columns):
        return np.zeros(0)
    table = sample.table[:, columns]
    narrow = replace(sample, table=table)
    return regression(narrow.rows(table.sum(axis=1) > 0), ridge, lasso)
