import math

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.quantities import find_quantities
from sfda_spacy.quantities.lexicon import Lexicon, default_lexicon
from sfda_spacy.quantities.numset import convert, measure_of


def one(text):
    [quantity] = find_quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hundred fifty eight thousand", "158000"),
        ("two fifty eight", "258"),
        ("two hundred and five", "205"),
        ("twenty-one", "21"),
        ("half a million", "500000"),
        ("a dozen", "12"),
        ("1 1/2", "1.5"),
        ("1½ tablets", "1.5"),
        ("two and a half", "2.5"),
        ("three quarters of them", "0.75"),
        ("1 in 4 people", "0.25"),
        ("$3.74m", "3740000 USD"),
        ("3.74m", "3.74 m"),
        ("533K jobs", "533000"),
        ("1,200 mg", "1200 mg"),
        ("2,5 mg", "2.5 mg"),
        (".5 MG", "0.5 mg"),
        ("-5 °C", "-5 degC"),
        ("5 ft 6 inches", "5.5 foot"),
        ("25 per cent", "25%"),
        ("55-60%", "55 to 60%"),
        ("between 20 and 30", "20 to 30"),
        ("$2 to $3 million", "2000000 to 3000000 USD"),
        ("3.5 ± 0.2 cm", "3.3 to 3.7 cm"),
        ("fewer than 10 apples", "< 10"),
        ("no more than 10", "<= 10"),
        ("≥100 x 10^9/L", ">= 100 10^9/L"),
        ("18 years or older", ">= 18 year"),
        ("about 1900 soldiers", "about 1900"),
        ("5-10 mg/kg/day", "5 to 10 mg/kg/day"),
        ("500 mg BID", "500 mg x 2 per day"),
    ],
)
def test_quantity_is_read(text, expected):
    assert str(one(text)) == expected


@pytest.mark.parametrize(
    "text", ["3/4/2020", "at 10:30", "COVID-19", "HbA1c", "no one", "(608)266-6014", "", "9" * 400]
)
def test_what_only_looks_like_a_quantity_is_left(text):
    assert find_quantities(text) == []


def test_numset_has_the_fields_of_the_thesis():
    found = one("She sold about 50 red apples in the market every day").to_json()
    assert (found["value"], found["low"], found["high"]) == (50, 49, 51)
    assert (found["unit"], found["adjective"], found["location"]) == ("apples", "red", "market")
    assert (found["verb"], found["frequency"]) == ("sold", "day")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sodium 128 Potassium 5.9 Creatinine 2.4", "Sodium=128 Potassium=5.9 Creatinine=2.4"),
        ("T 37.9 HR 104 RR 22", "T=37.9 HR=104 RR=22"),
        ("K 4.1 Mg 2.0", "K=4.1 Mg=2"),
        ("WBC-11.2 Hgb-9.8 PLT-310", "WBC=11.2 Hgb=9.8 PLT=310"),
        ("T38.4 overnight, Hb10.6, code E11.9", "T=38.4 Hb=10.6"),
        ("AST/ALT 52/71", "AST=52 ALT=71"),
        ("Sodium and potassium were 133 and 5.2.", "Sodium=133 potassium=5.2"),
        ("Na K Cl\n140 4.1 102", "Na=140 K=4.1 Cl=102"),
        ("Platelets were 250 000 /uL.", "Platelets=250000 1/uL"),
        ("Platelets 180 K/uL", "Platelets=180 K/uL"),
        ("T-score -2.5 to -1.0", "score=-2.5 to -1"),
        ("Mass is 4.2 x 3.1 x 2.7 cm.", "Mass=4.2 cm Mass=3.1 cm Mass=2.7 cm"),
        ("Height 5'6\"", "Height=5.5 foot"),
        ("NYHA class III", "NYHA class=3"),
    ],
)
def test_clinical_values_keep_their_names(text, expected):
    assert " ".join(f"{each.entity}={each}" for each in find_quantities(text)) == expected


