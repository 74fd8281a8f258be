"""Section 3.4: the methods for events, beside VERB, DELEX and more training."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import spacy

from benchmarks.leaderboard.pairs import read_gold
from benchmarks.leaderboard.rows import Result
from sfda_spacy import SfdaError
from sfda_spacy.core.records import Annotation, Record

from .bench import CONTROL, SETTING, SOURCE, Bench, ShortTrials
from .findings import INTERVALS, Table, counted, difference, finding, mean_f1

TAGGER = "en_core_web_sm"
METHODS = ("ada", "liw", "instance-weighting", "daft", "daft-syn", "dapt", "self-training")
# With the thesis's name for each.
LABELLED = {
    "target-only": "TG",
    "source-and-target": "SC+TG",
    "source-then-target": "SC→TG",
    "feda": "FA",
    "multi-task": "LA",
}
# Sentences. The thesis has 1,000, and E3C has little more than 300 to offer.
MOST_LABELS = {"LitBank": 1000, "E3C": 300}
CREDITS = "Labels: TimeBank, LitBank and E3C."
_SOURCE_DOCUMENTS = 60


def runs_of(bench: Bench, pair: str, names: Sequence[str]) -> dict[str, list[Result]]:
    """With the source model's one run."""
    trials = bench.trials(pair)
    runs = {name: [trials.result(name, seed) for seed in bench.seeds] for name in names}
    return {SOURCE: [trials.result(SOURCE, 0)]} | runs


def by_parts_of_speech(trials: ShortTrials) -> dict[str, list[Result]]:
    """VERB and DELEX. With only a word's tag to go by, the best classifier is a vote by tag."""
    if not spacy.util.is_package(TAGGER):
        raise SfdaError(f"VERB and DELEX need a tagger. Run: python -m spacy download {TAGGER}")
    nlp = spacy.load(TAGGER, exclude=["parser", "ner", "lemmatizer"])
    source = read_gold(trials.pair.source, "events")
    votes = event_votes(nlp, source[:: max(1, len(source) // _SOURCE_DOCUMENTS)])
    docs = list(nlp.pipe(record.text for record in trials.gold))
    found = {}
    for name, is_event in (
        ("VERB", lambda token: token.pos_ == "VERB"),
        ("DELEX", lambda token: votes[token.tag_] > 0),
    ):
        events = [
            [Annotation(t.idx, t.idx + len(t), "EVENT") for t in d if is_event(t)] for d in docs
        ]
        answers = [r.with_layer("events", own) for r, own in zip(trials.gold, events, strict=True)]
        found[name] = [trials.header(name, 0) | trials.scores(answers)]
    return found


def event_votes(nlp: Any, records: Sequence[Record]) -> Counter[str]:
    """For each tag, its words that start an event less those that do not."""
    votes: Counter[str] = Counter()
    for record, doc in zip(records, nlp.pipe(r.text for r in records), strict=True):
        starts = {event.start for event in record.events or ()}
        for token in doc:
            votes[token.tag_] += 1 if token.idx in starts else -1
    return votes


def methods(bench: Bench) -> Iterator[Table]:
    runs, gold = {}, {}
    for pair, target in bench.event_pairs():
        trials = bench.trials(pair)
        runs[target] = bench.kept(f"tags-{pair}", partial(by_parts_of_speech, trials))
        runs[target] |= runs_of(bench, pair, (CONTROL, *METHODS))
        for name in LABELLED:
            runs[target][name] = [trials.result(name, s, MOST_LABELS[target]) for s in bench.seeds]
        gold[target] = trials.gold

    def less(name: str, other: str) -> dict[str, Any]:
        return {t: difference(own[name], own[other], gold[t]) for t, own in runs.items()}

    rows = []
    for name in ("VERB", "DELEX", SOURCE, CONTROL, *METHODS, *LABELLED):
        row: dict[str, Any] = {"System": name if name.isupper() else f"`{name}`"}
        row["System"] += ", with labels" * (name in LABELLED)
        gains = less(name, CONTROL) if name in (*METHODS, *LABELLED) else {}
        for target, own in runs.items():
            row |= {
                f"{target} F1": mean_f1(own[name]),
                f"{target}, less control": gains.get(target),
            }
        rows.append(row)
    sizes = " and ".join(f"{own[SOURCE][0]['items']['scored']:,}" for own in runs.values())
    labels = " and ".join(f"{MOST_LABELS[target]:,} sentences of {target}" for target in runs)
    paragraphs = [
        f"From TimeBank, scored on {sizes} events. The rows with labels get {labels}, drawn at "
        "random, and the others no label of the target. Figures are from "
        f"{counted(bench.seeds)}. {SETTING} {INTERVALS}",
        "`control` trains on the source data again, as `liw` does, with no weights. VERB marks "
        f"the verbs that {TAGGER} finds, without auxiliaries. DELEX marks the tags that are mostly "
        "events in a third of TimeBank. This encoder was published without a head for masked "
        "words, so `daft` and `dapt` train a new one, which handicaps them.",
        finding("DELEX beats VERB out of domain.", "DELEX less VERB", less("DELEX", "VERB")),
        finding("BERT beats DELEX, by 8 points.", "the source less DELEX", less(SOURCE, "DELEX")),
        finding("LIW gains about a point.", "`liw` less the control", less("liw", CONTROL), 0.01),
        finding("ADA gains on clinical notes.", "`ada` less the control", less("ada", CONTROL)),
        finding(
            "DAFT gains 1 to 4 points.", "`daft` less the control", less("daft", CONTROL), 0.01
        ),
        finding("DAFT-SYN loses.", "the control less `daft-syn`", less(CONTROL, "daft-syn")),
        finding(
            "with labels, SC→TG beats SC+TG on LitBank by 6 points.",
            "`source-then-target` less `source-and-target`",
            {
                t: d
                for t, d in less("source-then-target", "source-and-target").items()
                if t != "E3C"
            },
            size=0.06,
        ),
    ]
    yield Table("thesis/methods", "Methods for events (3.4)", rows, paragraphs, CREDITS)
