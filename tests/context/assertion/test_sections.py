import pytest

from sfda_spacy.context.assertion import AssertionRules


@pytest.fixture(scope="module")
def sections():
    finder = AssertionRules.load().sections
    return lambda text: [
        (found.category, text[found.heading[1] : found.end].strip()) for found in finder.find(text)
    ]


@pytest.mark.parametrize(
    "heading",
    [
        *("FAMILY HISTORY: ", "Family history:\n", "family history : ", "Family History\n"),
        *("## Family history\n", "**Family History:** ", "3. Family Hx - ", "Seen today.,FHx:"),
    ],
)
def test_heading_is_found_however_it_is_written(sections, heading):
    [(category, body)] = sections(heading + "gout")
    assert (category, body.strip("*- ")) == ("family_history", "gout")


def test_unknown_heading_in_the_same_style_ends_a_section(sections):
    assert sections("PMH: gout. WOUND CARE: daily.") == [("past_history", "gout.")]


def test_heading_is_found_where_line_breaks_were_saved_as_commas(sections):
    assert sections("FH: Gout.,IMPRESSION,1. Rash.")[1] == ("assessment", ",1. Rash.")


def test_lesser_heading_and_known_part_stay_inside(sections):
    text = "FAMILY HISTORY: MOTHER: gout. Cause of death: stroke."
    assert sections(text) == [("family_history", "MOTHER: gout. Cause of death: stroke.")]


def test_prose_after_a_blank_line_is_not_family_history(sections):
    assert sections("Family history:\n\nGout.\n\nShe has a rash.") == [("family_history", "Gout.")]


@pytest.mark.parametrize(
    "text", ["She gave a good\nhistory.\nGout.", "Smoking history: none", "We made a plan: rest."]
)
def test_words_of_a_heading_in_prose_are_no_heading(sections, text):
    assert sections(text) == []
