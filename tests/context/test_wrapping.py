import re
from textwrap import wrap

import pytest

from sfda_spacy.context.assertion import AssertionRules
from sfda_spacy.core.text import plain

RULES = AssertionRules.load()
NOTE = """\
HISTORY: The patient is a retired teacher who was brought in by her son and who denies TIA, CVA, \
Bell palsy, high blood pressure or vertigo. She had a seizure on a ferry in March 2009 and takes \
lorazepam p.r.n. anxiety. There is no sign on the film of Paget disease. FAMILY HISTORY: Positive \
for Huntington disease and gout. PAST MEDICAL HISTORY: Asthma, eczema and an ulcer of the leg.
ASSESSMENT:
No fracture
Osteopenia
- no effusion
- nodule"""
TERMS = r"TIA|CVA|Bell|pressure|vertigo|seizure|anxiety|Paget|gout|Asthma|fracture|Osteo|nodule"


def statuses(text):
    found = RULES.decide(text, [match.span() for match in re.finditer(TERMS, text)])
    return [one.status for one in found]


def wrapped(text, width, line_end):
    return line_end.join(piece for line in text.split("\n") for piece in wrap(line, width))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n", "\n\r", " \n"])
def test_width_and_line_ends_change_no_status(line_end):
    expected = statuses(NOTE)
    assert len(set(expected)) == 5
    for width in range(60, 121):
        text = wrapped(NOTE, width, line_end)
        assert len(plain(text)) == len(text)
        assert statuses(text) == expected, width


def test_blank_line_after_every_wrapped_line_is_no_paragraph():
    prose = NOTE.partition("\n")[0]
    assert statuses(wrapped(prose, 64, "\n\n")) == statuses(prose)


def test_long_items_of_a_list_stay_apart():
    text = (
        "No acute fracture or dislocation of the left wrist or the hand\n"
        "Osteopenia of the carpal bones and of the distal radius and ulna\n"
        "No erosion of the joints and no swelling of the soft tissues seen\n"
        "Small nodule over the dorsum of the wrist, as on the earlier film"
    )
    assert statuses(text) == ["absent", "present", "present"]


@pytest.mark.parametrize("respell", [str, str.upper])
def test_cue_is_found_across_the_only_break_of_a_short_note(respell):
    text = respell("Therefore, he was admitted to the medical service to rule\nout CVA.")
    assert statuses(text) == ["possible"]


@pytest.mark.parametrize("respell", [str.lower, str.upper])
def test_long_lines_of_a_form_stay_apart(respell):
    lines = ["Have you had any trouble with your hearing this year? No", "Vertigo on standing up"]
    text = respell("\n".join(lines))
    start = text.index("\n") + 1
    assert RULES.decide(text, [(start, start + 7)])[0].status == "present"
