"""From the corpora as published to the shared task's formats."""

import shutil
from pathlib import Path

from defusedxml import ElementTree

from benchmarks.leaderboard.pairs import read_gold
from sfda_spacy.core.console import say

from .common import replacing, write

_NEGATION = {"negex": "hospital-notes", "e3c": "case-reports", "bionlp": "abstracts"}
_EVENTS = {"timebank": "timeml", "litbank": "conll", "e3c": "e3c"}
# The labels correct the spelling of this document's name.
_TIMEML_NAMES = {"nyt_20130321_sarkozy": "nyt_20130321_sarcozy"}


def prepare(published: Path, output: Path) -> None:
    """Write marked TSV files for negation, Anafora folders for time, and JSONL for events."""
    from sfda_spacy.formats import write_records

    with replacing(output) as corpus:
        for format, name in _NEGATION.items():
            negation(published, format, corpus / f"{name}.tsv")
        news(published, corpus / "news")
        food_security(published, corpus / "food-security")
        for name, format in _EVENTS.items():
            records = read_gold(published / name, "events", format)
            write_records(records, corpus / f"{name}.jsonl", "jsonl")
            say(f"{name}: converted {sum(len(r.events or ()) for r in records):,} events.")


def negation(published: Path, format: str, output: Path) -> None:
    from sfda_spacy.formats import ReadOptions
    from sfda_spacy.workflows.convert import convert

    source = published / format
    if format == "negex":
        (source,) = source.iterdir()
    count = convert(source, output, format="marked", reading=ReadOptions(format=format))
    say(f"{output.stem}: converted {count:,} records.")


def news(published: Path, output: Path) -> None:
    shutil.copytree(published / "news-labels", output)
    for document in output.glob("*/*"):
        name = _TIMEML_NAMES.get(document.name, document.name)
        timeml = ElementTree.parse(published / "news-text" / document.parent.name / f"{name}.tml")
        # The gold offsets count all the text between the tags, the header's included.
        write(document / document.name, "".join(timeml.getroot().itertext()).encode())


def food_security(published: Path, output: Path) -> None:
    shutil.copytree(published / "food-security-text", output / "unlabelled")
    shutil.copytree(published / "food-security-labels", output / "dev")
    for document in (output / "dev").iterdir():
        shutil.copy(output / "unlabelled" / document.name / document.name, document)
