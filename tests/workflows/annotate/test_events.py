import json
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from sfda_spacy.cli import app
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.inference import annotate_records

TEXT = "She denies fever today. He reports cough at night."
GIVEN = (Annotation(0, 3, "EVENT"), Annotation(11, 16, "EVENT"), Annotation(35, 40, "EVENT"))
TIMEML = """<TimeML>She <EVENT eid="e1">fell</EVENT>, <EVENT eid="e2">called</EVENT> and
<EVENT eid="e3">waited</EVENT>.</TimeML>"""


@pytest.fixture(scope="module")
def combined(events_checkpoint, ordering_checkpoint):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_events", config={"checkpoint": {"name": str(events_checkpoint)}})
    for factory in ("sfda_negation_cues", "sfda_time_lexicon", "sfda_time_cues"):
        nlp.add_pipe(factory)
    nlp.add_pipe("sfda_event_order", config={"checkpoint": {"name": str(ordering_checkpoint)}})
    nlp.initialize()
    return nlp


@pytest.fixture
def run(combined, tmp_path, monkeypatch):
    """Run `sfda annotate` with all components, or with those named."""
    monkeypatch.chdir(tmp_path)

    def run(name, content, *flags, only=None, output="out.jsonl"):
        nlp = spacy.blank("en")
        for component in only or combined.pipe_names:
            nlp.add_pipe(component, source=combined)
        nlp.to_disk("model")
        Path(name).write_text(content)
        arguments = ["annotate", "model", name, "--output", output, *flags]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


def written():
    return json.loads(Path("out.jsonl").read_text())


def both_ways(nlp, records):
    """The answers, which must be the same with documents and without."""
    slow = list(annotate_records(nlp, records))
    with nlp.select_pipes(disable="sfda_time_cues"):
        assert list(annotate_records(nlp, records)) == [replace(item, extra={}) for item in slow]
    return slow


def test_raw_text_gives_negated_events_in_order(run):
    result = run("a.csv", f"text,seen\n{TEXT},13.03.2024\n", "--date-column", "seen")
    row = written()
    events = {TEXT[event["start"] : event["end"]]: event for event in row["events"]}
    assert (events["fever"]["negated"], events["fever"]["cue"]) == (True, "denies")
    assert events["cough"]["negated"] is False
    assert len(row["relations"]) == len(events) * (len(events) - 1) // 2
    assert "2024-03-13" in json.dumps(row["sfda_time_cues"])
    assert "spans" not in row and "No mention" not in result.stderr


def test_event_that_is_also_a_mention_is_not_doubled(combined):
    (record,) = both_ways(combined, [Record(TEXT, spans=(Annotation(11, 16, "PROBLEM"),))])
    assert [(span.label, span.negated) for span in record.spans] == [("PROBLEM", True)]
    assert [event.negated for event in record.events if event.start == 11] == [True]


def test_given_events_are_kept_only_where_their_order_is_asked(combined):
    unasked = Record(TEXT, events=GIVEN, date="2024-03-13")
    found, kept = both_ways(combined, [unasked, replace(unasked, relations=(Relation(2, 0),))])
    assert found.events[0].start == TEXT.index("denies")
    assert [event.start for event in kept.events] == [0, 11, 35]
    assert [(link.head, link.tail, bool(link.label)) for link in kept.relations] == [(2, 0, True)]


def test_links_pick_the_pairs_and_events_keep_their_ids(run):
    Path("links.tsv").write_text("a\te3\te1\na\te1\te8\n")
    run("a.tml", TIMEML, "--links", "links.tsv", "--on-error", "skip")
    assert [event["eid"] for event in written()["events"]] == ["e1", "e2", "e3"]
    assert [(link["head"], link["tail"]) for link in written()["relations"]] == [(2, 0)]
    assert json.loads(Path("out.jsonl.rejects.jsonl").read_text())["line"] == 2
    result = run("a.tml", TIMEML, "--links", "links.tsv", "--force", output="links.tsv")
    assert "would overwrite the input" in result.stderr


def test_ordering_alone_keeps_what_an_earlier_run_said_of_the_events(run):
    events = [{"start": 11, "end": 16, "negated": True, "score": 0.5}, {"start": 35, "end": 40}]
    run("a.jsonl", json.dumps({"text": TEXT, "events": events}), only=["sfda_event_order"])
    assert events[0].items() <= written()["events"][0].items()
    assert len(written()["relations"]) == 1


def test_ordering_without_events_is_refused(run):
    result = run("a.txt", TEXT, only=["sfda_event_order"])
    assert result.exit_code == 1 and "has no events to put in order" in result.stderr
    assert not Path("out.jsonl").exists()


def test_events_pipeline_passes_other_answers_on(run):
    given = {"text": TEXT, "spans": [{"start": 11, "end": 16, "negated": True}], "events": "none"}
    run("a.jsonl", json.dumps(given), only=["sfda_events"])
    assert (written()["spans"], written()["input_events"]) == (given["spans"], "none")


def test_record_that_cannot_be_ordered_is_named(run, monkeypatch):
    monkeypatch.setattr("sfda_spacy.tasks.ordering.labeller.MOST_EVENTS", 1)
    result = run("a.jsonl", '{"text": ""}\n' + json.dumps({"text": TEXT}))
    assert "a.jsonl, line 2: it has" in result.stderr


def test_record_that_cannot_be_ordered_is_skipped_on_request(run, monkeypatch):
    monkeypatch.setattr("sfda_spacy.tasks.ordering.labeller.MOST_EVENTS", 1)
    long = json.dumps({"text": TEXT, "events": [{"start": 0, "end": 3}, {"start": 4, "end": 10}]})
    flags, only = ("--on-error", "skip", "--force"), ["sfda_event_order"]
    result = run("a.jsonl", long + '\n{"text": "", "id": "kept"}', *flags, only=only)
    assert "Skipped 1 bad record" in result.stderr and "records: 1," in result.stderr
    assert written()["id"] == "kept"
    reject = json.loads(Path("out.jsonl.rejects.jsonl").read_text())
    assert (reject["file"], reject["line"]) == ("a.jsonl", 1) and "at most 1" in reject["cause"]
    result = run("a.jsonl", long, *flags, only=only)
    assert result.exit_code == 1 and "refused every record" in result.stderr
