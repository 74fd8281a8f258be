"""SCATE's entities and links in Anafora output.

    python -m benchmarks.time.scate TIME_CORPORA TIMEML_CORPORA [--record]

The shared task's labels have spans and types, and no properties. So anaforatools scores the spans
and types of the linked files, and checks their properties against SCATE's schema. What the links
mean is tested on TimeML: another program evaluates them, and the result is compared with the TIMEX3
value. The schema and that program are in `pip install --no-deps timenorm-py==0.1.0`.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import anafora
import anafora.evaluate
import anafora.validate
import timenorm

from benchmarks.results import record, table
from benchmarks.time import is_held_out
from benchmarks.time.timeml import read
from sfda_spacy.core.docs import TIME_CUES
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import write_records
from sfda_spacy.tasks.time.component import shaped
from sfda_spacy.temporal.lexicon import TimeLexicon

LEXICON = TimeLexicon.load()
SCHEMA = files("timenorm") / "resources/linking_configure/timenorm-schema.xml"


def linked(text: str, day: str | None = None) -> Any:
    """The Anafora XML that `sfda annotate` writes for a text."""
    times = tuple(Annotation(one.start, one.end, one.label) for one in LEXICON.find(text).entities)
    found = Record(text, "note", times=times, date=day, extra={TIME_CUES: []})
    with TemporaryDirectory() as folder:
        write_records([shaped(found, "anafora", False)], Path(folder), "anafora")
        return anafora.AnaforaData.from_file(str(next(Path(folder).rglob("*.xml"))))


def entities(folder: Path) -> dict[str, Any]:
    scores, counts = anafora.evaluate.Scores(), Counter()
    schema = anafora.validate.Schema.from_file(str(SCHEMA))
    for path in sorted(folder.rglob("*.TimeNorm.gold.completed.xml")):
        found = linked(path.with_name(path.parent.name).read_bytes().decode())
        gold = anafora.AnaforaData.from_file(str(path))
        scores.update(anafora.evaluate.score_data(gold, found)["*", "<span>"])
        counts.update(all=len(list(found.annotations)), invalid=len(schema.errors(found)))
    valid = 1 - counts["invalid"] / counts["all"]
    return {"Corpus": folder.name, "Entity F1": scores.f1(), "Valid properties": valid}


def meanings(name: str, records: Iterable[Record]) -> dict[str, Any]:
    """Of the TIMEX3s that name a day, a month or a year, how many do the links put there?"""
    counts: Counter[str] = Counter()
    for note in records:
        for gold in note.times or ():
            if re.fullmatch(r"\d{4}(-\d\d){0,2}", value := gold.extra["value"]):
                middles = _middles(note.text[gold.start : gold.end], note.date)
                right = any(middle.startswith(value) for middle in middles)
                counts.update(all=1, placed=bool(middles), right=right)
    return {
        "Corpus": name,
        "Dates that links place": counts["placed"] / counts["all"],
        "Of those, right": counts["right"] / counts["placed"],
    }


def _middles(text: str, day: str) -> list[str]:
    written = timenorm.Interval.of(*date.fromisoformat(day).timetuple()[:3])
    try:
        found = timenorm.from_xml(linked(text, day).xml, {(None, None): written})
    except RuntimeError:
        return []
    placed = [one for one in found if getattr(one, "start", None) and getattr(one, "end", None)]
    return [(one.start + (one.end - one.start) / 2).isoformat() for one in placed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("time", type=Path, help="Holds news/ and food-security/.")
    parser.add_argument("timeml", type=Path, help="Holds TimeBank/ and AQUAINT/.")
    parser.add_argument("--record", action="store_true", help="Write the results page.")
    arguments = parser.parse_args()
    rows = [entities(arguments.time / name) for name in ("news", "food-security")]
    paths = [path for path in sorted(arguments.timeml.rglob("*.tml")) if is_held_out(path.stem)]
    rows.append(meanings("TimeML, unread third", map(read, paths)))
    print(table(rows))
    if arguments.record:
        record(
            "time/links",
            "SCATE's entities and links, by rules",
            rows,
            method="Entity F1 is the `<span>` row of anaforatools on files with links. These "
            "labels have no properties, so the links cannot be scored against them. Instead they "
            "are checked against SCATE's schema, and timenorm-py evaluates those of each TimeML "
            "date. A bare *Friday* is not placed, as SCATE would need an operator that no "
            "word expresses.",
            command="python -m benchmarks.time.scate time/ timeml/ --record",
            credits="Labels: SemEval-2021 Task 10, TempEval-3.",
            unseen=False,
        )


if __name__ == "__main__":
    main()
