from sfda_spacy.adaptation.compression.distillation import Distillation
from sfda_spacy.adaptation.compression.methods import tuned
from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.models.gate import Gate, Gated
from sfda_spacy.models.student import Student

ASKED = [Instance(f"{'no' if n % 2 else 'ni'} {n:03}", ((0, 2),)) for n in range(100)]


class Teacher:
    def predict(self, instances):
        return [Scores.of(item.focus, [[0, 1]]) for item in instances]


class Erring(Student):
    """Wrong, and least sure, on the first `errors` instances."""

    def __init__(self, errors):
        self.teacher, self.errors, self.sure = Teacher(), errors, 0.0

    def guess(self, instances):
        numbers = [int(item.context[3:]) for item in instances]
        probs = [0.45 - n / 1000 if n < self.errors else 0.7 + n / 1000 for n in numbers]
        return [Scores.of([(0, 2)], [[1 - p, p]]) for p in probs]


def decide(model):
    return [{1} if scores.probs[0, 1] > 0.5 else set() for scores in model.predict(ASKED)]


def handed_over(errors, judge=decide):
    student = tuned(Erring(errors), Distillation(), ASKED, judge)
    return sum(scores.probs.max() == 1 for scores in student.predict(ASKED))


def test_student_hands_over_only_what_agreement_takes():
    assert (handed_over(errors=0), handed_over(errors=14)) == (0, 6)


def test_student_hands_over_nothing_where_rules_decide_anyway():
    assert handed_over(errors=14, judge=lambda model: [{1}] * len(ASKED)) == 0


def test_gate_stays_only_if_it_lets_the_cues_of_new_text_through():
    wide, narrow = (Gated(Erring(0), Gate(words), [1, 0]) for words in (["no", "ni"], ["no"]))
    assert tuned(wide, Distillation(), ASKED, decide) is wide
    assert tuned(narrow, Distillation(), ASKED, decide) is narrow.model
