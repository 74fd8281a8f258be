"""What each objective and schedule does to a real, tiny model."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch

from sfda_spacy import Run, SfdaError
from sfda_spacy.adaptation.feeds.base import Gold, PseudoLabel
from sfda_spacy.adaptation.objectives.base import CrossEntropy, MeanTeacher
from sfda_spacy.adaptation.objectives.chart import Chart
from sfda_spacy.adaptation.objectives.domains import Adversarial, FeatureAugmentation, MultiTask
from sfda_spacy.adaptation.objectives.pretraining import MaskedWords
from sfda_spacy.adaptation.stages.base import Fit
from sfda_spacy.adaptation.stages.ensembles import Ensemble, pretrained
from sfda_spacy.adaptation.training import loop as training
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.formats import read_records


@pytest.fixture
def run(time_checkpoint, time_data):
    task = get_task("time")
    model = task.open_model(str(time_checkpoint), ModelOptions())
    records = list(read_records(time_data, labels=True, task="time"))[:8]
    gold = [instance for record in records for instance in task.gold(record, model.labels)]
    return Run(task, model, None, [replace(item, target=None) for item in gold], labelled=gold)


def started(objective, run):
    model = run.source.copy()
    torch.manual_seed(0)
    objective.start(model, run)
    return model, objective


def changed(model, run):
    before = dict(run.source.module.named_parameters())
    return {name for name, w in model.module.named_parameters() if not w.equal(before[name])}


def as_source(instances):
    return [replace(instance, domain="source") for instance in instances]


def test_teacher_is_the_moving_average_of_the_student(run):
    model, teacher = started(MeanTeacher(decay=0.9), run)
    teacher.teacher.output_layer.bias.data.fill_(1)
    for value in (2, 3):
        model.output_layer.bias.data.fill_(value)
        teacher.after_step(model)
    # 0.9 * (0.9 * 1 + 0.1 * 2) + 0.1 * 3
    assert teacher.result(model).output_layer.bias.tolist() == pytest.approx([1.29] * 65)


@pytest.mark.parametrize(("freeze", "free"), [("head", "roberta"), ("encoder", "classifier")])
def test_frozen_part_stays(run, freeze, free):
    trained = Fit(feed=Gold(), freeze=freeze)(run.source, run)
    assert {name.split(".")[0] for name in changed(trained, run)} == {free}


def test_reset_trains_the_source_weights_on_the_current_models_labels(run):
    current, run.labelled = run.source.copy(), []
    current.output_layer.bias.data[0] += 100
    trained = Fit(feed=PseudoLabel(), reset=True)(current, run)
    assert [item.target.probs[:, 1:].any() for item in run.rounds[0].instances] == [False] * 8
    assert torch.allclose(trained.output_layer.bias, run.source.output_layer.bias, atol=0.01)


def test_encoder_works_against_the_adversary(run):
    model, objective = started(Adversarial(strength=1.0), run)
    batch = objective.windows(model, as_source(run.instances[:4]) + run.instances[4:])

    def loss_after_step(weights):
        model.module.zero_grad()
        objective.zero_grad()
        before = objective.loss(model, batch)
        before.backward()
        for weight in weights:
            if weight.grad is not None:
                weight.data -= 0.01 * weight.grad
        return (objective.loss(model, batch) - before).item()

    assert loss_after_step(objective.parameters()) < 0
    assert loss_after_step(model.module.parameters()) > 0


def test_feda_trains_a_domains_own_block_and_keeps_the_targets(run):
    model, objective = started(FeatureAugmentation(), run)
    objective.loss(model, model.windows(as_source(run.labelled))).backward()
    assert [bool(block.any()) for block in objective.weight.grad.chunk(3, 1)] == [True, True, False]

    objective.weight.data += torch.randn_like(objective.weight)
    batch = model.windows(run.labelled)
    expected = objective.loss(model, batch).item()
    assert CrossEntropy().loss(objective.result(model), batch).item() == pytest.approx(expected)


@pytest.mark.parametrize("source", [False, True])
def test_multi_task_trains_only_the_head_of_the_domain(run, source):
    model, objective = started(MultiTask(), run)
    instances = as_source(run.labelled) if source else run.labelled
    objective.loss(model, model.windows(instances)).backward()
    assert bool(objective.weight.grad.any()) == source
    assert bool(model.output_layer.weight.grad.any()) != source


def test_masked_words_use_the_pretrained_head_and_hide_their_share(run, tmp_path):
    run.base = str(tiny.checkpoint(tmp_path / "base", "RobertaForMaskedLM"))
    model, objective = started(MaskedWords(share=0.5), run)
    (window,) = objective.windows(model, run.instances[:1])
    hidden = objective._hide(window, model.tokenizer.mask_token_id)
    assert not run.warnings and not any(w.requires_grad for w in objective.parameters())
    assert len(hidden.positions) == round(len(window.positions) / 2)
    assert set() < set(np.flatnonzero(hidden.ids != window.ids)) <= set(hidden.positions)

    before = objective.loss(model, [window] * 16).item()
    fit(model, run.instances[:1] * 16, objective, Schedule(epochs=10, learn_rate=5e-3), seed=0)
    assert objective.loss(model, [window] * 16).item() < before - 0.1


def test_pretrained_encoder_replaces_the_source_or_the_run_says_so(run, encoder):
    assert changed(pretrained()(run.source, run), run) == {"classifier.weight", "classifier.bias"}
    assert "--base" in run.warnings[0]
    run.base = str(encoder)
    assert len(changed(pretrained()(run.source, run), run)) > 10


def test_weights_of_an_earlier_round_are_freed_at_once(run):
    gc.disable()
    try:
        first = Fit(feed=Gold())(run.source, run)
        weights = weakref.ref(first.output_layer.weight)
        del first
        assert weights() is None
    finally:
        gc.enable()


def test_training_cannot_follow_an_ensemble(run):
    ensemble = Ensemble(lambda model, run: model.copy(), members=2)(run.source, run)
    with pytest.raises(SfdaError, match="must come last"):
        Fit(feed=Gold())(ensemble, run)


@pytest.mark.parametrize("make", [MeanTeacher, Chart, FeatureAugmentation])
def test_objectives_weights_and_momentum_survive_an_interruption(run, make, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SECONDS_BETWEEN_SNAPSHOTS", -1)
    schedule = Schedule(epochs=4, optimizer="sgd", learn_rate=0.1)

    def train(snapshot, stop_at=None):
        model, objective = started(make(), run)
        steps, after_step = [], objective.after_step

        def count(model):
            steps.append(after_step(model))
            if len(steps) == stop_at:
                raise KeyboardInterrupt

        objective.after_step = count
        fit(model, run.labelled, objective, schedule, seed=0, snapshot=snapshot)
        return len(steps), [*model.module.parameters(), *objective.parameters()]

    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "snapshot", stop_at=3)
    (steps, resumed), (_, unbroken) = train(tmp_path / "snapshot"), train(None)
    assert steps == 2
    assert all(a.equal(b) for a, b in zip(resumed, unbroken, strict=True))
