"""The wordings at which a site's labels depart from a pipeline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Any

import numpy as np

from sfda_spacy.core.passages import dedup_key
from sfda_spacy.rules.induced.context import LINE_BREAK, spelt
from sfda_spacy.rules.induced.conventions import Setting, Wording
from sfda_spacy.rules.induced.flags import Flags, Table
from sfda_spacy.rules.induced.schema import ConventionEntry

from .regression import Sample, supported_shifts, validated_shifts
from .wordings import wording_table

# Beside written rules: two to learn a convention from, and one to check it on.
_FEWEST_CORRECTIONS = 3
# By whether the pipeline has written rules: how many corrections to each confirmation a sheet may
# well hold, and how many right rows are taken to have been passed over for each further one.
# Conventions come more easily without rules, and so need more counterweight.
_USUAL_CORRECTIONS, _PASSED_OVER = {True: 0.175, False: 3.0}, {True: 5.7, False: 20}
# Without written rules, unlabelled rows always weigh so much, to show which wordings are alike.
_LEAST_UNLABELLED = 15
# Rows are worded alike if they share so many tokens before the mention and after it.
_ALIKE_BEFORE, _ALIKE_AFTER = 2, 1


@dataclass(frozen=True)
class Rows:
    """Mentions, and for each flag the pipeline's log odds and the label, or NaN without one."""

    settings: Sequence[Setting]
    odds: Table
    truth: Table
    documents: Any
    has_rules: bool

    @property
    def labelled(self) -> Any:
        return ~np.isnan(self.truth).all(axis=1)

    @property
    def corrected(self) -> Any:
        return (self.truth == (self.odds <= 0)).any(axis=1)

    @property
    def passed_over(self) -> int:
        """How many right rows a person must have read and left, to find so many wrong ones.

        Unlabelled rows stand in for these. Otherwise corrections alone would show that the pipeline
        is always wrong.
        """
        wrong, right = self.corrected.sum(), (self.labelled & ~self.corrected).sum()
        unexplained = wrong - right * _USUAL_CORRECTIONS[self.has_rules]
        least = 0 if self.has_rules else _LEAST_UNLABELLED
        return max(least, round(unexplained * _PASSED_OVER[self.has_rules]))

    def sample(self, table: Any, flag: int, weights: Any) -> Sample:
        """An unlabelled row has the pipeline's answer. Rows of no weight are left out."""
        odds, truth = self.odds[:, flag], self.truth[:, flag]
        answers = np.where(self.labelled, truth == 1, odds > 0)
        counts = (weights > 0) & ~(self.labelled & np.isnan(truth))
        return Sample(table, odds, answers, weights, self.documents).rows(counts)


def learn_conventions(rows: Rows, flags: Flags, allowed: Collection[str]) -> list[ConventionEntry]:
    """Their words are among `allowed`, and never those of the mention."""
    weights = _weights(rows)
    counts = Counter(w for one in compress(rows.settings, rows.corrected) for w in one.wordings)
    fewest, fit = (
        (_FEWEST_CORRECTIONS, validated_shifts) if rows.has_rules else (1, supported_shifts)
    )
    usable = {w for w, n in counts.items() if n >= fewest and _is_allowed(w, allowed)}
    if not usable:
        return []
    found = (
        one.wordings if weight else {} for one, weight in zip(rows.settings, weights, strict=True)
    )
    keys, table, costs = wording_table(found, usable)
    entries = []
    for at, flag in enumerate(flags.names):
        sample = rows.sample(table, at, weights)
        shifts = fit(sample, costs).clip(-20, 20).round(1).tolist()
        label = flags.ranking[flag]
        entries += [
            ConventionEntry(
                words=spelt(words.split()), place=place, reach=reach, label=label, shift=shift
            )
            for ((place, words), reach), shift in zip(keys, shifts, strict=True)
            if shift
        ]
    return sorted(entries, key=lambda entry: -abs(entry.shift))


def _weights(rows: Rows) -> Any:
    """Labels in one sentence share its weight in part, as one slip can be behind them all.

    An unlabelled row that is worded just as a corrected one says nothing for the pipeline.
    """
    sentences = [dedup_key(setting.instance.context) for setting in rows.settings]
    counts = Counter(compress(sentences, rows.labelled))
    own = np.array([counts[sentence] or 1 for sentence in sentences]) ** -0.5
    frames = list(map(_frame, rows.settings))
    doubted = set(compress(frames, rows.corrected))
    share = min(1, rows.passed_over / max(1, (~rows.labelled).sum()))
    return np.where(rows.labelled, own, [share * (frame not in doubted) for frame in frames])


def _frame(setting: Setting) -> tuple[str, ...]:
    words, _, _, first, stop = setting.context
    return setting.section, *words[:first][-_ALIKE_BEFORE:], "", *words[stop:][:_ALIKE_AFTER]


def _is_allowed(wording: Wording, allowed: Collection[str]) -> bool:
    """Two common words in a row could be a name, so the pair must be common too."""
    place, text = wording
    words = text.split(" ")
    if place == "section":
        return True
    pairs = [spelt(pair) for pair in pairwise(words) if "".join(pair).isalpha()]
    return LINE_BREAK not in words and all(part in allowed for part in (*words, *pairs))
