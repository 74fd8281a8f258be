"""F1 of `clinical` for each flag, beside medspaCy's and that of adapted pipelines.

    python -m benchmarks.assertion.accuracy CORPORA PEERS/medspacy/bin/python --run RUN [--record]

RUN is the folder that `python -m benchmarks.assertion.adapt` wrote. It and the peer's Python may be
left out, but not with --record, which writes the tables to the results.
"""

from __future__ import annotations

import json
from pathlib import Path
from statistics import mean
from typing import Annotated, Any

import typer

from benchmarks.results import record
from benchmarks.results import table as markdown
from sfda_spacy.context.flags import AFFIRMED, status_of

from .corpora import CREDITS, SCORED, Answers, ask, ask_medspacy, is_unread, rows_of

COMMAND = "python -m benchmarks.assertion.accuracy CORPORA PEERS/medspacy/bin/python --run RUN"
PEER, RULES, ADAPTED = "medspaCy", "`clinical`", "Adapted"


def f1(flag: str, rows: list[dict[str, Any]], answers: Answers, unread: bool) -> tuple[float, int]:
    """The score, and the number of gold mentions that have the flag."""
    pairs = [
        (span[flag], found.get(flag, status_of(found) not in AFFIRMED))
        for row, spans in zip(rows, answers, strict=True)
        if is_unread(row["id"]) or not unread
        for span, found in zip(row["spans"], spans, strict=True)
        if flag in span
    ]
    gold, given = map(sum, zip(*pairs, strict=True))
    return 2 * sum(map(all, pairs)) / (gold + given), gold


def main(
    corpora: Path,
    peer: Annotated[str, typer.Argument()] = "",
    run: Path | None = None,
    records: Annotated[bool, typer.Option("--record")] = False,
) -> None:
    if records and not (peer and run):
        raise typer.BadParameter("--record needs the peer's Python and --run.")
    rows = {name: rows_of(corpora, name) for name, _ in SCORED}
    systems = {}
    if peer:
        systems[PEER] = {name: ask_medspacy(Path(peer), rows=held) for name, held in rows.items()}
    systems[RULES] = {name: ask("clinical", held) for name, held in rows.items()}
    if run:
        systems[ADAPTED] = json.loads((run / "answers.json").read_text(encoding="utf-8"))
    for unread in (True, False):
        systems = {name: found for name, found in systems.items() if unread or name != ADAPTED}
        table = []
        for name, flag in SCORED:
            scores = {s: f1(flag, rows[name], found[name], unread) for s, found in systems.items()}
            row = {"Corpus and flag": f"{name}, {flag}", "With the flag": scores[RULES][1]}
            table.append(row | {system: score for system, (score, _) in scores.items()})
        means = {system: mean(row[system] for row in table) for system in systems}
        table.append({"Corpus and flag": "Mean"} | means)
        print(f"{'Unread' if unread else 'All'} documents\n{markdown(table)}\n")
        if records:
            _record(table, means, unread)


def _record(table: list[dict[str, Any]], means: dict[str, float], unread: bool) -> None:
    headline = {
        "Job and test data": "Assertion F1: mean over four corpora",
        "Other": f"{means[PEER]:.3f} (medspaCy)",
        "Rules alone": means[RULES],
        "sfda_spacy": means.get(ADAPTED),
    }
    method = (
        "The two fifths of each corpus's documents that were set aside before any rule was "
        "written. Some flags have few mentions there, and the three hypothetical ones, which were "
        "read afterwards, have no cue. medspaCy 1.3.1 has ConText and its sectionizer. The "
        "adapted pipeline is one run of the default recipe, with seed 0 and no label, on 600 "
        "mentions of the four corpora together (`python -m benchmarks.assertion.adapt`). Its "
        "source is distilroberta-base, trained for negation on the hospital notes. It changed no "
        "flag but negation, and none of these scores."
    )
    whole = (
        "All documents. The NegEx kit's rows are single sentences, so their section is often lost, "
        "and it counts social history as past. The sample notes' labels often call a relative's "
        "disease affirmed, which counts against both systems."
    )
    record(
        f"assertion/{'unread' if unread else 'all'}",
        "F1 by flag" if unread else "F1 by flag, on whole corpora",
        table,
        method=method if unread else whole,
        command=COMMAND,
        credits=CREDITS,
        unseen=unread,
        headline=[headline] if unread else (),
    )


if __name__ == "__main__":
    typer.run(main)
