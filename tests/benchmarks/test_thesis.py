import numpy as np
import pytest
import tiny
from tiny_events import event_notes

from benchmarks.leaderboard.pairs import Pair
from benchmarks.leaderboard.scale import Scale
from benchmarks.thesis import active, analyses, findings, inference
from benchmarks.thesis.bench import CONTROL, SOURCE, ShortTrials, recipe_named
from benchmarks.thesis.frozen import with_top_layers
from sfda_spacy import evaluate
from sfda_spacy.adaptation.objectives.base import CrossEntropy


@pytest.fixture(scope="module")
def trials(events_checkpoint, events_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("thesis")
    notes = event_notes(30)
    offered, test = (tiny.write_jsonl(folder / f"{n}.jsonl", notes[n::2]) for n in (0, 1))
    pair = Pair("ward", "events", str(events_checkpoint), offered, test, offered, events_data)
    return ShortTrials(pair, folder, Scale())


def probs(model, instances):
    model.mixed_precision = False
    return np.concatenate([scores.probs for scores in model.predict(instances)])


def test_remembered_layers_change_no_answer_and_training_leaves_the_source_alone(trials):
    asked, model = trials.unlabelled, with_top_layers(trials.whole_model, 1)
    before = probs(trials.whole_model, asked)
    assert probs(model, asked) == pytest.approx(before, abs=1e-5)
    trained, _ = trials.adapted(model, recipe_named("events", CONTROL), 0)
    assert probs(trained, asked) != pytest.approx(before, abs=1e-5)
    assert probs(model, asked) == pytest.approx(before, abs=1e-5)


def test_short_run_scores_as_evaluate_does_and_gets_only_its_labels(trials, tmp_path):
    from sfda_spacy import adapt

    pair, quiet = trials.pair, {"report.write": False}
    adapt("events", pair.text, tmp_path / "out", model=pair.model, recipe=SOURCE, overrides=quiet)
    wanted = evaluate(tmp_path / "out" / "model", pair.test)["f1"]
    assert trials.result(SOURCE, 0)["f1"] == pytest.approx(wanted, abs=0.01)
    assert trials.result("source-then-target", 0, labels=3)["labels_seen"] == 3


def test_target_only_starts_from_the_pretrained_encoder(trials):
    asked = trials.unlabelled
    assert probs(trials.pretrained, asked) != pytest.approx(probs(trials.model, asked), abs=0.1)
    assert trials.result("target-only", 0, labels=3)["labels_seen"] == 3


def test_weighted_loss_counts_events_more_and_other_words_the_same(trials):
    model = trials.model
    batch = model.windows(trials.labelled[:8])
    plain, double, triple = (active.WeightedEvents(w).loss(model, batch).item() for w in (1, 2, 3))
    assert plain == pytest.approx(CrossEntropy().loss(model, batch).item())
    assert plain < double < 2 * plain and triple - double == pytest.approx(double - plain, rel=0.1)


def test_strategy_sees_no_label_and_each_round_adds_a_batch(trials, monkeypatch):
    def spy(name):
        def criterion(instances, panel):
            shown.extend(item.target for item in instances)
            return np.ones(len(instances))

        return criterion

    shown = []
    monkeypatch.setattr(active, "get_strategy", spy)
    points = active.Simulation(trials, 2).curve("UNS+DAQ-CS", 0)
    assert [point["labels"] for point in points] == [2, 4, 6, 8]
    assert shown and set(shown) == {None}


def test_finding_holds_only_if_the_interval_and_every_seed_agree(trials):
    def run(seed, keep):
        answers = [r.with_layer("events", r.events[:keep]) for r in trials.gold]
        return trials.header("any", seed) | trials.scores(answers)

    def verdict(ours, theirs):
        return findings.difference(ours, theirs, trials.gold).verdict

    assert verdict([run(0, None), run(1, None)], [run(0, 1)]) == findings.HOLDS
    assert verdict([run(0, 1)], [run(0, None)]) == "reversed in this one run"
    assert verdict([run(0, None), run(1, 0)], [run(0, 0), run(1, 0)]) == findings.UNCLEAR
    assert findings.Difference(np.nan, [np.nan, np.nan]).verdict == findings.UNCLEAR
    near_zero = {"here": findings.Difference(0.0, [-0.03, 0.03])}
    assert findings.SMALLER in findings.finding("it loses 20 points.", "the loss", near_zero, 0.2)
    assert findings.UNCLEAR in findings.finding("it loses a point.", "the loss", near_zero, 0.01)
    assert set(analyses.errors_of(run(0, 0)).values()) == {True}


def test_hypothesis_only_finds_a_shortcut():
    def pairs(*things):
        cues = {"entailment": "some", "contradiction": "no"}
        return [
            {"hypothesis": f"{c} {t}", "label": name} for t in things for name, c in cues.items()
        ]

    found = inference.from_hypotheses(pairs("cats", "dogs"), pairs("owls"))
    assert found == ["entailment", "contradiction"]
