import numpy as np
import pytest

from sfda_spacy.evaluation import audit, scoring


def corpus(size=3000, rate=0.05, wrong=0.25):
    """Counts and strata, for a pipeline whose scores say nothing about its errors."""
    random = np.random.default_rng(0)
    predicted = random.random(size) < rate
    gold = predicted ^ (random.random(size) < np.where(predicted, wrong, wrong * rate))
    counts = np.stack([gold & predicted, predicted, gold], axis=-1)[:, None].astype(int)
    return counts, audit.stratify(predicted.tolist(), random.random(size))


def audited(counts, strata, size, seed, first=None):
    chosen, numbers = map(list, zip(*audit.draw(strata, size, seed)[:first], strict=True))
    return audit.estimate("negation", counts[chosen], numbers, list(map(len, strata)), seed)


@pytest.mark.parametrize(("rate", "wrong", "first"), [(0.05, 0.25, None), (0.25, 0.02, 100)])
def test_intervals_hold_the_true_f1_in_whole_and_half_finished_audits(rate, wrong, first):
    counts, strata = corpus(rate=rate, wrong=wrong)
    true = scoring.metrics("negation", counts.sum(axis=0))[0, 2]
    results = [audited(counts, strata, 200, seed, first) for seed in range(100)]
    low, high = np.array([result["intervals"]["f1"] for result in results]).T
    assert np.mean((low <= true) & (true <= high)) >= 0.92
    assert np.mean([result["f1"] for result in results]) == pytest.approx(true, abs=0.02)


def test_labelling_everything_leaves_no_doubt():
    counts, strata = corpus(size=150)
    result = audited(counts, strata, 200, 0)
    true = scoring.metrics("negation", counts.sum(axis=0))[0, 2]
    assert result["intervals"]["f1"] == pytest.approx([true, true])


def test_a_sample_without_errors_does_not_claim_perfection():
    result = audited(*corpus(wrong=0), 200, 0)
    assert result["f1"] == 1
    assert result["intervals"]["f1"][0] < 0.95


def test_rare_decisions_get_more_than_their_share():
    counts, strata = corpus()
    chosen = [index for index, _ in audit.draw(strata, 200, 0)]
    assert len(set(chosen)) == 200
    assert counts[chosen, 0, 1].mean() > 0.15
