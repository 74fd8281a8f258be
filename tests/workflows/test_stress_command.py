import json

import pytest
import spacy
import srsly
import tiny
from typer.testing import CliRunner

from sfda_spacy import SfdaError, evaluate
from sfda_spacy.cli import app
from sfda_spacy.workflows.stress import stress


def pipeline(factory, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=config)
    return nlp


def test_weak_rules_fail_tests_that_the_built_in_ones_pass(negation_data):
    weak = pipeline("sfda_negation_cues", rules=["sfda.negation.short.v1"])
    result = stress(pipeline("sfda_negation_cues"), negation_data, compare=weak, size=20)
    figures = result["tasks"]["negation"]
    passed = [test["passed"] for test in figures["tests"].values()]
    assert figures["basis"] == "labels"
    assert sum(row["pipeline"] for row in passed) > sum(row["other"] for row in passed)


@pytest.mark.parametrize(
    "factory", ["sfda_negation_cues", "sfda_time_lexicon", "sfda_nli_reasoner"]
)
def test_examples_are_written_as_labelled_data(factory, tmp_path):
    texts = [f"No fever on May {day}, but a mild cough for {day} days." for day in range(2, 9)]
    rows = [{"premise": t, "hypothesis": t} if "nli" in factory else {"text": t} for t in texts]
    data, output = tiny.write_jsonl(tmp_path / "in.jsonl", rows), tmp_path / "examples.jsonl"
    [figures] = stress(pipeline(factory), data, output=output, size=5)["tasks"].values()
    examples = list(srsly.read_jsonl(output))
    assert figures["basis"] == "agreement"
    assert {example["stress_test"] for example in examples} == set(figures["tests"])
    assert len(examples) == sum(test["examples"] for test in figures["tests"].values())
    passed = tiny.write_jsonl(tmp_path / "passed.jsonl", [e for e in examples if e["passed"]])
    assert evaluate(pipeline(factory), passed)["f1"] == 1


def test_command_prints_a_table_or_json(time_data, tmp_path):
    pipeline("sfda_time_lexicon").to_disk(tmp_path / "model")
    args = ["stress", str(tmp_path / "model"), str(time_data), "--size", "3"]
    tests = json.loads(CliRunner().invoke(app, [*args, "--json"]).stdout)["tasks"]["time"]["tests"]
    table = CliRunner().invoke(app, args).stdout
    assert tests and all(
        test["title"] in table and test["examples"] <= 3 for test in tests.values()
    )


def test_terms_are_refused_for_a_task_without_mentions(time_data, tmp_path):
    with pytest.raises(SfdaError, match="--terms"):
        stress(pipeline("sfda_time_lexicon"), time_data, terms=tmp_path / "terms.txt")