def test_spaces_in_thousands_are_not_those_between_numbers():
    assert [str(each) for each in find_quantities("5 000 units")] == ["5000"]
    assert [str(each) for each in find_quantities("take 2 500 mg tablets")] == ["2", "500 mg"]


def test_change_gives_two_values_of_one_entity():
    before, after = find_quantities("Ejection fraction fell from 55 to 35%.")
    assert (str(before), before.flux, before.entity) == (
        "55%",
        "decrease from",
        "Ejection fraction",
    )
    assert (str(after), after.flux) == ("35%", "decrease to")


def test_blood_pressure_is_two_values_and_no_fraction():
    found = [(str(each), each.adjective) for each in find_quantities("BP 120/80")]
    assert found == [("120 mmHg", "systolic"), ("80 mmHg", "diastolic")]


@pytest.mark.parametrize(
    ("source", "target", "value"),
    [
        ("0.5 g", "1 mg", 500),
        ("37 C", "99 F", 98.6),
        ("9.1 g/dL", "1 g/L", 91),
        ("180 K/uL", "1 x 10^9/L", 180),
        ("50 cents", "$1", 0.5),
        ("500 mg twice daily", "1 g a day", 1),
        ("60 mph", "1 mile per minute", 1),
    ],
)
def test_units_convert(source, target, value):
    assert convert(one(source), one(target)).stated.low == pytest.approx(value)


@pytest.mark.parametrize(
    ("source", "target"),
    [("5 mg", "5 mL"), ("$5", "€5"), ("5 mg/kg", "5%"), ("1 g a day", "5 mg twice a day")],
)
def test_unlike_units_do_not_convert(source, target):
    assert convert(one(source), one(target)) is None


def test_pint_knows_every_built_in_unit():
    data = default_lexicon().to_data()
    assert [unit for unit in (*data["units"], *data["currencies"]) if not measure_of(unit)] == []


def test_rule_file_adds_a_unit_and_an_unknown_one_is_refused(tmp_path):
    path = tmp_path / "units.yml"
    path.write_text("units:\n  stone: [stone]\n")
    [quantity] = find_quantities("11 stone", Lexicon.load(["sfda.nli.v1", str(path)]))
    assert convert(quantity, one("1 lb")).stated.low == pytest.approx(154)
    path.write_text("units:\n  glug: [glug]\n")
    with pytest.raises(SfdaError, match='units.yml.*2.*no unit "glug"'):
        Lexicon.load(["sfda.nli.v1", str(path)])


PIECES = (
    "0 1 2 10 3.5 1,000 1e99 one half a million twenty third / - , . % $ mg per to and ± x ½ ² < of"
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9), st.sampled_from(["", " "]))
def test_any_text_gives_ordered_spans_with_ordered_ends(pieces, gap):
    text, end = gap.join(pieces), 0
    for quantity in find_quantities(text):
        assert end <= quantity.start < quantity.end <= len(text)
        assert quantity.values.low <= quantity.values.high and not math.isnan(quantity.step)
        end = quantity.end


def test_component_keeps_offsets_and_its_rules_when_saved(tmp_path):
    rules = tmp_path / "units.yml"
    rules.write_text("units:\n  stone: [stone]\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_quantities", config={"rules": ["sfda.nli.v1", str(rules)]})
    nlp.to_disk(tmp_path / "model")
    rules.unlink()
    doc = spacy.load(tmp_path / "model")("In 2019 weight was under 11 stone, EF=35%.")
    found = [
        (doc.text[s.start_char : s.end_char], s._.sfda_quantity)
        for s in doc.spans["sfda_quantities"]
    ]
    assert [(text, numset["high"], numset["unit"]) for text, numset in found] == [
        ("under 11 stone", 11, "stone"),
        ("35%", 35, "percent"),
    ]
    assert not doc.ents


def test_nationalities_count_as_people_only_with_the_news_pack():
    assert default_lexicon().is_a("patients", "people")
    assert not default_lexicon().is_a("canadians", "people")
    assert Lexicon.load(["sfda.nli.v1", "sfda.nli.news.v1"]).is_a("canadians", "people")
