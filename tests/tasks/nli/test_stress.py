from random import Random

from sfda_spacy.tasks.nli import evaluation as stress
from sfda_spacy.tasks.nli.parts import Pair

PAIR = Pair("The young man paid $350.", "He paid.", "entailment")


def made(test, pair=PAIR, seed=0):
    return list(test(pair, Random(seed)))


def test_tautologies_are_those_of_the_thesis():
    assert made(stress.word_overlap) == [PAIR._replace(hypothesis="He paid and true is true.")]
    assert made(stress.negation) == [PAIR._replace(hypothesis="He paid and false is not true.")]
    [longer] = made(stress.length_mismatch)
    assert longer == PAIR._replace(premise=f"The young man paid $350{' and true is true' * 5}.")


def test_antonym_makes_a_contradiction_unless_both_words_are_there():
    assert made(stress.antonymy, Pair("It is benign", "Both men and women", "neutral")) == [
        ("It is benign", "It is malignant", "contradiction")
    ]


def test_numerical_labels_follow_from_the_edit():
    for seed in range(30):
        weaker, wrong, flipped = made(stress.numerical_reasoning, seed=seed)
        *_, side, _, amount = weaker.hypothesis.rstrip(".").split()
        assert (int(amount.lstrip("$")) > 350) == (side == "less")
        assert weaker.label == "entailment"
        assert wrong.hypothesis != wrong.premise and wrong.label == "contradiction"
        assert flipped == (weaker.hypothesis, weaker.premise, "neutral")


def test_number_in_words_is_changed_too():
    for premise in ("He fell twice", "He had twelve falls", "He took a dozen pills"):
        assert len(made(stress.numerical_reasoning, PAIR._replace(premise=premise))) == 3


def test_spelling_error_changes_one_word_of_the_hypothesis():
    for seed in range(30):
        [slip] = made(stress.spelling_error, seed=seed)
        assert slip.hypothesis != PAIR.hypothesis and slip.hypothesis[:4] == "He p"
        assert slip._replace(hypothesis=PAIR.hypothesis) == PAIR
