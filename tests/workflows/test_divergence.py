import json
from math import log
from pathlib import Path
from string import ascii_lowercase
from xml.etree import ElementTree

import pytest
import tiny
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy
from typer.testing import CliRunner

from sfda_spacy.cli import app
from sfda_spacy.evaluation import divergence as measures
from sfda_spacy.workflows.divergence import divergence

PROFILE = Path(__file__).parents[1] / "evaluation" / "stored" / "profile-1.json"


@pytest.fixture(autouse=True)
def corpora_here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("The fever, FEVER and fever: 12 cough rash.")
    Path("b.txt").write_text("The fever and cough cough cough cough pain pain.")


def test_measures_match_scipy_and_the_formulas():
    result = divergence("a.txt", "b.txt")
    # Counts of fever, cough, rash and pain are 3, 1, 1, 0 and 1, 4, 0, 2.
    assert result["overlap"] == 4 / 5
    assert result["jensen_shannon"] == pytest.approx(jensenshannon([3, 1, 1, 0], [1, 4, 0, 2]) ** 2)
    assert result["kl"] == pytest.approx(entropy([2, 5, 1, 3], [4, 2, 2, 1]))
    pairs = zip([2, 5, 1, 3], [4, 2, 2, 1], strict=True)
    renyi = log(sum((t / 11) ** 0.99 / (s / 9) ** -0.01 for t, s in pairs)) / -0.01
    assert result["renyi"] == pytest.approx(renyi)
    leaning = {side: [row["word"] for row in rows] for side, rows in result["differing"].items()}
    assert leaning == {"source": ["fever", "rash"], "target": ["pain", "cough"]}


def test_equal_corpora_are_at_zero_and_disjoint_ones_at_the_limit():
    same = divergence("a.txt", "a.txt", output="same.svg")
    assert [same[name] for name in ("overlap", "kl", "jensen_shannon")] == [1, 0, 0]
    assert same["renyi"] == pytest.approx(0, abs=1e-9)
    Path("c.txt").write_text("shares")
    apart = divergence("a.txt", "c.txt")
    assert (apart["overlap"], apart["jensen_shannon"]) == (0, pytest.approx(log(2)))


def test_only_the_most_frequent_words_are_compared(monkeypatch):
    monkeypatch.setattr(measures, "VOCABULARY", 2)
    assert divergence("a.txt", "b.txt")["kl"] == pytest.approx(entropy([2, 5], [4, 2]))


def test_words_that_a_profile_lacks_are_pooled_on_both_sides():
    notes = [{"id": c, "text": f"no fever cough cough pain x{c}"} for c in ascii_lowercase[:10]]
    tiny.write_jsonl(Path("notes.jsonl"), notes)
    result = divergence(PROFILE, "notes.jsonl")
    assert result["jensen_shannon"] == pytest.approx(jensenshannon([60, 20, 20], [10, 20, 20]) ** 2)
    assert result["overlap"] == 3 / 4
    assert result["not_in_profile"] == {"source": [], "target": ["pain"]}
    assert divergence("notes.jsonl", PROFILE)["overlap"] == 1
    assert divergence(PROFILE, PROFILE)["kl"] == 0
    assert divergence(PROFILE, "a.txt")["overlap"] is None


def test_command_prints_text_or_json_and_draws_a_plot():
    Path("b.txt").rename("<b>&.txt")
    command = ["divergence", "a.txt", "<b>&.txt", "--top", "1"]
    text = CliRunner().invoke(app, [*command, "-o", "plot.svg"]).stdout
    assert "0.800" in text and "pain" in text and "cough" not in text
    drawn = [node.text for node in ElementTree.parse("plot.svg").findall(".//{*}text")]
    assert {"pain", "fever"} <= set(drawn) and any("overlap 0.800" in line for line in drawn)
    result = CliRunner().invoke(app, [*command, "-o", "plot.html", "--json"])
    assert json.loads(result.stdout)["overlap"] == 0.8
    page = Path("plot.html").read_text()
    assert "<svg" in page and "<b>&" not in page and "<script" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt missing.txt", "no such file"),
        ("a.txt stop.txt", "nothing but stop words"),
        ("a.txt b.txt -o plot.png", "ends in .svg or .html"),
        ("- -", "only one of the two"),
        ("a.txt bad.jsonl", "line 2"),
    ],
)
def test_bad_input_gets_one_message(arguments, message):
    Path("stop.txt").write_text("the 12 of")
    Path("bad.jsonl").write_text('{"text": "fever"}\n{"text"\n')
    result = CliRunner().invoke(app, f"divergence {arguments}")
    assert result.exit_code == 1 and message in result.stderr


def test_reading_flags_apply_and_bad_records_can_be_skipped():
    Path("bad.jsonl").write_text('{"text": "rash", "body": "fever"}\n{"text"\n')
    Path("notes").mkdir()
    Path("b.txt").rename("notes/b.txt")
    flags = "--text-column body --on-error skip --json"
    result = CliRunner().invoke(app, f"divergence bad.jsonl notes {flags}")
    assert json.loads(result.stdout)["overlap"] == 1 / 5 and "Skipped 1 bad" in result.stderr
