import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfda_spacy.quantities.lexicon import default_lexicon
from sfda_spacy.tasks.nli import qreas, reasoner
from sfda_spacy.tasks.nli.qreas import MAX_SOLUTIONS, Operand, equations

E, N, C = "entailment", "neutral", "contradiction"


def judge(premise, hypothesis, engine=reasoner):
    return engine.judge(premise, hypothesis, default_lexicon())[:3]


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label", "reason"),
    [
        ("EF is 35%", "ejection fraction below 40%", E, "35% is < 40%"),
        ("EF is 40%", "ejection fraction below 40%", C, "40% is not < 40%"),
        ("EF is 40%", "EF at most 40%", E, "40% is <= 40%"),
        ("EF 35-45%", "EF below 40%", N, "35 to 45% may or may not be < 40%"),
        ("EF is 35% and FEV1 is 60%", "EF above 50%", C, "35% is not > 50%"),
        ("EF fell from 55% to 35%", "EF above 50%", C, "35% is not > 50%"),
        ("BP 150/85", "diastolic BP above 90 mmHg", C, "85 mmHg is not > 90 mmHg"),
        ("Hb 9.1 g/dL", "hemoglobin under 100 g/L", E, "9.1 g/dL = 91 g/L is < 100 g/L"),
        ("A 67-year-old man", "Age at least 18 years", E, "67 year is >= 18 year"),
        ("Rwanda sent 1917 troops", "Rwanda sent some 1900 troops", E, "1917 is about 1900"),
        ("Tim has over 300 bags", "Tim has 350 bags", N, "> 300 may or may not be 350"),
        ("Sam had 77 apples. He ate 2.", "Sam has 75 apples", E, "77 - 2 = 75"),
        ("Sam had 77 apples and ate 2", "Sam has 79 apples left", C, "77 - 2 = 75, not 79"),
        ("Sam had 9 dimes and found 7 more", "Sam has 2 dimes now", C, "9 + 7 = 16, not 2"),
        ("Each box holds 8 pens", "5 boxes hold 40 pens", E, "8 * 5 = 40"),
        ("We saw 4 geese and 9 ducks", "We saw 13 birds", E, "4 + 9 = 13"),
        ("Of 200 patients, 50 died", "25% of patients died", E, "100 * 50 / 200 = 25"),
        ("EF is 45%", "EF is below 40% and she has no pain", C, "45% is not < 40%"),
        ("The bomb exploded", "The bomb killed six", N, "nothing in the premise gives 6"),
    ],
)
def test_numbers_settle_the_pair(premise, hypothesis, label, reason):
    assert judge(premise, hypothesis) == (label, reason, True)


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("FEV1 is 35%", "ejection fraction below 40%"),
        ("EF is not 35%", "EF below 40%"),
        ("She takes 0.5 g of metformin", "She takes 500 mg of aspirin"),
        ("Sam believed Joan had 5 apples", "Joan had more than 3 apples"),
        ("Sam gave Tom 5 apples", "Tom gave Sam more than 3 apples"),
        ("Her mother's EF is 35%", "The patient's EF is below 40%"),
        ("No patient was 65", "No patient was over 60"),
        ("Each ticket costs $9", "3 tickets cost $3"),
        ("Sodium 140 and potassium 4.1", "Chloride is 144.1"),
        ("EF is 35%", "EF is below 40% and she has no pain"),
        ("He takes 5 mg", "He takes 5 mL"),
        ("He takes 10 mg daily", "He takes 10 mg weekly"),
    ],
)
def test_fitting_numbers_are_not_enough(premise, hypothesis):
    label, _, sure = judge(premise, hypothesis)
    assert not (sure and label == E)


def test_misspelt_word_gives_an_unsure_answer():
    reason = "77 kg is not >= 81 kg, if a word is misspelt"
    assert judge("Weight is 77 kg", "wieght at least 81 kg") == (C, reason, False)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(1, 300), st.integers(1, 300), st.sampled_from(["<", "<=", ">", ">="]))
def test_criterion_holds_exactly_when_the_comparison_does(value, limit, sign):
    holds = {"<": value < limit, "<=": value <= limit, ">": value > limit, ">=": value >= limit}
    label, _, sure = judge(f"Weight is {value} kg.", f"weight {sign} {limit * 1000} g")
    assert (label, sure) == (E if holds[sign] else C, True)


@pytest.mark.parametrize("engine", [reasoner, qreas])
def test_too_many_numbers_or_characters_make_it_abstain(engine):
    premise = ", ".join(f"{number} pens" for number in range(2, 40))
    assert judge(premise, "7 pens", engine) == (N, "abstained: more than 24 quantities", False)
    assert judge("pen " * 9000, "7 pens", engine)[1].startswith("abstained")


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label", "reason"),
    [
        ("I had 3 apples but gave one apple away", "I have two apples", E, "3 - 1 = 2"),
        ("We have 21 pies and each pie has 8 slices", "There are 168 slices", E, "8 * 21 = 168"),
        ("Four policemen died", "Four people died", E, "4 = 4"),
        ("7 soldiers died", "7 cars burnt", N, "no quantity of the premise has the unit of 7"),
        ("Tim has 350 bags", "Tim has 750 bags", N, "no equation gives 750"),
        ("Sales rose 5%", "Sales fell 5%", C, "5% is said of the opposite"),
        ("over 5 men and under 9 men", "4 to 10 men", E, "[> 5] ∩ [< 9] ⊆ 4 to 10"),
    ],
)
def test_q_reas_follows_algorithm_1(premise, hypothesis, label, reason):
    assert judge(premise, hypothesis, qreas)[:2] == (label, reason)


def test_ilp_lists_only_well_typed_equations():
    single, other, interval = Operand(0, False), Operand(1, False), Operand(0, True)
    alike = {(0, 1, "+"), (0, 1, "*"), (0, 1, "-"), (1, 0, "-"), (0, 1, "/"), (1, 0, "/")}
    assert set(equations((single, single), False)) == alike
    assert set(equations((single, other), False)) == {(0, 1, "*"), (0, 1, "/")}
    assert equations((single, interval), True) == equations((interval, interval), False) == ()
    assert len(equations((single,) * 3, False)) == MAX_SOLUTIONS
