"""How many coded concepts `find` gains from `sfda terms`, unreviewed and with a simulated reviewer.

python -m benchmarks.site_terms.accuracy CORPORA
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import typer

import sfda_spacy
from benchmarks.results import record
from benchmarks.terms import CORPORA, Note

from .corpora import CREDITS, concepts_of, half, scores, verdicts

COMMAND = "python -m benchmarks.site_terms.accuracy CORPORA"
MOST_SEEN = 10
ROWS_READ = (0, 25, 50, 100, 200, 400)

Row = dict[str, Any]


def main(corpora: Path) -> None:
    for read in (False, True):
        key, gains, curves = "read" if read else "unread", [], []
        for file, name in CORPORA.items():
            notes = half(corpora, file, read=read)
            terms = {concept: concept for concept in concepts_of(notes)}
            rows = sfda_spacy.suggest_terms([note["text"] for note in notes], terms)
            after = dict(zip(("Precision", "Recall", "F1"), scores(notes, rows), strict=True))
            gains.append({"Corpus": name, "F1 before": scores(notes, terms)[2]} | after)
            if not read:
                curves.append({"Corpus": name} | _curve(notes, rows))
        record(
            f"site-terms/{key}",
            f"Concepts found after `sfda terms`, unreviewed: the {key} half",
            _with_mean(gains),
            method="Pairs of a note and a concept, scored and halved as for [`find`](find.md). The "
            "list has one name for each concept of the half, and `sfda terms` reads that half's "
            "notes without their labels. Its weights, threshold and guards were chosen on the read "
            "halves, with one setting for all. Each concept of these lists is in some note, so "
            "expect lower precision from the added rows where your concepts are rare or absent.",
            command=COMMAND,
            credits=CREDITS,
            unseen=not read,
        )
        if curves:
            _record_curves(curves)


def _record_curves(curves: Sequence[Row]) -> None:
    record(
        "site-terms/reviewed",
        "F1 against rows read by a simulated reviewer: the unread half",
        _with_mean(curves),
        method=f"The reviewer sees at most {MOST_SEEN} proposals for a concept, the best scored. "
        "It reads those whose `keep` is no in the file's order, and then the others. It keeps a "
        "row if the coders have the concept in most notes that use it, on those words where they "
        "marked any. So it knows the corpus's conventions better than a person would, and the "
        "figures are optimistic.",
        command=COMMAND,
        credits=CREDITS,
    )


def _curve(notes: Sequence[Note], rows: Sequence[Row]) -> Row:
    proposed = [at for at, row in enumerate(rows) if row["score"] is not None]
    counts: Counter[str] = Counter()
    seen = []
    for at in sorted(proposed, key=lambda at: -rows[at]["score"]):
        counts[rows[at]["concept"]] += 1
        seen += [at] if counts[rows[at]["concept"]] <= MOST_SEEN else []
    seen.sort(key=lambda at: (rows[at]["keep"] == "yes", at))
    answers = [(at, _answer(notes, rows[at])) for at in seen]

    def after(count: int) -> float:
        changed = dict(answers[:count])
        reviewed = [row | {"keep": changed.get(at, row["keep"])} for at, row in enumerate(rows)]
        return scores(notes, reviewed)[2]

    curve = {str(count): after(count) for count in ROWS_READ}
    return curve | {"All": after(len(seen)), "Rows in all": len(seen)}


def _answer(notes: Sequence[Note], row: Row) -> str:
    pattern = re.compile(rf"\b{re.escape(row['term'])}\b", re.IGNORECASE)
    found = ((at, pattern.finditer(note["text"])) for at, note in enumerate(notes))
    uses = ((at, *match.span()) for at, matches in found for match in matches)
    if not (right := list(verdicts(notes, row["concept"], uses).values())):
        return row["keep"]
    return "yes" if mean(right) > 0.5 else "no"


def _with_mean(rows: Sequence[Row]) -> list[Row]:
    shares = [column for column, value in rows[0].items() if isinstance(value, float)]
    return [*rows, {"Corpus": "Mean"} | {one: mean(row[one] for row in rows) for one in shares}]


if __name__ == "__main__":
    typer.run(main)
