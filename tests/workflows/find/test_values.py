import csv
import json
import sqlite3

import pandas as pd
import pytest

import sfda_spacy
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.workflows.timeline.main import timeline

TERMS = [
    {"term": "heart failure", "concept": "HF"},
    {"term": "ejection fraction", "concept": "EF", "unit": "%"},
    {"term": "LVEF", "concept": "EF"},
    {"term": "warfarin", "concept": "Warfarin"},
    {"term": "weight", "concept": "Weight", "unit": "kg"},
    {"term": "creatinine", "concept": "Creatinine", "unit": "mg/dl"},
]


def notes_of(*rows):
    names = ("patient_id", "note_date", "text")
    return [dict(zip(names, row, strict=True), note_id=n) for n, row in enumerate(rows, 1)]


NOTES = notes_of(
    ("a", "2024-03-01", "Heart failure. LVEF 30-35%. No longer on warfarin. Weight 176 lb."),
    ("b", "2020-01-01", "No heart failure. Creatinine 1.1 mg/dL. Call if LVEF is below 40%."),
    ("a", "2019-05-01", "Ejection fraction is 55%. Continue warfarin. Weight 90 kg."),
    ("c", "2021-01-01", "Well child."),
    ("b", "2021-01-01", "Creatinine 97 umol/L. Her mother has heart failure with LVEF 20%."),
)


def by_concept(rows, patient):
    return {row["concept"]: row for row in rows if row["patient_id"] == patient}


def cells(row, *names):
    return [row[name] for name in names]


def stored(path, table):
    with sqlite3.connect(path) as connection:
        connection.row_factory = sqlite3.Row
        rows = [dict(row) for row in connection.execute(f"SELECT * FROM {table}")]
    return [{key: cell for key, cell in row.items() if not key.startswith("nlp_")} for row in rows]


def test_mention_has_its_value_in_the_concepts_unit():
    rows = by_concept(sfda_spacy.find(NOTES[:1], TERMS), "a")
    assert cells(rows["EF"], "value_low", "value_high", "value_unit") == [30, 35, "percent"]
    assert cells(rows["Weight"], "value_unit", "value_text") == ["kg", "176 lb"]
    assert rows["Weight"]["value_low"] == pytest.approx(79.83, abs=0.01)
    assert {cell for name, cell in rows["HF"].items() if name.startswith("value_")} == {None}


def test_offsets_of_a_value_count_the_markup(tmp_path):
    text = "<html><body><p><b>LVEF</b> is <i>35%</i></p></body></html>"
    (tmp_path / "notes.jsonl").write_text(json.dumps({"text": text}))
    [found] = sfda_spacy.find(tmp_path / "notes.jsonl", TERMS)
    (terms := tmp_path / "terms.txt").write_text("LVEF")
    sfda_spacy.annotate("clinical", tmp_path / "notes.jsonl", tmp_path / "a.jsonl", terms=terms)
    [span] = json.loads((tmp_path / "a.jsonl").read_text())["spans"]
    timeline("clinical", tmp_path / "notes.jsonl", tmp_path / "t.csv", terms=TERMS)
    [event] = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    for row in (found, span, event):
        assert text[int(row["value_start"]) : int(row["value_end"])] == row["value_text"] == "35%"


def test_limit_in_an_instruction_is_no_value():
    [row] = sfda_spacy.find(
        ["Return to the emergency room for chills, pain, fever > 101."], ["fever"]
    )
    assert cells(row, "status", "value_low") == ["hypothetical", None]


def test_note_nlp_has_the_value_among_its_modifiers():
    notes = notes_of(("a", None, "LVEF >55%. Creatinine 0."))
    ef, creatinine = sfda_spacy.find(notes, TERMS, format="omop")
    assert ef["term_modifiers"].endswith(",value_low=55,value_unit=percent")
    assert creatinine["term_modifiers"].endswith(",value_low=0,value_high=0,value_unit=mg/dL")


