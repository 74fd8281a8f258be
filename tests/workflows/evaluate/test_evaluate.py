import json
import stat

import anafora.evaluate
import pytest
import spacy
import tiny
from spacy.language import Language
from typer.testing import CliRunner

from sfda_spacy import SfdaError, evaluate
from sfda_spacy.cli import app
from sfda_spacy.evaluation.tables import as_text
from sfda_spacy.formats import read_records, write_records
from sfda_spacy.inference import annotate_records

ROWS = [
    ("1", "She denies <e> fever </e> ."),
    ("1", "Has <e> cough </e> at night."),
    ("-1", "Has <e> rash </e> at night."),
    ("0", "There is no <e> edema </e> ."),
]


def rules(*factories):
    nlp = spacy.blank("en")
    for factory in factories:
        nlp.add_pipe(factory)
    return nlp


@pytest.fixture(scope="module")
def cues():
    return rules("sfda_negation_cues")


@pytest.fixture(scope="module")
def both():
    return rules("sfda_negation_cues", "sfda_time_lexicon")


@pytest.fixture
def gold(tmp_path):
    return tiny.write_tsv(tmp_path / "gold.tsv", ROWS)


def test_command_prints_one_json_object_or_a_table(cues, gold, tmp_path):
    cues.to_disk(tmp_path / "model")
    command = ["evaluate", str(tmp_path / "model"), str(gold)]
    result = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert [result[name] for name in ("precision", "recall", "f1")] == [1, 0.5, 2 / 3]
    assert "F1         0.667  (" in CliRunner().invoke(app, command).stdout


def test_errors_file_is_private_and_never_replaced_by_accident(cues, gold, tmp_path):
    path = tmp_path / "errors.jsonl"
    evaluate(cues, gold, errors=path)
    (row,) = map(json.loads, path.read_text().splitlines())
    assert (row["error"], row["span"], row["place"]) == (
        "false negative",
        "cough",
        f"{gold}, line 2",
    )
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(SfdaError, match="already exists"):
        evaluate(cues, gold, errors=path)


def test_comparison_gives_the_gain_over_the_other_pipeline(cues, negation_data):
    silent = spacy.blank("en")
    silent.add_pipe("sfda_negation_cues", config={"threshold": 1.0})
    comparison = evaluate(cues, negation_data, compare=silent)["comparison"]
    assert (comparison["other"]["f1"], comparison["gain"]["f1"]) == (0, 1)
    assert comparison["p_value"] < 0.01
    with pytest.raises(SfdaError, match="another task"):
        evaluate(cues, negation_data, compare=rules("sfda_time_lexicon"))


def test_source_vocabulary_can_be_a_word_list(cues, gold, tmp_path):
    (tmp_path / "words.txt").write_text("Fever\nrash\n")
    sides = evaluate(cues, gold, source_vocabulary=tmp_path / "words.txt")["vocabulary"]
    assert (sides["in"]["f1"], sides["out"]["f1"]) == (1, 0)


def test_pipeline_is_shown_no_label(tmp_path):
    seen = []

    @Language.component("test_evaluate_spy")
    def spy(doc):
        seen.append((dict(doc.user_data), list(doc.spans)))
        return doc

    note = tiny.time_notes(1)[0] | {"spans": [{"start": 0, "end": 3, "negated": True}]}
    nlp = rules("test_evaluate_spy", "sfda_negation_cues")
    assert evaluate(nlp, tiny.write_jsonl(tmp_path / "gold.jsonl", [note]))["f1"] == 0
    assert seen == [({}, ["sfda_mentions"])]


def test_pipeline_with_both_tasks_is_scored_on_what_the_gold_has(both, gold, time_data, tmp_path):
    assert evaluate(both, gold)["task"] == "negation"
    assert evaluate(both, time_data)["task"] == "time"
    note = tiny.time_notes(1)[0] | {"spans": [{"start": 0, "end": 3, "negated": True}]}
    tasks = evaluate(both, tiny.write_jsonl(tmp_path / "gold.jsonl", [note]))["tasks"]
    assert (tasks["negation"]["f1"], tasks["time"]["f1"]) == (0, 1)


def assert_official(nlp, gold, folder):
    write_records(annotate_records(nlp, read_records(gold)), folder, "anafora")
    official = anafora.evaluate.Scores()
    for _, scores in anafora.evaluate.score_dirs(str(gold), str(folder), "[.]xml$"):
        official.update(scores["*", "<span>"])
    ours = evaluate(nlp, gold)
    assert (ours["gold"], ours["correct"]) == (official.reference, official.correct)
    assert ours["f1"] == pytest.approx(official.f1())
    return ours


def test_entities_inside_a_token_score_as_in_anafora(both, tmp_path):
    times = [(8, 10, "Month-Of-Year"), (11, 13, "Day-Of-Month"), (14, 18, "Year"), (0, 4, "Last")]
    entities = [{"start": start, "end": end, "label": label} for start, end, label in times]
    note = {"id": "a", "text": "Seen on 11/23/1989.", "times": entities}
    records = read_records(tiny.write_jsonl(tmp_path / "gold.jsonl", [note]), labels=True)
    write_records(records, tmp_path / "gold", "anafora")
    assert assert_official(both, tmp_path / "gold", tmp_path / "out")["correct"] == 3


@pytest.mark.parametrize("name", ["news", "food-security/dev"])
def test_real_time_corpora_score_as_in_anafora(both, corpora, name, tmp_path):
    assert assert_official(both, corpora / "time" / name, tmp_path / "out")["correct"] > 0


def test_gold_without_a_negated_mention_gets_a_warning_and_no_made_up_score(cues, tmp_path, capsys):
    result = evaluate(cues, tiny.write_tsv(tmp_path / "gold.tsv", ROWS[2:3]))
    assert "hold no negated mention" in capsys.readouterr().err
    assert "negated - - - 0" in " ".join(as_text(result).split())
