"""Named entities from dslim/bert-base-NER, on seven corpora.

    python -m benchmarks.entities CORPORA OUTPUT PART [--only CORPUS...] [--record]

CORPORA holds NAME.jsonl for each corpus, and label-maps.json. Every finished run leaves a file in
OUTPUT, so the same command goes on where it stopped. Half of each corpus, chosen by a hash of the
sentence's id, was not read while the settings were chosen. All scores come from that half.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from statistics import mean

from benchmarks.results import record, table

from . import parts
from .corpus import CORPORA, DOMAINS, Corpus, Row

CREDITS = (
    "Labels: WNUT-17 (Derczynski et al. 2017), the Broad Twitter Corpus (Derczynski et al. 2016) "
    "and CrossNER (Liu et al. 2021). The label maps are model-written."
)
# For each part: its corpora, its title, and its method.
PARTS = {
    "unlabelled": (
        CORPORA,
        "F1 without labels",
        "The source is dslim/bert-base-NER. The scores are fine ones, mapped to its four types. It "
        "adapts on 150 sentences or 300 tweets, and is scored on 120 or 400 others, from the half "
        "of each corpus that was not read while the settings were chosen. One run, in bfloat16.",
    ),
    "labelled": (
        DOMAINS,
        "F1 with 100 labelled sentences and the domain's own types",
        "The labels are CrossNER's training sentences, and the test is 120 sentences of the unread "
        "half. One run on two threads, in bfloat16.",
    ),
    "plain": (
        DOMAINS,
        "The same labels, against plain fine-tuning",
        "The baseline trains a new head and every layer of the source for six epochs, and takes "
        "each word's best tag.",
    ),
    "query": (
        DOMAINS,
        "F1 with 40 labelled sentences, chosen by `query` or at random",
        "They are chosen from 150, and only the output layer is fitted to them. Random is the mean "
        "of three draws, and the test is 120 sentences of the unread half. WordCover is the "
        "default for entities, and Coverage that of other tasks. It was designed with this test "
        "in view, and its lead is within the spread of the random draws.",
    ),
    "peer": (
        ["crossner-politics"],
        "`source-only` against `transformers.pipeline`",
        'The peer has aggregation_strategy="first" and the faster of the batch sizes 1 and 8. '
        "Both are timed in CPU seconds, in float32 on one thread.",
    ),
    "student": (
        ["crossner-politics", "crossner-music"],
        "The student against `transformers.pipeline`",
        "The teacher is the default recipe's pipeline, and the student learns from at most 400 "
        "unlabelled sentences. Speed is characters a CPU second on one thread, beside the peer at "
        "the faster of the batch sizes 1 and 8; the median of three turns. The student's shape "
        "was chosen on other sentences of these corpora. One seed. It is fitted on 319 sentences "
        "of politics, and on only 176 of music.",
    ),
}


def with_mean(rows: list[Row]) -> list[Row]:
    figures = [key for key, value in rows[0].items() if isinstance(value, float)]
    means = {key: mean(row[key] for row in rows) for key in figures}
    return [*rows, {"Corpus": "Mean"} | means] if len(rows) > 1 else rows


def headline(part: str, rows: list[Row]) -> list[Row]:
    if part != "unlabelled":
        return []
    job = f"Entities F1, no labels: mean of {len(rows) - 1} corpora"
    figures = {"Source model": rows[-1]["Source model"], "sfda_spacy": rows[-1]["default"]}
    return [{"Job and test data": job} | figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("part", choices=list(PARTS))
    parser.add_argument("--only", nargs="+", choices=CORPORA)
    parser.add_argument("--record", action="store_true", help="write the table to the results")
    args = parser.parse_args()
    names, title, method = PARTS[args.part]
    measure = getattr(parts, args.part)
    corpora = [Corpus(name, args.corpora, args.output / name) for name in args.only or names]
    rows = with_mean([{"Corpus": corpus.name} | measure(corpus) for corpus in corpora])
    print(table(rows))
    if args.record:
        only = f" --only {' '.join(args.only)}" if args.only else ""
        command = f"python -m benchmarks.entities CORPORA OUTPUT {args.part}{only}"
        texts: Row = {"method": method, "command": command, "credits": CREDITS}
        record(f"entities/{args.part}", title, rows, headline=headline(args.part, rows), **texts)


if __name__ == "__main__":
    main()
