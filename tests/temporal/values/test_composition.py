"""Model-written, model-labelled cases: kind, text, and what one cue says on 16 June 2021."""

from datetime import datetime
from pathlib import Path

import pytest

from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.values.placing import holiday
from sfda_spacy.temporal.values.vocabulary import words_of

LINES = Path(__file__).with_name("kinds.tsv").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split("\t")[1])
def test_one_cue_has_the_values(find, line):
    _, text, values = line.split("\t")
    wanted = dict(pair.split("=") for pair in values.split())
    cues = Cues(text, find(text), "2021-06-16").to_dicts()
    assert wanted in [{key: str(cue[key]) for key in wanted} for cue in cues]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("She fell 20 minutes ago.", "2021-06-15T23:55", "2021-06-15T23:55"),
        ("Recheck in 2 hours.", "2021-06-16T02:15", "2021-06-16T02:15"),
        ("Pain for the past 3 hours.", "2021-06-15T21:15", "2021-06-16T00:15"),
        ("She fell at 23:00.", "2021-06-15T23:00", "2021-06-15T23:00"),
        ("She fell 2 days ago.", "2021-06-14", "2021-06-14"),
    ],
)
def test_a_clock_time_of_writing_anchors_hours_and_minutes(find, text, start, end):
    (cue,) = Cues(text, find(text), datetime(2021, 6, 16, 0, 15)).to_dicts()
    assert (cue["start"], cue["end"], cue["approximate"]) == (start, end, False)


def test_without_a_clock_time_minutes_ago_is_only_about_the_day(find):
    text = "She fell 20 minutes ago."
    (cue,) = Cues(text, find(text), "2021-06-16").to_dicts()
    assert (cue["start"], cue["end"], cue["approximate"]) == ("2021-06-16", "2021-06-16", True)


def test_the_library_knows_every_holiday_that_is_listed():
    keys = {key for key in words_of("HOLIDAY").values() if "/" in key}
    assert len({holiday(key, 2021) for key in keys}) > len(keys) - 3


def test_a_users_own_sentences_bound_an_expression(find):
    text = "Seen Monday at 14:30"
    assert len(Cues(text, find(text)).to_dicts()) == 1
    assert len(Cues(text, find(text), sentences=[(0, 11), (12, 20)]).to_dicts()) == 2
