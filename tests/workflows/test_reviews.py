"""Tables from `find`, corrected by a person, as labels and as the basis of figures."""

import csv
import json

import openpyxl
import pytest
import tiny
from sheets import rows_of, save

from sfda_spacy import SfdaError, adapt, evaluate, find
from sfda_spacy.core.task import get_task
from sfda_spacy.evaluation.tables import as_text
from sfda_spacy.formats import ReadOptions, read_records, write_rows
from sfda_spacy.workflows.inputs.data import open_data
from sfda_spacy.workflows.inputs.labelled import read_labelled
from sfda_spacy.workflows.query.main import query

TERMS = {"fever": "Fever", "gout": "Gout"}
TEXTS = [
    "Slept well. " * 100 + "\r\n\r\nFAMILY HISTORY:\r\nMany. Gout too.",
    "- Zoë has a fever ≥ 39,\r\nand a worse fever at night.",
    "<p>No <b>gout</b>.</p><p>Has fever.</p>",
]
NOTES = [
    {"note_id": id, "mrn": "A", "date": "2021-03-04", "text": text}
    for id, text in zip(["007", "123456789012345", "N3"], TEXTS, strict=True)
]


@pytest.fixture(scope="module")
def found():
    return find(NOTES, TERMS)


def corrected(found):
    """The first three rows, but for the first fever."""
    rows = [dict(row) for row in found]
    for row, status in zip(rows, ["present", None, "Other person", "possible"], strict=False):
        row["status"] = status or row["status"]
    return rows


def read(data, notes=NOTES):
    labelled = read_labelled(open_data(data, "rows"), get_task("assertion"), ReadOptions(), None)
    labelled = labelled.for_training()
    list(labelled.tying(read_records(open_data(notes, "notes")), "notes"))
    return labelled


def labels_in(data, notes=NOTES):
    return sorted(
        (record.id, record.text[span.start :][:9], span.attributes["status"], record.excerpt)
        for record in read(data, notes).records
        for span in record.spans
    )


EXPECTED = [
    ("007", "Gout too.", "present", False),
    ("123456789012345", "fever at ", "other_person", False),
    ("N3", "gout.\n\nHa", "possible", False),
]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "parquet", "jsonl", None])
def test_changed_rows_of_any_table_are_labels_in_their_whole_notes(found, tmp_path, format):
    table = corrected(found)
    if format:
        write_rows(table, table := tmp_path / f"found.{format}", format)
    assert labels_in(table) == EXPECTED


def test_a_trip_through_a_german_excel_changes_no_label(found, tmp_path):
    def cell(name, value):
        rewritten = {"007": "7", "123456789012345": "1,23457E+14", "2021-03-04": "04.03.2021"}
        if isinstance(value, bool):
            return "WAHR" if value else "FALSCH"
        if name == "start":
            return f"{value:,}".replace(",", ".")
        if name == "sentence":
            return "'" * value.startswith("-") + value.replace("\r\n", "\n")
        return rewritten.get(value, value)

    rows = [{name: cell(name, value) for name, value in row.items()} for row in corrected(found)]
    with (tmp_path / "t.csv").open("w", encoding="cp1252", errors="replace", newline="") as file:
        lines = [["Checked by us"], [], rows[0], *map(dict.values, reversed(rows[:-1]))]
        csv.writer(file, delimiter=";").writerows(lines)
    assert labels_in(tmp_path / "t.csv") == EXPECTED


def test_an_unchanged_row_counts_only_if_it_is_checked(found):
    with pytest.raises(SfdaError, match="no row was corrected"):
        read(found)
    rows = [row | {"Checked": "x" if row["note_id"] == "007" else None} for row in found]
    assert labels_in(rows) == [("007", "Gout too.", "other_person", False)]


def test_flags_changed_from_one_status_to_another_are_never_read_backwards(found):
    found = [dict(row) for row in found]
    found[0] |= {"other_person": False, "historical": True}
    with pytest.raises(SfdaError, match="row 1: the flags were changed"):
        read(found)
    found[0]["status"] = "historical"
    assert [status for _, _, status, _ in labels_in(found)] == ["historical"]


