"""Notes in a language that the pipeline cannot read."""

import csv
import json
import os
import re
from pathlib import Path

import pytest
import spacy
import tiny

from sfda_spacy import SfdaError, adapt, annotate, find
from sfda_spacy.core.language import languages_of, other_language
from sfda_spacy.workflows.timeline.main import timeline

GERMAN = "Die Patientin hat kein Fieber und keinen Husten, auch Asthma besteht nicht."
MIXED = [
    {"mrn": "A", "text": "She has no asthma."},
    {"mrn": "A", "text": GERMAN},
    {"mrn": "B", "text": "Pas d'asthma. Son diabète est stable depuis deux ans."},
    {"mrn": "C", "text": "PMH: HTN, DM2, CAD s/p CABG, asthma"},
    {"mrn": "D", "text": "Known asthma."},
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("terms.txt").write_text("asthma\n")
    tiny.write_jsonl(Path("mixed.jsonl"), MIXED)
    tiny.write_jsonl(Path("german.jsonl"), [{"text": GERMAN}] * 3 + MIXED[:1])


@pytest.mark.parametrize(
    "command",
    [
        lambda: find("german.jsonl", "terms.txt", "out.csv"),
        lambda: annotate("clinical", "german.jsonl", "out.csv", terms="terms.txt"),
        lambda: timeline("clinical", "german.jsonl", "out.csv", terms="terms.txt"),
    ],
)
def test_mostly_foreign_notes_stop_the_run_with_the_command_that_learns_them(command):
    wanted = '"de".*sfda adapt assertion german.jsonl --terms terms.txt --output out'
    with pytest.raises(SfdaError, match=wanted):
        command()
    assert not list(Path().glob("*out.csv*"))


def test_single_foreign_note_is_unknown_ranks_last_and_is_counted(capsys):
    rows = find(MIXED, ["asthma"])
    assert [row["status"] for row in rows][:3] == ["absent", "unknown", "unknown"]
    assert rows[1]["negated"] is rows[1]["score"] is rows[1]["cue"] is None
    assert "2 notes are in a language" in capsys.readouterr().err
    assert [row["status"] for row in find([GERMAN], ["asthma"])] == ["unknown"]
    first, second, *_ = find(MIXED, ["asthma"], per="patient")
    assert (first["status"], first["n_unknown"], second["status"]) == ("absent", 1, "unknown")


@pytest.mark.parametrize("ending", ["html", "jsonl", "csv"])
def test_unknown_reaches_every_commands_output(ending):
    find("mixed.jsonl", "terms.txt", f"found.{ending}")
    annotate("clinical", "mixed.jsonl", f"annotated.{ending}", terms="terms.txt")
    timeline("clinical", "mixed.jsonl", f"line.{ending}", terms="terms.txt")
    for name in ("found", "annotated", "line"):
        assert re.search(
            "unknown(?! {)|language not read</b>", Path(f"{name}.{ending}").read_text()
        )


def test_own_rules_lift_the_stop_and_the_status():
    Path("de.yml").write_text("before: [kein]\n")
    rows = find("german.jsonl", ["Fieber"], rules=["de.yml"])
    assert [row["status"] for row in rows] == ["absent"] * 3


def test_pipeline_reads_the_languages_that_its_meta_names():
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_assertion_cues")
    nlp.meta["sfda_languages"] = ["en", "de"]
    statuses = [row["status"] for row in find(MIXED, ["asthma"], pipeline=nlp)]
    assert [status == "unknown" for status in statuses] == [False, False, True, False, False]


def test_english_rules_add_no_flags_to_a_negation_pipelines_french_notes():
    Path("fr.yml").write_text("before: [pas de]\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_negation_cues", config={"rules": ["fr.yml"]})
    notes = ["Son diabète est stable depuis deux ans. Pas de fièvre.", "Her son has diabète."]
    rows = find(notes, ["diabète", "fièvre"], pipeline=nlp)
    assert [row["status"] for row in rows] == ["present", "absent", "other_person"]


def test_adapt_records_the_language_that_a_model_met_and_english_for_the_rules(negation_checkpoint):
    quiet = {"overrides": {"report.write": False}, "terms": "terms.txt"}
    notes = [GERMAN] * 3
    adapt("negation", notes, "rules", recipe="rules-only", **quiet)
    adapt("negation", notes, "model", recipe="source-only", model=negation_checkpoint, **quiet)
    metas = [json.loads(Path(run, "model/meta.json").read_text()) for run in ("rules", "model")]
    assert [meta["sfda_languages"] for meta in metas] == [["en"], ["de"]]
    # An earlier release's model says nothing, and may read any language.
    del metas[1]["sfda_languages"]
    Path("model/model/meta.json").write_text(json.dumps(metas[1]))
    assert "unknown" not in {row["status"] for row in find(MIXED, pipeline="model/model")}


@pytest.mark.parametrize(
    "text",
    [
        "Pt c/o SOB, CP. NKDA. PMH: HTN, DM2, CAD s/p CABG, HLD, COPD, GERD.",
        "Meds: metoprolol, lisinopril, atorvastatin, amlodipine, furosemide, metformin",
        "Na 138 K 4.1 Cl 101 HCO3 24 BUN 12 Cr 0.9",
        "Dx: pectus excavatum, otitis media, diabetes mellitus, angina pectoris, tinea pedis",
        "DENIES POSTERIOR NECK PAIN.",
        "Ascites",
        "Anterior segment exam shows normal lids, OU.",
        *("hx dvt, pe", "café au lait spots", "torsades de pointes", "de Quervain tenosynovitis"),
        *("Guillain-Barré", "FVL het", "PAS positive", "2/6 SEM", "afib on eliquis", "LA dilated"),
        *("ceftriaxone IM, azithromycin", "levothyroxine 50 µg, apixaban, empagliflozin"),
        "Fever é",
        "\x00\ud800 12/3",
    ],
)
def test_shorthand_and_latin_are_english(text):
    assert other_language(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("Keine Pneumonie.", "Asthma ausgeschlossen.", "Sin fiebre.", "Niega dolor"),
        *("Pas de pneumonie.", "Nessun dolore.", "Ingen feber.", "Diarrea de semanas de evolución"),
    ],
)
def test_a_few_foreign_words_are_not_read_as_english(text):
    assert other_language(text)


def test_sample_has_the_code_of_its_commonest_language():
    assert languages_of([GERMAN, GERMAN, "No fever."]) == ["de", "en"]
    assert languages_of(["発熱は認めなかった。"]) == ["ja"]


@pytest.mark.skipif(not os.environ.get("SFDA_DATA"), reason="needs SFDA_DATA")
def test_no_sample_note_and_no_line_of_one_is_foreign():
    with Path(os.environ["SFDA_DATA"], "text/mtsamples.csv").open() as file:
        notes = [row["text"] for row in csv.DictReader(file)]
    lines = [line for note in notes for line in re.split(r",(?=\S)|\n", note)]
    assert not list(filter(other_language, notes + lines))
