import anafora
import anafora.evaluate
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.evaluation import resampling, scoring
from sfda_spacy.evaluation.profile import by_vocabulary
from sfda_spacy.formats.fields.checks import from_pieces


def mentions(labels, scores=None, ids=None):
    return [
        Record(
            f"finding {n}",
            ids and ids[n],
            spans=(Annotation(0, 7, negated=label, score=scores and scores[n]),),
            excerpt=True,
        )
        for n, label in enumerate(labels)
    ]


def test_negation_scores_the_negated_class_and_leaves_out_unscored_mentions():
    gold = mentions([True, True, True, False, False, None])
    predicted = mentions([True, False, False, True, False, True])
    counts = {"correct": 1, "predicted": 2, "gold": 3}
    expected = {"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4} | counts
    assert scoring.score("negation", gold, predicted) == expected
    labels = scoring.by_label("negation", scoring.outcomes("negation", gold, predicted))
    assert (labels["affirmed"]["precision"], labels["affirmed"]["recall"]) == (1 / 3, 1 / 2)


def test_negating_nothing_scores_zero():
    result = scoring.score("negation", mentions([True, False]), mentions([False, False]))
    assert [result[name] for name in scoring.METRICS] == [0, 0, 0]


PIECES = st.sampled_from([((0, 4),), ((4, 6),), ((0, 6),), ((0, 2), (4, 6)), ((0, 3), (4, 6))])
ENTITIES = st.lists(st.tuples(PIECES, st.sampled_from(["Year", "Period"])), max_size=5)


def as_anafora(entities):
    data = anafora.AnaforaData()
    for number, (pieces, label) in enumerate(entities):
        entity = anafora.AnaforaEntity()
        entity.id, entity.spans, entity.type = f"{number}@e", pieces, label
        data.annotations.append(entity)
    return data


@given(st.lists(st.tuples(ENTITIES, ENTITIES), min_size=1, max_size=3))
def test_time_scores_equal_anaforas_with_repeated_and_discontinuous_entities(documents):
    official = anafora.evaluate.Scores()
    for pair in documents:
        official.update(anafora.evaluate.score_data(*map(as_anafora, pair))["*", "<span>"])
    gold, predicted = (
        [Record("19980306", times=tuple(from_pieces(*e) for e in entities)) for entities in side]
        for side in zip(*documents, strict=True)
    )
    ours = scoring.score("time", gold, predicted)
    for name in scoring.METRICS:
        assert ours[name] == pytest.approx(getattr(official, name)())


def test_calibration_error_weighs_the_gap_of_each_bin():
    gold = mentions([True, False, False, False])
    predicted = mentions([True, True, False, False], [1.0, 0.9, 0.1, 0.1])
    assert scoring.calibration_error("negation", gold, predicted) == pytest.approx(0.275)


def test_calibration_of_times_looks_only_at_predicted_entities():
    gold = [
        Record("2019 2020", times=(Annotation(0, 4, "Year"), Annotation(5, 9, "Year", score=0)))
    ]
    predicted = [Record("2019 2020", times=(Annotation(0, 4, "Year", score=0.8),))]
    assert scoring.calibration_error("time", gold, predicted) == pytest.approx(0.2)


def table_of(gold, *systems):
    outcomes = (scoring.outcomes("negation", gold, system) for system in systems)
    return resampling.cluster_counts(gold, *outcomes)


def test_errors_that_share_a_document_widen_the_interval():
    widths = {}
    for ids in (None, [f"note {n // 20}" for n in range(200)]):
        unit, table = table_of(
            mentions([True] * 200, ids=ids), mentions([False] * 40 + [True] * 160)
        )
        draws = resampling.bootstrap("negation", table, 0)[:, 0]
        low, high = resampling.intervals(draws, len(table))["recall"]
        assert low < 0.8 < high
        widths[unit] = high - low
    assert widths["sentence"] == pytest.approx(2 * 1.96 * np.sqrt(0.8 * 0.2 / 200), abs=0.015)
    assert widths["document"] > 3 * widths["sentence"]


@pytest.mark.parametrize(("wins", "expected"), [(0, 1), (3, 1 / 4), (7, 1 / 64)])
def test_paired_test_agrees_with_the_sign_test(wins, expected):
    gold = mentions([True] * 30)
    _, table = table_of(gold, gold, mentions([False] * wins + [True] * (30 - wins)))
    assert resampling.p_value("negation", table, 0) == pytest.approx(expected, abs=0.012)


def test_one_unknown_word_puts_a_span_out_of_the_vocabulary():
    spans = Annotation(0, 10, negated=True), Annotation(6, 10, negated=False)
    gold = [Record("chest PAIN", spans=spans)]
    sides = by_vocabulary("negation", gold, scoring.outcomes("negation", gold, gold), {"pain"})
    assert [(side["items"], side["gold"]) for side in sides.values()] == [(1, 0), (1, 1)]


def test_marked_rows_of_one_sentence_are_resampled_together():
    span = Annotation(0, 1, negated=True)
    texts = [text.format(n) for n in range(6) for text in ("{} rash, cough.", "{} rash , cough.")]
    gold = [Record(text, spans=(span,), excerpt=True) for text in texts]
    assert table_of(gold, gold)[1][:, 0, 2].tolist() == [2] * 6
