from datetime import date
from pathlib import Path

import pytest

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.dating import find_dates, mention_dates
from sfda_spacy.temporal.lexicon import TimeLexicon
from sfda_spacy.temporal.values.lexemes import may_name_time


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("Stroke on 3/2/2009.", "past"),
        ("Stroke 2 years ago.", "past"),
        ("Stroke in March 2024.", "current"),
        ("Stroke in 2024.", "current"),
        ("Cough since 2019.", "current"),
        ("Stroke in 2031.", "future"),
    ],
)
def test_a_date_is_compared_with_the_day_of_writing(text, side):
    [found] = find_dates(text, "2024-03-15", mentions=[Annotation(0, 5)])
    assert (found.side, found.mentions) == (side, (0,))


def test_without_a_day_of_writing_a_date_has_days_and_no_side():
    [found] = find_dates("Stroke on 3/2/2009.", None, day_first=True)
    assert (found.first, found.last, found.side) == (date(2009, 2, 3), date(2009, 2, 3), "")


def test_the_lexicon_reads_a_long_sentence_once(monkeypatch):
    read, find = [], TimeLexicon.find
    monkeypatch.setattr(
        TimeLexicon,
        "find",
        lambda self, text, **part: read.append(text) or find(self, text, **part),
    )
    text = "fever on 3/4/2019, " * 100
    spans = tuple(Annotation(start, start + 5) for start in range(0, len(text), 19))
    around = [(max(span.start - 300, 0), span.end + 300) for span in spans]
    dates = mention_dates(Record(text, spans=spans), around)
    assert read == [text]
    assert {found["start"] for found in dates} == {"2019-03-04"}


def test_a_day_first_record_dates_its_mentions_day_first():
    record = Record("Fever on 3/4/2019.", spans=(Annotation(0, 5),), day_first=True)
    assert mention_dates(record, [(0, 18)])[0]["start"] == "2019-04-03"


def test_the_quick_test_passes_every_date_and_length_of_the_cases():
    lexicon = TimeLexicon.load()
    for line in (Path(__file__).parent / "values/kinds.tsv").read_text("utf-8").splitlines():
        text = line.split("\t")[1]
        found = Cues(text, lexicon.find(text).entities).expressions
        assert may_name_time(text) or not {"point", "length"} & {item.kind for item in found}
    assert not may_name_time("She has a cough.")


@pytest.mark.parametrize(
    ("text", "month", "value"),
    [
        ("Seen on 3/4/2019.", "4", "2019-04-03"),
        ("Seen on 2019-03-04.", "03", "2019-03-04"),
        ("Seen on 3/25/2019.", "3", "2019-03-25"),
        ("Seen on March 4, 2019.", "March", "2019-03-04"),
    ],
)
def test_the_entities_of_a_day_first_record_agree_with_its_values(text, month, value):
    labeller = get_task("time").labeller(None, TimeLexicon.load())
    [record] = labeller.label([Record(text, day_first=True)])
    months = [text[one.start : one.end] for one in record.times if one.label == "Month-Of-Year"]
    assert (months, Cues.of(record).to_dicts()[0]["value"]) == ([month], value)
