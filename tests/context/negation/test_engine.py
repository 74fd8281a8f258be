import json
import pickle
import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfda_spacy.context.negation import KINDS, NegationRules

RULES = NegationRules.load()
NOTE = "Denies fever or chills. Has a cough.\nRash: no\nNot only tired; pain-free."
PHRASES = [phrase for held in list(RULES.to_data().values())[1:] for phrase in held[:6]]
PIECES = st.sampled_from(PHRASES) | st.sampled_from(
    [*",,,.:;()/-+?|\n\t☐☒İ", "\n- ", "\n\n", "[x]", "(-)", "and", "or", "no", "not", "Rash", "2"]
)
TEXTS = st.lists(st.tuples(PIECES, st.sampled_from(["", " ", " ", " "])), max_size=14).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)


def words(text):
    return [match.span() for match in re.finditer(r"\w+", text)]


def negated_words(rules, text):
    spans = words(text)
    verdicts = rules.decide(text, spans)
    return [text[a:b] for (a, b), verdict in zip(spans, verdicts, strict=True) if verdict.negated]


def test_all_mentions_of_a_note_are_decided_at_once():
    assert negated_words(RULES, NOTE) == ["fever", "chills", "Rash", "pain"]


def test_cues_leave_out_pseudo_cues():
    assert [NOTE[start:end] for start, end in RULES.cues(NOTE)] == ["Denies", "no", "free"]


def test_decide_many_keeps_the_order():
    found = RULES.decide_many([("No rash", [(3, 7)]), ("", []), ("A rash", [(2, 6)])])
    assert [[verdict.negated for verdict in note] for note in found] == [[True], [], [False]]


@pytest.mark.parametrize(
    "copy",
    [
        lambda rules: pickle.loads(pickle.dumps(rules)),
        lambda rules: NegationRules.from_data(json.loads(json.dumps(rules.to_data()))),
    ],
    ids=["pickle", "json"],
)
def test_stored_rules_decide_alike(copy):
    copied = copy(RULES)
    assert copied.to_data() == RULES.to_data()
    assert copied.decide(NOTE, words(NOTE)) == RULES.decide(NOTE, words(NOTE))


def test_reading_text_leaves_no_word_of_it_behind():
    RULES.cues("Zebulon Quarrie denies xanthopsia, record 4471902.")
    assert "xanthopsia" not in repr(vars(RULES._finder))


def test_list_of_any_length_stays_negated():
    text = "She denies " + "itching, " * 3000 + "or rash."
    assert RULES.decide(text, [(len(text) - 5, len(text) - 1)])[0].negated


@settings(max_examples=250)
@given(TEXTS | st.text(max_size=30))
def test_any_text_gets_well_formed_verdicts(text):
    spans = [*words(text), (0, len(text)), (len(text), len(text))]
    verdicts = RULES.decide(text, spans)
    for span, verdict in zip(spans, verdicts, strict=True):
        assert verdict.kind in KINDS
        assert (verdict.cue is None) == (verdict.kind == "none")
        assert verdict.cue is None or 0 <= verdict.cue[0] < verdict.cue[1] <= len(text)
        assert RULES.decide(text, [span]) == [verdict]


def count_calls(text):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    previous = sys.getprofile()
    sys.setprofile(count)
    try:
        RULES.decide(text, words(text))
    finally:
        sys.setprofile(previous)
    return calls


@pytest.mark.parametrize(
    "piece",
    [
        "no a. ",
        "no a, ",
        "a, ",
        "a not seen and ",
        "(no (a) ",
        "a: no ",
        "[ ] a ",
        "denies:\n- a\n",
    ],
)
def test_work_grows_linearly_with_length(piece):
    assert count_calls("denies " + piece * 800) < 4.8 * count_calls("denies " + piece * 200)
