import json

import pytest
import spacy
import tiny
from spacy.tokens import DocBin
from spacy.training import Example

import sfda_spacy
from sfda_spacy.workflows.annotate.main import annotate

TEXT = "PMH: gout.\nFAMILY HISTORY: No asthma.\nPLAN: Possible sepsis since May 2019."
TERMS = ["gout", "asthma", "sepsis"]


@pytest.fixture(scope="module")
def nlp():
    nlp = sfda_spacy.load("clinical")
    nlp.add_pipe("sfda_terms", first=True, config={"terms": TERMS})
    return nlp


def answers(doc):
    return [
        (s._.sfda_status, s._.section_category, s._.is_family, s._.is_negated, s._.sfda_status_cue)
        for s in doc.spans["sfda_mentions"]
    ]


def span(text, word, **labels):
    return {"start": text.index(word), "end": text.index(word) + len(word), **labels}


def test_clinical_sets_sections_flags_and_times(nlp):
    doc = nlp(TEXT)
    assert answers(doc) == [
        ("historical", "past_history", False, False, "PMH:"),
        ("other_person", "family_history", True, True, "FAMILY HISTORY:"),
        ("possible", "plan", False, False, "Possible"),
    ]
    assert doc.spans["sfda_sections"][0].text.strip() == "PMH: gout."
    assert doc.spans["sfda_times"] and not doc.ents


def test_answers_survive_saving_the_pipeline_and_the_document(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [again] = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert answers(doc) == answers(again) == answers(nlp(TEXT))


def test_assertion_goes_by_the_sections_component(tmp_path):
    (tmp_path / "site.yml").write_text("sections:\n  family_history:\n    headings: [kin]\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_terms", config={"terms": TERMS})
    nlp.add_pipe("sfda_sections", config={"rules": [str(tmp_path / "site.yml")]})
    nlp.add_pipe("sfda_assertion_cues")
    assert answers(nlp("Kin: gout"))[0][0] == "other_person"


def test_annotate_takes_clinical_and_writes_every_flag_with_score_and_cue(tmp_path, capsys):
    notes = tiny.write_jsonl(
        tmp_path / "in.jsonl", [{"text": TEXT, "spans": [span(TEXT, "asthma")]}]
    )
    annotate("clinical", notes, tmp_path / "out.jsonl")
    [found] = json.loads((tmp_path / "out.jsonl").read_text())["spans"]
    assert (found["status"], found["section"]) == ("other_person", "family_history")
    assert (found["negated"], found["negated_cue"], found["uncertain"]) == (True, "No", False)
    assert "other_person: 1, time" in capsys.readouterr().err
    assert found["negated_score"] > 0.5 > found["uncertain_score"]


def test_spacy_scores_sections_and_flags(nlp):
    scores = nlp.evaluate([Example(nlp.make_doc(TEXT), nlp(TEXT))])
    assert scores["sfda_sections_f"] == scores["sfda_assertion_cues_f"] == 1


def test_folder_named_clinical_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spacy.blank("de").to_disk("clinical")
    assert sfda_spacy.load("clinical").lang == "de"


def test_evaluate_scores_each_flag_only_where_gold_gives_it(tmp_path):
    spans = [
        span(TEXT, "gout", historical=False, not_affirmed=False),
        span(TEXT, "asthma", negated=True, not_affirmed=True),
        span(TEXT, "sepsis", status="Possible"),
    ]
    gold = tiny.write_jsonl(tmp_path / "gold.jsonl", [{"text": TEXT, "spans": spans}])
    result = sfda_spacy.evaluate("clinical", gold)
    counts = {k: (v["correct"], v["predicted"], v["gold"]) for k, v in result["labels"].items()}
    assert counts == {
        **dict.fromkeys(("negated", "uncertain", "not_affirmed"), (1, 1, 1)),
        "historical": (0, 1, 0),
    }
