"""How often `status` and "has it" are right, with intervals, and how well reviewers agree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaincinv

from sfda_spacy.context.flags import AFFIRMED
from sfda_spacy.core.console import table

from .sampling import MENTION, PATIENT

# The answers beside the statuses.
WRONG_CONCEPT, UNSURE = "wrong_concept", "unsure"
_TAIL = 0.025

Figure = dict[str, Any]


class Judged(NamedTuple):
    """A mention's status, or None if the pipeline does not find it, and each reviewer's answer."""

    status: str | None
    answers: Mapping[str, str]


class Unit(NamedTuple):
    """A sampled mention, or a patient's mentions of a concept, of which there should be `size`."""

    unit: str
    concept: str
    mentions: Sequence[Judged]
    size: int = 1
    weight: float = 1.0

    def has_it(self) -> bool | None:
        """Whether each reviewer who came to an end affirmed a mention. None if nobody did."""
        verdicts = []
        for reviewer in {name for mention in self.mentions for name in mention.answers}:
            own = [mention.answers.get(reviewer, UNSURE) for mention in self.mentions]
            is_affirmed = any(answer in AFFIRMED for answer in own)
            if is_affirmed or (len(own) >= self.size and UNSURE not in own):
                verdicts.append(is_affirmed)
        return all(verdicts) if verdicts else None


def figures(units: Sequence[Unit]) -> dict[str, Any]:
    """Where reviewers differ, the pipeline counts as wrong."""
    right: list[tuple[bool, float]] = []
    affirmed: dict[tuple[str | None, str], list[tuple[bool, float]]] = defaultdict(list)
    for unit in units:
        if (has_it := unit.has_it()) is None:
            continue
        statuses = [mention.status for mention in unit.mentions]
        if unit.unit == MENTION and statuses[0] is not None:
            answers = set(unit.mentions[0].answers.values()) - {UNSURE}
            right.append((answers == {statuses[0]}, unit.weight))
        if any(status in AFFIRMED for status in statuses):
            affirmed[None, unit.unit].append((has_it, unit.weight))
            affirmed[unit.concept, unit.unit].append((has_it, unit.weight))

    def ppv(concept: str | None) -> dict[str, Figure | None]:
        return {kind: proportion(affirmed.get((concept, kind), [])) for kind in (MENTION, PATIENT)}

    concepts = sorted({concept for concept, _ in affirmed if concept is not None})
    return {
        "accuracy": proportion(right),
        "ppv": ppv(None),
        "concepts": {concept: ppv(concept) for concept in concepts},
    }


def proportion(sample: Sequence[tuple[bool, float]]) -> Figure | None:
    """The weighted share that is true, with the 95% interval of Korn and Graubard (1998).

    That is Clopper and Pearson's, for as many equal rows as the weighted ones are worth. Unlike a
    bootstrap, it does not shrink to a point when every row is right.

    >>> [round(end, 3) for end in proportion([(True, 1.0)] * 30)["interval"]]
    [0.884, 1.0]
    """
    if not sample:
        return None
    outcomes, weights = np.array(sample, dtype=float).T
    share = float(np.average(outcomes, weights=weights))
    weights = weights / weights.sum()
    worth = 1 / np.sum(weights**2)
    if 0 < share < 1:
        worth = min(worth, share * (1 - share) / np.sum((weights * (outcomes - share)) ** 2))
    true, false = share * worth, (1 - share) * worth
    low = betaincinv(true, false + 1, _TAIL) if share > 0 else 0
    high = betaincinv(true + 1, false, 1 - _TAIL) if share < 1 else 1
    counts = {"right": int(outcomes.sum()), "read": len(sample)}
    return {"value": share, "interval": [float(low), float(high)], **counts}


def agreement(answers: Sequence[Mapping[str, str]]) -> list[dict[str, Any]]:
    """Cohen's kappa for each two reviewers, on the rows that both answered."""
    found = []
    for pair in combinations(sorted({name for row in answers for name in row}), 2):
        given = ([row.get(name, UNSURE) for name in pair] for row in answers)
        if both := [(one, other) for one, other in given if UNSURE not in (one, other)]:
            has_it = [(one in AFFIRMED, other in AFFIRMED) for one, other in both]
            found.append(
                {
                    "reviewers": list(pair),
                    "rows": len(both),
                    "same": sum(one == other for one, other in both),
                    "kappa": _kappa(both),
                    "kappa_has_it": _kappa(has_it),
                }
            )
    return found


def _kappa(pairs: Sequence[tuple[object, object]]) -> float | None:
    """None where both gave one and the same answer throughout, which chance explains."""
    first, second = (Counter(column) for column in zip(*pairs, strict=True))
    chance = sum(first[answer] * second[answer] for answer in first) / len(pairs) ** 2
    same = sum(one == other for one, other in pairs) / len(pairs)
    return (same - chance) / (1 - chance) if chance < 1 else None


def remarks(answers: Sequence[Mapping[str, str]], learnt: int) -> list[str]:
    """What a reader of the figures must know about the rows behind them."""
    said = []
    if learnt:
        said.append(f"Left out {learnt:,} rows that the pipeline learnt from.")
    if unsure := sum(set(row.values()) == {UNSURE} for row in answers):
        said.append(
            f"Left out {unsure:,} rows marked unsure. If the pipeline is wrong on those, the "
            "figures are too high."
        )
    if any(len(set(row.values()) - {UNSURE}) > 1 for row in answers):
        said.append("Where the reviewers differ, the pipeline counts as wrong.")
    return [
        *said,
        "Sensitivity is not measured: a mention in a wording that the term list lacks is never "
        "found, so no reviewer saw it.",
    ]


def as_lines(result: Mapping[str, Any]) -> Iterator[str]:
    review = result["review"]
    basis = "a random audit of" if review["random"] else "a table with"
    yield f"From {basis} {review['rows']:,} reviewed rows, with 95% intervals"
    yield from _scores(result)
    for pair in result["agreement"]:
        kappa, has_it = (
            "undefined" if pair[name] is None else f"{pair[name]:.3f}"
            for name in ("kappa", "kappa_has_it")
        )
        yield (
            f"\n{' and '.join(pair['reviewers'])} gave the same answer on {pair['same']:,} of "
            f'{pair["rows"]:,} rows. Cohen\'s kappa is {kappa}, and {has_it} for "has it" alone.'
        )
    if reviewed := result.get("as_reviewed"):
        yield "\nThe run that was reviewed"
        yield from _scores(reviewed)
    if comparison := result.get("other"):
        yield "\nThe other pipeline"
        yield from _scores(comparison)
    yield from ("", *result["caveats"])


def _scores(result: Mapping[str, Any]) -> Iterator[str]:
    yield f"Accuracy of status: {_shown(result['accuracy'])}"
    yield '\nPositive predictive value of "has it" (present or historical)'
    rows = [*result["concepts"].items(), ("All concepts", result["ppv"])]
    cells = ([name, _shown(ppv[MENTION]), _shown(ppv[PATIENT])] for name, ppv in rows)
    yield table(["Concept", "By mention", "By patient"], cells, "left")


def _shown(figure: Figure | None) -> str:
    if figure is None:
        return "-"
    low, high = figure["interval"]
    return f"{figure['value']:.3f} ({low:.3f} to {high:.3f}), {figure['read']:,} read"
