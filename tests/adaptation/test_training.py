from contextlib import suppress

import pytest
import torch

from sfda_spacy.adaptation.objectives.base import CrossEntropy
from sfda_spacy.adaptation.training import loop as training
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.formats import read_records

TASK = get_task("negation")
SCHEDULE = Schedule(learn_rate=1e-3, min_steps=12, frozen_layers=5)


@pytest.fixture(scope="module")
def source(negation_checkpoint):
    return TASK.open_model(str(negation_checkpoint), ModelOptions())


@pytest.fixture(scope="module")
def gold(negation_data):
    return [i for r in read_records(negation_data, labels=True) for i in TASK.gold(r, [])]


def trained(source, gold, objective=None, seed=0, **settings):
    model = source.copy()
    fit(model, gold, objective or CrossEntropy(), SCHEDULE, seed=seed, **settings)
    return model.module.state_dict()


def differing(first, second):
    return {name for name in first if not torch.equal(first[name], second[name])}


def test_one_seed_gives_one_result(source, gold):
    assert not differing(trained(source, gold), trained(source, gold))
    assert differing(trained(source, gold), trained(source, gold, seed=1))


def test_frozen_parts_stay_and_the_top_layer_never_freezes(source, gold):
    changed = differing(source.module.state_dict(), trained(source, gold))
    assert not any("embeddings" in name or "layer.0" in name for name in changed)
    assert any("layer.1" in name for name in changed)


class Counting(CrossEntropy):
    def __init__(self, stop=None):
        self.calls, self.stop = 0, stop

    def loss(self, model, batch):
        if self.calls == self.stop:
            raise KeyboardInterrupt
        self.calls += 1
        return super().loss(model, batch)


def test_interrupted_training_goes_on_to_the_same_weights(source, gold, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SECONDS_BETWEEN_SNAPSHOTS", 0)
    with suppress(KeyboardInterrupt):
        trained(source, gold, Counting(stop=5), snapshot=tmp_path / "state")
    rest = Counting()
    resumed = trained(source, gold, rest, snapshot=tmp_path / "state")
    assert rest.calls == 7
    assert not differing(resumed, trained(source, gold))


def test_training_goes_on_in_smaller_parts_when_memory_runs_out(source, gold):
    class SmallMemory(Counting):
        def loss(self, model, batch):
            if len(batch) > 4:
                raise torch.OutOfMemoryError
            return super().loss(model, batch)

    objective = SmallMemory()
    assert differing(source.module.state_dict(), trained(source, gold, objective))
    assert objective.calls >= 12 * 3


def test_rate_warms_up_and_then_falls():
    rates = [Schedule(learn_rate=1.0, warmup=0.2).rate(step, 10) for step in range(10)]
    assert rates == [0.5, 1.0, 1.0, 0.875, 0.75, 0.625, 0.5, 0.375, 0.25, 0.125]