def test_two_units_for_one_concept_are_refused():
    with pytest.raises(SfdaError, match='"Weight" two units, kg and lb'):
        sfda_spacy.find(NOTES, [*TERMS, {"term": "wt", "concept": "Weight", "unit": "lbs"}])


def test_patient_has_the_latest_status_and_value_whatever_the_order_of_notes():
    for notes in (NOTES, NOTES[::-1]):
        rows = by_concept(sfda_spacy.find(notes, TERMS, per="patient"), "a")
        assert rows["Warfarin"]["status"] == "present"
        assert rows["Warfarin"]["latest_status"] in ("absent", "historical")
        assert rows["Warfarin"]["latest_date"] == "2024-03-01"
        names = ("value", "value_min", "value_max", "value_date", "n_values")
        assert cells(rows["EF"], *names) == [32.5, 30, 55, "2024-03-01", 2]


def test_mentions_own_date_goes_before_its_notes():
    notes = notes_of(
        ("a", "2024-01-01", "LVEF in 2015 was 20%. She denied heart failure in 2015."),
        ("a", "2020-01-01", "LVEF 50%. Heart failure."),
    )
    rows = by_concept(sfda_spacy.find(notes, TERMS, per="patient"), "a")
    assert (rows["EF"]["value"], rows["HF"]["latest_status"]) == (50, "present")


def test_relatives_and_unconvertible_values_are_left_out(capsys):
    rows = by_concept(sfda_spacy.find(NOTES, TERMS, per="patient"), "b")
    assert cells(rows["HF"], "latest_status", "latest_date") == ["absent", "2020-01-01"]
    assert rows["EF"]["value"] is None
    assert cells(rows["Creatinine"], "value", "value_max", "n_values_left_out") == [1.1, 1.1, 1]
    assert "left out (values: 1)" in capsys.readouterr().err


def test_without_a_unit_in_the_terms_a_patients_values_take_the_latest_one(capsys):
    notes = [*NOTES, {"patient_id": "d", "note_id": 9, "text": "Weight 70 kg"}]
    row = by_concept(sfda_spacy.find(notes, ["weight"], per="patient"), "a")["weight"]
    assert cells(row, "value", "value_unit") == [176, "lb"]
    assert row["value_max"] == pytest.approx(198.4, abs=0.1)
    assert "different units" in capsys.readouterr().err


def test_wide_has_every_patient_and_a_cohort_is_one_filter():
    table = sfda_spacy.find(pd.DataFrame(NOTES), TERMS, per="patient", wide=True)
    assert list(table.patient_id) == ["a", "b", "c"]
    assert list(table.columns[:13]) == [
        "patient_id",
        *(
            f"{one}{end}"
            for one in ("HF", "EF")
            for end in ("", "_latest", "_first_date", "_last_date")
        ),
        *("EF_value", "EF_min", "EF_max", "EF_unit"),
    ]
    cohort = table.query("HF == 'present' and EF_value < 40 and Warfarin_latest != 'present'")
    assert list(cohort.patient_id) == ["a"]


@pytest.mark.parametrize(
    ("wide", "table"), [(False, "sfda_patients"), (True, "sfda_patients_wide")]
)
def test_batches_into_a_database_add_up_to_one_run(tmp_path, wide, table):
    path = tmp_path / "out.db"
    for batch in (NOTES[3:], NOTES[:2], NOTES[2:3], NOTES[:1]):
        sfda_spacy.find(batch, TERMS, f"sqlite:///{path}", per="patient", wide=wide)
    whole = sfda_spacy.find([*NOTES[3:], *NOTES[1:3], NOTES[0]], TERMS, per="patient", wide=wide)

    def comparable(rows):
        texts = ({**row, "note_id": str(row.get("note_id"))} for row in rows)
        return sorted(texts, key=lambda row: (row["patient_id"], row.get("concept")))

    assert comparable(stored(path, table)) == comparable(whole)


