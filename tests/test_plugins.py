import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Span
from typer.testing import CliRunner

from sfda_spacy.cli import app

PLUGIN = Path(__file__).with_name("plugin")
RECIPE = """
[component]
rules = ["sfda.negation.v1", "{rules}"]

[recipe]
@sfda_stages = "sfda.Fit.v1"

[recipe.feed]
@sfda_feeds = "{feed}"
size = 7

[recipe.feed.feed]
@sfda_feeds = "sfda.PseudoLabel.v1"
teacher = "rules"
min_confidence = 0.0
"""


@pytest.fixture
def command(tmp_path, negation_checkpoint, negation_data):
    def arguments(rules, feed):
        recipe = tmp_path / "recipe.cfg"
        recipe.write_text(RECIPE.format(rules=rules, feed=feed))
        options = ["--model", negation_checkpoint, "--recipe", recipe, "--output", tmp_path / "out"]
        return [str(word) for word in ("adapt", "negation", negation_data, *options)]

    return arguments


def origins(run):
    return json.loads((run / "metrics.json").read_text())["rounds"][0]["origins"]


def cue(pipeline):
    nlp = spacy.load(pipeline)
    doc = nlp.make_doc("The lungs are innocent of edema")
    doc.ents = [Span(doc, 5, 6, "PROBLEM")]
    return nlp(doc).ents[0]._.sfda_negation_cue


def test_built_in_rules_lack_the_plugins_cue(negation_pipeline):
    assert cue(negation_pipeline) is None


def test_package_adds_rules_and_a_feed_by_entry_point(tmp_path, command):
    source = shutil.copytree(PLUGIN / "package", tmp_path / "source")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "-t", tmp_path / "site", source], check=True)
    subprocess.run(
        [sys.executable, "-m", "sfda_spacy", *command("ward.cues.v1", "ward.Shortest.v1")],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        check=True,
    )
    assert origins(tmp_path / "out") == {"ward": 7}
    # This process lacks the package, so the pipeline has to hold the rules itself.
    assert cue(tmp_path / "out" / "model") == "innocent of"


def test_file_adds_rules_and_a_feed_by_code(tmp_path, command):
    code = ["--code", str(PLUGIN / "parts.py")]
    result = CliRunner().invoke(app, [*command("file.cues.v1", "file.First.v1"), *code])
    assert result.exit_code == 0, result.output
    assert origins(tmp_path / "out") == {"file": 7}
    assert cue(tmp_path / "out" / "model") == "innocent of"


def test_part_of_a_package_that_is_not_installed_is_named(tmp_path, command):
    result = CliRunner().invoke(app, command("ward.cues.v1", "ward.Shortest.v1"))
    assert result.exit_code == 1
    assert 'no part is named "ward.Shortest.v1"' in result.stderr
    assert not (tmp_path / "out").exists()
