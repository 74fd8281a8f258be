"""Each line of variants.tsv has a kind, a term, and a text in which its matches are marked."""

import random
import re
from pathlib import Path

import pytest

from sfda_spacy.context.assertion import AssertionRules
from sfda_spacy.core.records import Term
from sfda_spacy.terms.matching import TermMatcher

LINES = Path(__file__).with_name("variants.tsv").read_text(encoding="utf-8").splitlines()
CASES = [line.replace("\\n", "\n").split("\t") for line in LINES]


def found(terms, text):
    matcher = TermMatcher(Term(term) if isinstance(term, str) else term for term in terms)
    return [(text[match.start : match.end], match.term.text) for match in matcher.find(text)]


@pytest.mark.parametrize(("kind", "term", "marked"), CASES)
def test_term_matches_at_its_marks_and_nowhere_else(kind, term, marked):
    wanted = [(words, term) for words in re.findall("<e> (.*?) </e>", marked)]
    assert found([term], re.sub("<e> | </e>", "", marked)) == wanted


@pytest.mark.parametrize(
    ("written", "kind"),
    [
        *(("Lung Tumor", "exact"), ("lung tumors", "plural"), ("lung tumour", "british")),
        *(("lung túmor", "accents"), ("lung tumorr", "misspelt"), ("pulmonary tumor", "word_form")),
        *(("tumor of the lung", "word_order"), ("lung and liver tumor", "shared_head")),
    ],
)
def test_match_names_its_kind_and_an_exact_term_takes_only_its_own_words(written, kind):
    text = f"She has a {written}."
    assert [match.kind for match in TermMatcher([Term("lung tumor")]).find(text)] == [kind]
    assert bool(found([Term("lung tumor", exact=True)], text)) == (kind == "exact")


def test_term_is_found_in_a_column_between_wide_gaps():
    assert found(["gout"], f"Problem{' ' * 80}gout{' ' * 80}2019") == [("gout", "gout")]


def test_listed_word_is_no_misspelling_of_another():
    assert found(["zolmitran", "zolmitrin"], "She takes zolmitrin.") == [("zolmitrin", "zolmitrin")]


def test_terms_share_a_head_and_a_sure_variant_hides_the_term_inside_it():
    terms = ["breast cancer", "ovarian cancer", "cancer"]
    assert [term for _, term in found(terms, "Breast and ovarian cancer.")] == terms[:2]
    assert found(terms, "Cancer of the breast.") == [("Cancer of the breast", "breast cancer")]


def test_exclusion_hides_its_plural_but_not_its_words_in_another_order():
    terms = ["pain", Term("pain clinic", excluded=True)]
    assert found(terms, "Two pain clinics.") == []
    assert found(terms, "Had pain in clinic.") == [("pain", "pain")]


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        *(("Echo shows severe MS.", False), ("MS of the Mitral  valve.", False)),
        *(("Echo was normal. Has MS.", True), ("MS with echolalia.", True)),
        ("MS" + " and so on" * 10 + " at echo", True),
    ],
)
def test_word_of_unless_in_the_same_sentence_rules_a_match_out(text, is_found):
    assert bool(found([Term("MS", unless=("echo", "mitral valve"))], text)) == is_found


def test_note_that_defines_the_letters_otherwise_has_no_mention():
    terms = [Term("MS", "Multiple sclerosis")]
    assert found(terms, "Mitral stenosis (MS) is new. The MS is mild.") == []
    assert len(found(terms, "Multiple sclerosis (MS) is new. The MS is mild.")) == 2


def test_concept_that_names_the_other_sense_keeps_it():
    assert found([Term("RA", "Room air")], "Saturation 97% on RA.") == [("RA", "RA")]


@pytest.fixture(scope="module")
def rules():
    return AssertionRules.load()


@pytest.mark.parametrize(
    ("term", "text", "status"),
    [
        ("knee pain", "No pain or swelling of the knee.", "absent"),
        ("knee pain", "Pain and swelling of the knee, no fever.", "present"),
        ("hip pain", "Denies pain in the back or hips.", "absent"),
        ("breast cancer", "Her mother had breast and ovarian cancer.", "other_person"),
        ("hepatitis C", "Negative for hepatitis B and C.", "absent"),
        ("hepatitis C", "Has hepatitis B but not C.", "absent"),
        ("enlarged heart", "The heart is not enlarged.", "absent"),
        ("enlarged heart", "The heart is possibly enlarged.", "possible"),
        ("enlarged heart", "The heart is enlarged.", "present"),
        ("chest pain", "Chest: no pain.", "absent"),
        ("femur fracture", "Fracture of the left femur was ruled out.", "absent"),
        ("pleural effusion", "Pleural thickening or effusion is not seen.", "absent"),
        ("fever", "She is afebrile.", "absent"),
    ],
)
def test_mention_in_pieces_has_the_status_of_its_finding(rules, term, text, status):
    [match] = TermMatcher([Term(term)]).find(text)
    assert rules.decide(text, [match[:2]])[0].status == status


def test_answers_do_not_depend_on_the_notes_before_or_on_the_place_in_a_note():
    cases = [(term, re.sub("<e> | </e>", "", text)) for _, term, text in CASES if term.isascii()]
    terms = [Term(term) for term, _ in cases]
    matcher, padding = TermMatcher(terms), "=" * 400 + "\n\n"
    first = [matcher.find(text) for _, text in cases]
    for (_, text), matches in zip(cases, first, strict=True):
        shifted = [(start + len(padding), end + len(padding)) for start, end, *_ in matches]
        assert [match[:2] for match in matcher.find(f"{padding}{text}\n\n{padding}")] == shifted


def test_any_jumble_gives_matches_in_order_and_inside_the_text():
    words = [word for _, *case in CASES for word in re.findall(r"\w+|\W", " ".join(case))]
    words += ["\n\n", "\r\n", "\u0301", "\u00ad", "\ud800", "İ", "ﬁ", "'s", "_", "²", "\u0640"]
    matcher, choose = TermMatcher(Term(term) for _, term, _ in CASES), random.Random(0).choices
    total = 0
    for _ in range(300):
        text = "".join(choose(words[-11:] * 20 + words, k=30))
        places = [match[:2] for match in matcher.find(text)]
        assert places == sorted(places)
        assert all(0 <= start < end <= len(text) for start, end in places)
        total += len(places)
    assert total > 100
