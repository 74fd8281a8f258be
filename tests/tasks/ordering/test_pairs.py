from dataclasses import replace

import pytest

from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.evaluation import scoring
from sfda_spacy.evaluation.profile import by_vocabulary
from sfda_spacy.evaluation.tables import mistakes
from sfda_spacy.tasks.ordering.evaluation import consistency, in_words

TEXT = "She fell, woke, ate and left."
EVENTS = tuple(Annotation(*at, "EVENT") for at in ((4, 8), (10, 14), (16, 19), (24, 28)))


def ordered(*relations):
    return Record(TEXT, events=EVENTS, relations=tuple(Relation(*row) for row in relations))


GOLD = ordered((0, 1, "before"), (2, 0, "after"), (1, 2, "includes"), (2, 3, "before"), (0, 3, ""))
GIVEN = ordered((1, 0, "after"), (0, 2, "before"), (1, 2, "after", 0.6), (1, 3, "before"))


@pytest.fixture
def outcomes():
    return scoring.outcomes("ordering", [GOLD], [GIVEN])


def test_gold_pairs_count_in_either_direction_and_a_missing_answer_costs_recall_alone(outcomes):
    scores = scoring.summary("ordering", outcomes)
    assert [scores[name] for name in scoring.METRICS] == pytest.approx([2 / 3, 2 / 4, 4 / 7])


def test_labels_and_the_majority_are_read_in_text_order(outcomes):
    labels = scoring.by_label("ordering", outcomes)
    counts = {name: (row["correct"], row["predicted"], row["gold"]) for name, row in labels.items()}
    assert counts == {"before": (2, 2, 3), "after": (0, 1, 0), "includes": (0, 0, 1)}
    assert scoring.majority(outcomes) == {"label": "before", "f1": 0.75}


def test_pairs_are_matched_by_offsets_and_not_by_index():
    shifted = replace(ordered((0, 1, "includes")), events=EVENTS[1:])
    assert scoring.score("ordering", [GOLD], [shifted])["correct"] == 1


def test_a_wrong_pair_is_one_error_with_both_events(outcomes):
    rows = [
        (row["error"], row["head"]["span"], row["tail"]["span"], row["gold"], row["label"])
        for row in mistakes("ordering", [GOLD], outcomes)
    ]
    assert rows == [
        ("wrong order", "woke", "ate", "includes", "after"),
        ("no answer", "ate", "left", "before", None),
    ]


def test_a_pair_is_out_of_vocabulary_if_either_event_is(outcomes):
    sides = by_vocabulary("ordering", [GOLD], outcomes, {"fell", "ate"})
    assert (sides["in"]["gold"], sides["out"]["gold"]) == (1, 3)


def test_consistency_counts_documents_and_triples():
    chain = [(0, 1, "before"), (1, 2, "before")]
    orders = [ordered(*chain, (0, 2, last)) for last in ("before", "before", "after")]
    assert in_words(consistency([*orders, ordered()])) == (
        "2 of 3 documents are consistent, and 66.6% of 3 triples transitive"
    )


def test_events_need_exact_offsets_but_no_class():
    gold = Record(TEXT, events=(Annotation(4, 8, "OCCURRENCE"), Annotation(10, 14, "STATE")))
    given = Record(TEXT, events=(EVENTS[0], Annotation(10, 15, "EVENT"), EVENTS[2]))
    scores = scoring.score("events", [gold, Record(TEXT)], [given, given])
    assert (scores["correct"], scores["predicted"], scores["gold"]) == (1, 3, 2)
