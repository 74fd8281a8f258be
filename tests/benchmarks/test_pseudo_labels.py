from types import SimpleNamespace

from benchmarks.pseudo_labels import count
from sfda_spacy.core.records import Annotation, Record, Scores
from sfda_spacy.core.task import get_task

PAIR = "abstracts-to-hospital-notes"


def test_counts_the_errors_that_are_kept_and_those_that_cues_overrule():
    cases = {
        # The gold label, and the model's probability of "negated".
        "No fever": (True, 0.01),
        "He denies fever": (True, 0.3),
        "No change in fever": (False, 0.01),
        "Without fever": (True, 0.99),
        "She has fever": (False, 0.99),
    }
    task, labels = get_task("negation"), ["affirmed", "negated"]
    records = [
        Record(text, spans=(Annotation(len(text) - 5, len(text), negated=negated),))
        for text, (negated, _) in cases.items()
    ]
    gold = [item for record in records for item in task.gold(record, labels)]

    def predict(instances):
        shares = (cases[item.context][1] for item in instances)
        return [Scores.of([(0, 1)], [[1 - share, share]]) for share in shares]

    counts = count(SimpleNamespace(predict=predict), gold, PAIR)
    assert counts == {"errors": 3, "kept": 2, "mended": 2, "broken": 1}


def test_a_sentence_with_one_unsure_token_keeps_none_of_its_errors():
    labels = ["O", "B-Year", "I-Year"]
    record = Record("Rain fell in 2017", times=(Annotation(13, 17, "Year"),))
    gold = get_task("time").gold(record, labels)
    units, sure, unsure = [(0, 4), (5, 9), (10, 12), (13, 17)], [1, 0, 0], [0.6, 0.4, 0]
    for first, kept in ((sure, 1), (unsure, 0)):
        answers = [Scores.of(units, [first, sure, sure, sure])]
        model = SimpleNamespace(labels=labels, predict=lambda _, answers=answers: answers)
        assert count(model, gold, "news-to-food-security") == {"errors": 1, "kept": kept}
