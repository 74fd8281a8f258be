"""The leaderboard's runner, on one tiny pair. test_project.py runs its workflow."""

import json
import re
from dataclasses import replace

import pytest
import tiny
from filelock import FileLock

import sfda_spacy
from benchmarks.leaderboard.pairs import Pair, halves, read_gold, scored_records, write_split
from benchmarks.leaderboard.scale import read_scale
from scripts.__main__ import main
from sfda_spacy import SfdaError
from sfda_spacy.core.records import Record


@pytest.fixture
def files(tmp_path, negation_data):
    return write_split("negation", negation_data, tmp_path / "split")


@pytest.fixture
def calls(monkeypatch):
    """The arguments of each adaptation. To save time, each then runs as `source-only`."""
    seen, adapt = [], sfda_spacy.adapt

    def spy(task, text, output, **options):
        seen.append(options)
        if options["recipe"].stem == "broken":
            raise ValueError("Quillfeather has a cough")
        return adapt(task, text, output, **options | {"recipe": "source-only", "source": None})

    monkeypatch.setattr(sfda_spacy, "adapt", spy)
    return seen


@pytest.fixture
def compete(tmp_path, files, negation_checkpoint):
    def run(recipes, *more):
        text, test, labels = files
        arguments = ["--model", negation_checkpoint, "--text", text, "--test", test]
        arguments += ["--labels", labels, "--output", tmp_path / "board", "--recipes", recipes]
        with pytest.raises(SystemExit) as stop:
            main(["leaderboard-pair", "ward", "negation", *map(str, (*arguments, *more))])
        return stop.value.code

    return run


def recipe(path, *needs):
    path.write_text(
        f"[meta]\nneeds = {json.dumps(needs)}\n\n"
        '[recipe]\n@sfda_stages = "sfda.Sequence.v1"\nsteps = []\n'
    )
    return path


def result(tmp_path, name):
    return json.loads((tmp_path / "board" / "ward" / "results" / f"{name}.json").read_text())


def test_recipes_get_only_what_they_need_and_a_failure_stops_no_other(
    tmp_path, compete, calls, files, negation_data
):
    needs = {"broken": [], "taught": ["labels"], "joint": ["source"]}
    recipes = ",".join(str(recipe(tmp_path / f"{name}.cfg", *needs[name])) for name in needs)
    assert compete(recipes, "--source", negation_data) == 1
    given = [(call["labelled"], call["source"]) for call in calls]
    assert given == [(None, None), (files[2], None), (None, negation_data)]
    assert {call["overrides"]["report.write"] for call in calls} == {False}
    assert (
        result(tmp_path, "joint.0")["vocabulary"]["in"]["f1"] == result(tmp_path, "joint.0")["f1"]
    )
    page = (tmp_path / "board" / "leaderboard.md").read_text()
    assert re.search("(?s)`taught`.*With source data.*`joint`.*`broken`, seed 0: ValueError", page)
    assert "Quillfeather" not in page
    assert not list((tmp_path / "board").rglob("*.safetensors"))

    calls.clear()
    assert compete(recipes, "--source", negation_data) == 1
    assert [call["recipe"].stem for call in calls] == ["broken"]


def test_result_agrees_with_evaluate_and_is_repeated_only_on_a_change(
    tmp_path, compete, calls, files
):
    assert compete("source-only") == 0
    first = result(tmp_path, "source-only.0")
    sfda_spacy.adapt("negation", files[0], tmp_path / "out", **calls[0])
    expected = sfda_spacy.evaluate(tmp_path / "out" / "model", files[1])
    assert all(first[key] == expected[key] for key in ("correct", "predicted", "gold", "f1"))
    assert (first["shrunk"], first["labels_used"]) == ({}, 0)

    calls.clear()
    scale = tmp_path / "scale.yml"
    scale.write_text("all: {data.max_instances: 5, component.threshold: 0.5}")
    assert compete("source-only", "--scale", scale) == 0
    with FileLock(tmp_path / "board" / "ward" / "results" / ".source-only.0.lock"):
        assert compete("source-only", "--scale", scale, "--refresh") == 0
    assert not calls
    assert compete("source-only", "--scale", scale, "--refresh") == 0
    shrunk = {"data.max_instances": {"config": 20000, "used": 5}}
    assert result(tmp_path, "source-only.0")["shrunk"] == shrunk


