from itertools import repeat
from pathlib import Path
from random import Random

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy import registry
from sfda_spacy.evaluation.stress.examples import KINDS, Example, Mark, StressTest, fill, wording
from sfda_spacy.evaluation.stress.suite import passes, run_stress_tests
from sfda_spacy.tasks import negation
from sfda_spacy.tasks.negation.evaluation import add_cue


def marked(*templates):
    return [fill(template, Random(0)) for template in templates]


SETTLED = {
    "negation": marked(
        "She came in with a [affirmed cough] that kept her awake through the whole night.",
        "He denies any [negated fever].",
        "No [negated rash] and no itching.",
        "Remains [negated afebrile].",
    ),
    "time": marked(
        "The harvest began in [Month-Of-Year June] [Year 2015] across the northern districts.",
        "Prices are stable.",
    ),
}


def run(task, settled=None, systems=None, seed=0, warn=pytest.fail):
    settled = SETTLED[task] if settled is None else settled
    results = run_stress_tests(
        task, settled, systems or {"right": list}, size=16, seed=seed, warn=warn
    )
    return {result.name: result for result in results}


def answers(result):
    return [(e.text, *((e.text[a:b], label) for a, b, label in e.marks)) for e in result.examples]


@pytest.fixture
def register():
    return lambda test: registry.stress.register("my.Test.v1", func=lambda: test)


@pytest.mark.parametrize("task", SETTLED)
def test_each_task_has_every_kind_and_the_seed_fixes_the_examples(task):
    assert {result.kind for result in run(task).values()} == set(KINDS)
    assert run(task) == run(task) != run(task, seed=1)


def test_a_cue_is_added_or_removed_only_where_the_answer_is_sure():
    results = run("negation")
    assert answers(results["sfda.AddCue.v1"]) == [
        (
            "She came in without cough that kept her awake through the whole night.",
            ("cough", "negated"),
        )
    ]
    assert answers(results["sfda.RemoveCue.v1"]) == [("He reports fever.", ("fever", "affirmed"))]


def test_a_mention_that_holds_its_own_cue_is_not_swapped():
    texts = [example.text for example in run("negation")["sfda.SwapMention.v1"].examples]
    assert len(texts) == 3 and not any(text.startswith("Remains") for text in texts)


def test_swapped_dates_keep_their_marks():
    ((_, month, year),) = answers(run("time")["sfda.SwapDate.v1"])
    assert month[0] in wording()["time"]["swaps"]["Month-Of-Year"]
    assert year[0] in wording()["time"]["swaps"]["Year"]


@pytest.mark.parametrize("task", SETTLED)
def test_saying_nothing_fails_many_examples(task):
    systems = {"silent": lambda examples: [Example(e.text) for e in examples], "right": list}
    results = list(run(task, systems=systems).values())
    assert all(passes(results, "right"))
    assert sum(passes(results, "silent")) < 0.6 * len(passes(results, "silent"))


@pytest.mark.parametrize("task", SETTLED)
def test_competence_is_tested_even_without_a_settled_sentence(task):
    assert {result.kind for result in run(task, settled=[]).values()} == {"competence"}


@given(st.text(max_size=40), st.text(min_size=1, max_size=10), st.text(max_size=40))
def test_distraction_and_noise_keep_the_mention_in_any_text(left, mention, right):
    mark = Mark(len(left), len(left + mention), "negated")
    for result in run("negation", [Example(left + mention + right, (mark,))]).values():
        if result.kind != "competence":
            for _, (words, label) in answers(result):
                assert label == "negated" and len(words) == len(mention)
                assert sorted(words) == sorted(mention) or result.name == "sfda.LetterCase.v1"


def test_the_wording_is_apart_from_what_is_trained_on():
    def frames(templates):
        return {fill(t, Random(seed), "{m}").text.lower() for t in templates for seed in range(60)}

    path = Path(negation.__file__).with_name("templates.yml")
    trained = yaml.safe_load(path.read_text(encoding="utf-8"))
    theirs = frames([t for use in trained.values() for side in use.values() for t in side])
    pairs = wording()["negation"]["pairs"] + wording()["negation"]["scopes"]
    ours = frames([template for pair in pairs for template in pair])
    assert ours and theirs and not ours & theirs


def test_a_registered_test_runs_for_its_task_and_may_yield_without_end(register):
    example = Example("Nil pain.", (Mark(4, 8, "negated"),))
    register(StressTest("Mine", "noise", ["negation"], lambda examples, random: repeat(example)))
    assert run("negation")["my.Test.v1"].examples == [example]
    assert "my.Test.v1" not in run("time")


def fail(examples, random):
    raise ValueError(examples[0].text)


@pytest.mark.parametrize(
    ("kind", "make", "cause"),
    [
        ("noise", fail, "raised ValueError"),
        ("noise", lambda *_: ["fever"], "other than an Example"),
        ("noise", lambda *_: [Example("fever", (Mark(0, 9, "negated"),))], "outside its text"),
        ("noise", lambda *_: [Example("fever")], "one mark"),
        ("nose", lambda *_: [], "competence, distraction, noise"),
    ],
)
def test_a_faulty_test_is_left_out_with_a_warning_that_quotes_no_text(register, kind, make, cause):
    register(StressTest("Mine", kind, ["negation"], make))
    warnings = []
    assert "my.Test.v1" not in run("negation", warn=warnings.append)
    (warning,) = warnings
    assert "my.Test.v1" in warning and cause in warning and "fever" not in warning


def test_no_cue_is_added_before_a_verb():
    example = Example("A scan with dye showed it.", (Mark(16, 22, "affirmed"),))
    assert not list(add_cue([example], Random(0)))
