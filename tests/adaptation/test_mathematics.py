"""Each part against enumeration or a value worked out by hand."""

import math
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from sfda_spacy import Instance, Run, Scores
from sfda_spacy.adaptation.criteria.base import certainty
from sfda_spacy.adaptation.criteria.strategies import Entropy
from sfda_spacy.adaptation.feeds.base import PseudoLabel
from sfda_spacy.adaptation.feeds.selection import (
    Accumulate,
    Ask,
    EntropyQuantile,
    SureUnits,
    WeighByDomain,
    WeighByLikelihood,
)
from sfda_spacy.adaptation.feeds.substitution import Substitute
from sfda_spacy.adaptation.objectives.chart import chart, chart_loss
from sfda_spacy.adaptation.objectives.domains import feature_blocks, reversed_gradient
from sfda_spacy.adaptation.objectives.pretraining import CLASSES, _by_rule
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.records import Annotation
from sfda_spacy.core.task import get_task
from sfda_spacy.models import bio, crf
from sfda_spacy.models.ensemble import Ensemble
from sfda_spacy.tasks.negation.parts import NearCue

TAGS = bio.tags_for(["Year", "Period"])


class Fixed:
    """Answers each context with the given probability of "negated", or the given scores."""

    def __init__(self, answers, labels=("affirmed", "negated")):
        self.answers, self.labels = answers, list(labels)

    def predict(self, instances):
        found = [(self.answers[item.context], item.focus) for item in instances]
        return [p if isinstance(p, Scores) else Scores.of(at, [[1 - p, p]]) for p, at in found]


def mention(text, negated=None):
    focus = ((text.rfind(" ") + 1, len(text)),)
    return Instance(
        text, focus, None if negated is None else Scores.of(focus, np.eye(2)[[negated]])
    )


def run_of(instances, **more):
    return Run(get_task("negation"), None, None, list(instances), **more)


def giving(instances):
    return lambda model, run: instances


def legal(path):
    names = ["O", *(TAGS[tag] for tag in path)]
    return all(b[0] != "I" or a[2:] == b[2:] for a, b in zip(names, names[1:], strict=False))


@pytest.fixture(params=[1, 2, 4])
def lattice(request):
    """Potentials, and the weight of every legal path by brute force."""
    torch.manual_seed(request.param)
    emissions, moves = 2 * torch.randn(request.param, 5).double(), torch.randn(5, 5).double()
    weights = {
        path: math.exp(
            sum(emissions[at, tag] + moves[(0, *path)[at], tag] for at, tag in enumerate(path))
        )
        for path in product(range(5), repeat=request.param)
        if legal(path)
    }
    return crf.potentials(emissions, moves, TAGS), weights


def test_partition_function_and_best_path_equal_enumeration(lattice):
    scores, weights = lattice
    assert crf.log_partition(scores) == pytest.approx(math.log(sum(weights.values())))
    assert tuple(crf.viterbi(scores)) == max(weights, key=weights.get)


@pytest.mark.parametrize("mass", [0.3, 0.95])
def test_chart_and_its_loss_equal_enumeration(lattice, mass):
    scores, weights = lattice
    total, best = sum(weights.values()), max(weights, key=weights.get)
    expected = []
    for at in range(len(best) - 1):
        shares = dict.fromkeys(product(range(5), repeat=2), 0.0)
        for path, weight in weights.items():
            shares[path[at : at + 2]] += weight / total
        pairs = set()
        while sum(shares[pair] for pair in pairs) < mass:
            pairs.add(max(shares.keys() - pairs, key=shares.get))
        expected.append(pairs | {best[at : at + 2]})
    inside = sum(
        weight
        for path, weight in weights.items()
        if all(path[at : at + 2] in pairs for at, pairs in enumerate(expected))
    )

    admitted = chart(scores, mass)

    assert [set(map(tuple, step.nonzero().tolist())) for step in admitted[1:]] == expected
    assert chart_loss(scores, admitted) == pytest.approx(-math.log(inside / total), abs=1e-9)


