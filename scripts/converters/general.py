"""The corpora that are not clinical: named entities, EQUATE, and the tests of Recognizers-Text."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from sfda_spacy.formats import ReadOptions, read_records

from .rows import Row, Rows, expecting, json_lines

# CoNLL-2003's type for the types of WNUT-17, BTC and CrossNER. It would not mark any other.
CONLL_TYPES = {
    "PER": "PER person musicalartist politician researcher scientist writer",
    "LOC": "LOC location astronomicalobject country",
    "ORG": "ORG organisation academicjournal band corporation group magazine politicalparty "
    "university",
    "MISC": "misc album award book conference creative-work election event poem product "
    "programlang song theory",
}


def entities(files: Sequence[Path], corpus: str) -> Rows:
    """The sentences of CoNLL files. BTC's "@" is joined to its handle."""
    for path in files:
        records = read_records(path, ReadOptions(format="conll"), labels=True, task="entities")
        for number, record in enumerate(records):
            spans: list[Row] = []
            for item in record.layers["entities"]:
                start = item.start
                if spans and record.text[spans[-1]["start"] : start].strip() == "@":
                    start = spans.pop()["start"]
                spans.append({"start": start, "end": item.end, "label": item.label})
            # The benchmark halves a corpus by these ids.
            yield {"id": f"{corpus}-{path.stem}-{number}", "text": record.text, "spans": spans}


def label_map(rows: list[Row]) -> dict[str, str | None]:
    coarse = {fine: name for name, types in CONLL_TYPES.items() for fine in types.split()}
    return {span["label"]: coarse.get(span["label"]) for row in rows for span in row["spans"]}


def equate(files: Sequence[Path]) -> Rows:
    for path in files:
        with expecting(path, "EQUATE's JSON lines"):
            for number, pair in enumerate(json_lines(path)):
                texts = {"premise": pair["sentence1"], "hypothesis": pair["sentence2"]}
                yield {"id": f"{path.stem.lower()}-{number}", **texts, "label": pair["gold_label"]}


def recognizers(files: Sequence[Path]) -> Rows:
    """The tests of a specification that have a reference time, and values for all expressions."""
    (path,) = files
    with expecting(path, "a specification of Recognizers-Text"):
        for number, test in enumerate(json.loads(path.read_bytes())):
            now = re.match(r"(.{10})T(.{8})", test.get("Context", {}).get("ReferenceDateTime", ""))
            times = list(map(_expression, test["Results"]))
            if now and all(time["values"] for time in times):
                when = {"date": now[1], "time": now[2]}
                yield {"id": f"recognizers-{number}", "text": test["Input"], **when, "times": times}


def _expression(result: Row) -> Row:
    readings = (result.get("Resolution") or {}).get("values", [])
    kept = ("timex", "value", "start", "end", "Mod")
    return {
        "start": result["Start"],
        "end": result["End"] + 1,
        "type": result["TypeName"].rpartition(".")[2],
        "values": [{key.lower(): one[key] for key in kept if key in one} for one in readings],
    }
