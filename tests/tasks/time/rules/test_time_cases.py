"""Model-written, model-labelled cases: kind, text, and a part that is (+) or is not (-) time."""

from pathlib import Path

import pytest

CASES = [
    line.replace("\\n", "\n").split("\t")
    for path in sorted(Path(__file__).parent.glob("cases/*.tsv"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
KINDS = sorted({kind for kind, _, _ in CASES})


def cases(kind, sign):
    for case_kind, text, part in CASES:
        if case_kind == kind and part[0] == sign:
            start = text.index(part[1:])
            yield text, start, start + len(part) - 1


def touches(stretches, start, end):
    return any(left < end and start < right for left, right in stretches)


def spans(findings):
    return [(entity.start, entity.end) for entity in findings.entities]


@pytest.mark.parametrize("kind", KINDS)
def test_times_are_found_and_look_alikes_are_vetoed(lexicon, kind):
    wrong = []
    for text, start, end in cases(kind, "+"):
        if not touches(spans(lexicon.find(text)), start, end):
            wrong.append(("missed", text))
    for text, start, end in cases(kind, "-"):
        findings = lexicon.find(text)
        if touches(spans(findings), start, end) or not touches(findings.vetoes, start, end):
            wrong.append(("not vetoed", text))
    assert wrong == []


def test_non_breaking_spaces_and_curly_apostrophes_change_nothing(lexicon):
    for _, text, _ in CASES:
        typeset = text.replace(" ", "\u00a0").replace("'", "\u2019")
        assert lexicon.find(typeset) == lexicon.find(text), text


def test_windows_line_ends_change_nothing(tagged):
    text = "\n\n".join(text.replace(" the ", "\nthe ") for _, text, _ in CASES)
    assert tagged(text.replace("\n", "\r\n")).replace("\r", "") == tagged(text)


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_letter_case_changes_no_decision_about_numbers(tagged, recase):
    for kind, text, _ in CASES:
        if kind in ("blood_pressure", "score_or_ratio", "range", "date_format", "clock_time"):
            assert tagged(recase(text)).lower() == tagged(text).lower(), text


def test_end_of_a_thing_is_no_time(lexicon):
    assert lexicon.find("A clot was seen at the end of the catheter.").entities == ()
