"""Reports on events and on their order."""

import json
import re
from dataclasses import dataclass
from itertools import combinations, product

import pytest

from sfda_spacy.adaptation.run import Round, Run
from sfda_spacy.core.records import Annotation, Instance, Record, Relation
from sfda_spacy.core.task import get_task
from sfda_spacy.models import bio
from sfda_spacy.tasks.ordering import report as ordering
from sfda_spacy.workflows.adapt.output import write_report

VERBS = ["coughed", "fainted", "vomited", "walked", "rested"]
PLACES = ["hall", "ward", "garden", "lift", "street", "bath"]
POOL = [
    Instance(f"{who} {verb} in the {place}.")
    for who, verb, place in product(["Zebedee", "The aunt"], VERBS, PLACES)
]
KNOWN = "|".join(VERBS[:4])
GOOD = r"(?i)(?<!\bA )\b(\w+ed|fell)\b"


@dataclass(eq=False)
class Verbs:
    """Like an ensemble or a CRF, it has labels and predictions and no more."""

    pattern: str
    labels = bio.tags_for(["EVENT"])

    def predict(self, instances):
        return [bio.encode(self.find(i.context), len(i.context), self.labels) for i in instances]

    def find(self, text):
        return [Annotation(*match.span(), "EVENT") for match in re.finditer(self.pattern, text)]


@pytest.fixture
def report(tmp_path):
    def write(source, model):
        run = Run(get_task("events"), source, None, POOL)
        run.rounds += [Round(POOL[:7], 3, 0.2, 0.9), Round([], 5, 0.2, 0.9, from_source=9)]
        metrics = {"recipe": "r", "seed": 0, "checkpoint": None, "versions": {}, "labelled": 0}
        metrics |= {"records": 1, "instances": 1}
        metrics["config"] = {"component": {"rules": [], "threshold": 0.5}}
        metrics["config"]["meta"] = {"needs": ["source"]}
        figures = write_report(tmp_path / "report.html", model, run, metrics)
        assert "Zebedee" not in json.dumps(figures)
        return figures, (tmp_path / "report.html").read_text(encoding="utf-8")

    return write


def test_a_tagger_that_learnt_more_verbs_is_better_and_shows_them(report):
    figures, page = report(Verbs(KNOWN), Verbs(GOOD))
    assert figures["verdict"] == "better"
    assert {test["kind"] for test in figures["stress"].values()} == {
        "competence",
        "distraction",
        "noise",
    }
    assert 'Zebedee <mark class="stressed">rested</mark> in the' in page
    assert "built-in rules" not in page
    assert "<td>1</td><td>0</td><td>7</td><td>0</td><td>3</td>" in page
    assert "<td>9</td><td>5</td>" in page and "read in training" in page


@pytest.mark.parametrize("pattern", ["never", r"\w+"])
def test_a_tagger_that_finds_nothing_or_everything_is_broken(report, pattern):
    assert report(Verbs(GOOD), Verbs(pattern))[0]["verdict"] == "broken"


@pytest.mark.parametrize(("task", "section"), [("events", "stress"), ("ordering", "orders")])
def test_the_default_recipes_get_a_report(request, task, section):
    folder = request.getfixturevalue(f"{task}_pipeline").parent
    assert f'id="{section}"' in (folder / "report.html").read_text(encoding="utf-8")


def ordered(label_of, count=12):
    text = " ".join(f"Zebedee <b> fell{n:02}." for n in range(count))
    events = tuple(Annotation(*match.span()) for match in re.finditer(r"fell\d+", text))
    pairs = combinations(range(count), 2)
    return [Record(text, events=events, relations=tuple(Relation(*p, label_of(p)) for p in pairs))]


def test_a_changed_pair_is_shown_in_its_sentences_and_is_never_called_better():
    circle = ordered(lambda pair: "after" if pair == (0, 2) else "before")
    evidence = ordering.OrderEvidence({"source": circle, "pipeline": ordered(lambda _: "before")})
    verdict = ordering.judge(evidence)
    page = ordering.render(evidence, verdict)
    assert verdict.outcome == "unclear" and "changed for 1 of 66 pairs" in page
    assert re.findall(r'&lt;b&gt; <mark class="stressed">(\w+)', page) == ["fell00", "fell02"]
    assert "after → <b>before</b>" in page
    assert "source model, 0 of 1 documents" in page and "pipeline, 1 of 1 documents" in page


def test_an_order_that_collapsed_to_one_label_is_broken():
    varied = ordered(lambda pair: "after" if pair[0] % 2 else "before")
    answers = {"source": varied, "pipeline": ordered(lambda _: "simultaneous")}
    assert ordering.judge(ordering.OrderEvidence(answers)).outcome == "broken"
