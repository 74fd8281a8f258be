import datetime
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation
from sfda_spacy.temporal.anchors import dated_relations
from sfda_spacy.temporal.cues import Cues

WEDNESDAY = "2019-03-13"
LINES = Path(__file__).with_name("cues.tsv").read_text(encoding="utf-8").splitlines()
CASES = [line.replace("\\n", "\n").split("\t") for line in LINES[1:]]
LINKS = [
    line.split("\t")
    for line in Path(__file__).with_name("links.tsv").read_text(encoding="utf-8").splitlines()
]
# In these, * stands for any value.
STRETCHES = Path(__file__).with_name("stretches.tsv").read_text(encoding="utf-8").splitlines()[1:]


def marked(text):
    """The text without its square brackets, and the events that they enclosed."""
    found = enumerate(re.finditer(r"\[.*?\]", text))
    events = [Annotation(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in found]
    return re.sub(r"[][]", "", text), events


def last_cue(find, text, date=WEDNESDAY, day_first=False):
    return Cues(text, find(text), date, day_first).to_dicts()[-1]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_last_cue_has_its_value_start_end_and_length(find, case):
    cue = last_cue(find, case[0])
    assert [cue[key] or "-" for key in ("text", "value", "start", "end", "length")] == case[1:]
    assert case[0][cue["start_char"] : cue["end_char"]] == cue["text"]


@pytest.mark.parametrize("case", STRETCHES, ids=lambda case: case.split("\t")[0])
def test_start_end_and_length_follow_the_day_of_writing(find, case):
    text, written, *wanted = case.split("\t")
    cue = last_cue(find, text, written[:10].strip("-"), "day-first" in written)
    pairs = zip(("start", "end", "length"), wanted, strict=True)
    assert ["*" if value == "*" else cue[key] or "-" for key, value in pairs] == wanted


@pytest.mark.parametrize(
    ("text", "value", "anchor", "offset"),
    [
        ("Began 3 days ago.", "XXXX-XX-XX", "document", "-P3D"),
        ("Seen last month.", "XXXX-XX", "document", "-P1M"),
        ("Seen yesterday at 14:30.", "XXXX-XX-XXT14:30", "document", "-P1D"),
        ("Seen on March 4.", "XXXX-03-04", "document", None),
        ("Seen last Tuesday.", "XXXX-WXX-2", "document", None),
        ("Pain since May.", "XXXX-05", "document", None),
        ("Eating on POD 3.", "XXXX-XX-XX", "operation", "P3D"),
        ("Seen at 14:30. Two hours later she fell.", "XXXX-XX-XXT16:30", "previous", "PT2H"),
        ("Seen today. Two hours later she fell.", "XXXX-XX-XX", "previous", "PT2H"),
    ],
)
def test_without_a_date_a_relative_cue_stays_relative(find, text, value, anchor, offset):
    cue = last_cue(find, text, date=None)
    assert (cue["start"], cue["end"]) == (None, None)
    assert (cue["value"], cue["anchor"], cue["offset"]) == (value, anchor, offset)


def test_day_first_is_a_setting_that_leaves_iso_dates_alone(find):
    assert last_cue(find, "Seen on 3/4/2019.", day_first=True)["start"] == "2019-04-03"
    assert last_cue(find, "Seen on 2019-03-04.", day_first=True)["start"] == "2019-03-04"
    assert last_cue(find, "Seen on 31/4/2019.", day_first=True)["value"] is None


def test_the_last_day_of_the_calendar_means_no_date(find):
    assert last_cue(find, "Seen yesterday.", "9999-12-31")["value"] == "XXXX-XX-XX"


def test_a_frequency_says_how_many_times(find):
    texts = ["Take it tid.", "Take it twice daily.", "Swims 4 times a week.", "Take it daily."]
    assert [last_cue(find, text)["times"] for text in texts] == [3, 2, 4, None]


@pytest.mark.parametrize("text", ["Pulse 80 per minute.", "Pain 7/10, may fall."])
def test_rates_and_scores_are_no_cues(find, text):
    assert Cues(text, find(text), WEDNESDAY).to_dicts() == []


@pytest.mark.parametrize(
    "date", [datetime.date(2019, 3, 13), datetime.datetime(2019, 3, 13, 9), "2019-03-13T09:00"]
)
def test_the_date_may_be_an_object_or_have_a_time(find, date):
    assert last_cue(find, "Seen yesterday.", date)["start"] == "2019-03-12"


@pytest.mark.parametrize("date", ["3/4/2019", "2019-02-30", "2019", "2019-03", 20190304])
def test_a_date_that_is_no_day_is_refused(date):
    with pytest.raises(SfdaError, match="not a day of the calendar"):
        Cues("Seen.", [], date)


@pytest.mark.parametrize(
    ("text", "dated"),
    [
        ("She [fell] on Monday and was [admitted] on Tuesday.", [[0], [1]]),
        ("She [fell] on Monday, and on Tuesday she was [admitted].", [[0], [1]]),
        ("On Monday she [fell], but [walked] home.", [[0]]),
        ("She [developed] [fever], [cough] and a [rash] yesterday.", [[0, 1, 2, 3]]),
        ("Yesterday she [developed] [fever] and [cough].", [[0, 1, 2]]),
        ("He [said] that he [fell] on Monday.", [[1]]),
        ("[Fever] and [cough] [began] 3 days ago.", [[0, 1, 2]]),
        ("The [fall] was [discussed] on Monday.", [[1]]),
        ("She had [pain] and [started] aspirin on Monday.", [[1]]),
        ("We [reviewed] the March [scan].", [[1]]),
        ("Two days after the [biopsy], she [bled].", [[1]]),
        ("She [bled] two days after the [biopsy].", [[0]]),
        ("Two days after [surgery] she [bled].", [[1]]),
        ("3/4/2019: [CT]\n3/5/2019: [MRI]", [[0], [1]]),
        ("She was [admitted] on\nMarch 3.", [[0]]),
        ("She [fell]. It was Monday.", [[]]),
        ("A 3-day history of [cough].", [[0]]),
        ("She [presented] with a 3-day history of [cough] and [fever].", [[1, 2]]),
        ("[History]: [gout], [asthma] and a [stroke] in 2015.", [[3]]),
        ("She [developed] [gout] and [asthma] in 2015.", [[0, 1, 2]]),
        ("She has [diabetes] and was admitted on 3/4/2019 with [pneumonia].", [[1]]),
        ("[Pneumonia] of the left lung was diagnosed on 3/4/2019.", [[0]]),
        ("She was seen on 3/4/2019 for a history of [stroke].", [[]]),
        ("[Gout], [asthma] and a [stroke] on 3/4/2015.", [[2]]),
        ("[Gout].,[Stroke] in 2015.", [[1]]),
        (
            "He underwent [fixation] with [hemiarthroplasty] on that left side on 05/06/03.",
            [[0, 1]],
        ),
        ("She was admitted on 3/4/2019 and underwent [CABG] on 3/6/2019.", [[], [0]]),
        ("She [took] aspirin daily for two weeks.", [[0], [0]]),
        ("She was [seen] on 3/4/2019 for a [rash] that [began] on 3/1/2019.", [[0], [1, 2]]),
    ],
)
def test_a_cue_is_linked_to_the_events_that_it_dates(find, text, dated):
    text, events = marked(text)
    assert [cue["events"] for cue in Cues(text, find(text)).to_dicts(events)] == dated


@pytest.mark.parametrize("case", LINKS, ids=lambda case: case[0])
def test_a_date_keeps_to_its_own_item_and_reaches_what_it_implies(find, case):
    text, events = marked(case[0])
    cues = Cues(text, find(text)).to_dicts(events)
    assert [cue["events"] for cue in cues] == json.loads(case[1])


@pytest.mark.parametrize(
    ("text", "with_date", "without"),
    [
        ("[CT] on 3/4/2019. [MRI] on 3/1/2019.", "after", "after"),
        ("She [fell] 3 days ago. She [bled] yesterday.", "before", "before"),
        ("She [fell] on 3/1/2019. She [bled] yesterday.", "before", None),
        ("She [fell] on Monday. She [bled] yesterday.", "before", None),
        ("She [fell] last week. She [bled] 3 days ago.", None, None),
        ("She [ate] on POD 3. She [walked] on POD 1.", "after", "after"),
        ("She [ate] on POD 3. She [walked] yesterday.", None, None),
        ("She [fell] today. She [bled] today.", None, None),
        ("She [fell] in 2018. She [bled] in May 2018.", None, None),
        ("She [fell] two months ago. She [bled] on 1/20/2019.", None, None),
        ("She [fell] at 14:30. She [bled] at 14:30.", "simultaneous", "simultaneous"),
        ("She [fell] at 3:00. She [bled] at 10:00.", None, None),
        ("[Treated] from 1/3/2019 to 1/20/2019. [CT] on 1/9/2019.", "includes", "includes"),
        ("[CT] on 1/9/2019. [Treated] throughout January 2019.", "is_included", "is_included"),
        ("[Relapsed] between 2014 and 2018. [CT] in 2016.", None, None),
        ("[Pain] since 2017. [CT] in 2015.", "after", "after"),
        ("[Pain] since 2017. She will be [seen] in 2020.", None, None),
        ("She [smoked] until 2015. [CT] in 2017.", "before", "before"),
        ("She did not [smoke] until 2015. [CT] in 2017.", None, None),
        ("[CT] on 2/30/2019. [MRI] on 3/4/2019.", None, None),
    ],
)
def test_dates_order_only_what_they_leave_no_doubt_about(find, text, with_date, without):
    text, events = marked(text)
    for date, label in ((WEDNESDAY, with_date), (None, without)):
        found = dated_relations(text, events, find(text), date)
        wanted = [(0, 1, label, "dates")] if label else []
        assert [(item.head, item.tail, item.label, item.basis) for item in found] == wanted


def test_doubtful_orders_follow_every_date_that_is_shown(find):
    text, events = marked("A [cough] since February. [Repair] on 3/4/2019.")
    assert not dated_relations(text, events, find(text), WEDNESDAY)
    (found,) = dated_relations(text, events, find(text), WEDNESDAY, doubtful=True)
    assert found.label == "includes"


WORDS = sorted({word for case in CASES for word in case[0].split()} | {"0", "0/0", "9999", "\n\n"})
LABELS = ["Year", "Month-Of-Year", "Day-Of-Month", "Hour-Of-Day", "Minute-Of-Hour", "Period", ""]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(LABELS)), max_size=14),
    st.none() | st.dates(),
)
def test_wrong_entities_and_odd_dates_give_cues_that_still_make_sense(words, date):
    text = " ".join(word for word, _ in words)
    starts = [sum(len(word) + 1 for word, _ in words[:index]) for index in range(len(words))]
    spans = [Annotation(at, at + len(w), tag) for at, (w, tag) in zip(starts, words, strict=True)]
    times, events = [s for s in spans if s.label], [s for s in spans if not s.label]
    for cue in Cues(text, times, date).to_dicts(events):
        assert not (cue["start"] and cue["end"]) or cue["start"][:10] <= cue["end"][:10]
    assert all(item.head < item.tail for item in dated_relations(text, events, times, date))