def test_crf_tagger_opens_an_entity_that_the_model_only_continues():
    rows = [[0.5, 0.4, 0.1, 0, 0], [0.1, 0, 0.9, 0, 0]]
    model = Fixed({"ab": Scores.of([[0, 1], [1, 2]], rows)}, TAGS)
    (scores,) = crf.CrfTagger(model, torch.zeros(5, 5), 2.0).predict([Instance("ab")])
    assert [(e.start, e.end, e.label) for e in bio.decode(scores, TAGS)] == [(0, 2, "Year")]


def test_mean_and_majority_votes():
    members = [Fixed({"a": p}) for p in (0.4, 0.45, 0.95)]
    mean, majority = (
        Ensemble(members, vote).predict([mention("a")])[0].probs for vote in ("mean", "majority")
    )
    assert mean[0, 1] == pytest.approx(0.6)
    assert majority[0, 1] == pytest.approx(1 / 3, abs=0.01)


def test_votes_are_by_word_across_tokenizers_and_the_first_member_breaks_ties():
    def member(units, tags):
        return Fixed({"2019 ago": Scores.of(units, np.eye(5)[tags])}, TAGS)

    pieces = member([[0, 2], [2, 4], [5, 8]], [1, 2, 0])
    whole = member([[0, 4], [5, 8]], [0, 3])

    def entities(*members):
        (scores,) = Ensemble(list(members), "majority").predict([Instance("2019 ago")])
        return [(e.start, e.end, e.label) for e in bio.decode(scores, TAGS)]

    assert entities(pieces, whole) == [(0, 4, "Year")]
    assert entities(whole, pieces) == entities(pieces, whole, whole) == [(5, 8, "Period")]


def test_entropy_cutoff_is_the_quantile_among_the_negated():
    # The negated ones' median entropy is that of 0.9, and their third quartile that of 0.8.
    probs = {"a": 0.99, "b": 0.95, "c": 0.9, "d": 0.8, "e": 0.6, "x": 0.02, "y": 0.15, "z": 0.3}
    model, run = Fixed(probs), run_of(map(mention, probs))
    feed = EntropyQuantile(PseudoLabel(min_confidence=0.0), quantile=0.5, step=0.125)
    assert [item.context for item in feed(model, run)] == list("abcx")
    run.repetition = 2, 5
    assert [item.context for item in feed(model, run)] == list("abcdxy")


def test_certainty_and_sure_units_use_normalised_entropy():
    soft = Scores.of([[0, 1], [1, 2]], [[0.5, 0.5, 0, 0], [0.99, 0.01, 0, 0]])
    assert certainty()([Instance("ab")], Fixed({"ab": soft})) == pytest.approx([0.5])
    (kept,) = SureUnits(giving([Instance("ab", target=soft)]), 0.1)(None, None)
    assert kept.target.mask.tolist() == [False, True]
    assert kept.target.probs[1].tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize(("keep", "second"), [(True, ["b", "a"]), (False, ["a"])])
def test_data_is_kept_or_chosen_anew_until_nothing_changes(keep, second):
    run, feed = run_of(map(mention, "abc")), Accumulate(PseudoLabel(), keep)
    later = Fixed({"a": 0.99, "b": 0.7, "c": 0.5})
    assert [i.context for i in feed(Fixed({"a": 0.7, "b": 0.99, "c": 0.5}), run)] == ["b"]
    assert [i.context for i in feed(later, run)] == second
    assert not run.converged
    assert feed(later, run) == [] and run.converged


def test_asking_takes_the_least_sure_and_never_shows_a_label():
    def blind(instances, predictor):
        assert all(instance.target is None for instance in instances)
        return Entropy()(instances, predictor)

    run = run_of([], labelled=[mention(text, 1) for text in "abc"])
    asked = Ask(blind, size=2)(Fixed({"a": 0.3, "b": 0.99, "c": 0.5}), run)
    assert [item.context for item in asked] == ["c", "a"]
    assert all(item.target is not None for item in asked)


def test_mentions_are_swapped_within_a_class_until_both_are_equal():
    given = [mention("has pain", 0), mention("got a cough", 0), mention("no rash", 1)]
    grown = Substitute(giving(given), 3, same_class=True, equalize=True)(None, run_of(given))
    sides = [[], []]
    for item in grown:
        sides[item.target.probs.argmax()].append(item.context[slice(*item.focus[0])])
    assert [len(side) for side in sides] == [8, 8]
    assert [set(side) for side in sides] == [{"pain", "cough"}, {"rash"}]


