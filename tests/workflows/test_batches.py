"""Batches into one database give what one input would, in whichever order they come."""

import base64
import json

import pytest

import sfda_spacy
from sfda_spacy import SfdaError
from sfda_spacy.formats.history import History

from .test_databases import find, loaded, site  # noqa: F401

TABLES = {
    "mention": "SELECT patient_id, concept, status FROM sfda_mentions",
    "note": "SELECT patient_id, concept, status FROM sfda_notes",
    "patient": "SELECT patient_id, concept, status FROM sfda_patients",
}
CDA = """<ClinicalDocument xmlns="urn:hl7-org:v3"><id root="1.2" extension="{id}"/>
<recordTarget><patientRole><id root="9.9" extension="7"/></patientRole></recordTarget>{parent}
<component><structuredBody><component><section><title>Findings</title><text>{text}</text>
</section></component></structuredBody></component></ClinicalDocument>"""
PARENT = """<relatedDocument typeCode="RPLC"><parentDocument><id root="1.2" extension="a"/>
</parentDocument></relatedDocument>"""


def oru(text, status="F", hour=10, hospital="EAST", service="CT", order="A1"):
    return ".hl7", (
        f"MSH|^~\\&|RIS|{hospital}|||20240313{hour}00||ORU^R01|{hour}|P|2.5.1\n"
        f"PID|1||7^^^{hospital}^MR\nOBR|1||{order}|{service}|||202403130900\n"
        f"OBX|1|TX|GDT^Report||{text}||||||{status}\n"
    )


def mdm(event, id, text, parent="", hour=10):
    return ".hl7", (
        f"MSH|^~\\&|EHR|EAST|||20240313{hour}00||MDM^{event}|{hour}|P|2.5.1\nPID|1||7^^^EAST^MR\n"
        f"TXA|1|PN||202403130900||||||||{id}|{parent}\n"
        + (f"OBX|1|TX|GDT^Note||{text}||||||F\n" if text else "")
    )


def fhir(id, text, status="current", **more):
    attachment = {"contentType": "text/plain", "data": base64.b64encode(text.encode()).decode()}
    resource = {"resourceType": "DocumentReference", "id": id, "status": status}
    resource |= {"subject": {"reference": "Patient/7"}, "content": [{"attachment": attachment}]}
    return ".json", json.dumps(resource | more)


def row(text, error):
    return ".csv", f"note_id,patient_id,iserror,text\n5,7,{error},{text}\n"


REPLACES = [{"code": "replaces", "target": {"reference": "DocumentReference/a"}}]
GONE, CORRECTED = [], [("7", "cough", "present")]
PAIRS = {
    "fhir in error": (fhir("a", "Has fever."), fhir("a", "", "entered-in-error"), GONE),
    "fhir replaced": (fhir("a", "Has fever."), fhir("b", "Cough.", relatesTo=REPLACES), CORRECTED),
    "oru wrong patient": (oru("Has fever."), oru("Has fever.", "W", 11), GONE),
    "oru corrected": (oru("Has fever."), oru("Cough.", "C", 11), CORRECTED),
    "mdm cancelled": (mdm("T02", "D1", "Has fever."), mdm("T11", "D1", "", hour=11), GONE),
    "mdm replaced": (mdm("T02", "D1", "Has fever."), mdm("T10", "D2", "Cough.", "D1"), CORRECTED),
    "mdm child": (mdm("T02", "D1", "Has fever."), mdm("T02", "D2", "Cough.", "D1"), CORRECTED),
    "cda": (
        (".ccd", CDA.format(id="a", parent="", text="Has fever.")),
        (".ccd", CDA.format(id="b", parent=PARENT, text="Cough.")),
        CORRECTED,
    ),
    "row in error": (row("Has fever.", 0), row("Has fever.", 1), GONE),
}


@pytest.fixture
def load(site, tmp_path):  # noqa: F811
    def run(batch, terms=("fever", "cough"), per="mention", **options):
        path = tmp_path / f"{abs(hash(batch))}{batch[0]}"
        path.write_text(batch[1])
        find(path, list(terms), site.url, per=per, **options)
        return None if options else sorted(site.sql(TABLES[per]))

    return run


