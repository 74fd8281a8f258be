"""The speed benchmark's inputs, as plain JSON lines that every peer can read.

A row is `text`, the `spans` to decide, and `gold`: the [start, end, label] that should be found.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from string import ascii_lowercase
from typing import Any

FITTED_SHARE = 0.6
NEGATED = "negated"

Row = dict[str, Any]


def write_inputs(task: str, data: Path, corpus: str, folder: Path) -> None:
    """Write the text to compress on, and the rows to measure on. They share no text."""
    from sfda_spacy.formats import read_records

    if task == "negation":
        records = list(read_records(data / "negation" / f"{corpus}.tsv", labels=True))
        cut = int(FITTED_SHARE * len(records))
        fitted, tested = records[:cut], records[cut:]
    else:
        fitted = list(read_records(data / "time/food-security/unlabelled"))
        tested = list(read_records(data / "time/food-security/dev", labels=True))
    texts = {record.text for record in tested}
    fit = [_row(record) for record in fitted if record.text not in texts]
    write_rows(folder / f"{task}-fit.jsonl", fit)
    distinct = {json.dumps([row["text"], row["spans"]]): row for row in map(_row, tested)}
    write_rows(folder / f"{task}-test.jsonl", distinct.values())


def write_corpus(data: Path, corpus: str, path: Path) -> None:
    from sfda_spacy.formats import read_records

    write_rows(path, map(_row, read_records(data / "negation" / f"{corpus}.tsv", labels=True)))


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps(row) + "\n" for row in rows)


def read_rows(path: str) -> list[Row]:
    with Path(path).open(encoding="utf-8") as stream:
        return list(map(json.loads, stream))


def without_repeats(rows: Sequence[Row]) -> Iterator[Row]:
    """The rows again and again, with a new made-up word at their end each time."""
    for turn in count():
        word = "q" + "".join(ascii_lowercase[int(digit)] for digit in str(turn))
        for row in rows:
            text = row["text"]
            at = max([len(text.rstrip(". \n")), *(span["end"] for span in row["spans"])])
            yield {"text": f"{text[:at]} {word}{text[at:]}", "spans": row["spans"]}


def joined(rows: Iterable[Row]) -> Row:
    """One document, with a paragraph for each row."""
    texts, spans, length = [], [], 0
    for row in rows:
        spans += [{key: at + length for key, at in span.items()} for span in row["spans"]]
        texts.append(row["text"])
        length += len(row["text"]) + 2
    return {"text": "\n\n".join(texts), "spans": spans}


def marked(text: str, start: int, end: int) -> str:
    return f"{text[:start]}<e> {text[start:end]} </e>{text[end:]}"


def _row(record: Any) -> Row:
    spans = record.spans or ()
    gold = [[span.start, span.end, NEGATED] for span in spans if span.negated]
    return {
        "text": record.text,
        "spans": [{"start": span.start, "end": span.end} for span in spans],
        "gold": gold + [[time.start, time.end, time.label] for time in record.times or ()],
    }
