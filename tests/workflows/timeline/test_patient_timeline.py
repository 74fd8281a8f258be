import csv
import re
from datetime import datetime, timedelta

import pytest
import tiny

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.workflows.find.main import find
from sfda_spacy.workflows.timeline.main import timeline
from sfda_spacy.workflows.timeline.patients import Axis

OPERATION = "She underwent fixation with hemiarthroplasty on that left side on 05/06/03."
NOTES = [
    ("late", "<P1>", "2021-06-16", "Pneumonia was confirmed yesterday. No fever since May."),
    ("other", "P2", "2020-02-01", "Fever. History of stroke. CABG is scheduled for 3/1/2020."),
    ("early", "<P1>", "2021-01-10", f"Mother had a stroke in 1990. {OPERATION} Fever today."),
]
TERMS = ["pneumonia", "fever", "stroke", "hemiarthroplasty", "CABG"]


@pytest.fixture
def notes(tmp_path):
    rows = [dict(zip(("id", "mrn", "date", "text"), note, strict=True)) for note in NOTES]
    return tiny.write_jsonl(tmp_path / "notes.jsonl", rows)


def cells(path, *names):
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    return [tuple(row[name] for name in names) for row in rows]


def test_a_patients_notes_make_one_line_without_the_mothers_stroke(notes, tmp_path):
    timeline("clinical", notes, tmp_path / "out.csv", terms=TERMS)
    assert cells(tmp_path / "out.csv", "patient_position", "concept", "start", "status")[:5] == [
        ("1", "hemiarthroplasty", "2003-05-06", "historical"),
        ("2", "fever", "2021-01-10", "present"),
        ("3", "fever", "2021-05-01", "absent"),
        ("4", "pneumonia", "2021-06-15", "present"),
        ("", "stroke", "1990-01-01", "other_person"),
    ]


def test_the_page_draws_a_lane_for_each_concept_in_the_order_of_time(notes, tmp_path):
    timeline("clinical", notes, tmp_path / "out.html", terms=TERMS)
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    first = page.split("<section>")[1]
    assert re.findall(r"<h2>Patient (\S+)", page) == ["&lt;P1&gt;", "P2"]
    assert re.findall(r'"lane"><span title="(\w+)', first) == [
        "hemiarthroplasty",
        "fever",
        "pneumonia",
    ]
    places = [
        float(left) for left in re.findall(r'class="mark[^"]*"\s+style="left: ([\d.]+)', first)
    ]
    assert len(places) == 4 and places == sorted(places) and places[-1] <= 100
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))


def test_without_terms_rules_find_phrases_but_no_headings_or_sides(tmp_path):
    text = f"PAST SURGICAL HISTORY: {OPERATION}\nPHYSICAL EXAMINATION: Right hip fracture."
    source = tiny.write_jsonl(tmp_path / "note.jsonl", [{"text": text}])
    timeline("clinical", source, tmp_path / "out.csv")
    assert cells(tmp_path / "out.csv", "phrase", "start") == [
        ("fixation", "2003-05-06"),
        ("hemiarthroplasty", "2003-05-06"),
        ("Right hip fracture", ""),
    ]


def test_an_unknown_patient_column_is_refused(notes, tmp_path):
    with pytest.raises(SfdaError, match='no column named "person"'):
        timeline("clinical", notes, tmp_path / "out.csv", terms=TERMS, patient_column="person")


def test_the_axis_is_broken_so_that_last_week_has_room():
    days = [datetime(1990, 1, 1), datetime(2021, 6, 10), datetime(2021, 6, 16)]
    axis = Axis([(day, day + timedelta(days=1)) for day in days])
    assert len(axis.breaks()) == 1 and axis.place(days[2]) - axis.place(days[1]) > 30
    assert [year for _, _, year in axis.ticks() if year] == ["1990", "2021"]


def test_find_gives_each_mention_its_date(notes, tmp_path):
    find(notes, TERMS, tmp_path / "out.csv")
    assert cells(tmp_path / "out.csv", "concept", "mention_date", "mention_date_end")[:3] == [
        ("pneumonia", "2021-06-15", "2021-06-15"),
        ("fever", "2021-05-01", "2021-06-16"),
        ("fever", "", ""),
    ]


def test_first_and_last_count_only_what_the_patient_has_had(notes, tmp_path):
    find(notes, TERMS, tmp_path / "out.csv", per="patient")
    rows = cells(tmp_path / "out.csv", "mrn", "concept", "first_date", "last_date")
    found = {row[:2]: row[2:] for row in rows}
    assert found["<P1>", "fever"] == ("2021-01-10", "2021-01-10")
    assert found["<P1>", "hemiarthroplasty"] == ("2003-05-06", "2003-05-06")
    assert found["P2", "fever"] == ("2020-02-01", "2020-02-01")
    assert found["<P1>", "stroke"] == found["P2", "stroke"] == found["P2", "CABG"] == ("", "")


def test_a_line_break_that_was_saved_as_a_comma_ends_an_events_sentence(tmp_path):
    notes = tiny.write_jsonl(tmp_path / "a.jsonl", [{"text": "Fever today.,PLAN: CABG in 2030."}])
    timeline("clinical", notes, tmp_path / "out.csv", terms=TERMS)
    assert set(cells(tmp_path / "out.csv", "sentence")) == {
        ("Fever today.",),
        ("PLAN: CABG in 2030.",),
    }
