from types import SimpleNamespace

import pytest

from sfda_spacy.core.records import Scores
from sfda_spacy.core.task import get_task
from sfda_spacy.quantities.lexicon import default_lexicon


def label(premise, hypothesis, probs, **settings):
    """`probs` are the model's for neutral, entailment and contradiction."""
    task = get_task("nli")
    model = SimpleNamespace(predict=lambda items: [Scores.of(i.focus, [probs]) for i in items])
    labeller = task.labeller(model, default_lexicon())
    vars(labeller).update(trust={"reasoner": 2.0}, **settings)
    return labeller.label([task.pair(premise, hypothesis)])[0].attributes["label"]


@pytest.mark.parametrize(
    ("premise", "hypothesis", "probs", "expected"),
    [
        ("EF is 35%", "EF above 40%", [0, 1, 0], "contradiction"),
        ("Fire killed 4 men there", "4 men died", [0.6, 0.3, 0.1], "entailment"),
        ("Fire killed 4 men there", "4 men died", [0.95, 0.04, 0.01], "neutral"),
        ("Fire killed men there", "Men died", [0.6, 0.3, 0.1], "neutral"),
    ],
)
def test_reasoner_overrules_when_sure_and_tips_only_on_numbers(
    premise, hypothesis, probs, expected
):
    assert label(premise, hypothesis, probs) == expected


def test_threshold_holds_back_entailment():
    pair = "A dog runs", "An animal moves", [0.3, 0.6, 0.1]
    assert (label(*pair), label(*pair, threshold=0.7)) == ("entailment", "neutral")
