import csv
import json

import pytest
import spacy
import srsly
import tiny
from typer.testing import CliRunner

from sfda_spacy import adapt, evaluate
from sfda_spacy.cli import app


def sfda(*args, code=0):
    result = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def annotated(pipeline, source, tmp_path):
    sfda("annotate", pipeline, source, "--output", tmp_path / "out.jsonl", "--force")
    return list(srsly.read_jsonl(tmp_path / "out.jsonl"))


def test_reasoner_decides_where_it_is_sure_and_the_model_elsewhere(nli_run, nli_data, tmp_path):
    worked, negated, unrelated = annotated(nli_run / "model", nli_data, tmp_path)[:3]
    assert set(worked) - {"id"} == {"premise", "hypothesis", "label", "scores", "reason"}
    assert (worked["label"], worked["reason"]) == ("entailment", "20 is > 15")
    assert (negated["label"], unrelated["label"]) == ("contradiction", "neutral")
    assert negated["reason"].startswith("model")
    assert sum(negated["scores"].values()) == pytest.approx(1, abs=1e-4)


def test_report_has_the_six_stress_tests(nli_run):
    page = (nli_run / "report.html").read_text()
    titles = "Antonymy,Numerical reasoning,Word overlap,Negation,Length mismatch,Spelling error"
    assert [title for title in titles.split(",") if title not in page] == []
    assert len(json.loads((nli_run / "metrics.json").read_text())["stress"]) == 6


def test_saved_pipeline_holds_no_text_and_labels_docs(nli_run):
    assert b"young patient" not in b"".join(p.read_bytes() for p in nli_run.glob("model/**/*.json"))
    doc = spacy.load(nli_run / "model")("Seen today.\nEF is 35%\nejection fraction below 40%")
    assert (doc._.sfda_nli_label, doc._.sfda_nli_reason) == ("entailment", "35% is < 40%")
    assert max(doc.cats, key=doc.cats.get) == "entailment"


def test_q_reas_recipe_saves_its_reasoner(nli_data, tmp_path):
    adapt("nli", nli_data, tmp_path / "run", recipe="q-reas")
    doc = spacy.load(tmp_path / "run" / "model")("Tim has 350 bags\nTim has 750 bags")
    assert doc._.sfda_nli_reason == "no equation gives 750"


def test_multinli_columns_are_read_and_a_dash_is_no_label(reasoner, tmp_path):
    path = tmp_path / "mnli.tsv"
    path.write_text(
        "gold_label\tsentence1\tsentence2\n"
        "Entailment\tEF is 35%\tEF below 40%\n-\tEF is 5%\tEF is 6%\nneutral\tEF is 45%\tEF is 4%\n"
        "contradiction\tEF is 45%\tEF below 40%\n"
    )
    result = evaluate(reasoner, path, errors=tmp_path / "errors.jsonl")
    assert (result["correct"], result["gold"]) == (2, 3)
    assert result["accuracy"] == pytest.approx(result["f1"])
    [error] = srsly.read_jsonl(tmp_path / "errors.jsonl")
    assert (error["gold"], error["label"], error["reason"]) == (
        "neutral",
        "contradiction",
        "45% is not 4%",
    )


def test_two_labels_are_scored_as_entailment_against_the_rest(reasoner, tmp_path):
    rows = [("EF below 40%", "entailment"), ("EF above 40%", "not_entailment")]
    rows = [{"premise": "EF is 35%", "hypothesis": text, "label": label} for text, label in rows]
    path = tiny.write_jsonl(tmp_path / "rte.jsonl", rows)
    assert evaluate(reasoner, path)["accuracy"] == 1
    assert "against the rest" in sfda("evaluate", reasoner, path).stdout


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"premise": "Secret.", "hypothesis": " ", "label": "neutral"}, "hypothesis"),
        ({"text": "Secret.", "label": "neutral"}, "premise and hypothesis"),
        ({"premise": "Secret.", "hypothesis": "Secret.", "label": 0}, "label is none of"),
    ],
)
def test_bad_record_is_named_by_its_line(reasoner, pairs, tmp_path, row, cause):
    path = tiny.write_jsonl(tmp_path / "bad.jsonl", [pairs[0], row])
    message = sfda("evaluate", reasoner, path, code=1).stderr
    assert "bad.jsonl" in message and "2" in message and cause in message
    assert "Secret" not in message
    assert evaluate(reasoner, path, on_error="skip")["gold"] == 1


def test_line_break_in_a_hypothesis_does_not_move_the_split(reasoner, tmp_path):
    nlp = spacy.load(reasoner)
    nlp.add_pipe("sentencizer", first=True)
    nlp.to_disk(tmp_path / "with-docs")
    path = tiny.write_jsonl(
        tmp_path / "in.jsonl", [{"premise": "EF is 35%", "hypothesis": "EF is\n36%"}]
    )
    for pipeline in (reasoner, tmp_path / "with-docs"):
        assert annotated(pipeline, path, tmp_path)[0]["reason"] == "35% is not 36%"


def test_filled_sheet_trains_the_model(nli_run, nli_checkpoint, nli_data, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sfda("query", nli_run / "model", nli_data, "--output", sheet, "--size", 3)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"label": "Neutral"} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    settings = {"report.write": False}
    adapt(
        "nli", nli_data, tmp_path / "run", model=nli_checkpoint, labelled=sheet, overrides=settings
    )
    assert json.loads((tmp_path / "run" / "metrics.json").read_text())["labels_used"] == 3


def test_audit_estimates_accuracy(reasoner, nli_data, pairs, tmp_path):
    sheet = tmp_path / "audit.jsonl"
    sfda("query", reasoner, nli_data, "--output", sheet, "--strategy", "audit", "--size", 72)
    gold = {(pair["premise"], pair["hypothesis"]): pair["label"] for pair in pairs}
    rows = [
        row | {"label": gold[row["premise"], row["hypothesis"]]} for row in srsly.read_jsonl(sheet)
    ]
    tiny.write_jsonl(sheet, rows)
    assert evaluate(reasoner, sheet)["f1"] == pytest.approx(evaluate(reasoner, nli_data)["f1"])


def test_compressed_pipeline_gives_the_same_labels(nli_run, nli_data, tmp_path):
    sfda("compress", nli_run / "model", nli_data, "--output", tmp_path / "fast", "--method", "int8")
    assert evaluate(tmp_path / "fast", nli_data)["accuracy"] == 1
    student = "--output", tmp_path / "student", "--method", "student"
    assert "--method int8" in sfda("compress", nli_run / "model", nli_data, *student, code=1).stderr


def test_annotate_writes_quantities(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_quantities")
    nlp.to_disk(tmp_path / "model")
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": "EF is 35%."}])
    [found] = annotated(tmp_path / "model", notes, tmp_path)[0]["quantities"]
    assert [found[key] for key in ("start", "value", "unit", "entity")] == [6, 35, "percent", "EF"]
