from datetime import date

import pytest

from sfda_spacy.core.records import Annotation
from sfda_spacy.temporal.dating import find_dates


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
