"""The package in examples/ is installed, and its task is taken through every command."""

import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny

EXAMPLE = Path(__file__).parents[1] / "examples" / "medication_changes"
ORDERS = {
    "continued": "She reports {}.",
    "started": "Has {} at night.",
    "stopped": "She denies {}.",
}
# One process runs them all, because each start takes seconds.
RUNNER = """
import json, sys
from typer.testing import CliRunner
from sfda_spacy.cli import app
for line in sys.stdin:
    result = CliRunner().invoke(app, json.loads(line), catch_exceptions=False)
    print(json.dumps([result.exit_code, result.stdout, result.stderr]), flush=True)
"""


def notes(count):
    rng = random.Random(0)
    for number in range(count):
        label, word = rng.choice(list(ORDERS)), rng.choice(tiny.FINDINGS)
        text = f"{ORDERS[label].format(word)} {rng.choice(tiny.MONTHS)} {number}"
        start = text.index(word)
        yield {"text": text, "spans": [{"start": start, "end": start + len(word), "change": label}]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("example")


@pytest.fixture(scope="module")
def sfda(folder, encoder):
    source = shutil.copytree(EXAMPLE, folder / "package")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "-t", folder / "site", source], check=True)
    with subprocess.Popen(
        [sys.executable, "-c", RUNNER],
        env=os.environ | {"PYTHONPATH": str(folder / "site")},
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def run(command):
            print(json.dumps(command.split()), file=process.stdin, flush=True)
            code, output, errors = json.loads(process.stdout.readline())
            assert code == 0, errors
            return output

        tiny.write_jsonl(folder / "gold.jsonl", notes(120))
        settings = " ".join(f"--{k} {json.dumps(v)}" for k, v in tiny.training("changes").items())
        run(f"train changes gold.jsonl --base {encoder} --output source {settings}")
        run("adapt changes gold.jsonl --model source --output out")
        yield run


def test_plugins_task_has_its_own_recipes_and_the_shared_ones(sfda):
    assert {"cautious", "default", "source-only"} <= set(sfda("recipes changes").split())


def test_report_runs_the_plugins_stress_test_in_its_words(sfda, folder):
    page = (folder / "out/report.html").read_text()
    assert "Plain orders" in page
    assert "changed medications" in page
    assert "negated" not in re.sub("<[^>]*>", "", page.split("</style>")[1])


def test_annotate_writes_the_plugins_attribute(sfda, folder):
    sfda("annotate out/model gold.jsonl --output found.jsonl")
    lines = (folder / "found.jsonl").read_text().splitlines()
    spans = [json.loads(line)["spans"][0] for line in lines]
    assert [span["change"] for span in spans] == [n["spans"][0]["change"] for n in notes(120)]
    assert all(0 < span["score"] <= 1 for span in spans)


def test_evaluate_scores_each_of_two_positive_classes(sfda, folder):
    wrong = list(notes(120))
    next(n for n in wrong if n["spans"][0]["change"] == "started")["spans"][0]["change"] = "stopped"
    tiny.write_jsonl(folder / "wrong.jsonl", wrong)
    result = json.loads(sfda("evaluate out/model wrong.jsonl --json"))
    assert result["correct"] == result["gold"] - 1 == result["predicted"] - 1
    assert result["labels"]["started"]["recall"] == result["labels"]["stopped"]["precision"] == 1
    assert result["labels"]["started"]["precision"] < 1


@pytest.mark.parametrize("strategy", ["default", "audit"])
def test_filled_sheet_is_read_back(sfda, folder, strategy):
    sfda(f"query out/model gold.jsonl --strategy {strategy} --size 20 --output {strategy}.csv")
    with (folder / f"{strategy}.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row["label"] = next(k for k, v in ORDERS.items() if v.split("{}")[0] in row["text"]).title()
    with (folder / f"{strategy}.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    if strategy == "audit":
        assert json.loads(sfda("evaluate out/model audit.csv --json"))["f1"] == 1
    else:
        sfda("adapt changes gold.jsonl --model source --labelled default.csv --output taught")
        assert json.loads((folder / "taught/metrics.json").read_text())["labels_used"] == len(rows)
