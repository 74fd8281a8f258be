"""How often the 95% intervals of an audit of `find` hold the truth.

    python -m benchmarks.review [--audits 500] [--record]

Each site is a simulated set of mentions whose true statuses are known. Audits are drawn and scored
by the package's own code, and a simulated reviewer reads as the page asks.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sfda_spacy.context.flags import AFFIRMED
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.evaluation import audit
from sfda_spacy.evaluation.review.figures import Judged, Unit, figures
from sfda_spacy.evaluation.review.sampling import MENTION, PATIENT, draw_audit
from sfda_spacy.workflows.query.statuses import status_figures

from .results import record, table

STOPS = (50, 150, 400)
SHEET = 200
_FOUND = np.array(["present", "historical", "absent", "possible"])
# What a mention of each of those statuses really is, if it is wrong.
_MISTAKEN = np.array(["absent", "present", "present", "absent"])


class Setting(NamedTuple):
    """`error` is the mean share of wrong mentions, and `clumped` ties those to patients."""

    name: str
    pairs: int
    concepts: int
    error: float
    clumped: bool = False


SETTINGS = (
    Setting("5 concepts, 10% wrong", 2000, 5, 0.1),
    Setting("5 concepts, 1% wrong", 2000, 5, 0.01),
    Setting("1 concept, 30% wrong", 1000, 1, 0.3),
    Setting("30 concepts, 10% wrong", 3000, 30, 0.1),
    Setting("5 concepts, errors copied through a patient's notes", 2000, 5, 0.1, True),
    Setting("3 concepts, 100 patients", 100, 3, 0.1),
)


class Site(NamedTuple):
    concepts: Any
    patients: Any
    found: Any
    true: Any

    @classmethod
    def of(cls, setting: Setting, seed: int) -> "Site":
        """Concepts are as unequal as words, and a patient has from one mention to dozens."""
        random = np.random.default_rng(seed)
        shares = 1 / np.arange(1, setting.concepts + 1)
        concepts = random.choice(setting.concepts, setting.pairs, p=shares / shares.sum())
        sizes = np.minimum(random.zipf(1.9, setting.pairs), 60)
        patients = np.repeat(np.arange(setting.pairs), sizes)
        statuses = random.choice(4, len(patients), p=[0.5, 0.12, 0.33, 0.05])
        rates = setting.error * random.uniform(0.2, 1.8, setting.concepts)[concepts[patients]]
        lots = random.random(setting.pairs)[patients] if setting.clumped else None
        is_wrong = (random.random(len(patients)) if lots is None else lots) < rates
        true = np.where(is_wrong, _MISTAKEN[statuses], _FOUND[statuses])
        return cls(concepts[patients], patients, _FOUND[statuses], true)

    def truth(self) -> dict[tuple[str, str | None], float]:
        """A listed patient has it if any mention says so in truth, also one found as absent."""
        listed, has_it = np.isin(self.found, AFFIRMED), np.isin(self.true, AFFIRMED)
        is_case = np.bincount(self.patients, has_it) > 0
        found = {("accuracy", None): np.mean(self.found == self.true)}
        for concept in (None, *np.unique(self.concepts[listed])):
            own = listed if concept is None else listed & (self.concepts == concept)
            name = None if concept is None else str(concept)
            found[MENTION, name] = has_it[own].mean()
            found[PATIENT, name] = is_case[np.unique(self.patients[own])].mean()
        return found


def in_page(site: Site, seed: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """The figures of one audit, wherever the reviewer may stop."""
    draws = draw_audit("a", site.concepts, site.patients, np.isin(site.found, AFFIRMED), seed)
    for stop in STOPS:
        read: dict[int, str] = {}
        settled = []
        for draw, mentions in draws:
            for mention in mentions:
                read[mention] = site.true[mention]
                if read[mention] in AFFIRMED:
                    break
            settled.append((draw, mentions))
            if len(read) >= stop:
                break
        units = [
            Unit(
                draw.unit,
                str(site.concepts[own[0]]),
                [Judged(site.found[n], {"": read[n]} if n in read else {}) for n in own],
                draw.size,
                draw.weight(settled[-1][0].turn),
            )
            for draw, own in settled
        ]
        yield f"Page, {stop} rows", figures(units)


def in_sheet(site: Site, seed: int) -> Iterator[tuple[str, dict[str, Any]]]:
    strata = audit.stratify(site.found.tolist(), np.zeros(len(site.found)))
    counts = np.bincount(site.patients, np.isin(site.found, AFFIRMED)).astype(int)
    drawn = audit.draw(strata, SHEET, seed)
    rows = [
        {"stratum": stratum, "sizes": list(map(len, strata)), "in_note": [site.found[n]]}
        | {"concept": str(site.concepts[n]), "of_patient": counts[site.patients[n]]}
        for n, stratum in drawn
    ]
    spans = (Annotation(0, 1, attributes={"status": site.found[n]}) for n, _ in drawn)
    predicted = [Record("x", spans=(span,)) for span in spans]
    answers = [{"": site.true[n]} for n, _ in drawn]
    yield f"Sheet, {SHEET} rows", status_figures(rows, predicted, answers, 0)


def coverage(setting: Setting, audits: int) -> list[dict[str, Any]]:
    """Every tenth audit has a new site. A concept's figures count as one each."""
    held: dict[str, dict[str, list[tuple[bool, float]]]] = defaultdict(lambda: defaultdict(list))
    for seed in range(audits):
        if seed % 10 == 0:
            site = Site.of(setting, audits + seed)
            truth = site.truth()
        for route, result in (*in_page(site, seed), *in_sheet(site, seed)):
            stated = {("accuracy", None): result["accuracy"]}
            for concept, ppv in [(None, result["ppv"]), *result["concepts"].items()]:
                stated |= {(unit, concept): figure for unit, figure in ppv.items()}
            for (kind, concept), figure in stated.items():
                if figure:
                    low, high = figure["interval"]
                    column = f"PPV by {kind}, {'each' if concept else 'all'}"
                    outcome = low <= truth[kind, concept] <= high, high - low
                    held[route]["Accuracy" if kind == "accuracy" else column].append(outcome)
    return [
        {"Site": setting.name, "Audit": route}
        | {name: "{:.3f} ({:.2f})".format(*np.mean(some, axis=0)) for name, some in columns.items()}
        for route, columns in held.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=500)
    parser.add_argument("--record", action="store_true", help="Write the figures to docs/results.")
    options = parser.parse_args()
    rows = [row for setting in SETTINGS for row in coverage(setting, options.audits)]
    print(table(rows))
    if options.record:
        record(
            "review/coverage",
            "How often a 95% interval holds the truth",
            rows,
            method=f"The share of {options.audits} simulated audits in each row, with the mean "
            'width of the interval in brackets. "All" pools the concepts, and "each" counts every '
            "concept's own interval. The sites are synthetic: concepts differ in frequency and in "
            "their share of errors, and a patient has 1 to 60 mentions. In truth a patient has a "
            "concept if any of those says so. The reviewer is never wrong, and stops after so many "
            "rows or at the audit's end.",
            command=f"python -m benchmarks.review --audits {options.audits} --record",
        )


if __name__ == "__main__":
    main()
