from sfda_spacy.core.records import Term
from sfda_spacy.terms.exclusions import Mark, learn_exclusions, with_exclusions
from sfda_spacy.terms.matching import TermMatcher

TERMS = [Term("cold", "Cold"), Term("mass", "Mass"), Term("Parkinson", "PD"), Term("gout", "Gout")]
OTHERS = [
    f"The patient reports {how} {what}. Apply the cream {when}."
    for how in ("severe", "mild", "some")
    for what in ("gout", "pain", "nausea", "itching", "cold")
    for when in ("daily", "tonight")
]


def learn(wrong, right=(), unmarked=(), patient=None):
    matcher = TermMatcher(TERMS)
    marks = [
        Mark(text, match.start, match.end, match.term.concept, text in wrong)
        for text in (*wrong, *right)
        for match in matcher.find(text)
    ]
    assert len(marks) == len(wrong) + len(right)
    own = [(patient or text, text) for text in (*wrong, *right, *unmarked)]
    learnt, left = learn_exclusions(matcher, marks, own + list(enumerate(OTHERS)))
    return [one.unless for one in learnt], left, TermMatcher(with_exclusions(TERMS, learnt))


PACKS = ["Apply cold packs daily.", "Used cold packs at home.", "Try cold packs."]


def test_one_mark_teaches_a_word_that_keeps_the_terms_company():
    words, left, matcher = learn(PACKS[:1], unmarked=PACKS[1:])
    assert (words, left) == (["packs"], 0)
    assert not matcher.find("Prefers cold packs.") and matcher.find("Apply rest for the cold.")


def test_a_common_word_is_learnt_once_it_follows_three_marks():
    wrong = [f"{verb} cold cream." for verb in ("Uses", "Buys", "Likes")]
    assert "cream" in learn(wrong)[0] and "cream" not in learn(wrong[:1], unmarked=wrong[1:])[0]


def test_several_marks_teach_a_word_further_off():
    wrong = [
        f"{who} attends mass at {what} church." for who, what in zip("ABC", "xyz", strict=True)
    ]
    words, _, matcher = learn(wrong, ["A mass at the base."])
    assert len(words) == 1 and matcher.find("Large mass at the apex.")
    assert not matcher.find("She attends evening mass in her church.")


def test_a_common_word_or_a_cue_is_not_learnt():
    wrong = ["The patient reports severe cold outside.", "The patient reports cold, windy days."]
    words, left, matcher = learn(wrong)
    assert (words, left) == ([], 2) and matcher.find("The patient reports severe cold.")


def test_a_word_near_a_confirmed_mention_is_not_learnt():
    words, _, matcher = learn(PACKS[:1], ["Has a cold, smokes two packs."], PACKS[1:])
    assert "packs" not in words and matcher.find("Has a cold, smokes two packs.")


def test_a_name_or_one_patients_word_is_not_saved():
    assert "packs" not in " ".join(learn(PACKS, patient="one")[0])
    wrong = [f"Saw John Parkinson {when}." for when in ("today", "again", "twice")]
    assert "john" not in " ".join(learn(wrong)[0])
