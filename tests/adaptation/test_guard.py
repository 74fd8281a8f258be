from dataclasses import replace

import numpy as np
import pytest

from sfda_spacy import Run
from sfda_spacy.adaptation.feeds.base import PseudoLabel
from sfda_spacy.adaptation.stages.base import Fit, Repeat
from sfda_spacy.adaptation.stages.guard import Guard
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.formats import read_records
from sfda_spacy.tasks.negation.labeller import LABELS, negation_scores
from sfda_spacy.workflows.inputs.sampling import sample_instances


class Fake:
    """Says "negated" where `rule` does, given the text before the mention."""

    labels = LABELS

    def __init__(self, rule):
        self.rule = rule

    def predict(self, instances):
        return [negation_scores(i, self.rule(i.context[: i.focus[0][0]])) for i in instances]


def sound(left):
    return any(cue in left for cue in ("no ", "denies", "without", "not have"))


def start(task_name, data, source):
    task = get_task(task_name)
    instances = sample_instances(task, list(read_records(data)), 1000, seed=0)
    return Run(task, source, task.load_rules([f"sfda.{task_name}.v1"]), instances)


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        (lambda left: False, "collapsed to one class"),
        (lambda left: True, "collapsed to one class"),
        (lambda left: "Has" not in left, "drifted"),
        (lambda left: sound(left) and left.split()[0] in ("She", "He", "There"), "probes fell"),
    ],
)
def test_fault_is_named_and_undone(negation_data, rule, fault):
    run = start("negation", negation_data, Fake(sound))

    def spoil(model, run):
        run.trust["none"] = 0.9
        return Fake(rule)

    assert Guard(spoil)(run.source, run) is run.source
    assert fault in run.warnings[0]
    assert run.trust == {}


def test_repeat_ends_at_the_last_model_that_passed(negation_data):
    run = start("negation", negation_data, Fake(lambda left: "denies" in left))
    better = Fake(sound)
    models = iter([better, Fake(lambda left: False)])
    assert Repeat(Guard(lambda model, run: next(models)), rounds=2)(run.source, run) is better
    assert [check["kept"] for check in run.checks] == [True, False]


def test_tagger_that_is_trained_to_tag_nothing_is_undone(time_data, time_checkpoint):
    source = get_task("time").open_model(str(time_checkpoint), ModelOptions())
    run = start("time", time_data, source)

    def nothing(model, run):
        instances = PseudoLabel(min_confidence=0)(model, run)
        outside = np.eye(len(model.labels), dtype=np.float32)[0]
        return [
            replace(i, target=replace(i.target, probs=i.target.probs * 0 + outside))
            for i in instances
        ]

    assert Guard(Fit(feed=nothing, learn_rate=2e-2, min_steps=40))(source, run) is source
    assert "collapsed" in run.warnings[0]
