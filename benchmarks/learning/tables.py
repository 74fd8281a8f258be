"""The tables of the finished runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import mean
from typing import Any

from ..results import record, table
from .corpora import PAIRS

Found = Mapping[tuple[str, str], Sequence[Mapping[str, Any]]]

_COMMAND = "python -m benchmarks.learning CORPORA --output RESULTS"
_CREDITS = "Labels: E3C, NegEx, BioNLP 2013 Cancer Genetics and SemEval-2021 Task 10."
_RECIPES = ("source-only", "rules-only", "rule-free", "default")
_CHANGES = {
    "Fell by over 0.01": (-1, -0.01),
    "Between": (-0.01, 0.03),
    "Rose by over 0.03": (0.03, 1),
}


def scores(found: Found, pairs: Sequence[str], variants: Sequence[str], key: str) -> list[dict]:
    """The mean of each variant's runs, and their number if there are several."""

    def cell(runs: Sequence[Mapping[str, Any]]) -> str:
        return f"{mean(run[key] for run in runs):.3f}" + (f" ({len(runs)})" if runs[1:] else "")

    shown = [v for v in variants if any((pair, v) in found for pair in pairs)]
    return [
        {"Source → target": pair.replace("--", " → ")}
        | {f"`{v}`": cell(found[pair, v]) if (pair, v) in found else "" for v in shown}
        for pair in pairs
        if any((pair, variant) in found for variant in shown[1:])
    ]


def with_costs(found: Found, pairs: Sequence[str]) -> list[dict]:
    pairs = [pair for pair in pairs if (pair, "default") in found]
    rows = scores(found, pairs, _RECIPES, "held_out")
    for row, pair in zip(rows, pairs, strict=True):
        whole = [mean(run["f1"] for run in found[pair, v]) for v in ("source-only", "default")]
        row["Whole corpus"] = "{:.3f} → {:.3f}".format(*whole)
        row["Calibration error"] = max(run["calibration_error"] for run in found[pair, "default"])
    return rows


def verdicts(found: Found) -> list[dict]:
    """Every verdict against the true change in F1, on the whole corpus that the run read."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in _CHANGES}
    for (pair, variant), runs in found.items():
        judged = variant != "source-only"
        for run in runs if judged and (pair, "source-only") in found else ():
            change = run["f1"] - found[pair, "source-only"][0]["f1"]
            name = next(n for n, (low, high) in _CHANGES.items() if low <= change <= high)
            if run["verdict"] != "no-comparison":
                counts[name][run["verdict"]] += 1
    outcomes = ("better", "unclear", "unchanged", "worse", "broken")
    return [
        {"True F1": name, "Runs": count.total()} | {f"`{o}`": count[o] for o in outcomes}
        for name, count in counts.items()
    ]


def headline(found: Found, names: Mapping[str, str]) -> list[dict]:
    columns = {"Source model": "source-only", "Rules alone": "rules-only", "sfda_spacy": "default"}
    return [
        {"Job and test data": name}
        | {title: mean(run["held_out"] for run in found[pair, v]) for title, v in columns.items()}
        for pair, name in names.items()
        if all((pair, variant) in found for variant in columns.values())
    ]


def show(found: Found, hardware: str | None) -> None:
    """Print the tables, and record them if it is said what they were measured on."""
    shared = (
        "F1 on the half of the documents that was held out while settings were chosen. Adaptation "
        "reads the whole corpus without labels. A figure is one run, or the mean of as many seeds "
        "as its brackets say, and a recipe without a figure was not run."
    )
    ablated = ("source-only", "default", "no-training", "no-induction", "teacher")
    sections: dict[str, dict[str, Any]] = {
        "learning/default": {
            "title": "English",
            "rows": with_costs(found, PAIRS),
            "method": f"{shared} The written rules were made with these corpora at hand. Those for "
            "food-security include the pack `sfda.time.agriculture.v1`, which is not a default: "
            "without it, expect less.",
            "unseen": False,
            "headline": headline(
                found,
                {
                    "news--food-security": "Time F1: news → food-security",
                    "hospital-notes--case-reports": "Negation F1: hospital-notes → case-reports",
                },
            ),
        },
        "learning/ablation": {
            "title": "What each step adds",
            "rows": scores(found, PAIRS[:-1], ablated, "f1"),
            "method": "F1 on the whole corpus, of `default` with one thing changed. An empty "
            "cell was not run, and neither was a change without a column.",
            "unseen": False,
        },
        "verdict/truth": {
            "title": "The verdict beside the true change",
            "rows": verdicts(found),
            "method": "Every run without labels, those meant to do harm included: "
            "English rules forced on each corpus, and thresholds of 0.02 and 0.98. "
            "The change is against the source model, on the whole corpus.",
            "unseen": False,
        },
    }
    for key, section in sections.items():
        if section["rows"]:
            print(f"\n{section['title']}\n\n{table(section['rows'])}")
            if hardware:
                section["method"] += f" {hardware}"
                record(key, **section, command=_COMMAND, credits=_CREDITS)
