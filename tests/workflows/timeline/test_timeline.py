import csv
import json
import re

import pytest
import spacy
import tiny
from typer.testing import CliRunner

from sfda_spacy.cli import app

TEXT = "She was admitted on 3/4/2019. She fell on 3/1/2019. No fever yesterday. She walked."
WORDS = ["admitted", "fell", "fever", "walked"]
EVENTS = [{"start": TEXT.index(word), "end": TEXT.index(word) + len(word)} for word in WORDS]
NOTE = {"id": "a", "text": TEXT, "written": "2019-05-13"}
DATED = ["--date-column", "written"]


@pytest.fixture(scope="module")
def finder(tmp_path_factory):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": word} for word in WORDS])
    nlp.to_disk(folder := tmp_path_factory.mktemp("finder"))
    return folder


@pytest.fixture
def run(tmp_path):
    def run(pipeline, notes, name, *flags, status=0):
        source = tiny.write_jsonl(tmp_path / "notes.jsonl", notes)
        words = ["timeline", pipeline, source, "--output", tmp_path / name, *flags]
        result = CliRunner().invoke(app, list(map(str, words)))
        assert result.exit_code == status, result.output
        return tmp_path / name, result.stderr if not status else str(
            result.exception
        ) + result.output

    return run


def first_line(path):
    return json.loads(path.read_text(encoding="utf-8").splitlines()[0])


def cells(note, *names):
    return [tuple(row[name] for name in names) for row in note["sfda_timeline"]["rows"]]


def test_without_a_model_dates_alone_give_the_order_and_it_says_so(run, finder):
    path, said = run(finder, [NOTE], "out.jsonl", *DATED)
    note = first_line(path)
    assert cells(note, "position", "text", "start", "negated", "order", "basis") == [
        (1, "fell", "2019-03-01", False, None, None),
        (2, "admitted", "2019-03-04", False, "after", "dates"),
        (3, "fever", "2019-05-12", True, "after", "dates"),
        (None, "walked", None, False, None, None),
    ]
    assert note["written"] == NOTE["written"] and note["sfda_timeline"]["ordered_by"] == "dates"
    assert "dates alone" in said and "built-in rules for negation and time" in said


def test_a_model_orders_the_rest_and_keeps_to_the_dates_shown(run, ordering_pipeline, tmp_path):
    careless = {"components": {"sfda_event_order": {"cues": "off", "solver": False}}}
    spacy.load(ordering_pipeline, config=careless).to_disk(tmp_path / "order")
    path, said = run(tmp_path / "order", [NOTE | {"events": EVENTS}], "out.jsonl", "--day-first")
    note = first_line(path)
    bases = {(item["head"], item["tail"]): item["basis"] for item in note["relations"]}
    assert len(bases) == 6 and [pair for pair in bases if bases[pair] == "dates"] == [(0, 1)]
    assert [start for (start,) in cells(note, "start") if start] == ["2019-01-03", "2019-04-03"]
    assert cells(note, "position") == [(1,), (2,), (3,), (4,)]
    assert "--date-column" in said and "dates alone" not in said


def test_pipelines_are_joined_in_the_right_order_whichever_comes_first(
    run, ordering_pipeline, events_pipeline
):
    notes = [{"text": "She denies cough today. He walked and the rash began."}]
    path, _ = run(ordering_pipeline, notes, "out.jsonl", "--add", events_pipeline)
    note = first_line(path)
    count = len(note["events"])
    assert count > 1 and len(note["relations"]) == count * (count - 1) // 2
    assert ("cough", True) in cells(note, "text", "negated")


def test_csv_has_a_row_an_event_and_no_formula(run, finder):
    path, _ = run(finder, [NOTE | {"id": "=1+1"}], "out.csv", *DATED)
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert [row["text"] for row in rows] == ["fell", "admitted", "fever", "walked"]
    assert (rows[2]["negated"], rows[2]["sentence"]) == ("true", "No fever yesterday.")
    assert not rows[0]["id"].startswith("=")


def test_a_bad_record_stops_the_run_or_is_skipped_on_request(run, finder, monkeypatch):
    monkeypatch.setattr("sfda_spacy.workflows.timeline.steps.MOST_EVENTS", 4)
    notes = [NOTE | {"text": TEXT + " She fell."}, NOTE | {"id": "b"}]
    path, said = run(finder, notes, "out.html", status=1)
    assert "line 1: it has 5 events" in said and not path.exists()
    path, _ = run(finder, notes, "out.html", "--on-error", "skip")
    assert re.findall(r"<h2>(\w+)", path.read_text(encoding="utf-8")) == ["b"]
    assert "--force" in run(finder, notes, "out.html", status=1)[1]


def test_mistakes_get_a_way_out(run, finder, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon")
    for name in ("one", "two"):
        nlp.to_disk(tmp_path / name)
    assert ".jsonl, .csv or .html" in run(finder, [NOTE], "out.txt", status=1)[1]
    path, said = run(tmp_path / "one", [NOTE], "out.csv", status=1)
    assert "Pass an events pipeline" in said and not path.exists()
    _, said = run(tmp_path / "one", [NOTE], "out.csv", "--add", tmp_path / "two", status=1)
    assert "both have a component for time" in said


def test_guessed_orders_lean_to_the_text_unless_told_not_to(run, ordering_pipeline):
    text = "She walked with a frame. She fell at home."
    events = [{"start": 4, "end": 10}, {"start": 29, "end": 33}]
    for weight, first in ((30, "walked"), (0, "fell")):
        notes, flags = [{"text": text, "events": events}], ("--narrative-weight", weight)
        note = first_line(run(ordering_pipeline, notes, f"{weight}.jsonl", *flags)[0])
        assert cells(note, "text")[0] == (first,) and note["relations"][0]["basis"] == "model"
