import csv

import pytest

import sfda_spacy
from sfda_spacy.context.assertion import AssertionRules

RULES = AssertionRules.load()


def status(text, written="2024-03-13", **note):
    start = text.lower().index("stroke")
    return RULES.decide(text, [(start, start + 6)], written=written, **note)[0].status


@pytest.mark.parametrize(
    "text",
    [
        *("He had a stroke on 3/2/2009.", "Stroke in 2023.", "Stroke in February 2024."),
        *("Stroke 3/2/09.", "Stroke (2 March 2009).", "Admitted on 2019-03-04 with a stroke."),
        *("CT on 1/5/2024 showed a stroke.", "She had a stroke in January.", "Stroke on 3.2.2009."),
        *("She had a stroke on Jan 5.", "Stroke on [**2009-3-2**].", "Stroke circa 2009."),
        *("She had a stroke last November.", "On 3/2/2009 he had a stroke.", "Stroke 3/2009."),
        *("Stroke on March\r\n2, 2009.", "Stroke in '98.", "3/2/2009: stroke"),
    ],
)
def test_date_before_the_note_is_past(text):
    assert status(text) == "historical"


@pytest.mark.parametrize(
    "text",
    [
        *("Stroke in March 2024.", "Stroke in 2024.", "Admitted March 2024 with a stroke."),
        *("Stroke on 3/10/2024.", "Admitted on 2/25/2024 with a stroke.", "Stroke in 2031."),
        *("Stroke symptoms since 3/2/2009.", "Review the stroke in January.", "Stroke at 1930."),
        *("The stroke is unchanged from the scan on 3/2/2009.", "DOB: 3/2/1950 Stroke today."),
        *(
            "Compared with the scan on 3/2/2009, there is a stroke.",
            "Born on 3/2/1950, has a stroke.",
        ),
        *("Last seen on 3/2/2009, he presents with a stroke.", "Stroke, pain rated on 7/10 scale."),
    ],
)
def test_own_recent_future_or_unrelated_date_is_not(text):
    assert status(text) == "present"


def test_day_first_changes_the_side():
    text = "Had a stroke on 01/03/2024."
    assert [status(text), status(text, day_first=True)] == ["historical", "present"]


def test_without_a_notes_date_a_year_is_past_and_a_day_may_be_of_this_stay():
    texts = ["Stroke in 2009.", "Stroke in 2099.", "Admitted on 3/4/2019 with a stroke."]
    assert [status(text, None) for text in texts] == ["historical", "present", "present"]


def test_shifted_years_are_compared_with_the_shifted_note():
    assert status("Stroke in 2115.", "2119-03-04") == "historical"


def test_sentence_without_a_date_does_not_run_the_time_engine(monkeypatch):
    monkeypatch.setattr("sfda_spacy.temporal.dating.find_dates", None)
    assert status("Gout in 2009. BP 120/80 after the stroke.") == "present"


def test_find_and_the_spacy_component_use_the_notes_date(tmp_path):
    text, dates = "Stroke in March 2024.", ["2024-03-13", "2025-03-13"]
    (tmp_path / "notes.csv").write_text("date,text\n" + "".join(f"{d},{text}\n" for d in dates))
    sfda_spacy.find(tmp_path / "notes.csv", ["stroke"], tmp_path / "found.csv")
    rows = csv.DictReader((tmp_path / "found.csv").read_text("utf-8-sig").splitlines())
    assert [row["status"] for row in rows] == ["present", "historical"]
    nlp = sfda_spacy.load("clinical")
    for day, expected in zip(dates, ["present", "historical"], strict=True):
        doc = nlp.make_doc(text)
        doc.ents, doc._.sfda_date = [doc.char_span(0, 6, "FINDING")], day
        assert nlp(doc).ents[0]._.sfda_status == expected
