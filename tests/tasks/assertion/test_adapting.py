import json
import re

import numpy as np
import pytest
import sheets
import spacy
import tiny

from sfda_spacy import SfdaError, adapt, evaluate, load
from sfda_spacy.context.flags import FLAGS, STATUSES
from sfda_spacy.core.records import Instance
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.workflows.compress import compress
from sfda_spacy.workflows.query.main import query

SENTENCES = {
    "present": "She reports {}.",
    "historical": "History of {}.",
    "possible": "Possible {}.",
    "absent": "She denies {}.",
    "hypothetical": "Call if {} begins.",
    "other_person": "Her son has {}.",
}
QUESTIONS = [Instance("She denies fever.", ((11, 16),)), Instance("Has rash.", ((4, 8),))]
QUICK = {"budget.max_examples": 32, "hardware.mixed_precision": False}
QUICK |= {
    f"recipe.learn.stage.{feed}.size": 20 for feed in ("teach.stage.feed", "train.feed.generated")
}


def notes(sentences=SENTENCES, **labels):
    for status, sentence in sentences.items():
        for finding in tiny.FINDINGS:
            start = sentence.index("{}")
            span = {"start": start, "end": start + len(finding)} | (labels or {"status": status})
            yield {"text": sentence.format(finding), "spans": [span]}


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    return tiny.write_jsonl(tmp_path_factory.mktemp("assertion") / "gold.jsonl", notes())


@pytest.fixture(scope="module")
def run(gold, negation_checkpoint):
    terms = gold.with_name("terms.txt")
    terms.write_text("fever\n")
    folder = gold.with_name("run")
    adapt("assertion", gold, folder, model=negation_checkpoint, terms=terms, overrides=QUICK)
    terms.unlink()
    return folder


def probs(task, checkpoint):
    model = get_task(task).open_model(str(checkpoint), ModelOptions())
    return np.array([scores.probs[0] for scores in model.predict(QUESTIONS)])


def test_negation_checkpoint_keeps_its_odds_of_negation(negation_checkpoint):
    two, six = probs("negation", negation_checkpoint), probs("assertion", negation_checkpoint)
    assert six[:, STATUSES.index("absent")] / six[:, 0] == pytest.approx(
        two[:, 1] / two[:, 0], 1e-3
    )


def test_named_labels_are_read_in_any_order(tmp_path):
    def opened(name, labels):
        kind = "RobertaForSequenceClassification"
        return probs("assertion", tiny.checkpoint(tmp_path / name, kind, labels, markers=True))

    first = opened("a", ["PRESENT", "ABSENT", "associated_with_someone_else"])
    second = opened("b", ["present", "family", "negated"])
    assert first[:, [3, 5]] == pytest.approx(second[:, [5, 3]], abs=1e-5)
    with pytest.raises(SfdaError, match="Name them in its config.json"):
        opened("c", ["red", "green", "blue"])


def test_inference_model_is_adapted_and_saved(gold, tmp_path):
    labels = ["contradiction", "entailment", "neutral"]
    model = tiny.checkpoint(tmp_path / "nli", "RobertaForSequenceClassification", labels)
    overrides = QUICK | {"report.write": False}
    metrics = adapt("assertion", gold, tmp_path / "out", model=model, overrides=overrides)
    assert metrics["rounds"][0]["steps"]
    assert load(tmp_path / "out/model").get_pipe("sfda_assertion").labels == STATUSES


def test_adapted_pipeline_keeps_its_terms_and_every_status(run, gold):
    doc = spacy.load(run / "model")("Her father had fevers.")
    assert [span._.sfda_status for span in doc.spans["sfda_mentions"]] == ["other_person"]
    result = evaluate(run / "model", gold)
    assert set(result["labels"]) == set(FLAGS) and result["f1"] == 1


def test_report_has_a_stress_test_for_each_flag(run):
    stress = json.loads((run / "metrics.json").read_text())["stress"]
    assert len([name for name in stress if name.endswith("Flag.v1")]) == len(FLAGS)
    assert "present or historical" in (run / "report.html").read_text(encoding="utf-8")


def test_sheet_offers_every_status_and_an_audit_scores_every_flag(gold, tmp_path):
    query("clinical", gold, tmp_path / "sheet.xlsx", size=5, task="assertion")
    book = sheets.openpyxl.load_workbook(tmp_path / "sheet.xlsx")
    offered = book.worksheets[0].data_validations.dataValidation[0].formula1
    assert set(STATUSES) < set(re.findall(r"\w+", offered))
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_assertion_cues")
    query(nlp, gold, tmp_path / "audit.csv", strategy="audit", size=30)
    rows = sheets.rows_of(tmp_path / "audit.csv")
    for row in rows:
        [row["label"]] = (s for s, text in SENTENCES.items() if text[:6] in row["text"][:8])
    audit = sheets.save(tmp_path / "audit.csv", rows)
    result = evaluate("clinical", audit)
    counts = {flag: (row["correct"], row["gold"]) for flag, row in result["labels"].items()}
    assert counts == dict.fromkeys(FLAGS, (len(tiny.FINDINGS),) * 2)


def test_labels_teach_a_convention_and_leave_unlabelled_flags_alone(gold, tmp_path):
    site = [*notes({"": "Presumed {}."}, uncertain=False), *notes({"": "Prior {}."}, negated=False)]
    labelled = tiny.write_jsonl(tmp_path / "site.jsonl", site)
    adapt("assertion", gold, tmp_path / "out", recipe="rules-only", labelled=labelled)
    nlp = load(tmp_path / "out/model")
    nlp.add_pipe("sfda_terms", first=True, config={"terms": ["gout"]})
    doc = nlp("Presumed gout. Prior gout. Possible gout.")
    statuses = [span._.sfda_status for span in doc.spans["sfda_mentions"]]
    assert statuses == ["present", "historical", "possible"]


def test_compressed_pipeline_keeps_every_flag(run, gold, tmp_path):
    compress(run / "model", gold, tmp_path / "small", method="int8")
    assert evaluate(tmp_path / "small", gold)["f1"] == 1


def test_clinical_has_nothing_to_compress(gold, tmp_path):
    with pytest.raises(SfdaError, match="no model|rules"):
        compress("clinical", gold, tmp_path / "small", method="int8")
