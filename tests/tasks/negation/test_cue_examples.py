from types import SimpleNamespace

from sfda_spacy import Instance, Run, Scores
from sfda_spacy.adaptation.run import Budget
from sfda_spacy.core.task import get_task
from sfda_spacy.tasks.negation.parts import AfterCue


class Model(SimpleNamespace):
    """Calls the words of `negated` negated."""

    __hash__ = object.__hash__

    def predict(self, instances):
        said = [word(item) in self.negated for item in instances]
        return [Scores.of(i.focus, [[1 - no, no]]) for i, no in zip(instances, said, strict=True)]


def word(instance):
    return instance.context[slice(*instance.focus[0])]


def examples(texts, negated=(), most=None, **settings):
    asked = [Instance(text, ((0, text.index(" ")),)) for text in texts]
    run = Run(get_task("negation"), None, None, asked, budget=Budget(max_examples=most))
    found = AfterCue(["no"], **settings)(Model(negated=negated), run)
    return [[word(item) for item in found if item.target.probs[0, side]] for side in (0, 1)]


def test_place_of_the_mention_decides_within_one_sentence():
    affirmed, negated = examples(["Cough with no fever or chills or any other pain but a rash"])
    assert (sorted(affirmed), negated) == (["Cough", "rash"], ["fever", "chills"])


def test_negated_share_follows_the_model_and_has_a_floor():
    texts = ["Cough with no fever", *(f"Rash{'y' * n} is here" for n in range(39))]
    assert [len(side) for side in examples(texts)] == [9, 1]
    assert [len(side) for side in examples(texts, min_share=0.25)] == [3, 1]
    assert len(examples(texts, [f"Rash{'y' * n}" for n in range(20)])[0]) <= 1


def test_what_the_model_calls_negated_is_not_taught_as_affirmed():
    texts = ["Cough with no fever", "Rash is absent", *["Itch is here"] * 9]
    assert sorted(examples(texts, ["Rash"])[0]) == ["Cough", "Itch"]


def test_model_labels_what_lies_beyond_the_reach_only_when_asked():
    texts = ["Cough with no fever or chills or any pain or any rash"]
    assert examples(texts, ["pain"]) == [["Cough"], ["fever", "chills"]]
    affirmed, negated = examples(texts, ["pain"], ask_model=True)
    assert (sorted(affirmed), negated) == (["Cough", "rash"], ["fever", "chills", "pain"])


def test_no_more_examples_are_made_than_the_budget_trains_on():
    texts = [f"Cough with no fever{'y' * n}" for n in range(20)]
    texts += [f"Rash{'y' * n} is here" for n in range(200)]
    assert [len(side) for side in examples(texts)] == [180, 20]
    assert [len(side) for side in examples(texts, most=50)] == [45, 5]
