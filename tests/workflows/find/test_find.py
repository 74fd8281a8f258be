import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from sfda_spacy import SfdaError, load
from sfda_spacy.cli import app
from sfda_spacy.formats import ReadOptions
from sfda_spacy.workflows.find.main import find

EXAMPLE = Path(__file__).parents[3] / "assets" / "example"
NOTES, TERMS = EXAMPLE / "notes.csv", EXAMPLE / "terms.csv"


@pytest.fixture(scope="module")
def clinical():
    return load("clinical")


@pytest.fixture
def run(tmp_path, clinical):
    def run(notes=NOTES, terms=TERMS, ending="csv", **options):
        if isinstance(notes, str):
            (tmp_path / "notes.csv").write_text(notes)
            notes = tmp_path / "notes.csv"
        output = tmp_path / f"found.{ending}"
        find(notes, terms, output, force=True, **{"pipeline": clinical} | options)
        text = output.read_text(encoding="utf-8-sig")
        return list(csv.DictReader(text.splitlines(True))) if ending == "csv" else text

    return run


def test_patient_gets_the_strongest_status_with_its_counts_and_sentence(run):
    rows = {(row["patient_id"], row["concept"]): row for row in run(per="patient")}
    row = rows["P1", "Pneumonia"]
    assert (row["status"], row["note_id"]) == ("present", "N2")
    assert row["sentence"] == "The film confirms pneumonia."
    assert [row[f"n_{n}"] for n in ("mentions", "notes", "present", "possible")] == list("3321")
    assert {c: row["status"] for (p, c), row in rows.items() if p == "P3"} == {
        "Venous thrombosis": "possible",
        "Hypertension": "present",
        "Smoking": "absent",
        "Fever": "absent",
    }


def test_note_has_a_row_for_each_concept(run):
    rows = [(row["concept"], row["status"]) for row in run(per="note") if row["note_id"] == "N8"]
    assert rows == [("Pneumonia", "historical"), ("Diabetes", "historical")]


def test_mention_has_its_place_cue_and_flags(run):
    [row] = run("MRN,text\n007,Well. FH: no fevers.\n", ["fever"])
    wanted = {"MRN": "007", "note_id": "1", "concept": "fever", "mention": "fevers", "start": "13"}
    wanted |= {"status": "other_person", "cue": "FH:", "negated": "true", "historical": "false"}
    assert {key: row[key] for key in wanted} == wanted


def test_offsets_count_the_markup_of_a_note(run):
    note = "<html><body><p>Denies <b>fever</b>.</p></body></html>"
    [row] = run(f"text\n{note}\n")
    assert (note[int(row["start"]) : int(row["end"])], row["sentence"]) == (
        "fever",
        "Denies fever.",
    )


def test_patient_column_can_be_named_and_may_be_the_id_too(run):
    notes = "who,text\nA,Fever.\nB,No fever.\nA ,No fever.\n"
    for options in ({}, {"reading": ReadOptions(id_column="who")}):
        rows = run(notes, per="patient", patient_column="who", **options)
        assert [(row["who"], row["n_mentions"]) for row in rows] == [("A", "2"), ("B", "1")]


@pytest.mark.parametrize(
    ("notes", "options", "message"),
    [
        ("text\nFever.\n", {"per": "patient"}, "--patient-column"),
        ("mrn,text\n1,Fever.\n,Fever.\n", {"per": "patient"}, "line 3: .*patient"),
        ("mrn,text\n1,Fever.\n", {"patient_column": "who"}, 'no column named "who".*mrn'),
        ("text\nFever.\n", {"per": "ward"}, "--per"),
        ("text\nFever.\n", {"ending": "spacy"}, "writes one of"),
        ("text\nFever.\n", {"rules": ["site.yml"]}, "--rules"),
        ("text\nFever.\n", {"terms": None, "pipeline": "clinical"}, "--terms"),
        ("text\nFever.\n", {"pipeline": spacy.blank("en")}, "no component"),
    ],
)
def test_mistake_is_named_and_nothing_is_written(run, tmp_path, notes, options, message):
    with pytest.raises(SfdaError, match=message):
        run(notes, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.csv"]


def test_no_match_gives_a_header_and_a_warning(run, tmp_path, capsys):
    assert run("mrn,text\n1,Well.\n", per="patient") == []
    assert "mrn,concept" in (tmp_path / "found.csv").read_text()
    assert "No term was found" in capsys.readouterr().err


def test_text_stays_text_in_a_spreadsheet(run):
    assert not run("text\n=1+1 denies fever\n")[0]["sentence"].startswith("=")


def test_negation_pipeline_decides_negation_and_the_rules_the_rest(run, tmp_path):
    (tmp_path / "mine.yml").write_text("before: [nix]\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_negation_cues", config={"rules": [str(tmp_path / "mine.yml")]})
    rows = run("text\nNix fever. Her son has fever. No fever.\n", pipeline=nlp)
    assert [row["status"] for row in rows] == ["absent", "other_person", "present"]


def test_entity_rulers_id_is_the_concept(run):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": "gout", "id": "C0018099"}])
    nlp.add_pipe("sfda_assertion_cues")
    [row] = run("text\nPossible gout.\n", None, pipeline=nlp)
    assert (row["concept"], row["status"]) == ("C0018099", "possible")


def test_command_needs_no_model_and_takes_site_rules(tmp_path):
    (tmp_path / "site.yml").write_text("sections:\n  past_history:\n    flag: none\n")
    output = tmp_path / "found.jsonl"
    arguments = ["find", NOTES, "--terms", TERMS, "--rules", tmp_path / "site.yml", "-o", output]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    rows = map(json.loads, output.read_text().splitlines())
    assert [row["status"] for row in rows if row["mention"] == "HTN"] == ["present"]


def test_default_gives_what_clinical_does_and_imports_neither_spacy_nor_torch(run, tmp_path):
    arguments = ", ".join(repr(str(path)) for path in (NOTES, TERMS, tmp_path / "default.csv"))
    script = f"import sys, sfda_spacy; sfda_spacy.find({arguments}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"spacy", "torch"} & set(modules)
    run()
    assert (tmp_path / "default.csv").read_bytes() == (tmp_path / "found.csv").read_bytes()


@pytest.mark.parametrize("per", ["mention", "note"])
def test_row_says_which_term_matched_and_how(run, per):
    notes = "text\nNo pain or swelling of the knee. The tumour is HER2 negative. Has gout.\n"
    rows = run(notes, ["knee pain", "HER2-", "gout"], per=per)
    assert {(row["term"], row["match"], row["status"]) for row in rows} == {
        ("knee pain", "shared_head", "absent"),
        ("HER2-", "sign", "present"),
        ("gout", "exact", "present"),
    }
