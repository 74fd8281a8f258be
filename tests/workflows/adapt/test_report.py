"""Verdicts on runs whose models are stand-ins with known faults, and on tiny real ones."""

import json
import re
from dataclasses import dataclass, replace
from itertools import product

import pytest

from sfda_spacy import SfdaError, adapt, load
from sfda_spacy.adaptation.run import Round, Run
from sfda_spacy.core.records import Annotation, Instance
from sfda_spacy.core.task import get_task
from sfda_spacy.models import bio
from sfda_spacy.tasks.negation.labeller import LABELS, negation_scores
from sfda_spacy.workflows.adapt.output import write_report

SIGNS = ["pain", "swelling", "rash", "bruising", "numbness", "itching"]
PLACES = ["arm", "leg", "neck", "chest", "hand"]
FRAMES = ["Zebedee has no {}.", "Zebedee denies {}.", "Zebedee walks without {}."]
FRAMES += ["Zebedee has {}.", "Zebedee reports {}.", "Zebedee woke with {}.", "The {} is better."]
DATED = ["Zebedee had {} in June 2015.", "Zebedee had {} for three weeks.", "Zebedee had {}."]
GOOD = r"(?i)\b(no|not|never|without|denie[sd]|negative for)\b[^;]*\Z"
WEAK = r"\bno \Z"


@dataclass(eq=False)
class Cues:
    """Calls a mention negated if `pattern` is found before it."""

    pattern: str
    flipped: bool = False
    labels = LABELS
    asked = 0

    def predict(self, instances):
        self.asked += len(instances)
        found = [bool(re.search(self.pattern, i.context[: i.focus[0][0]])) for i in instances]
        probs = [0.8 if cue != self.flipped else 0.2 for cue in found]
        return [negation_scores(*pair) for pair in zip(instances, probs, strict=True)]


@dataclass(eq=False)
class Dates:
    pattern: str
    labels = bio.tags_for(["Year", "Month-Of-Year"])

    def predict(self, instances):
        return [bio.encode(self.find(i.context), len(i.context), self.labels) for i in instances]

    def find(self, text):
        for match in re.finditer(self.pattern, text):
            yield Annotation(*match.span(), "Year" if match[0].isdigit() else "Month-Of-Year")


def instances(task, signs=SIGNS):
    return [
        Instance(frame.format(mention), ((at, at + len(mention)),) if task == "negation" else ())
        for sign, place, frame in product(signs, PLACES, FRAMES if task == "negation" else DATED)
        for mention, at in [(f"{place} {sign}", frame.index("{"))]
    ]


@pytest.fixture
def report(tmp_path):
    def write(source, model, task="negation", rules=None, pool=None, labelled=(), threshold=0.5):
        rules = [f"sfda.{task}.v1"] if rules is None else rules
        job = get_task(task)
        run = Run(job, source, job.load_rules(rules) if rules else None, pool or instances(task))
        run.labelled = list(labelled)
        if model is not source:
            run.rounds.append(Round([], 1, 0.4, 0.9))
        metrics = {"recipe": "r", "seed": 0, "checkpoint": None, "versions": {}}
        metrics |= {"records": 1, "instances": 1, "labelled": 0}
        metrics["config"] = {"component": {"rules": rules, "threshold": threshold}}
        figures = write_report(tmp_path / "report.html", model, run, metrics)
        assert "Zebedee" not in json.dumps(figures)
        return figures

    return write


@pytest.fixture
def nonsense(tmp_path):
    path = tmp_path / "nonsense.yml"
    path.write_text("version: 1\nbefore: [has, reports, with, the]\n")
    return str(path)


def broken_checks(figures):
    assert figures["verdict"] == "broken"
    return {finding["check"] for finding in figures["findings"] if finding["lean"] == "broken"}


@pytest.mark.parametrize("rules", [None, []])
def test_a_model_that_learnt_more_cues_is_better(report, rules):
    assert report(Cues(WEAK), Cues(GOOD), rules=rules)["verdict"] == "better"


def test_a_model_that_cannot_read_capitals_is_worse_although_the_sample_has_none(report):
    fragile = Cues(GOOD.replace("(?i)", "").replace("not|never|", "").replace("[^;]", r"[^;\n]"))
    assert report(Cues(GOOD), fragile, rules=[])["verdict"] == "worse"


def test_changes_away_from_the_built_in_rules_are_worse(report):
    rare = [Instance(f"Zebedee never had {sign}.", ((18, 18 + len(sign)),)) for sign in SIGNS]
    forgetful = Cues(GOOD.replace("never|", ""))
    figures = report(Cues(GOOD), forgetful, rules=[], pool=instances("negation") + rare)
    assert figures["verdict"] == "worse"


@pytest.mark.parametrize("model", [Cues(GOOD, flipped=True), Cues("^"), Cues("^", flipped=True)])
def test_a_ruined_model_is_broken_although_the_rules_hide_it(report, model):
    checks = broken_checks(report(Cues(WEAK), model))
    assert all(check.startswith("model_") for check in checks)


