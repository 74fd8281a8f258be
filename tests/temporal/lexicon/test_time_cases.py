"""Model-written, model-labelled cases: kind, text, and a part that is (+) or is not (-) time.

A part that is time is followed by each entity that touches it, as `words=Type`.
"""

from pathlib import Path

import pytest

CASES = [
    line.replace("\\n", "\n").split("\t")
    for path in sorted(Path(__file__).parent.glob("cases/*.tsv"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
KINDS = sorted({kind for kind, *_ in CASES})


@pytest.mark.parametrize("kind", KINDS)
def test_times_have_their_exact_spans_and_types_and_look_alikes_are_vetoed(lexicon, kind):
    for text, part, *wanted in (case[1:] for case in CASES if case[0] == kind):
        start = text.index(part[1:])
        end, findings = start + len(part) - 1, lexicon.find(text)
        touching = [one for one in findings.entities if one.start < end and start < one.end]
        assert [f"{text[one.start : one.end]}={one.label}" for one in touching] == wanted, text
        vetoed = any(left < end and start < right for left, right in findings.vetoes)
        assert wanted if part[0] == "+" else vetoed, text


def test_non_breaking_spaces_and_curly_apostrophes_change_nothing(lexicon):
    for _, text, *_ in CASES:
        typeset = text.replace(" ", "\u00a0").replace("'", "\u2019")
        assert lexicon.find(typeset) == lexicon.find(text), text


def test_windows_line_ends_change_nothing(tagged):
    text = "\n\n".join(text.replace(" the ", "\nthe ") for _, text, *_ in CASES)
    assert tagged(text.replace("\n", "\r\n")).replace("\r", "") == tagged(text)


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_letter_case_changes_no_decision_about_numbers(tagged, recase):
    for kind, text, *_ in CASES:
        if kind in ("blood_pressure", "score_or_ratio", "range", "date_format", "clock_time"):
            assert tagged(recase(text)).lower() == tagged(text).lower(), text


def test_end_of_a_thing_is_no_time(lexicon):
    assert lexicon.find("A clot was seen at the end of the catheter.").entities == ()