def test_results_on_other_test_items_leave_the_table(tmp_path, compete, calls):
    (tmp_path / "scale.yml").write_text("max_scored: 5")
    assert compete(recipe(tmp_path / "broken.cfg")) == 1
    assert "broken" in (tmp_path / "board" / "leaderboard.md").read_text()
    assert compete("source-only", "--scale", tmp_path / "scale.yml") == 0
    assert "broken" not in (tmp_path / "board" / "leaderboard.md").read_text()


def test_misspelt_recipe_gets_the_nearest(compete, capsys):
    assert compete("defualt") == 1
    assert 'Did you mean "default"' in capsys.readouterr().err


def test_rows_of_one_sentence_stay_on_one_side(tmp_path):
    marked = ["<e> No rash{} </e> or cough.", "No rash{} or <e> cough </e> ."]
    rows = [("1", line.format(number)) for number in range(20) for line in marked]
    sides = halves(read_gold(tiny.write_tsv(tmp_path / "gold.tsv", rows), "negation"))
    offered, scored = ({re.search(r"\d+", r.text)[0] for r in side} for side in sides)
    assert (len(offered), len(scored), offered & scored) == (10, 10, set())


def test_sentence_that_all_documents_repeat_is_not_offered_and_moves_no_document():
    records = [Record(text, f"d{n}") for n in range(6) for text in ("Yes.", f"Line {n}.")]
    offered, scored = halves(records)
    assert (len(offered), len(scored)) == (3, 6)
    assert not {record.id for record in offered} & {record.id for record in scored}


def test_overlap_with_the_scored_records_is_refused(files, negation_data, events_data):
    pair = Pair("ward", "negation", "", negation_data, files[1], files[2])
    assert scored_records(pair, None)[0]
    with pytest.raises(SfdaError, match="Labels that train a recipe cannot score it"):
        scored_records(replace(pair, labels=negation_data), None)
    with pytest.raises(SfdaError, match="not adapted on"):
        scored_records(Pair("books", "events", "", events_data, events_data), None)


def test_cap_scores_whole_documents(time_data):
    records, items = scored_records(Pair("ward", "time", "", time_data, time_data), 5)
    assert (len(records), items) == (3, {"scored": 6, "of": 120})


def test_more_specific_override_wins(tmp_path):
    path = tmp_path / "scale.yml"
    path.write_text(
        "all: {a.a: 1, a.b: 1, a.c: 1, a.d: 1}\ntasks: {time: {a.b: 2, a.c: 2, a.d: 2}}\n"
        "recipes: {time/ptst: {a.d: 4}, ptst: {a.c: 3, a.d: 3}}"
    )
    scale = read_scale(str(path), {"ptst", "time/ptst"})
    assert list(scale.overrides("time", "ptst").values()) == [1, 2, 3, 4]
    assert list(scale.overrides("negation", "medai").values()) == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("al: {}", "has the keys"),
        ("- 1", "has the keys"),
        ("all: {", "not valid YAML"),
        ("max_scored: 0", "greater than 0"),
        ("tasks: {tme: {}}", 'mean "time"'),
        ("recipes: {pst: {}}", 'mean "ptst"'),
    ],
)
def test_mistake_in_the_scale_file_is_named(tmp_path, content, message):
    (tmp_path / "scale.yml").write_text(content)
    with pytest.raises(SfdaError, match=message):
        read_scale(str(tmp_path / "scale.yml"), {"ptst"})


def test_a_cut_run_reports_the_labels_that_it_saw(tmp_path, compete):
    (tmp_path / "scale.yml").write_text("all: {budget.max_examples: 8, recipe.batch_size: 4}")
    assert compete("dev-tuned", "--scale", tmp_path / "scale.yml") == 0
    given = result(tmp_path, "dev-tuned.0")["labels_used"]
    seen = result(tmp_path, "dev-tuned.0")["labels_seen"]
    assert 0 < seen <= 8 < given
    assert f"| {seen} of {given} |" in (tmp_path / "board" / "leaderboard.md").read_text()
