import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfda_spacy.quantities.results import Value, converted, unit_named
from sfda_spacy.quantities.values import mention_values

# Model-written and model-labelled: kind, text, value, and the unit where the case is about it.
CASES = [
    line.split("\t")
    for line in Path(__file__).with_name("values.tsv").read_text("utf-8").splitlines()
]


def value_in(marked):
    text = marked.replace(r"\n", "\n").replace(r"\t", "\t")
    before, mention, after = re.split("<e> | </e>", text)
    [value] = mention_values(before + mention + after, [(len(before), len(before + mention))])
    return value


@pytest.mark.parametrize(("kind", "text", "wanted", "unit"), CASES)
def test_mention_gets_its_own_value_or_none(kind, text, wanted, unit):
    value = value_in(text)
    ends = [float(end) if end else None for end in wanted.split("..")]
    assert (value and value[:2]) == ((ends[0], ends[-1]) if wanted else None)
    assert not unit or value.unit == unit


def test_offsets_count_the_whole_note():
    text = "Seen today.\r\n\r\nEcho: EF ≈ 35 %. Mass is 4 x 3 cm, firm."
    found = mention_values(text, [match.span() for match in re.finditer("EF|Mass", text)])
    assert [text[value.start : value.end] for value in found] == ["≈ 35 %", "4 x 3 cm"]


def test_every_mention_of_a_long_panel_gets_its_own_value():
    text = " ".join(f"Glucose {100 + n} mg/dL" for n in range(300))
    found = mention_values(text, [match.span() for match in re.finditer("Glucose", text)])
    assert [value.low for value in found] == list(range(100, 400))


@pytest.mark.parametrize(
    ("number", "unit", "written", "expected"),
    [
        (98.6, "degF", "°C", 37),
        (9.1, "g/dL", "g/l", 91),
        (70, "inch", "cm", 177.8),
        (250_000, "1/uL", "K/uL", 250),
        (250_000, "", "x10^9/L", 250),
        (250, "", "x10^9/L", 250),
        (4.5, "10^9/L", "/mm3", 4500),
        (72, "1/min", "bpm", 72),
        (45, "mL/min", "ml/min/1.73m2", 45),
        (35, "", "%", 35),
        (100.4, "degF", "Cel", 38),
        (38, "degC", "[degF]", 100.4),
        (120, "mmHg", "mm[Hg]", 120),
        (10, "kg", "[lb_av]", 22.0462262),
        (45, "mL/min/1.73m2", "mL/min/{1.73_m2}", 45),
        (88, "umol/L", "mg/dL", None),
        (53, "mmol/mol", "%", None),
        (176, "", "kg", None),
        (3, "ULN", "U/L", None),
        (5, "mg", "glugs", None),
    ],
)
def test_value_is_converted_only_to_a_unit_of_the_same_kind(number, unit, written, expected):
    value = converted(Value(number, number, unit, 0, 1), unit_named(written))
    assert (value and value.low) == pytest.approx(expected)


def test_pint_is_imported_only_for_a_conversion():
    code = (
        "import sys; from sfda_spacy.quantities import results, values;"
        "[value] = values.mention_values('Height 5 ft 4 in', [(0, 6)]);"
        "assert results.converted(value, results.unit_named('inches')).low == 64;"
        "assert 'pint' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


PIECES = "EF T Na and of was from to x 0 1 2 10 120 000 3.5 III class / - , . : ( ) % ' \" > mg ft"


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), "\n", *" " * 15]), max_size=16))
def test_any_text_gives_values_with_ordered_ends(pieces):
    text = "".join(pieces)
    for value in filter(None, mention_values(text, (m.span() for m in re.finditer(r"\w+", text)))):
        assert 0 <= value.start < value.end <= len(text)
        assert None in value[:2] or value.low <= value.high
