from functools import cache
from itertools import combinations, product
from time import monotonic

import numpy as np
import pytest

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import ORDER_LABELS, Relation
from sfda_spacy.tasks.ordering.algebra import all_pairs
from sfda_spacy.tasks.ordering.solver import OrderSettings, best_order
from sfda_spacy.tasks.ordering.solver import program as solver
from sfda_spacy.tasks.ordering.solver.program import solve
from sfda_spacy.tasks.ordering.solver.search import search
from sfda_spacy.temporal.consistency import count_triples, is_consistent

SHAPES = {
    "complete": tuple(combinations(range(4), 2)),
    "ring without a triangle": ((0, 1), (1, 2), (2, 3), (0, 3)),
    "one pair missing": ((0, 1), (0, 2), (1, 2), (1, 3), (2, 3)),
}


def relations(pairs, labels):
    return [Relation(a, b, ORDER_LABELS[k]) for (a, b), k in zip(pairs, labels, strict=True)]


def total(scores, labels):
    return scores[np.arange(len(scores)), labels].sum(axis=-1)


@cache
def enumerated(pairs):
    """Every labelling of the pairs that some four intervals have."""
    intervals = np.array(list(combinations(range(8), 2)), dtype=np.int8)
    placed = intervals[np.indices((len(intervals),) * 4).reshape(4, -1)]
    codes = np.zeros(placed.shape[1], dtype=int)
    for one, other in pairs:
        (a, b), (c, d) = placed[one].T, placed[other].T
        cases = [b < c, d < a, (a < c) & (d < b), (c < a) & (b < d), (a == c) & (b == d)]
        codes = codes * 6 + np.select(cases, range(5), 5)
    labels = np.stack(np.unravel_index(np.unique(codes), (6,) * len(pairs)), axis=1)
    return labels[(labels < 5).all(axis=1)]


@pytest.mark.parametrize("helped", [True, False], ids=["with the search", "program alone"])
@pytest.mark.parametrize("shape", SHAPES)
def test_optimum_equals_that_found_by_enumeration(shape, helped, monkeypatch):
    if not helped:
        monkeypatch.setattr(solver, "search", lambda pairs, *_, **__: np.zeros(len(pairs), int))
    pairs, random = SHAPES[shape], np.random.default_rng(0)
    possible = enumerated(pairs)
    corrected = 0
    for _ in range(40):
        scores = random.normal(size=(len(pairs), 5))
        found = solve(np.array(pairs), scores)
        assert found.optimal
        assert (possible == found.labels).all(axis=1).any()
        assert total(scores, found.labels) == pytest.approx(total(scores, possible).max())
        corrected += (found.labels != scores.argmax(axis=1)).any()
    assert corrected > 5


def test_program_improves_on_the_search():
    pairs, gains = all_pairs(7), []
    for seed in range(4):
        scores = np.random.default_rng(seed).normal(size=(len(pairs), 5))
        labels = solve(pairs, scores).labels
        assert is_consistent(relations(pairs, labels))
        gains.append(total(scores, labels) - total(scores, search(pairs, scores)))
    assert min(gains) > -1e-9 and max(gains) > 0.01


def test_checker_accepts_just_the_orders_that_intervals_can_have():
    pairs = SHAPES["ring without a triangle"]
    accepted = {k for k in product(range(5), repeat=4) if is_consistent(relations(pairs, k))}
    assert accepted == set(map(tuple, enumerated(pairs).tolist()))


def test_triples_are_transitive_just_when_they_are_consistent():
    for labels in product(range(5), repeat=3):
        triple = relations([(0, 1), (2, 1), (0, 2)], labels)
        assert count_triples(triple) == (1, is_consistent(triple))
    assert count_triples(relations([(0, 1), (1, 2)], [0, 0])) == (0, 0)


@pytest.mark.parametrize(("events", "seconds"), [(40, 1e-9), (40, 0.4), (300, 0.3)])
def test_time_limit_gives_a_consistent_order_and_says_so(events, seconds):
    pairs = all_pairs(events)
    probs = np.random.default_rng(0).dirichlet(np.ones(5), len(pairs))
    started = monotonic()
    order = best_order(pairs, probs, [], OrderSettings(time_limit=seconds))
    assert monotonic() - started < 20
    assert order.caveats == ("time_limit",)
    triples, transitive = count_triples(relations(pairs, order.labels))
    assert triples == transitive == events * (events - 1) * (events - 2) // 6


def ordered(given, sure=0.9, pairs=((0, 1), (0, 2), (1, 2)), **settings):
    """The model says that each event comes before the next."""
    probs = np.tile([sure, *[(1 - sure) / 4] * 4], (len(pairs), 1))
    order = best_order(np.array(pairs), probs, given, OrderSettings(**settings))
    return [ORDER_LABELS[label] for label in order.labels], order


def test_soft_cue_yields_to_a_sure_model_and_a_hard_one_does_not():
    cue = [Relation(0, 1, "after")]
    assert ordered(cue, 0.6, cues="off")[0][0] == "before"
    assert ordered(cue, 0.6, cues="soft")[0][0] == "after"
    labels, order = ordered(cue, 0.999, cues="soft")
    assert labels[0] == "before" and not order.dated.any()
    labels, order = ordered(cue, 0.999, cues="hard")
    assert labels[0] == "after" and order.dated.tolist() == [True, False, False]
    assert order.caveats == ()


def test_cues_bind_a_pair_through_an_event_that_is_not_asked_about():
    cues = [Relation(1, 2, "before"), Relation(2, 0, "before")]
    assert ordered(cues, pairs=((0, 1),), cues="hard")[0] == ["after"]
    assert ordered(cues, pairs=((0, 1),), cues="hard", solver=False)[0] == ["before"]


@pytest.mark.parametrize("mode", ["soft", "hard"])
def test_contradictory_cues_give_a_consistent_order_and_say_so(mode):
    cycle = [Relation(0, 1, "before"), Relation(1, 2, "before"), Relation(0, 2, "after")]
    labels, order = ordered(cycle, cues=mode)
    assert labels == ["before"] * 3
    assert order.dated.sum() == 2 and order.caveats == ("cue_conflict",)


@pytest.mark.parametrize("wrong", [{"cues": "firm"}, {"time_limit": 0}, {"cue_weight": -1}])
def test_wrong_setting_is_refused_by_name(wrong):
    with pytest.raises(SfdaError, match=next(iter(wrong))):
        OrderSettings(**wrong)