@pytest.mark.parametrize("keep_builtin", [True, False])
@pytest.mark.parametrize("model", [Cues(WEAK), None])
def test_own_rules_that_fail_the_checks_are_named_and_not_called_broken(
    report, nonsense, model, keep_builtin
):
    figures = report(model, model, rules=["sfda.negation.v1"] * keep_builtin + [nonsense])
    assert figures["verdict"] == "unclear"
    assert any(finding["lean"] == "broken" for finding in figures["findings"])


def test_the_pipeline_is_judged_at_its_own_threshold(report):
    assert "pipeline_rate" in broken_checks(report(Cues(WEAK), Cues(GOOD), threshold=1.0))


def test_labels_that_teach_another_meaning_are_not_called_broken(report):
    taught = Cues(GOOD, flipped=True)
    pool = instances("negation")
    gold = [replace(i, target=t) for i, t in zip(pool, taught.predict(pool), strict=True)]
    assert report(Cues(GOOD), taught, rules=[], labelled=gold)["verdict"] == "unclear"
    assert (
        report(Cues(GOOD), Cues("^", flipped=True), rules=[], labelled=gold[:3])["verdict"]
        != "better"
    )


def test_a_few_instances_are_too_little_evidence(report):
    figures = report(Cues(WEAK), Cues(GOOD), pool=instances("negation")[:14])
    assert figures["verdict"] == "too-little-evidence"


def test_training_that_changed_no_answer_is_unchanged(report):
    assert report(Cues(GOOD), Cues(GOOD), rules=[])["verdict"] == "unchanged"


def test_a_time_tagger_is_better_with_the_lexicon_and_broken_when_it_finds_nothing(report):
    dates = r"June|\d{4}"
    assert report(Dates(dates), Dates(dates), "time")["verdict"] == "better"
    assert "model_rate" in broken_checks(report(Dates(dates), Dates("never"), "time"))


def test_the_report_asks_a_model_little_and_a_baseline_less(report):
    pool = instances("negation", [f"{a} {b}" for a, b in product(SIGNS, SIGNS)])
    source, model, baseline = Cues(WEAK), Cues(GOOD), Cues(WEAK)
    report(source, model, pool=pool)
    report(baseline, baseline, rules=[], pool=pool)
    # The 500 watched instances are counted here, though training has predicted them already.
    assert 500 < source.asked == model.asked < 1000
    assert baseline.asked < 250


@pytest.mark.parametrize("task", ["negation", "time"])
@pytest.mark.parametrize(
    ("recipe", "verdict", "systems"),
    [
        ("source-only", "unchanged", {"source", "pipeline"}),
        ("rules-only", "no-comparison", {"pipeline"}),
    ],
)
def test_baselines_get_a_report(request, tmp_path, task, recipe, verdict, systems):
    data, checkpoint = (request.getfixturevalue(f"{task}_{x}") for x in ("data", "checkpoint"))
    metrics = adapt(task, data, tmp_path / "out", model=checkpoint, recipe=recipe)
    assert metrics["verdict"] == verdict
    assert set(metrics["stress"]["sfda.LongTail.v1"]["passed"]) == systems
    assert 'id="rounds"' not in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("task", ["negation", "time"])
def test_the_default_recipe_reports_its_training(request, task):
    folder = request.getfixturevalue(f"{task}_pipeline").parent
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert {"verdict", "stress", "rounds", "disputes", "guard"} < set(
        re.findall(r'id="(\w+)"', page)
    )
    assert f'class="{json.loads((folder / "metrics.json").read_text())["verdict"]}"' in page


@pytest.mark.parametrize("task", ["negation", "time"])
def test_a_huge_learning_rate_without_the_guard_is_broken(request, tmp_path, capsys, task):
    recipe = tmp_path / "reckless.cfg"
    recipe.write_text(
        '[recipe]\n@sfda_stages = "sfda.Fit.v1"\nlearn_rate = 10.0\nmin_steps = 8\n'
        '[recipe.feed]\n@sfda_feeds = "sfda.PseudoLabel.v1"\nmin_confidence = 0.5\n'
    )
    data, checkpoint = (request.getfixturevalue(f"{task}_{x}") for x in ("data", "checkpoint"))
    out = tmp_path / "out"
    if task == "negation":
        with pytest.raises(SfdaError, match="no model was saved.*--keep-broken"):
            adapt(task, data, out, model=checkpoint, recipe=recipe)
        assert (out / "report.html").exists() and not (out / "model").exists()
    else:
        assert broken_checks(
            adapt(task, data, out, model=checkpoint, recipe=recipe, keep_broken=True)
        )
        load(out / "model")
        assert "found this pipeline broken" in capsys.readouterr().err


def test_report_says_what_a_governance_board_asks(negation_pipeline):
    page = (negation_pipeline.parent / "report.html").read_text(encoding="utf-8")
    assert re.search(r"Made</th>.*\d{4}-\d\d-\d\d", page) and re.search(r"\d words in \d", page)
    assert "sfda_spacy 0." in page and "Not to be used for" in page
    assert "affirmed does not mean that the patient has it" in page