@pytest.mark.parametrize(
    ("name", "per"),
    [*((name, "patient") for name in PAIRS), ("cda", "mention"), ("row in error", "note")],
)
def test_later_batch_withdraws_or_corrects_a_stored_note(load, name, per):
    first, second, left = PAIRS[name]
    assert load(first, per=per) == [("7", "fever", "present")]
    assert load(second, per=per) == left
    if not name.startswith("row"):
        assert load(first, per=per) == left


def test_note_is_left_out_if_its_withdrawal_came_first(load):
    note, withdrawal, _ = PAIRS["fhir in error"]
    load(fhir("z", "Cough."), per="patient")
    load(withdrawal, per="patient")
    assert load(note, per="patient") == CORRECTED


@pytest.mark.parametrize("per", ["mention", "patient"])
def test_withdrawn_note_loses_the_rows_of_every_term_list(load, per):
    load(oru("Has fever and cough."), ["fever"], per)
    assert len(load(oru("Has fever and cough."), ["cough"], per)) == 2
    load(oru("No cough.", order="A2"), ["cough"], per)
    assert load(oru("Wrong patient.", "W", 11), ["rash"], per) == [("7", "cough", "absent")]


def test_withdrawn_note_leaves_a_wide_row(site, load):  # noqa: F811
    load(fhir("a", "Has fever."), ["fever"], "patient", wide=True)
    load(fhir("b", "Cough."), ["cough"], "patient", wide=True)
    load(fhir("a", "", "entered-in-error"), ["cough"], "patient", wide=True)
    assert site.sql("SELECT fever, cough FROM sfda_patients_wide") == [(None, "present")]


def test_withdrawn_note_leaves_note_nlp(site, load):  # noqa: F811
    for batch in (fhir("1", "Has fever."), fhir("2", "Cough."), fhir("1", "", "entered-in-error")):
        load(batch, format="omop")
    assert site.sql("SELECT note_id FROM note_nlp") == [(2,)]


def test_withdrawn_note_leaves_the_annotations(site, tmp_path):  # noqa: F811
    for _, text in (fhir("a", "Fever."), fhir("b", "Fever."), fhir("a", "", "entered-in-error")):
        (tmp_path / "notes.json").write_text(text)
        sfda_spacy.annotate(loaded(), tmp_path / "notes.json", site.url, terms=["fever"])
    assert site.sql("SELECT DISTINCT id FROM sfda_annotations") == [("b",)]


@pytest.mark.parametrize("per", ["mention", "patient"])
def test_reports_of_one_order_do_not_replace_each_other(load, per):
    load(oru("Has fever."), per=per)
    assert len(load(oru("Cough.", service="MR"), per=per)) == 2
    assert load(oru("Has fever.", "X", 11), per=per) == CORRECTED


@pytest.mark.parametrize("per", ["mention", "patient"])
def test_two_hospitals_equal_numbers_stay_apart(load, per):
    east, west = oru("Has fever."), oru("No fever.", hospital="WEST")
    both = [("7", "fever", "present"), ("WEST|7", "fever", "absent")]
    load(east, per=per)
    assert load(west, per=per) == both
    assert load((".hl7", west[1] + east[1]), per=per) == both


def test_patient_keeps_the_id_of_a_run_that_read_both_hospitals(load):
    load((".hl7", oru("Has fever.")[1] + oru("No fever.", hospital="WEST")[1]), per="patient")
    patients = {row[0] for row in load(oru("Cough.", order="A2"), per="patient")}
    assert patients == {"EAST|7", "WEST|7"}


def test_history_holds_no_text_and_plain_tables_need_none(site, load):  # noqa: F811
    site.find()
    with pytest.raises(Exception, match="sfda_versions"):
        site.sql("SELECT * FROM sfda_versions")
    load(oru("Quimby has fever."), per="patient")
    assert "Quimby" not in str(site.sql("SELECT * FROM sfda_versions"))


def test_runs_at_once_cannot_give_out_one_id_twice(site, load, monkeypatch):  # noqa: F811
    patient = History.patient

    def overtaken(*arguments):
        id = patient(*arguments)
        monkeypatch.undo()
        load(oru("No fever.", hospital="WEST"))
        return id

    monkeypatch.setattr(History, "patient", overtaken)
    with pytest.raises(SfdaError, match="another run has meanwhile"):
        load(oru("Has fever."))
    assert [row[0] for row in load(oru("Has fever."))] == ["7", "EAST|7"]
