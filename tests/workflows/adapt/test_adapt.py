import json
import shutil

import pytest
import spacy
import tiny
import torch
from spacy.tokens import DocBin
from typer.testing import CliRunner

from sfda_spacy import adapt, evaluate
from sfda_spacy.cli import app

RECIPE = """
[recipe]
@sfda_stages = "sfda.Repeat.v1"
rounds = 2

[recipe.stage]
@sfda_stages = "sfda.Fit.v1"

[recipe.stage.feed]
@sfda_feeds = "sfda.PseudoLabel.v1"
sample = 3000
min_confidence = 0.6
"""


def sfda(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def content(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.mark.parametrize("task", ["negation", "time"])
def test_run_folder_has_its_four_parts(request, task):
    run = request.getfixturevalue(f"{task}_pipeline").parent
    metrics = json.loads((run / "metrics.json").read_text())
    assert (metrics["recipe"], metrics["seed"], metrics["format"]) == ("default", 0, 1)
    assert metrics["versions"]["spacy"] == spacy.__version__
    assert len(list((run / "pseudo").iterdir())) == len(metrics["rounds"]) > 0
    assert metrics["rounds"][0]["instances"] == sum(metrics["rounds"][0]["origins"].values())
    assert "<html" in (run / "report.html").read_text()
    assert spacy.load(run / "model").pipe_names == [f"sfda_{task}"]
    assert evaluate(run / "model", request.getfixturevalue(f"{task}_data"))["f1"] > 0.95


def test_pseudo_annotations_have_confidence_and_origin(negation_pipeline):
    stored = DocBin().from_disk(negation_pipeline.parent / "pseudo/round-01.spacy")
    docs = list(stored.get_docs(spacy.blank("en").vocab))
    details = [doc.spans["sfda_mentions"].attrs["extra"][0] for doc in docs]
    assert {item["origin"] for item in details} == {"consensus", "counterfactual"}
    assert all(0.5 <= item["confidence"] <= 1 for item in details)


def test_one_seed_gives_one_pipeline_whatever_labels_lie_beside_the_text(
    negation_pipeline, negation_checkpoint, negation_data, tmp_path
):
    text = shutil.copy(negation_data, tmp_path)
    (tmp_path / "negation.labels").write_text("not even labels\n")
    adapt("negation", text, tmp_path / "same", model=negation_checkpoint)
    adapt("negation", text, tmp_path / "other", model=negation_checkpoint, seed=1)
    assert content(tmp_path / "same/model") == content(negation_pipeline)
    assert content(tmp_path / "other/model") != content(negation_pipeline)


def test_recipe_file_takes_overrides(negation_checkpoint, negation_data, tmp_path):
    (tmp_path / "mine.cfg").write_text(RECIPE)
    result = sfda(
        *("adapt", "negation", negation_data, "--model", negation_checkpoint),
        *("--output", tmp_path / "out", "--recipe", tmp_path / "mine.cfg"),
        *("--recipe.rounds", 3, "--recipe.stage.epochs=0.5"),
    )
    assert (result.exit_code, result.stdout) == (0, "")
    assert len(list((tmp_path / "out/pseudo").iterdir())) == 3


def test_text_without_mentions_gets_candidates_and_says_so(tmp_path):
    (tmp_path / "note.txt").write_text("She denies chest pain. There is mild edema.")
    arguments = ("adapt", "negation", tmp_path / "note.txt", "--recipe", "rules-only", "--output")
    assert "candidate mentions" in sfda(*arguments, tmp_path / "found").stderr
    (tmp_path / "terms.txt").write_text("EDEMA\n")
    listed = sfda(*arguments, tmp_path / "listed", "--terms", tmp_path / "terms.txt")
    assert "candidate mentions" not in listed.stderr
    counts = [
        json.loads((tmp_path / name / "metrics.json").read_text()) for name in ("found", "listed")
    ]
    assert [metrics["instances"] for metrics in counts] == [2, 1]


def test_too_little_text_gives_a_working_pipeline_and_a_warning(
    negation_checkpoint, negation_data, tmp_path
):
    text = tiny.write_tsv(tmp_path / "few.tsv", tiny.marked_rows(3))
    result = sfda("adapt", "negation", text, "--model", negation_checkpoint, "-o", tmp_path / "out")
    assert "too little text" in result.stderr
    assert evaluate(tmp_path / "out/model", negation_data)["f1"] > 0.95


def test_labels_are_trained_on_when_passed(negation_checkpoint, negation_data, tmp_path):
    few = tiny.write_tsv(tmp_path / "few.tsv", tiny.marked_rows(8, seed=3))
    metrics = adapt(
        "negation", negation_data, tmp_path / "out", model=negation_checkpoint, labelled=few
    )
    assert metrics["labelled"] == 8
    assert metrics["rounds"][0]["origins"]["gold"] >= 8


def test_own_rules_are_saved_in_the_pipeline(tmp_path):
    text = tiny.write_tsv(tmp_path / "rows.tsv", [("1", "Zilch <e> fever </e> today.")])
    (tmp_path / "mine.yml").write_text("before:\n  - zilch\n")
    rules = {"component.rules": ["sfda.negation.v1", str(tmp_path / "mine.yml")]}
    adapt("negation", text, tmp_path / "out", recipe="rules-only", overrides=rules)
    (tmp_path / "mine.yml").unlink()
    assert evaluate(tmp_path / "out/model", text)["f1"] == 1


GOOD = "Has no <e> fever </e> today\n"


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, "gone.tsv", "gone.tsv"),
        ({"a.tsv": ""}, "a.tsv", "a.tsv"),
        ({"a.tsv": GOOD + "Has <e> secret.\n"}, "a.tsv", "a.tsv, line 2"),
        (
            {"a.jsonl": '{"text": "secret", "spans": [{"start": 2, "end": 99}]}\n'},
            "a.jsonl",
            "a.jsonl, line 1",
        ),
        ({"a.tsv": GOOD, "a.labels": "1\n1\n"}, "a.tsv --labelled a.tsv", "a.labels"),
        ({"a.tsv": GOOD}, "a.tsv --component.treshold 0.3", 'Did you mean "threshold"'),
        ({"a.tsv": GOOD}, "a.tsv --component.threshold high", "valid number"),
        ({"a.tsv": GOOD}, "a.tsv --recipee.rounds 2", 'Did you mean "recipe"'),
        ({"a.tsv": GOOD}, "a.tsv --sed 2", 'Did you mean "--seed"'),
        ({"a.tsv": GOOD}, "a.tsv --recipe defualt", 'Did you mean "default"'),
        (
            {"a.tsv": GOOD, "r.cfg": RECIPE.replace("sample", "smple")},
            "a.tsv --recipe r.cfg",
            "r.cfg, line 11",
        ),
        (
            {"a.tsv": GOOD, "r.cfg": RECIPE.replace("Fit", "Fitt")},
            "a.tsv --recipe r.cfg",
            "r.cfg, line 7",
        ),
        (
            {"a.tsv": GOOD, "r.cfg": "[meta]\nformat = 9\n" + RECIPE},
            "a.tsv --recipe r.cfg",
            "newer",
        ),
        ({"a.tsv": GOOD}, f"a.tsv --gpu-id {torch.cuda.device_count()}", "asks for a GPU"),
    ],
)
def test_mistake_gets_one_message_and_leaves_the_output_untouched(
    negation_pipeline, negation_checkpoint, tmp_path, monkeypatch, files, arguments, message
):
    monkeypatch.chdir(tmp_path)
    before = content(shutil.copytree(negation_pipeline.parent, tmp_path / "out"))
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = sfda(
        "adapt",
        "negation",
        *arguments.split(),
        "--model",
        negation_checkpoint,
        "-o",
        "out",
        "--force",
    )
    assert result.exit_code in (1, 2)
    assert isinstance(result.exception, SystemExit)
    assert message in result.stderr
    assert result.stderr.count("Error:") == 1
    assert "secret" not in result.stderr
    assert content(tmp_path / "out") == before