@pytest.mark.parametrize("left_out", ["", "found_status"])
def test_flags_that_were_changed_count_with_their_status_and_are_refused_without(found, left_out):
    found = [{name: row[name] for name in row if name != left_out} for row in found]
    flags = {0: {"other_person": False}, 2: {"negated": True}}
    rows = [row | flags.get(number, {}) for number, row in enumerate(found)]
    for number, status in ((0, "present"), (2, "absent")):
        with pytest.raises(SfdaError, match=f"row {number + 1}: the flags were changed"):
            read(rows)
        rows[number]["status"] = status
    assert [status for _, _, status, _ in labels_in(rows)] == ["present", "absent"]


def test_a_flag_that_a_model_set_without_a_cue_is_no_correction(found):
    blank = {"cue": None, "found_status": None}
    rows = [row | blank | {"score": n / 10} for n, row in enumerate(corrected(found))]
    assert labels_in(rows) == EXPECTED


def test_a_row_without_its_note_keeps_its_section(found, capsys):
    [record] = read(corrected(found)[:1], NOTES[1:]).records
    assert (record.text, record.layers["sections"][0].label) == ("Gout too.", "family_history")
    assert "lacks the notes of 1" in capsys.readouterr().err


@pytest.mark.parametrize("per", ["note", "patient"])
def test_a_summary_row_labels_its_sentence_if_the_mention_is_there_once(per):
    rows = [row | {"status": "historical"} for row in find(NOTES, TERMS, per=per)]
    assert ("N3", "gout.\n\nHa", "historical", False) in labels_in(
        [row for row in rows if row["concept"] == "Gout"]
    )
    with pytest.raises(SfdaError, match="more than once in its sentence"):
        read(rows)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda row: row | {"status": "absnet"}, "row 1: the status is none of"),
        (lambda row: row | {"status": "absent", "sentence": "Other."}, "not in its sentence"),
        (lambda row: row | {"checked": "perhaps"}, '"checked" is none of'),
        (
            lambda row: {k: v for k, v in row.items() if k not in ("negated", "found_status")},
            "which rows were changed",
        ),
        (lambda row: {k: v for k, v in row.items() if k != "mention"}, '"mention" is missing'),
        (lambda row: {"note_nlp_id": 1, "lexical_variant": "gout"}, "--format omop"),
    ],
)
def test_a_damaged_table_gets_an_error_that_names_the_cause(found, change, message):
    with pytest.raises(SfdaError, match=message):
        read(list(map(change, found)))


def test_instances_of_one_note_are_one_document(found):
    labelled = read([row | {"checked": "yes"} for row in found])
    instances = labelled.instances(get_task("assertion"), get_task("assertion").choices)
    assert [instance.document for instance in instances] == [0, 1, 1, 2, 2]


def test_evaluate_needs_to_know_which_rows_were_read(found):
    with pytest.raises(SfdaError, match='Add a column "checked"'):
        evaluate("clinical", corrected(found))
    result = evaluate("clinical", [row | {"checked": True} for row in corrected(found)])
    assert result["accuracy"]["value"] == pytest.approx(2 / 5) and "as_reviewed" not in result
    fever = result["concepts"]["Fever"]
    assert (fever["mention"]["value"], fever["patient"]["value"]) == (pytest.approx(2 / 3), 1)
    assert "Sensitivity is not measured" in as_text(result)


def test_a_pipeline_is_not_scored_on_the_rows_that_it_learnt_from(found, tmp_path):
    settings = {"recipe": "rules-only", "overrides": {"report.write": False}, "terms": TERMS}
    adapt("assertion", NOTES, tmp_path / "out", labelled=corrected(found), **settings)
    meta = (tmp_path / "out" / "model" / "meta.json").read_text()
    assert "sfda_learnt" in json.loads(meta) and "worse" not in meta
    rows = [row | {"checked": True} for row in corrected(found)]
    for notes in (None, NOTES):
        result = evaluate(tmp_path / "out" / "model", rows, notes=notes)
        assert (result["learnt"], result["accuracy"]["read"]) == (3, 2)
        assert "Left out 3 rows that the pipeline learnt from" in as_text(result)
    with pytest.raises(SfdaError, match="learnt from all"):
        evaluate(tmp_path / "out" / "model", rows[:1])


