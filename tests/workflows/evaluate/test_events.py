"""Events and their order, alone and in one pipeline."""

import json

import pytest
import spacy
import tiny
from spacy.language import Language
from tiny_events import event_notes
from typer.testing import CliRunner

from sfda_spacy import SfdaError, evaluate
from sfda_spacy.cli import app
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.evaluation.tables import as_text
from sfda_spacy.workflows.judging import without_labels

TEXT = "She fell and woke."
EVENTS = [{"start": 4, "end": 8}, {"start": 13, "end": 17}]
TIMEML = (
    '<TimeML><TEXT>She <EVENT eid="e1">walked</EVENT> <TIMEX3 type="DATE">today</TIMEX3> and the '
    'cough <EVENT eid="e2">began</EVENT>.</TEXT></TimeML>'
)


@pytest.fixture(scope="module")
def tagger(events_pipeline):
    return spacy.load(events_pipeline)


@pytest.fixture(scope="module")
def orderer(ordering_pipeline):
    return spacy.load(ordering_pipeline)


@pytest.fixture(scope="module")
def combined(tagger, orderer):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon")
    nlp.add_pipe("sfda_events", source=tagger)
    nlp.add_pipe("sfda_negation_cues")
    nlp.add_pipe("sfda_event_order", source=orderer)
    return nlp


def test_event_scores_come_with_errors_and_vocabulary(tagger, tmp_path):
    notes = event_notes(20, seed=1)
    notes[0]["events"].pop()
    (tmp_path / "words.txt").write_text("reports denies walked began")
    result = evaluate(
        tagger,
        tiny.write_jsonl(tmp_path / "gold.jsonl", notes),
        compare=tagger,
        errors=tmp_path / "errors.jsonl",
        source_vocabulary=tmp_path / "words.txt",
    )
    errors = [json.loads(line) for line in (tmp_path / "errors.jsonl").read_text().splitlines()]
    assert result["gold"] == sum(len(note["events"]) for note in notes)
    assert 0.5 < result["f1"] < 1 and result["comparison"]["gain"]["f1"] == 0
    assert len(errors) == result["gold"] + result["predicted"] - 2 * result["correct"]
    assert 0 < result["vocabulary"]["out"]["gold"] < result["gold"]
    assert "Scores for events, on 20 documents" in as_text(result)


def test_neither_labels_nor_the_direction_of_links_are_shown():
    events = tuple(Annotation(**event, negated=True, extra={"class": "STATE"}) for event in EVENTS)
    gold = Record(TEXT, spans=events, events=events, relations=(Relation(1, 0, "before", 1.0),))
    assert without_labels(gold, "events") == Record(TEXT)
    bare = tuple(Annotation(**event) for event in EVENTS)
    assert without_labels(gold, "ordering") == Record(
        TEXT, events=bare, relations=(Relation(0, 1),)
    )


def test_order_is_scored_beside_the_majority_and_its_consistency(orderer, ordering_data):
    result = evaluate(orderer, ordering_data)
    assert result["f1"] > result["majority"]["f1"]
    counts = result["consistency"]
    assert counts["documents"] == counts["consistent_documents"] == result["resampled"]["count"]
    assert "Always answering" in as_text(result) and "documents are consistent" in as_text(result)


def test_a_combined_pipeline_orders_the_gold_events_and_not_its_own(combined, tmp_path):
    events = [{"start": 0, "end": 3}, {"start": 9, "end": 12}]
    note = {"text": TEXT, "events": events, "relations": [{"head": 0, "tail": 1, "label": "after"}]}
    note["spans"] = [EVENTS[0] | {"negated": False}]
    result = evaluate(combined, tiny.write_jsonl(tmp_path / "gold.jsonl", [note]))
    assert list(result["tasks"]) == ["ordering", "events", "negation"]
    assert (result["predicted"], result["tasks"]["events"]["correct"]) == (1, 0)
    assert len(combined.pipe_names) == 4


def test_a_combined_pipeline_leaves_out_what_the_gold_lacks(combined, negation_data, tmp_path):
    assert "tasks" not in evaluate(combined, negation_data)
    (tmp_path / "a.tml").write_text(TIMEML)
    result = evaluate(combined, tmp_path / "a.tml")
    assert result["task"] == "events" and "tasks" not in result


def test_other_components_see_no_order_label(orderer, ordering_data):
    seen = []

    @Language.component("test_evaluate_order_spy")
    def spy(doc):
        seen.append(str(doc.user_data))
        return doc

    nlp = spacy.blank("en")
    nlp.add_pipe("test_evaluate_order_spy")
    nlp.add_pipe("sfda_event_order", source=orderer)
    assert evaluate(nlp, ordering_data) == evaluate(orderer, ordering_data)
    assert seen and not any("before" in data or "after" in data for data in seen)


def test_a_bad_link_stops_unless_it_is_skipped(ordering_pipeline, tagger, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "a.tml").write_text(TIMEML)
    links = tmp_path / "links.tsv"
    links.write_text("a\te1\te2\tb\na\te1\te9\tb\n")
    command = ["evaluate", ordering_pipeline, tmp_path / "docs", "--links", links, "--json"]
    stopped = CliRunner().invoke(app, list(map(str, command)))
    assert stopped.exit_code == 1 and "line 2" in stopped.stderr
    skipped = CliRunner().invoke(app, [*map(str, command), "--on-error", "skip"])
    result = json.loads(skipped.stdout)
    assert (result["gold"], [row["line"] for row in result["skipped"]]) == (1, [2])
    assert "line 2" in skipped.stderr
    with pytest.raises(SfdaError, match="--on-error"):
        evaluate(tagger, links, on_error="ignore")
