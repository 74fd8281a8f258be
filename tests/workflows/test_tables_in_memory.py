import json
from datetime import date
from pathlib import Path

import narwhals as nw
import nbformat
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tiny

import sfda_spacy
from sfda_spacy import SfdaError

COLUMNS = {
    "note_id": [1, 2, 3],
    "mrn": ["007", "007", "008"],
    "note_date": [date(2021, 6, 16), None, date(2021, 7, 1)],
    "note_text": ["No fever.", "Has fever.", None],
}
KINDS = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}


@pytest.fixture(scope="module")
def clinical():
    return sfda_spacy.load("clinical")


def rows(table):
    return nw.from_native(table).rows(named=True)


@pytest.mark.parametrize("kind", KINDS)
def test_find_gives_back_the_kind_of_table_that_it_got(kind, clinical):
    notes = KINDS[kind](COLUMNS)
    table = sfda_spacy.find(notes, terms=["fever"], per="patient", pipeline=clinical)
    assert type(table) is type(notes)
    assert [(r["mrn"], r["status"], r["n_absent"]) for r in rows(table)] == [("007", "present", 1)]
    empty = sfda_spacy.find(notes, terms=["rash"], per="patient", pipeline=clinical)
    assert nw.from_native(empty).columns == nw.from_native(table).columns
    assert not rows(empty)


@pytest.mark.parametrize("kind", KINDS)
def test_annotate_gives_back_the_kind_of_table_that_it_got(kind, clinical):
    notes = KINDS[kind](COLUMNS)
    table = sfda_spacy.annotate(clinical, notes, terms=["fever"])
    assert type(table) is type(notes)
    found = [
        (r["mrn"], r["negated"], r["sentence"]) for r in rows(table) if r["mention"] == "fever"
    ]
    assert found == [("007", True, "No fever."), ("007", False, "Has fever.")]


def test_named_index_and_a_single_column_are_read(clinical):
    notes = pd.DataFrame(COLUMNS).set_index("note_id").iloc[1:]
    assert list(sfda_spacy.find(notes, ["fever"], pipeline=clinical).note_id) == ["2"]
    assert list(sfda_spacy.find(notes.note_text, ["fever"], pipeline=clinical).note_id) == ["2"]


def test_strings_and_dicts_give_the_lines_of_a_file(negation_pipeline, tmp_path):
    notes = [{"text": "She denies fever.", "ward": {"a": 1}}, {"text": "She reports fever."}]
    (tmp_path / "terms.txt").write_text("fever")
    source, output = tiny.write_jsonl(tmp_path / "in.jsonl", notes), tmp_path / "out.jsonl"
    assert sfda_spacy.annotate(negation_pipeline, source, output, terms=tmp_path / "terms.txt") == 2
    found = sfda_spacy.annotate(negation_pipeline, [notes[0], notes[1]["text"]], terms=["fever"])
    assert found == [json.loads(line) for line in output.read_text().splitlines()]
    assert [record["spans"][0]["negated"] for record in found] == [True, False]


def test_adapt_and_evaluate_take_tables_and_lists(negation_checkpoint, tmp_path):
    texts = [text.replace("<e> ", "").replace(" </e>", "") for _, text in tiny.marked_rows(30)]
    options = {"model": negation_checkpoint, "recipe": "source-only", "terms": tiny.FINDINGS}
    for name, notes in (("list", texts), ("table", pl.DataFrame({"text": texts}))):
        assert sfda_spacy.adapt("negation", notes, tmp_path / name, **options)["records"] == 30
    gold = [{"text": "She denies rash.", "spans": [{"start": 11, "end": 15, "negated": True}]}]
    for labels in (gold, pd.DataFrame(gold), pl.DataFrame(gold), pa.Table.from_pylist(gold)):
        assert sfda_spacy.evaluate(tmp_path / "table/model", labels)["correct"] == 1


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ("Zyxquist has fever. " * 40, "Put a single note in a list"),
        (7, "is a int"),
        (["No fever.", 7], "row 2"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "same name"),
    ],
)
def test_bad_notes_are_refused_unquoted(notes, message, clinical):
    with pytest.raises(SfdaError, match=message) as caught:
        sfda_spacy.annotate(clinical, notes, terms=["fever"])
    assert "Zyxquist" not in str(caught.value)


def test_example_notebook_runs(tmp_path, monkeypatch):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/cohort.ipynb", 4)
    nbformat.validate(notebook)
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert names["cohort"] == ["0007"]
    assert len(names["note_nlp"]) == len(names["mentions"])