def test_wide_table_keeps_the_concepts_of_another_run(tmp_path):
    url = f"sqlite:///{tmp_path / 'out.db'}"
    sfda_spacy.find(NOTES, TERMS[:3], url, per="patient", wide=True)
    sfda_spacy.find(NOTES, TERMS[3:], url, per="patient", wide=True)
    row = stored(tmp_path / "out.db", "sfda_patients_wide")[0]
    assert cells(row, "patient_id", "EF_value", "Warfarin") == ["a", 32.5, "present"]


def test_wide_leaves_another_kind_of_table_alone(tmp_path):
    url = f"sqlite:///{tmp_path / 'out.db'}"
    sfda_spacy.find(NOTES, TERMS, url, per="patient")
    with pytest.raises(SfdaError, match="left as it is"):
        sfda_spacy.find(NOTES, TERMS, url, per="patient", wide=True, output_table="sfda_patients")


def test_concepts_names_stay_text_as_columns(tmp_path):
    names = ['a"; DROP TABLE x; --', "=SUM(A1)", "EF (%)", "a b", "a_b", ":x?"]
    terms = [{"term": row["term"], "concept": name} for row, name in zip(TERMS, names, strict=True)]
    for _ in range(2):
        sfda_spacy.find(NOTES, terms, f"sqlite:///{tmp_path / 'out.db'}", per="patient", wide=True)
    rows = sfda_spacy.find(NOTES, terms, per="patient", wide=True)
    assert stored(tmp_path / "out.db", "sfda_patients_wide") == rows
    sfda_spacy.find(NOTES, terms, tmp_path / "out.csv", per="patient", wide=True)
    assert "'=SUM(A1)_latest" in next(csv.reader((tmp_path / "out.csv").open()))


@pytest.mark.parametrize(
    ("terms", "options", "message"),
    [
        ({"pain": "Pain", "ache": "pain_MAX"}, {}, 'clashes with that of the concept "Pain"'),
        ({"pain": "Patient_ID"}, {}, 'clashes with the column "patient_id"'),
        (["pain"], {"per": "note"}, "Add --per patient"),
        (["pain"], {"output": "page.html"}, "--wide writes a table"),
    ],
)
def test_wide_refuses_what_it_cannot_write(terms, options, message):
    with pytest.raises(SfdaError, match=message):
        sfda_spacy.find(NOTES, terms, **{"per": "patient", "wide": True} | options)


def test_name_that_touches_its_value_is_found_with_it():
    rows = sfda_spacy.find(["T38.4 HR104 Hb10.6. Fracture of T12."], ["T", "HR", "Hb"])
    assert [row["value_low"] for row in rows] == [38.4, 104, 10.6]


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("<40%", 39.999),
        ("is less than 40%", 39.999),
        ("below 0.40", 39.999),
        (">55%", 55.001),
        ("≤40%", 40),
        ("<= 40%", 40),
        ("is at least 50%", 50),
        ("40% or less", 40),
    ],
)
def test_a_bound_counts_as_a_number_that_meets_it(written, number):
    notes = notes_of(("a", "2024-03-01", f"Heart failure, LVEF {written}."))
    [row] = sfda_spacy.find(notes, TERMS, per="patient", wide=True)
    assert cells(row, "EF_value", "EF_min", "EF_max") == [number] * 3


def test_annotate_gives_values_with_an_adapted_pipeline(tmp_path):
    quiet = {"recipe": "rules-only", "overrides": {"report.write": False}}
    sfda_spacy.adapt("assertion", NOTES, tmp_path / "out", terms=TERMS, **quiet)
    sfda_spacy.annotate(tmp_path / "out" / "model", NOTES[:1], tmp_path / "out.jsonl")
    spans = json.loads((tmp_path / "out.jsonl").read_text())["spans"]
    assert [span["value_unit"] for span in spans] == [None, "percent", None, "kg"]


@pytest.mark.parametrize("blank", ["N/A", "-", "none"])
def test_a_unit_that_says_there_is_none_is_no_unit(blank):
    terms = [{"term": "weight", "concept": "Weight", "unit": blank}]
    [row] = sfda_spacy.find(NOTES[:1], terms, per="patient")
    assert cells(row, "value", "value_unit") == [176, "lb"]