def test_entities_are_swapped_within_a_type_and_keep_their_offsets():
    def sentence(period, year):
        text = f"{period} in {year}."
        found = [
            Annotation(0, len(period), "Period"),
            Annotation(len(text) - 5, len(text) - 1, "Year"),
        ]
        return Instance(text, target=bio.encode(found, len(text), TAGS))

    feed = Substitute(
        giving([sentence("Days", "1999"), sentence("Decades", "2020")]), 5, per_entity=True
    )
    grown = feed(SimpleNamespace(labels=TAGS), run_of([]))
    assert len(grown) == 2 + 2 * 2 * 5
    assert {"Days in 2020.", "Decades in 1999."} <= {item.context for item in grown}
    assert {
        (e.label, item.context[e.start : e.end])
        for item in grown
        for e in bio.decode(item.target, TAGS)
    } == {("Period", "Days"), ("Period", "Decades"), ("Year", "1999"), ("Year", "2020")}


def test_words_near_a_cue_are_negated():
    texts = ["No fever or chills at all in the morning", "Has a cough and a rash and a cold"]
    examples = NearCue(["no"])(None, run_of(map(mention, texts)))
    negated = [i.context[slice(*i.focus[0])] for i in examples if i.target.probs[0, 1]]
    assert negated == ["fever", "chills"]
    assert [item.context for item in examples[2:]] == [texts[1]] * 2


def test_inverse_decay_runs_over_all_rounds_and_warm_up_counts_steps():
    inverse = Schedule(learn_rate=1.0, decay="inverse")
    assert inverse.rate(0, 10) == 1
    assert inverse.rate(5, 10, (1, 5)) == pytest.approx(4**-0.75)
    assert Schedule(learn_rate=1.0, warmup_steps=500).rate(49, 100) == pytest.approx(0.1)


def test_gradient_is_reversed_and_values_are_not():
    values = torch.tensor([1.0, -2.0], requires_grad=True)
    passed = reversed_gradient(values, 0.5)
    (passed * torch.tensor([3.0, 4.0])).sum().backward()
    assert passed.tolist() == [1, -2]
    assert values.grad.tolist() == [-1.5, -2]


def test_features_fill_the_shared_block_and_their_own_domains():
    blocks = feature_blocks(torch.tensor([[1.0, 2.0], [3.0, 4.0]]), torch.tensor([True, False]))
    assert blocks.tolist() == [[1, 2, 1, 2, 0, 0], [3, 4, 0, 0, 3, 4]]


@pytest.mark.parametrize("per_token", [False, True])
def test_likelihood_weights_of_a_worked_corpus(per_token):
    # Four words of three kinds and the unknown one make add-one shares of eighths.
    # P(no | start) = (2 + 3/8) / 3, P(pain | no) = (1 + 2 * 2/8) / 4, P(tax | start) = (1/8) / 3.
    likely, unlikely = (19 / 24 * 3 / 8) ** (0.5 if per_token else 1), 1 / 24
    feed = WeighByLikelihood(giving([Instance("No pain"), Instance("Tax")]), per_token)
    weighed = feed(None, run_of([Instance("no pain"), Instance("no fever")]))
    expected = 2 * np.array([likely, unlikely]) / (likely + unlikely)
    assert [item.weight for item in weighed] == pytest.approx(expected)


def test_domain_weights_favour_source_sentences_like_the_users():
    own = [Instance(f"the patient has fever and {word}") for word in "abcdefghij"]
    news = [Instance(f"shares fell on the market {word}") for word in "klmnopqrs"]
    feed = WeighByDomain(giving([Instance("the patient has fever"), *news]))
    weights = [item.weight for item in feed(None, run_of(own))]
    assert weights[0] > 1.5 * max(weights[1:])
    assert np.mean(weights) == pytest.approx(1)


def test_rough_parts_of_speech():
    text = "She slowly walked to 2 doors."
    (classes,) = _by_rule([text])
    starts = [0, *(at + 1 for at, sign in enumerate(text) if sign == " ")]
    assert [CLASSES[classes[at]] for at in starts] == ["PRON", "ADV", "VERB", "PART", "NUM", "NOUN"]
