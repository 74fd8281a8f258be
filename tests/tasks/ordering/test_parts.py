import numpy as np
import pytest
import spacy
import tiny
import torch
from tiny_ordering import ordered_notes

from sfda_spacy import adapt
from sfda_spacy.adaptation.configs import build
from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import ORDER_LABELS, Scores
from sfda_spacy.core.task import get_task
from sfda_spacy.formats import read_records
from sfda_spacy.tasks.ordering.algebra import PairInstance, pairs_of
from sfda_spacy.tasks.ordering.parts import ConsistentOrder, OrderLoss, structured_hinge
from sfda_spacy.tasks.ordering.predictor import PairModel
from sfda_spacy.tasks.ordering.solver import CUE_MODES
from sfda_spacy.workflows.train import train

TASK = get_task("ordering")
TRIANGLE = np.array([[0, 1], [0, 2], [1, 2]])
BEFORE, AFTER = 0, 1


class NearSighted:
    """Sure that neighbours are in the order of the text, and leans the other way on the rest."""

    labels = ORDER_LABELS

    def predict(self, instances):
        near, far = [0.96, 0.01, 0.01, 0.01, 0.01], [0.3, 0.4, 0.1, 0.1, 0.1]
        return [
            Scores.of(pairs, [near if tail - head == 1 else far for head, tail in pairs])
            for pairs in map(pairs_of, instances)
        ]


def fed(labelled=(), **settings):
    instance = PairInstance("a b c d", ((0, 1), (2, 3), (4, 5), (6, 7)))
    run = Run(TASK, None, None, [instance], labelled=list(labelled))
    return ConsistentOrder(**settings)(NearSighted(), run)


def test_near_pairs_label_distant_ones_by_transitivity():
    (solved,), (alone,) = fed(), fed(solver=False)
    assert solved.target.probs.argmax(axis=1).tolist() == [BEFORE] * 6
    assert alone.target.probs.argmax(axis=1).tolist().count(AFTER) == 3
    assert solved.target.probs[:2, BEFORE] == pytest.approx([0.96, 1])


def test_feed_keeps_to_its_limits():
    assert len(fed(max_pairs=4)[0].target.units) == 4
    assert fed(min_score=0.9)[0].target.mask.sum() == 3
    assert fed(labelled=fed(), yield_to_labels=True) == []


def test_hinge_is_the_margin_to_the_best_consistent_rival():
    targets = torch.eye(5)[[BEFORE] * 3]
    assert structured_hinge(2 * targets, TRIANGLE, targets) == 0
    logits = 9 * targets
    logits[1] = torch.tensor([0, 3, 0, 0, 0])
    # "After" for the outer pair would make a cycle, so it is no rival.
    assert structured_hinge(logits, TRIANGLE, targets) == 0
    logits[2] = 0
    assert structured_hinge(logits, TRIANGLE, targets) == pytest.approx((4 + 1) / 3)


def test_hinge_loss_changes_training_and_leaves_the_encoder_and_source(encoder, ordering_data):
    records = list(read_records(ordering_data, labels=True, task="ordering"))[:4]
    instances = [item for record in records for item in TASK.gold(record, ORDER_LABELS)]
    source = PairModel.untrained(str(encoder))
    source.configure({"batch_size": 4, "batch_pieces": 1024})
    source.standardize_on(instances)
    heads = []
    for hinge in (0, 5, 5):
        model, loss = source.copy(), OrderLoss(hinge)
        loss.start(model, None)
        fit(model, instances, loss, Schedule(learn_rate=0.03, min_steps=4), seed=0)
        heads.append(model.module.leanings.weight)
    assert not torch.allclose(heads[0], heads[1]) and torch.equal(heads[1], heads[2])
    assert not source.module.leanings.weight.any()
    assert not any(weight.requires_grad for weight in source.reader.module.parameters())


def test_default_recipe_follows_labels_when_it_has_them(ordering_checkpoint, tmp_path):
    notes = ordered_notes(6)
    for link in (link for note in notes for link in note["relations"]):
        link["label"] = "simultaneous"
    data = tiny.write_jsonl(tmp_path / "notes.jsonl", notes)
    overrides = {"report.write": False, "component.rules": [], "component.cues": "hard"}
    inputs = {"model": ordering_checkpoint, "labelled": data, "overrides": overrides}
    metrics = adapt("ordering", data, tmp_path / "out", **inputs)
    assert metrics["rounds"][0]["origins"] == {"gold": 6}
    labeller = spacy.load(tmp_path / "out" / "model").get_pipe("sfda_event_order").labeller
    assert labeller.settings.cues == "hard"
    (answer,) = labeller.label([next(iter(read_records(data, task="ordering")))])
    assert {link.label for link in answer.relations} == {"simultaneous"}


def test_pseudo_labels_are_saved_and_the_pipeline_holds_no_text(ordering_pipeline):
    path = ordering_pipeline.parent / "pseudo" / "round-01.spacy"
    records = list(read_records(path, labels=True, task="ordering"))
    assert any(record.relations for record in records)
    assert {link.label for r in records for link in r.relations} <= set(ORDER_LABELS)
    files = [file for file in ordering_pipeline.rglob("*") if file.is_file()]
    assert not any(b"on the ward" in file.read_bytes() for file in files)


def test_training_without_links_is_refused(encoder, tmp_path):
    notes = [note | {"relations": []} for note in ordered_notes(2)]
    data = tiny.write_jsonl(tmp_path / "notes.jsonl", notes)
    with pytest.raises(SfdaError, match="no ordering labels"):
        train("ordering", data, base=encoder, output=tmp_path / "out")


def test_adapting_to_notes_without_events_says_how_to_add_them(ordering_checkpoint, tmp_path):
    data = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": "She fell and was admitted."}])
    with pytest.raises(SfdaError, match="line 1: has no events to order"):
        adapt("ordering", data, tmp_path / "out", model=ordering_checkpoint)


@pytest.mark.parametrize("mode", CUE_MODES)
def test_the_feed_takes_every_mode_of_cues_that_the_component_does(mode):
    assert build({"@sfda_feeds": "sfda.ConsistentOrder.v1", "cues": mode}).cues == mode
