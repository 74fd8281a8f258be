from dataclasses import replace

import numpy as np
import pytest

from sfda_spacy.adaptation.criteria.base import Panel, SourceDomain
from sfda_spacy.adaptation.criteria.domains import source_similarity, target_odds, unlike
from sfda_spacy.adaptation.criteria.strategies import (
    DaqClassifier,
    DaqCosine,
    Entropy,
    get_strategy,
)
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.core.task import ModelOptions, get_task


def about(text):
    start, end = text.index("["), text.index("]") - 1
    return Instance(text.replace("[", "").replace("]", ""), ((start, end),))


class Says:
    labels = ("affirmed", "negated")

    def __init__(self, *probs):
        self.probs = probs

    def predict(self, instances):
        pairs = zip(instances, self.probs, strict=True)
        return [Scores.of(instance.focus, [[1 - p, p]]) for instance, p in pairs]


THREE = [about("No [rash] seen"), about("Mild [cough] today"), about("Free of [pain] now")]


def scores(name, model, rules=None, instances=THREE, others=()):
    return get_strategy(name)(instances, Panel(model, model, rules, others))


def test_entropy_asks_the_model_and_not_the_rules():
    assert scores("entropy", Says(1, 0.5, 0), Says(0.5, 0, 1)) == pytest.approx([0, np.log(2), 0])


def test_summed_entropy_grows_with_length_where_the_mean_does_not():
    class Tosses:
        labels = ("O", "B-EVENT")

        def predict(self, instances):
            lengths = [len(instance.context) for instance in instances]
            return [Scores.of([(i, i + 1) for i in range(n)], [[0.5, 0.5]] * n) for n in lengths]

    for name, expected in (("entropy", [1, 1]), ("summed-entropy", [1, 3])):
        found = scores(name, Tosses(), instances=[Instance("a"), Instance("abc")])
        assert found / np.log(2) == pytest.approx(expected)


def test_disagreement_is_the_gap_between_model_and_rules():
    assert scores("disagreement", Says(1, 0.5, 0), Says(1, 0.5, 1)) == pytest.approx([0, 0, 1])


def test_a_second_pipeline_sits_on_the_committee():
    found = scores("committee", Says(1, 0, 0), others=[Says(1, 0, 1)])
    assert found == pytest.approx([0, 0, np.log(2)])


@pytest.mark.parametrize("name", ["disagreement", "committee"])
def test_strategies_that_compare_refuse_a_lone_opinion(name):
    with pytest.raises(SfdaError, match="needs"):
        scores(name, Says(1, 0, 0))


def test_representativeness_puts_an_outlier_last():
    instances = [about("Zebra [stripes] glow"), about("No [rash] seen"), about("No [rash] today")]
    assert scores("representative", Says(0.5, 0.5, 0.5), instances=instances).argmin() == 0


POOL = [
    *(about(f"{name} says there's no new [rash] today") for name in ("Ann", "Bob", "Cy")),
    *(about(f"{name} was independent of [growth]") for name in ("It", "This", "That", "One")),
    about("Mild [cough] at night"),
]
MODEL = Says(0.5, 0.5, 0.5, 0, 0, 0, 0, 0)


def test_default_takes_one_of_the_doubtful_and_then_a_frequent_sure_wording():
    first, second = np.argsort(-scores("default", MODEL, instances=POOL))[:2]
    assert first < 3 <= second < 7


def test_default_turns_away_from_what_is_labelled():
    done = replace(POOL[0], target=Scores.of(POOL[0].focus, [[0, 1]]))
    assert scores("default", MODEL, instances=[done, *POOL[1:]]).argmax() >= 3


def test_near_duplicates_differ_in_case_digits_or_one_word_of_many():
    texts = [
        "On day 2 she had no [fever] and slept well through the whole night",
        "ON DAY 31 SHE HAD NO [FEVER] AND SLEPT WELL THROUGH THE WHOLE NIGHT.",
        "On day 2 he had no [fever] and slept well through the whole night",
        "On day 2 she had no fever and [slept] well through the whole night",
        "She had [fever]",
    ]
    instances = [about(text) for text in texts]
    assert list(unlike(instances)) == [instances[n] for n in (0, 3, 4)]
    assert list(unlike(instances, [instances[1]])) == instances[3:]


NEWS = [about(f"Shares of {name} showed no [gain] in trading") for name in "abcdefghijkl"]
WARD = [about(f"Patient {name} has no [rash] this morning") for name in "mnopqrstuv"]
MIXED = [about("Shares of z showed no [gain] in trading"), *WARD]


def test_daq_cc_multiplies_by_odds_that_are_low_for_what_reads_like_the_source():
    odds = target_odds(NEWS, MIXED)
    assert odds[0] < 1 < odds[1:].min()
    model = Says(*[0.5] * len(MIXED))
    panel = Panel(model, model, None, source=SourceDomain(NEWS))
    assert DaqClassifier(Entropy())(MIXED, panel) == pytest.approx(np.log(2) * odds)


def test_daq_cs_divides_by_a_similarity_that_a_shared_direction_and_the_top_layer_leave_alone(
    negation_checkpoint,
):
    encoder = get_task("negation").open_model(str(negation_checkpoint), ModelOptions())
    lower, top = (layer.output for layer in encoder.module.base_model.encoder.layer)
    lower.LayerNorm.bias.data += 10
    top.LayerNorm.weight.data *= 0
    model = Says(*[0.5] * len(MIXED))
    panel = Panel(model, model, None, source=SourceDomain(NEWS, encoder=encoder))
    similarity = source_similarity(MIXED, panel)
    assert similarity[0] > 0.7 > 0.3 > similarity[1:].max()
    assert DaqCosine(Entropy())(MIXED, panel) == pytest.approx(np.log(2) / similarity)


@pytest.mark.parametrize("name", ["daq-cc", "daq-cs"])
def test_domain_aware_strategies_refuse_a_panel_without_a_source(name):
    with pytest.raises(SfdaError, match="--source"):
        scores(name, Says(1, 0, 0))
