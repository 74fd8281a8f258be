"""Layers and attributes that a plugin declares."""

import json
from dataclasses import replace
from types import SimpleNamespace

import catalogue
import pytest

from sfda_spacy.core import registry
from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Layer, Record, Relation
from sfda_spacy.formats import read_records, write_records

LAYERS = {
    "grading": Layer("spans", "sfda_mentions", "mention", {"severe": bool, "side": str}, True),
    "dosing": Layer("doses", "my_doses", "dose", {"amount": float, "range": list}, hint="Ask."),
    "switching": Layer("switches", "my_switches", "switch", links="doses"),
    "triage": Layer(
        "urgency", "", "answer", {"label": str, "odds": dict}, True, texts=("ask", "reply")
    ),
}
DOSES = (
    Annotation(9, 13, "Low", attributes={"amount": 5.0, "range": [1, 2]}),
    Annotation(19, 23, "High", attributes={"amount": 9.5}),
)
NOTE = Record(
    "No rash; 5 mg then 9 mg.",
    "a",
    layers={
        "spans": (
            Annotation(3, 7, "P", negated=True, attributes={"severe": False, "side": "far left"}),
        ),
        "doses": DOSES,
        "switches": (Relation(0, 1, "raised"),),
    },
)
PAIR = Record(
    "Fever?\nNone.",
    "b",
    extra={"ask": "Fever?", "reply": "None."},
    attributes={"label": "low", "odds": {"low": 0.75}},
)
WHOLE = ["jsonl", "csv", "xlsx", "parquet", "spacy"]


@pytest.fixture(autouse=True)
def plugin():
    for name, layer in LAYERS.items():
        registry.tasks.register(name, func=lambda layer=layer: SimpleNamespace(layer=layer))
    yield
    for name in LAYERS:
        del catalogue.REGISTRY["spacy", "sfda_tasks", name]


@pytest.fixture
def again(tmp_path):
    def again(record, format, **reading):
        path = tmp_path / f"a.{format}"
        write_records([record], path, format)
        return next(read_records(path, **reading))

    return again


@pytest.mark.parametrize("format", [*WHOLE, "brat"])
def test_layers_links_and_attributes_round_trip(again, format):
    assert again(NOTE, format, labels=None) == NOTE


@pytest.mark.parametrize("format", [*WHOLE, "brat"])
def test_a_tasks_own_answers_stay_unread_without_labels(again, format):
    span = again(NOTE, format, task="grading").spans[0]
    assert (span.attributes, span.extra) == ({}, {})
    dosing = again(NOTE, format, task="dosing")
    assert "doses" not in {**dosing.layers, **dosing.extra}
    assert again(NOTE, format, task="switching").layers["switches"] == (Relation(0, 1),)


def test_conll_holds_one_layer_with_its_attributes(again):
    record = Record("5 mg a day", layers={"doses": (replace(DOSES[0], start=0, end=4),)})
    assert again(record, "conll", task="dosing", labels=True) == record


@pytest.mark.parametrize("format", WHOLE)
@pytest.mark.parametrize("task", ["triage", None])
def test_record_with_two_texts_round_trips(again, format, task):
    assert again(PAIR, format, task=task, labels=True) == PAIR
    assert again(PAIR, format, task=task) == replace(PAIR, attributes={})


def test_pairs_are_written_without_a_text(again, tmp_path):
    again(PAIR, "jsonl"), again(PAIR, "csv")
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {
        "id": "b",
        **PAIR.extra,
        **PAIR.attributes,
    }
    assert (tmp_path / "a.csv").read_text().startswith("id,ask,reply,odds,label,")


def test_table_of_pairs_as_people_save_it(read):
    [record] = read(
        "a.csv",
        "Pairs\nID;Ask;REPLY;Gold\nb;Fever?;None.;low\n",
        task="triage",
        label_column="gold",
    )
    assert record == replace(PAIR, attributes={"label": "low"})
    with pytest.raises(RecordError, match="ask and reply"):
        read("a.jsonl", '{"text": "Fever?"}', task="triage")


def test_flags_are_read_from_a_users_own_table(read):
    [record] = read(
        "a.csv", "text,mention,Severe\nBad rash,rash,yes\n", task="grading", labels=True
    )
    assert record.spans[0].attributes == {"severe": True}


def test_labelled_spans_are_gold_for_a_task_that_finds_spans(read):
    line = json.dumps({"text": "5 mg", "spans": [{"start": 0, "end": 4, "label": "Low"}]})
    assert read("a.jsonl", line, task="dosing")[0].layers == {"doses": (Annotation(0, 4, "Low"),)}
    with pytest.raises(SfdaError, match="has no dosing labels. Ask."):
        read("a.jsonl", '{"text": "5 mg"}', task="dosing", labels=True)


def test_users_column_named_like_an_attribute_is_renamed_only_beside_it(again):
    plain = Record("No rash", spans=(Annotation(3, 7),), extra={"side": "B"})
    assert again(plain, "csv", labels=None) == plain
    both = again(replace(NOTE, extra={"side": "B"}), "csv", labels=None)
    assert (both.extra, both.spans) == ({"input_side": "B"}, NOTE.spans)


@pytest.mark.parametrize("format", ["csv", "spacy", "brat"])
def test_layer_that_no_task_declares_is_kept(again, format):
    record = Record("Plan: rest", "a", layers={"parts": (Annotation(0, 4, "plan"),)})
    assert again(record, format, labels=None) == record


def test_page_shows_every_layer_and_answer(tmp_path):
    write_records([NOTE, PAIR], tmp_path / "a.html", "html")
    page = (tmp_path / "a.html").read_text()
    for shown in ("negated, side: far left", "High, amount: 9.5", "<td>raised<td>", "label: low"):
        assert shown in page
