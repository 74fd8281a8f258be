import re
from types import SimpleNamespace

import numpy as np
import pytest

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record, Scores
from sfda_spacy.tasks.ordering.algebra import pairs_of
from sfda_spacy.tasks.ordering.labeller import OrderLabeller
from sfda_spacy.tasks.ordering.solver import OrderSettings
from sfda_spacy.temporal.lexicon import TimeLexicon


def backwards(instances):
    """A model that takes whatever is told first to be the later."""
    pairs = pairs_of(instances[0])
    return [Scores.of(pairs, np.tile([0.2, 0.35, 0.15, 0.15, 0.15], (len(pairs), 1)))]


@pytest.fixture(scope="module")
def order():
    lexicon = TimeLexicon.load()

    def order(text, weight=3.0):
        found = list(re.finditer("Discharge|CT|MRI|stroke|repair|fell|return", text))
        record = Record(text, events=tuple(Annotation(*match.span()) for match in found))
        settings = OrderSettings(cues="all", narrative_weight=weight)
        labeller = OrderLabeller(SimpleNamespace(predict=backwards), lexicon, settings=settings)
        links = labeller.label([record])[0].relations
        later = [link.tail if link.label == "before" else link.head for link in links]
        return " ".join(found[index][0] for index in sorted(range(len(found)), key=later.count))

    return order


def test_undated_events_follow_the_text_only_with_a_weight(order):
    assert order("She fell. She had a CT. She had a repair.") == "fell CT repair"
    assert order("She fell. She had a CT. She had a repair.", 0) == "repair CT fell"
    assert order("She fell and had a CT.") == "fell CT"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("She fell. A CT. A repair on 3/4/2019. A stroke in 2015.", "stroke fell CT repair"),
        (
            "She will return on 4/1/2019. She fell on 3/1/2019. A repair on 3/4/2019. A CT. A MRI.",
            "fell repair CT MRI return",
        ),
        (
            "Discharge date: 3/9/2019\n\nShe fell on 3/1/2019. A CT. She will return on 4/1/2019.",
            "fell CT Discharge return",
        ),
    ],
)
def test_a_date_told_out_of_turn_drags_no_undated_event_along(order, text, wanted):
    assert order(text) == wanted


@pytest.mark.parametrize("weight", [-1, np.inf, np.nan])
def test_a_weight_that_is_no_number_from_zero_up_is_refused(weight):
    with pytest.raises(SfdaError, match="narrative_weight"):
        OrderSettings(narrative_weight=weight)
