"""Every built-in recipe, from a tiny checkpoint to a pipeline that loads."""

import json

import pytest
import spacy
import tiny
from typer.testing import CliRunner

from benchmarks.simulation.gold import fill_in
from sfda_spacy import SfdaError, adapt, evaluate
from sfda_spacy.adaptation.configs import CONFIGS, builtin_recipes, recipes
from sfda_spacy.cli import app
from sfda_spacy.core.task import all_tasks
from sfda_spacy.workflows.query.main import query

TASKS = ("negation", "time", "events")
QUICK = {"budget.max_examples": 32, "budget.max_rounds": 2, "budget.max_members": 2}
QUICK |= {"report.write": False, "data.watched": 10}
TRAIN_NOTHING = ("source-only", "rules-only")
# The recipes that all tasks share run for one tagging task and for negation.
ALL = [
    recipe
    for task in TASKS
    for recipe in recipes(task)
    if task != "time" or recipe.path.parent.name == "time" or recipe.name in ("ada", "feda")
]


@pytest.fixture
def run(request, tmp_path):
    def start(task, recipe, overrides=None, **arguments):
        data, model = (request.getfixturevalue(f"{task}_{name}") for name in ("data", "checkpoint"))
        settings = QUICK | (overrides or {})
        out = tmp_path / "out"
        return adapt(task, data, out, model=model, recipe=recipe, overrides=settings, **arguments)

    return start


@pytest.mark.parametrize("recipe", ALL, ids=lambda recipe: f"{recipe.task}-{recipe.name}")
def test_recipe_trains_and_gives_a_pipeline(recipe, run, request, encoder, tmp_path):
    data = request.getfixturevalue(f"{recipe.task}_data")
    given = {"labelled" if need == "labels" else need: data for need in recipe.needs}
    overrides = {}
    if recipe.name == "ynu-hpcc":
        overrides["recipe.encoders"] = [str(encoder)]
    if recipe.name == "target-only":
        given["base"] = encoder

    metrics = run(recipe.task, recipe.name, overrides, **given)

    assert recipe.summary
    assert any(done["steps"] for done in metrics["rounds"]) != (recipe.name in TRAIN_NOTHING)
    assert bool(metrics["labels_used"]) == ("labels" in recipe.needs)
    reads_source = "source" in recipe.needs and recipe.name != "target-only"
    assert any(done["from_source"] for done in metrics["rounds"]) == reads_source
    f1 = evaluate(tmp_path / "out" / "model", data)["f1"]
    # A random encoder learns nothing from 32 examples.
    assert f1 > 0.5 or recipe.name == "target-only"


def test_ensemble_saves_and_loads_as_one_pipeline(run, tmp_path):
    run("negation", "blcufight-negation-1", {"report.write": True})
    nlp = spacy.load(tmp_path / "out" / "model")
    first, second = nlp.get_pipe("sfda_negation").labeller.model.members
    assert nlp.pipe_names == ["sfda_negation"]
    assert not all(
        map(lambda a, b: a.equal(b), first.module.parameters(), second.module.parameters())
    )


@pytest.mark.parametrize(
    ("recipe", "given", "message"),
    [
        ("dev-tuned", {}, "needs labels on your text, passed with --labelled"),
        ("su-2022-active", {}, "needs labels on your text"),
        ("ada", {}, "needs labelled source data, passed with --source"),
        ("feda", {"labelled": "labels.tsv"}, "needs labelled source data"),
        ("default", {"source": "source.tsv"}, "is source-free"),
        ("media", {}, 'Did you mean "medai"'),
        ("ptst", {}, "is for time, not for negation"),
    ],
)
def test_recipe_is_refused_before_any_work(recipe, given, message, tmp_path):
    with pytest.raises(SfdaError, match=message):
        adapt("negation", tmp_path / "absent.tsv", tmp_path / "out", recipe=recipe, **given)
    assert not list(tmp_path.iterdir())


def test_only_the_with_source_folder_declares_source_data():
    for task in (*TASKS, "ordering"):
        for recipe in recipes(task):
            apart = recipe.path.is_relative_to(CONFIGS / "with_source")
            assert ("source" in recipe.needs) == apart
            assert ("sfda.Source.v1" in recipe.path.read_text("utf-8")) <= apart


def test_source_free_recipe_cannot_reach_source_data(run, negation_data, tmp_path):
    sneaky = tmp_path / "sneaky.cfg"
    sneaky.write_text(
        '[recipe]\n@sfda_stages = "sfda.Fit.v1"\n[recipe.feed]\n@sfda_feeds = "sfda.Source.v1"\n'
    )
    with pytest.raises(SfdaError, match="is source-free"):
        run("negation", sneaky, source=negation_data)
    with pytest.raises(SfdaError, match="must say needs"):
        run("negation", sneaky)


def test_source_text_is_in_no_output(run, tmp_path):
    rows = [("1", "No <e> zyxwvut </e> here."), ("-1", "Some <e> zyxwvut </e> here.")]
    run("negation", "liw", {"report.write": True}, source=tiny.write_tsv(tmp_path / "s.tsv", rows))
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    docs = spacy.tokens.DocBin().from_disk(tmp_path / "out" / "pseudo" / "round-01.spacy")
    assert not len(docs) and not any(b"zyxwvut" in path.read_bytes() for path in files)


def test_simulated_person_labels_only_what_is_asked(run, negation_data):
    metrics = run("negation", "su-2022-active", labelled=negation_data)
    assert [done["instances"] for done in metrics["rounds"]] == [8, 16]
    assert metrics["labels_used"] == 16 < metrics["labelled"]


def test_every_answer_on_a_sheet_is_used(run, negation_pipeline, negation_data, tmp_path):
    from sfda_spacy.formats import read_records

    sheet = tmp_path / "sheet.jsonl"
    query(negation_pipeline, negation_data, sheet, strategy="entropy", size=11)
    gold = list(read_records(negation_data, labels=True, task="negation"))
    sheet.write_text(fill_in(sheet, "negation", gold))
    answers = len([json.loads(line) for line in sheet.read_text().splitlines()])

    metrics = run("negation", "su-2022-active", labelled=sheet)

    assert [done["instances"] for done in metrics["rounds"]] == [answers]
    assert answers > 8


def test_labels_that_a_recipe_ignores_are_pointed_out(run, negation_data):
    assert (
        "did not train on --labelled"
        in run("negation", "medai", labelled=negation_data)["warnings"][-1]
    )


def test_switches_of_su_2022_change_what_is_trained_on(run):
    metrics = run("time", "su-2022", {"vars.variants": 2, "vars.keep_data": True})
    origins = metrics["rounds"][0]["origins"]
    assert origins["substitution"] == 2 * origins["model"]
    with pytest.raises(SfdaError, match='Did you mean "variants"'):
        run("time", "su-2022", {"vars.variant": 2})


def test_listing_shows_every_recipe_with_its_task_and_needs():
    rows = [line.split() for line in CliRunner().invoke(app, ["recipes"]).stdout.splitlines()]
    assert {tuple(row[:2]) for row in rows[1:]} == {
        (task.name, name) for task in all_tasks() for name in builtin_recipes(task.name)
    }
    assert ["events", "feda", "--source", "--labelled"] in [row[:4] for row in rows]
    assert ["time", "ptst", "-"] in [row[:3] for row in rows]
