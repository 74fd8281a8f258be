import json

import pytest
import spacy
import tiny
from sheets import filled, read_labelled, rows_of, save

from benchmarks.simulation.loop import simulate
from sfda_spacy import SfdaError, adapt, evaluate
from sfda_spacy.adaptation.criteria.strategies import BUILT_IN, NEED_SOURCE
from sfda_spacy.core.task import get_task
from sfda_spacy.formats import read_records
from sfda_spacy.workflows.query.choosing import panel_of
from sfda_spacy.workflows.query.main import query

TEXT = "She {denies} rash. He\r\nwalked and the cough began."


@pytest.fixture(scope="module")
def nlp(events_pipeline):
    return spacy.load(events_pipeline)


def events_in(sheet):
    (record,) = read_labelled(sheet, "events")
    assert {event.label for event in record.events} <= {"EVENT"} and record.times is None
    return [record.text[event.start : event.end] for event in record.events]


@pytest.mark.parametrize("format", ["xlsx", "csv"])
def test_sheet_takes_marks_without_a_type(nlp, tmp_path, format):
    sheet = tmp_path / f"sheet.{format}"
    query(nlp, tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": TEXT}]), sheet)
    assert read_labelled(sheet, "events") == []
    (row,) = rows_of(sheet)
    assert "{began}" in row["events"]

    def read(**cells):
        return events_in(save(sheet, [row | cells]))

    assert "began" in read(label="done")
    marked = row["text"].replace("denies", "{denies}").replace("He walked", "{He walked|event}")
    assert read(events=marked) == ["denies", "He\r\nwalked"]
    assert read(events=row["text"], label="done") == []
    with pytest.raises(SfdaError, match="row 2: the events cell differs.*each event as {word}"):
        read(events=row["text"].replace("rash", "{rash"))
    with pytest.raises(SfdaError, match="row 2: an entity's type is unknown"):
        read(events=row["text"].replace("rash", "{rash|Year}"))
    with pytest.raises(SfdaError, match="for the events task"):
        read_labelled(save(sheet, [row]), "time")


def test_jsonl_sheet_takes_offsets_in_any_order_and_adapt_trains_on_it(
    nlp, events_checkpoint, events_data, tmp_path
):
    sheet = tmp_path / "sheet.jsonl"
    query(nlp, tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": TEXT}]), sheet)
    (row,) = rows_of(sheet)
    assert row["events"] is None and "began" in events_in(save(sheet, [row | {"events": "done"}]))
    with pytest.raises(SfdaError, match="line 1: .*outside its text"):
        events_in(save(sheet, [row | {"events": [{"start": 5, "end": 500}]}]))
    spans = [{"start": 13, "end": 17}, {"start": 5, "end": 11}]
    assert events_in(save(sheet, [row | {"events": spans}])) == ["denies", "rash"]
    run = adapt("events", events_data, tmp_path / "out", model=events_checkpoint, labelled=sheet)
    assert run["labelled"] == 1


@pytest.mark.parametrize("strategy", [*BUILT_IN, *NEED_SOURCE])
def test_every_strategy_serves_events(nlp, events_data, time_data, tmp_path, strategy):
    source = time_data if strategy in NEED_SOURCE else None
    assert (
        query(nlp, events_data, tmp_path / "a.csv", strategy=strategy, source=source, size=3) == 3
    )


def test_event_rules_do_not_vote_against_every_event(nlp, events_data):
    task = get_task("events")
    instances = task.instances(next(read_records(events_data)))
    (scores,) = panel_of(task, [nlp]).rules.predict(instances)
    assert scores.probs[:, 1].max() > 0.5


def test_audit_of_everything_equals_the_scores_on_whole_notes(nlp, events_data, tmp_path):
    notes = [json.loads(line) for line in events_data.read_text().splitlines()]
    distinct = {note["text"]: note | {"events": note["events"][1:]} for note in notes}
    data = tiny.write_jsonl(tmp_path / "gold.jsonl", distinct.values())
    result = evaluate(nlp, filled(nlp, data, tmp_path / "a.jsonl", "events", strategy="audit"))
    assert result["audit"]["labels"] == len(distinct)
    assert 0 < result["f1"] == pytest.approx(evaluate(nlp, data)["f1"]) and result["f1"] < 1


def test_simulation_labels_events_and_hands_a_source_to_those_that_read_it(
    events_data, events_checkpoint, events_pipeline, time_data, tmp_path
):
    settings = {"model": events_checkpoint, "start": events_pipeline, "budgets": [3]}
    with pytest.raises(SfdaError, match="--source"):
        simulate("events", events_data, tmp_path, strategies=["daq-cc"], **settings)
    points = simulate(
        "events", events_data, tmp_path, strategies=["daq-cc"], source=time_data, **settings
    )
    assert points[-1]["f1"] > 0.8
    assert all(
        record.events for record in read_labelled(tmp_path / "daq-cc-3.labels.jsonl", "events")
    )


def test_ordering_is_refused(events_data, tmp_path):
    ordering = spacy.blank("en")
    ordering.add_pipe("sfda_event_order")
    with pytest.raises(SfdaError, match="cannot ask about the order"):
        query(ordering, events_data, tmp_path / "a.csv")


@pytest.mark.parametrize("strategy", ["default", "audit"])
def test_a_pipelines_own_events_are_the_mentions_of_a_negation_sheet(nlp, tmp_path, strategy):
    both = spacy.blank("en")
    both.add_pipe("sfda_events", source=nlp)
    both.add_pipe("sfda_negation_cues", config={"span_groups": ["sfda_events"]})
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": "There is no rash today."}])
    query(both, notes, tmp_path / "sheet.csv", task="negation", strategy=strategy)
    assert [row["text"] for row in rows_of(tmp_path / "sheet.csv")] == [
        "> There is no [[rash]] today."
    ]
