import subprocess
import sys

import spacy
import tiny

from sfda_spacy import adapt
from sfda_spacy.core.pipelines import load_pipeline

PROGRAM = """
import sys
from sfda_spacy.cli import app
app(["annotate", "run/model", "empty.jsonl", "--output", "none.jsonl"], standalone_mode=False)
print("spacy" in sys.modules)
app(["annotate", "run/model", "notes.jsonl", "--output", "out.jsonl"], standalone_mode=False)
print("transformers" in sys.modules)
"""


def test_empty_input_needs_no_spacy_and_rules_need_no_transformers(tmp_path):
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": "Seen in May 2019."}])
    (tmp_path / "empty.jsonl").touch()
    adapt("time", notes, tmp_path / "run", recipe="rules-only", overrides={"report.write": False})
    command = [sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "False"]
    assert "the input is empty" in done.stderr
    assert "Year" in (tmp_path / "out.jsonl").read_text()


def test_a_ruled_line_is_one_token_in_new_and_in_stored_pipelines(time_pipeline, tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    for nlp in (spacy.load(time_pipeline), load_pipeline(tmp_path)):
        assert [len(token) for token in nlp.make_doc(f"a {'=_' * 200} b")] == [1, 400, 1]
