import json
import re

from sfda_spacy.workflows.timeline.main import timeline


def test_undated_past_event_is_not_drawn_and_what_is_drawn_is_not_listed_as_unplaced(tmp_path):
    text = "She underwent a colonoscopy abroad. She has a cough. Her EF is 35%."
    (tmp_path / "notes.jsonl").write_text(json.dumps({"text": text, "date": "2021-06-16"}))
    terms = ["colonoscopy", "cough", "EF"]
    timeline("clinical", tmp_path / "notes.jsonl", tmp_path / "t.html", terms=terms)
    page = (tmp_path / "t.html").read_text("utf-8")
    assert re.findall('<div class="lane"><span title="(.*?)"', page) == ["cough", "EF"]
    noted, unplaced = re.findall("<details.*?</details>", page, re.DOTALL)
    assert "At the date of their note (2)" in noted and "<b>35%</b>" in noted
    assert "Not placed in time (1)" in unplaced and "colonoscopy" in unplaced
