import pickle

import pytest

from sfda_spacy.core.records import Term
from sfda_spacy.terms.matching import TermMatcher


def found(terms, text):
    matcher = TermMatcher(Term(term, term) if isinstance(term, str) else term for term in terms)
    return [text[match.start : match.end] for match in matcher.find(text)]


@pytest.mark.parametrize(
    ("term", "written"),
    [
        *(("fever", "Fevers"), ("seizures", "SEIZURE"), ("allergy", "allergies"), ("UTI", "UTIs")),
        *(("mass", "masses"), ("metastasis", "metastases"), ("embolus", "emboli")),
        *(("headaches", "headache"), ("chest pain", "chest\n pains"), ("x ray", "X-ray")),
        *(("Crohn's disease", "Crohns disease"), ("Crohn disease", "Crohn’s disease")),
        *(
            ("non-smoker", "non smoker"),
            ("ménière", "Me\u0301nie\u0300re"),
            ("COVID-19", "covid 19"),
        ),
    ],
)
def test_term_is_found_as_people_write_it(term, written):
    assert found([term], f"Has {written}, today.") == [written]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        *(("DM", "10 dm or Dm"), ("AIDS", "hearing aids"), ("HIV", "hives"), ("hiv", "hives")),
        *(("pain", "painted"), ("chest pain", "chest\n\npain"), ("chest pain", "chest, pain")),
        ("hypertension", "pulmonary hypertension"),
        *(
            ("stroke", "Stroke volume 60"),
            ("stroke", "LV stroke vol. 50"),
            ("shock", "shock index"),
        ),
        *(("stroke", "stroke work index"), ("coma", "Glasgow Coma Scale 15")),
    ],
)
def test_other_words_do_not_match(term, text):
    assert found([term], text) == []


def test_list_in_capitals_still_matches_short_words():
    assert found(["GOUT", "DIABETES", "DM"], "gout, diabetes, 1 dm, DM") == [
        "gout",
        "diabetes",
        "DM",
    ]


def test_longest_match_wins_and_an_exclusion_hides_what_it_holds():
    terms = ["pain", "chest pain", Term("pain clinic", "", excluded=True)]
    assert found(terms, "Chest pain, pain clinic, pain") == ["Chest pain", "pain"]


def test_list_can_claim_a_lookalike():
    assert found(["fever", "hay fever"], "Hay fever") == ["Hay fever"]


def test_word_after_non_is_the_mention():
    assert found(["smoker"], "A nonsmoker.") == ["smoker"]


def test_listed_plural_keeps_its_own_concept_and_a_term_can_have_two():
    terms = [Term("fall", "a"), Term("falls", "b"), Term("falls", "c"), Term("Falls", "c")]
    assert [match.term.concept for match in TermMatcher(terms).find("falls")] == ["b", "c"]


def test_matcher_remembers_no_word_of_the_text():
    matcher = TermMatcher([Term("pain")])
    matcher.find("Zelda has pain.")
    assert b"zelda" not in pickle.dumps(matcher).lower()


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("Seen in the ER. In the ER - no fever. ER--well.", []),
        ("HER2+, ER-positive", ["HER2+"]),
        ("ER-/PR\u2212, HER2\u2013 tumour", ["ER-", "PR\u2212", "HER2\u2013"]),
        ("A non-\nsmoker. ER-", ["non-\nsmoker", "ER-"]),
    ],
)
def test_minus_at_the_end_of_a_term_is_part_of_it(text, matches):
    assert found(["ER-", "PR -", "HER2-", "HER2+", "non-smoker"], text) == matches