def test_what_a_pipeline_learnt_from_passes_to_one_adapted_from_it(found, tmp_path):
    heads = get_task("assertion").choices
    source = tiny.checkpoint(
        tmp_path / "tiny", "RobertaForSequenceClassification", list(heads), markers=True
    )
    settings = {"recipe": "source-only", "overrides": {"report.write": False}, "terms": TERMS}
    adapt("assertion", NOTES, tmp_path / "one", model=source, labelled=corrected(found), **settings)
    meta = tmp_path / "one" / "model" / "meta.json"
    exclusions = {"sfda_exclusions": [["gout", "Gout", "too"]]}
    meta.write_text(json.dumps(json.loads(meta.read_text()) | exclusions))
    adapt("assertion", NOTES, tmp_path / "two", model=tmp_path / "one", **settings)
    pipeline = tmp_path / "two" / "model"
    assert evaluate(pipeline, [row | {"checked": True} for row in corrected(found)])["learnt"] == 3
    assert "Gout too." not in {row["sentence"] for row in find(NOTES, pipeline=pipeline)}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    """A sheet from `query clinical`, with its rows answered as the rules do."""
    folder = tmp_path_factory.mktemp("audit")
    notes = [{"mrn": n, "text": f"{['Has', 'No'][n % 2]} gout on day {n}."} for n in range(40)]
    write_rows(notes, folder / "notes.csv", "csv")
    (folder / "terms.csv").write_text("term,concept\ngout,Gout\n")
    options = {"strategy": "audit", "size": 20, "terms": folder / "terms.csv"}
    query("clinical", folder / "notes.csv", folder / "audit.xlsx", **options)
    assert "wrong_concept" in str(
        list(openpyxl.load_workbook(folder / "audit.xlsx")["How to label"].values)
    )
    rows = rows_of(folder / "audit.xlsx")
    return [row | {"label": "present" if "Has" in row["text"] else "absent"} for row in rows]


def test_two_copies_of_an_audit_sheet_give_the_figures_and_kappa(audit, tmp_path):
    alone = evaluate("clinical", save(tmp_path / "ab.csv", audit))
    assert alone["f1"] == alone["accuracy"]["value"] == 1
    for figure in alone["concepts"]["Gout"].values():
        assert figure["interval"] == pytest.approx([0.025**0.1, 1])
    first = next(row for row in audit if row["label"] == "present")
    other = [row | {"label": "Wrong concept"} if row is first else row for row in audit]
    save(tmp_path / "cd.csv", other)
    both = evaluate("clinical", tmp_path)
    assert both["concepts"]["Gout"]["mention"]["value"] == pytest.approx(0.9)
    assert both["agreement"][0]["kappa"] == pytest.approx((0.95 - 0.475) / (1 - 0.475))
    assert "Cohen's kappa is 0.905" in as_text(both)


def test_audit_rows_never_train(audit, found, tmp_path):
    rows = corrected(found)
    in_audit = [rows[0] | {"sfda_audit": "v1/ab/1/mention/0.5/0.1/1/9"}]
    for only in (save(tmp_path / "sheet.csv", audit), in_audit):
        with pytest.raises(SfdaError, match="never trains"):
            read(only)
    assert labels_in(in_audit + rows) == EXPECTED[1:]


def test_wrong_concept_marks_hold_with_the_pipelines_terms_and_with_a_list_beside_it(tmp_path):
    notes = [f"Uses cold packs {when}." for when in ("daily", "at night", "often")]
    notes += ["Has a cold.", "No cold."]
    rows, model = find(notes, ["cold"]), tmp_path / "out" / "model"
    rows[0]["status"] = "wrong concept"
    settings = {"recipe": "rules-only", "overrides": {"report.write": False}, "terms": ["cold"]}
    adapt("assertion", notes, model.parent, labelled=rows, **settings)
    assert "cold,,packs,1,3" in (model.parent / "exclusions.csv").read_text()
    for terms in (None, ["cold"]):
        assert [row["note_id"] for row in find(notes, terms, pipeline=model)] == ["4", "5"]
    rows[1]["status"] = "wrong"
    result = evaluate(model, [row | {"checked": 1} for row in rows[1:] if row is not rows[2]])
    assert (result["accuracy"]["value"], result["as_reviewed"]["accuracy"]["right"]) == (1, 2)
    assert result["as_reviewed"]["accuracy"]["read"] == 3
