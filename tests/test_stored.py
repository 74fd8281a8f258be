"""What an earlier release stored still opens. `stored/make.py` made the archives."""

import json
import tarfile
from pathlib import Path

import pytest
from stored.make import PIPELINES, answers

from sfda_spacy import adapt
from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.formats import read_records

ARCHIVES = sorted((Path(__file__).parent / "stored").glob("formats-*.tar.xz"))


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def stored(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(request.param) as archive:
        archive.extractall(folder, filter="data")
    return folder


def test_the_newest_format_has_an_example():
    assert ARCHIVES[-1].name == f"formats-{max(FORMAT_VERSIONS.values())}.tar.xz"


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_pipeline_gives_the_answers_that_it_gave(stored, pipeline):
    then, now = (
        json.loads((stored / "answers.json").read_text())[pipeline],
        answers(stored, pipeline),
    )
    assert [row[:-1] for row in now] == [row[:-1] for row in then] != []
    assert [row[-1] for row in now] == pytest.approx([row[-1] for row in then], abs=0.02)


@pytest.mark.parametrize("task", ["negation", "time"])
def test_pseudo_annotations_open(stored, task):
    records = list(read_records(stored / task / "pseudo/round-01.spacy", labels=True))
    (counts,) = json.loads((stored / task / "metrics.json").read_text())["rounds"]
    assert len(records) == counts["instances"]
    assert {record.extra["origin"] for record in records} == counts["origins"].keys()


def test_recipes_and_sheet_still_adapt(stored, negation_checkpoint, time_checkpoint, tmp_path):
    taught = adapt(
        "negation",
        stored / "negation.tsv",
        tmp_path / "negation",
        model=negation_checkpoint,
        recipe=stored / "negation.cfg",
        labelled=stored / "sheet.jsonl",
    )
    assert taught["labelled"] == 4
    text, recipe = stored / "time.jsonl", stored / "time.cfg"
    assert adapt("time", text, tmp_path / "time", model=time_checkpoint, recipe=recipe)["rounds"]
