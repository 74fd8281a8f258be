import numpy as np
import torch

from sfda_spacy.adaptation.compression.distillation import Distillation
from sfda_spacy.adaptation.compression.tuning import tuned
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.core.task import get_task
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


def test_a_rare_label_must_agree_too():
    def by_flag(model):
        return [
            {"rare" if n < 4 else "common"} if found else set()
            for n, found in enumerate(decide(model))
        ]

    class Flagged(Distillation):
        each_label = True

    assert tuned(Erring(2), Distillation(), ASKED, by_flag).sure == 0
    assert all(by_flag(tuned(Erring(2), Flagged(), ASKED, by_flag)))


class Guessing(Student):
    """Says the probability that the text ends in."""

    labels = ["affirmed", "negated"]

    def __init__(self):
        super().__init__(torch.nn.Identity(), Teacher())

    def guess(self, instances):
        probs = [float(item.context.split()[-1]) for item in instances]
        return [Scores.of([(0, 4)], [[1 - p, p]]) for p in probs]


def test_teacher_decides_near_the_pipelines_threshold_and_not_near_the_students():
    task, student = get_task("negation"), Guessing()
    labeller = task.labeller(student, task.load_rules(task.builtin_rules))
    # Where the rules read no cue, the model has to reach 0.95.
    records = [Record(f"Rash {p}", spans=(Annotation(0, 4),)) for p in (0.5, 0.94)]
    asked = [item for record in records for item in task.instances(record)]

    def negated():
        return [record.spans[0].negated for record in labeller.label(records)]

    assert negated() == [False, False]
    student.margin = labeller.margins(asked).mean()
    assert negated() == [False, True]
    assert [scores.probs.argmax() for scores in labeller.predict(asked)] == [0, 1]


def test_margins_set_the_hand_over_in_the_place_of_confidence():
    student, margins = Guessing(), np.arange(100) / 100
    student.sure = 0.8

    def checked(model):
        is_teacher = isinstance(model, Teacher)
        return [
            {1} if is_teacher or n >= 14 or margins[n] < model.margin else set() for n in range(100)
        ]

    tuned(student, Distillation(), ASKED, checked, lambda model: margins)
    assert (student.sure, student.margin) == (0, 0.06)
