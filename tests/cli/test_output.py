"""Flags that every command with notes shares."""

import csv
import json

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from sfda_spacy.cli import COMMANDS, app

NOTES = 'id,date,text\n1,3/4/2024,"<p>No fever</p><p>Cough began yesterday</p>"\n'


@pytest.fixture
def sfda(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.csv").write_text(NOTES)
    (tmp_path / "terms.txt").write_text("fever\ncough\n")
    return lambda line: CliRunner().invoke(app, line.split())


def test_standard_output_gets_only_the_records(sfda, tmp_path):
    (tmp_path / "notes.csv").write_text(NOTES + "2,3/4/2024,Zed,well\n")
    result = sfda("convert notes.csv --output - --day-first --on-error skip")
    assert json.loads(result.stdout)["sfda_date"] == "2024-04-03"
    assert "line 3" in result.stderr and "Zed" not in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.csv", "terms.txt"]
    failed = sfda("convert notes.csv --output -")
    assert (failed.exit_code, failed.stdout) == (1, "")


def test_compact_answers_count_the_text_as_it_is_saved(sfda):
    result = sfda("annotate clinical notes.csv --terms terms.txt -o - --format csv --compact")
    rows = [row for row in csv.DictReader(result.stdout.splitlines()) if row["negated"]]
    assert [(row["start"], row["negated"], row["sentence"]) for row in rows] == [
        ("6", "true", "No fever"),
        ("18", "false", "Cough began yesterday"),
    ]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-o a.jsonl --compact", "for tables"),
        ("-o - --format brat", "is a folder"),
        ("-o - --day-first --month-first", "not both"),
    ],
)
def test_flags_that_cannot_be_served_are_refused(sfda, flags, cause):
    assert cause in sfda(f"convert notes.csv {flags}").stderr


def test_timeline_writes_parquet_and_shares_its_flag_with_the_date_column(sfda, tmp_path):
    row = {"text": "<p>Fell yesterday</p>", "date": "3/4/2024", "events": [{"start": 3, "end": 7}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    assert sfda("timeline clinical a.jsonl -o a.parquet --day-first").exit_code == 0
    [event] = pq.read_table(tmp_path / "a.parquet").to_pylist()
    assert (event["start_char"], event["start"]) == (3, "2024-04-02")


@pytest.mark.parametrize("command", ["", *(one.__name__ for one in COMMANDS)])
def test_switches_show_no_value_in_help(sfda, command):
    assert "<bool>" not in sfda(f"{command} --help").stdout
