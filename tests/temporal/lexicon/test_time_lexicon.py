import json
import pickle
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.temporal.lexicon import TimeLexicon

NOTE = "Seen 11/02/89 for 7/10 pain. May take 2000 mg q6h until next Friday."
PIECES = [*"0123456789/:-.,' \n\r[]*_İß½😀\u0301\x00\ud800", "may", "May", "q", "h", "2019", "pm"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("19980306", "1998=Year | 03=Month-Of-Year | 06=Day-Of-Month"),
        ("11/02/89", "11=Month-Of-Year | 02=Day-Of-Month | 89=Two-Digit-Year"),
        ("25/02/2019", "25=Day-Of-Month | 02=Month-Of-Year | 2019=Year"),
        ("05JAN2020", "05=Day-Of-Month | JAN=Month-Of-Year | 2020=Year"),
        ("on Aug. 7th", "Aug.=Month-Of-Year | 7th=Day-Of-Month"),
        ("2:05 p.m. EST", "2=Hour-Of-Day | 05=Minute-Of-Hour | p.m.=AMPM-Of-Day | EST=Time-Zone"),
        ("q6h", "q=Frequency | 6=Number | h=Period"),
        ("cough x3d", "3=Number | d=Period"),
        ("POD 3", "POD=Calendar-Interval | 3=NthFromStart"),
        ("twice daily", "twice=Frequency | daily=Calendar-Interval"),
        ("overnight", "over=Last | night=Part-Of-Day"),
        ("compared to last week", "last=Last | week=Calendar-Interval"),
        ("it can last two weeks", "two=Number | weeks=Period"),
        ("nearly six years ago", "nearly=Modifier | six=Number | years=Period | ago=Before"),
        ("since mid-June", "since=Between | mid=Modifier | June=Month-Of-Year"),
        ("from March to May", "March=Month-Of-Year | to=Between | May=Month-Of-Year"),
        ("2016/17", "2016=Year | /=Between | 17=Two-Digit-Year"),
        ("the dry season", "dry season=Season-Of-Year"),
        ("FY 2018", "FY=Modifier | 2018=Year"),
        ("4-6 weeks", "4-6=Number | weeks=Period"),
        ("2 to 3 times daily", "2 to 3=Number | times=Frequency | daily=Calendar-Interval"),
        ("BP 120/80 - 2 days ago", "2=Number | days=Period | ago=Before"),
        ("from July onwards", "from=Between | July=Month-Of-Year"),
        ("girls under nine", "under=Modifier | nine=Period"),
        ("during the period", "the=This | period=Period"),
        ("during the month of June", "month=Calendar-Interval | June=Month-Of-Year"),
        ("the last three years", "last=Last | three=Number | years=Calendar-Interval"),
        ("they last three years", "three=Number | years=Period"),
        ("it costs 500 a month", "month=Calendar-Interval"),
        ("by year-end", "year=Calendar-Interval | end=Modifier"),
        ("four failed seasons", "four=Number | seasons=Season-Of-Year"),
        ("the Kharif 2016 rains", "Kharif=Season-Of-Year | 2016=Year"),
        ("the Rabi and Kharif rains", "Rabi=Season-Of-Year | Kharif=Season-Of-Year"),
        ("the third quarter", "third=NthFromStart | quarter=Calendar-Interval"),
        ("İİ 😀 e\u0301 today", "today=Calendar-Interval"),
        ("", ""),
    ],
)
def test_expressions_are_cut_into_scate_parts(tagged, text, expected):
    assert tagged(text) == expected


def test_context_does_not_cross_a_blank_line(tagged):
    assert tagged("in 2019\nmg") == ""
    assert tagged("in 2019\n\nmg") == "2019=Year"


def test_plain_dates_are_sure_and_loose_operators_are_not(lexicon):
    found = lexicon.find("Better after rest on Monday.").entities
    assert [(entity.label, entity.sure) for entity in found] == [
        ("After", False),
        ("Day-Of-Week", True),
    ]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text())
def test_findings_are_sorted_apart_and_inside_the_text(lexicon, text):
    findings = lexicon.find(text)
    spans = [(entity.start, entity.end) for entity in findings.entities]
    assert spans == sorted(spans)
    assert list(findings.vetoes) == sorted(findings.vetoes)
    everything = sorted([*spans, *findings.vetoes])
    assert all(0 <= start < end <= len(text) for start, end in everything)
    assert all(left[1] <= right[0] for left, right in pairwise(everything))
    assert {entity.label for entity in findings.entities} <= set(lexicon.labels)


def test_reading_text_leaves_no_word_of_it_behind(lexicon):
    lexicon.find("Zebulon Quarrie had xanthopsia 3 days ago")
    assert "xanthopsia" not in repr(vars(lexicon._scanner))


def test_lexicon_survives_json_and_pickle(lexicon):
    stored = json.loads(json.dumps(lexicon.to_data()))
    assert TimeLexicon.from_data(stored).find(NOTE) == lexicon.find(NOTE)
    assert pickle.loads(pickle.dumps(lexicon)).find(NOTE) == lexicon.find(NOTE)


def test_newer_stored_data_is_refused(lexicon):
    with pytest.raises(SfdaError, match="version 2"):
        TimeLexicon.from_data(lexicon.to_data() | {"version": 2})
