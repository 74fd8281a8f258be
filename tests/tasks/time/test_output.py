import csv
import json

import anafora
import anafora.evaluate
import pytest
import spacy
import tiny
from spacy.tokens import DocBin

from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.workflows.annotate.main import annotate

TEXT = "She fell on Thanksgiving, was seen on 3/4/2021 and fainted 20 minutes ago."
NOTE = {"id": "a", "text": TEXT, "note_date": "2021-06-16 14:30"}
VALUES = ["2020-11-26", "2021-03-04", "2021-06-16T14:10"]


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    """A time pipeline with no component for values, as `adapt` writes it."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon")
    nlp.to_disk(folder := tmp_path_factory.mktemp("time"))
    return folder


@pytest.fixture
def run(pipeline, tmp_path):
    def run(name, pipeline=pipeline, **options):
        notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [NOTE])
        annotate(pipeline, notes, tmp_path / name, **options)
        return tmp_path / name

    return run


@pytest.mark.parametrize("built_in", [{}, {"pipeline": "clinical"}])
def test_json_has_whole_expressions_counted_from_the_minute_of_writing(run, built_in):
    cues = json.loads(run("out.jsonl", **built_in).read_text())["sfda_time_cues"]
    assert [cue["start"] for cue in cues] == VALUES


def test_day_first_reaches_the_text(run):
    path = run("out.jsonl", reading=ReadOptions(day_first=True))
    assert json.loads(path.read_text())["sfda_time_cues"][1]["value"] == "2021-04-03"


def test_a_table_has_a_row_for_each_expression(run):
    rows = csv.DictReader(run("out.csv").read_text(encoding="utf-8-sig").splitlines())
    found = [row for row in rows if row["sfda_kind"] == "time_expressions"]
    assert [row["span.earliest"] for row in found] == VALUES
    assert found[0]["mention"] == "on Thanksgiving"


def test_a_docbin_has_the_cues(run):
    (doc,) = DocBin().from_disk(run("out.spacy")).get_docs(spacy.blank("en").vocab)
    assert [cue["start"] for cue in doc.user_data["._.", "sfda_time_cues", None, None]] == VALUES


@pytest.mark.parametrize("format", ["html", "brat", "anafora"])
def test_other_formats_show_the_values(run, format):
    path = run("out", format=format)
    files = [file for file in (path, *path.rglob("*")) if file.is_file()]
    assert all(value in "".join(file.read_text() for file in files) for value in VALUES)


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet", "brat", "anafora"])
def test_expressions_are_not_read_back_as_entities(run, format):
    def entities(path):
        (record,) = read_records(path, ReadOptions(), task="time", labels=True)
        return [(time.start, time.end, time.label) for time in record.times]

    name = "out" if format in ("brat", "anafora") else f"out.{format}"
    assert entities(run(name, format=format)) == entities(run("plain.jsonl"))


def test_anaforatools_follows_the_links_and_scores_spans_as_without_them(run):
    linked, plain = (
        anafora.AnaforaData.from_file(str(next(run(format, format=format).rglob("*.xml"))))
        for format in ("anafora", "anafora-spans")
    )
    (ago,) = linked.annotations.select_type("Before")
    assert ago.properties["Period"].properties["Number"].properties["Value"] == "20"
    scores = anafora.evaluate.score_data(plain, linked)
    assert scores["*", "<span>"].f1() == 1 and scores["*"].f1() == 0
