"""Section 2.7: gain against divergence and against labels, and what a method mends and breaks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from scipy import stats

from benchmarks.leaderboard.pairs import PUBLIC, Pair
from benchmarks.leaderboard.rows import Result
from benchmarks.published import CREDITS as CREDITS_BY_TASK
from sfda_spacy import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.divergence import compare, count_words
from sfda_spacy.evaluation.profile import words
from sfda_spacy.formats import read_records

from .bench import CONTROL, SETTING, SOURCE, Bench
from .findings import INTERVALS, Difference, Table, counted, difference, finding, mean_f1
from .methods import CREDITS, LABELLED, MOST_LABELS, runs_of

# One recipe for each of the thesis's kinds of method.
UNLABELLED = {"ada": "LA", "self-training": "PL", "dapt": "PT", "instance-weighting": "IW"}
MEASURES = {"overlap": "TVO", "kl": "KL", "jensen_shannon": "JS", "renyi": "Rényi"}
CLINICAL, LABELS = "timebank-to-e3c", (30, 100, 300)

Place = tuple[int, int, int]


def distances(pair: Pair) -> dict[str, float]:
    found = compare(
        *(count_words(read_records(p, task=pair.task)) for p in (pair.source, pair.text))
    )
    return {measure: found[measure] for measure in MEASURES}


def divergence(bench: Bench) -> Iterator[Table]:
    names = [*UNLABELLED, CONTROL]
    apart, gains, rows = [], [], []
    if len(pairs := bench.among(PUBLIC)) < 4:
        raise SfdaError("The interval of a correlation needs four pairs or more.")
    for pair in pairs:
        runs = runs_of(bench, pair, names)
        before = mean_f1(runs[SOURCE])
        apart.append(bench.kept(f"distances-{pair}", partial(distances, bench.trials(pair).pair)))
        gains.append({name: 100 * (mean_f1(runs[name]) / before - 1) for name in names})
        row = {"Pair": pair.replace("-to-", " → ")}
        row |= {title: f"{apart[-1][measure]:.2f}" for measure, title in MEASURES.items()}
        rows.append(
            row | {"Source F1": before} | {f"`{n}`": f"{gains[-1][n]:+.1f}%" for n in names}
        )

    def correlation(measure: str, name: str) -> Difference:
        found = stats.pearsonr([one[measure] for one in apart], [one[name] for one in gains])
        return Difference(found.statistic, found.confidence_interval())

    for measure, title in MEASURES.items():
        cells = {f"`{name}`": f"{correlation(measure, name).mean:+.2f}" for name in names}
        rows.append({"Pair": f"Pearson's r with {title}"} | cells)
    paragraphs = [
        f"{len(pairs)} of the leaderboard's {len(PUBLIC)} pairs. A method's cell is its change "
        f"of F1 in percent of the source's, with {counted(bench.seeds)}. TVO is the share "
        "of the target's words that the source has, and the others are in nats. The "
        "recipes stand for the thesis's loss augmentation, pseudo-labelling, pretraining and "
        f"instance weighting. {SETTING} Brackets hold the 95% interval of r. Where "
        "a method's column is like the control's, its r tells of more training and not of the "
        "method.",
        finding(
            "loss augmentation and instance weighting gain more where more words are shared "
            "(r = 0.82 and 0.87, over five pairs).",
            "r with TVO",
            {f"`{name}`": correlation("overlap", name) for name in ("ada", "instance-weighting")},
        ),
    ]
    credits = " ".join(CREDITS_BY_TASK.values())
    yield Table("thesis/divergence", "Gain against divergence (2.7.2)", rows, paragraphs, credits)


def labels(bench: Bench) -> Iterator[Table]:
    """On clinical text alone, as in the thesis."""
    trials = bench.trials(*bench.among([CLINICAL]))
    before = trials.result(SOURCE, 0)
    runs = {
        name: {n: [trials.result(name, seed, n) for seed in bench.seeds] for n in LABELS}
        for name in LABELLED
    }
    rows = [
        {"Method": f"`{name}` ({kind})"}
        | {f"{n} labels": f"{mean_f1(runs[name][n]) - before['f1']:+.3f}" for n in LABELS}
        for name, kind in LABELLED.items()
    ]

    def less(name: str, other: str, sizes: Sequence[int]) -> dict[str, Difference]:
        ours, theirs = (
            [before] if side == SOURCE else [run for size in sizes for run in runs[side][size]]
            for side in (name, other)
        )
        return {"E3C": difference(ours, theirs, trials.gold)}

    paragraphs = [
        f"F1 less that of the TimeBank model, which has {before['f1']:.3f} on E3C's "
        f"{trials.items['scored']:,} events. A label is a random sentence. Figures are from "
        f"{counted(bench.seeds)}. {SETTING} {INTERVALS}",
        finding(
            "100 labels already gain much.",
            "`source-then-target` with 100, less the source",
            less("source-then-target", SOURCE, [100]),
        ),
        finding(
            "the target's labels alone beat the same mixed with source data.",
            "TG less SC+TG, over all sizes",
            less("target-only", "source-and-target", LABELS),
        ),
        finding(
            "with few labels, loss augmentation beats feature augmentation.",
            "LA less FA, with 30 and 100",
            less("multi-task", "feda", LABELS[:2]),
        ),
    ]
    yield Table("thesis/labels", "Gain against labels (2.7.3)", rows, paragraphs, CREDITS)


def errors_of(result: Result) -> dict[Place, bool]:
    """The spans that a run has wrong, and whether each is a miss rather than a false alarm."""
    return {(r, s, e): bool(gold) for r, s, e, gold, found in result["outcomes"] if gold != found}


def changes(bench: Bench) -> Iterator[Table]:
    rows, contrasts = [], {}
    for pair, target in bench.event_pairs():
        trials = bench.trials(pair)
        before = errors_of(trials.result(SOURCE, 0))
        after = {name: errors_of(trials.result(name, 0)) for name in (CONTROL, *UNLABELLED)}
        after |= {name: errors_of(trials.result(name, 0, MOST_LABELS[target])) for name in LABELLED}
        text = partial(_text, trials.gold)
        known = trials.source_words or set()
        for name, errors in after.items():
            mended, broken = before.keys() - errors.keys(), errors.keys() - before.keys()
            row: dict[str, Any] = {"Target": target * (name == CONTROL)}
            row["Method"] = f"`{name}`" + ", with labels" * (name in LABELLED)
            for title, places, kinds in (("Mends", mended, before), ("Breaks", broken, errors)):
                misses = sum(kinds[place] for place in places)
                new = sum(not known.issuperset(words(text(place))) for place in places)
                row[title] = f"{misses} + {len(places) - misses} ({new})"
                commonest = Counter(map(text, sorted(places))).most_common(3)
                row[f"{title} most"] = ", ".join(word for word, count in commonest if count > 1)
            rows.append(row)
        # The spans with new words that only one of the two has wrong.
        wrong = after["self-training"].keys() ^ after["ada"].keys()
        new = [place for place in wrong if not known.issuperset(words(text(place)))]
        if new:
            test = stats.binomtest(sum(place not in after["ada"] for place in new), len(new))
            interval = [end - 0.5 for end in test.proportion_ci()]
            contrasts[f"{target}, of {len(new)},"] = Difference(test.statistic - 0.5, interval)
    paragraphs = [
        "Spans that the TimeBank model had wrong and a method has right, and the reverse: misses + "
        "false alarms, and in brackets those with a word that TimeBank lacks. They come from the "
        "first seed's runs of the other tables. The thesis sorted examples by reading them, and "
        "this only counts. A method that merely marks fewer words mends false alarms and makes "
        "misses, as the control does, and that alone can decide the finding below. "
        "Each run's file in WORK has the offsets of every answer.",
        finding(
            "loss augmentation copes with new technical words, and pseudo-labelling does not.",
            "of the spans with new words that just one has right, `ada`'s share less a half",
            contrasts,
        ),
    ]
    yield Table(
        "thesis/changes", "What a method mends and breaks (2.7.4)", rows, paragraphs, CREDITS
    )


def _text(gold: Sequence[Record], place: Place) -> str:
    return " ".join(gold[place[0]].text[place[1] : place[2]].lower().split())
