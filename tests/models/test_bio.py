import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy.core.records import Annotation, Scores
from sfda_spacy.models import bio

LABELS = bio.tags_for(["Year", "Period"])


def decoded(*tags):
    units = [(at, at + 1) for at in range(len(tags))]
    scores = Scores.of(units, np.eye(len(LABELS))[[LABELS.index(tag) for tag in tags]])
    return [(e.start, e.end, e.label) for e in bio.decode(scores, LABELS)]


def test_b_opens_an_entity_and_a_matching_i_extends_it():
    assert decoded("B-Year", "I-Year", "B-Year") == [(0, 2, "Year"), (2, 3, "Year")]


def test_stray_i_is_dropped():
    assert decoded("I-Year", "B-Year", "I-Period", "I-Year", "O", "I-Year") == [(1, 2, "Year")]


def test_unknown_type_is_an_abstention():
    target = bio.encode([Annotation(2, 4, "Sum")], 6, LABELS)
    assert target.mask.tolist() == [True, False, True]


@given(st.lists(st.integers(0, 40), unique=True, max_size=12), st.sampled_from(["Year", "Period"]))
def test_entities_survive_being_cut_into_single_characters(cuts, label):
    cuts = sorted(cuts)
    entities = [Annotation(a, b, label) for a, b in zip(cuts[::2], cuts[1::2], strict=False)]
    characters = np.array([(at, at + 1) for at in range(40)])
    scores = bio.align(bio.encode(entities, 40, LABELS), characters, LABELS)
    assert [(e.start, e.end) for e in bio.decode(scores, LABELS)] == [
        (e.start, e.end) for e in entities
    ]
