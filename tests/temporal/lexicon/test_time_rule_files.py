import pytest

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.temporal.lexicon import TimeLexicon


@pytest.fixture
def load(tmp_path):
    def load_file(content, *built_in):
        path = tmp_path / "mine.yml"
        path.write_text(content, encoding="utf-8")
        return TimeLexicon.load([*built_in, str(path)])

    return load_file


def test_added_terms_are_seen_by_built_in_operators(load, tagged):
    mine = load("terms: {Season-Of-Year: [Ramadan]}", "sfda.time.v1")
    assert tagged("since RAMADAN", mine) == "since=Between | RAMADAN=Season-Of-Year"


def test_added_words_join_the_built_in_list(load, tagged):
    mine = load("words: {measure: [widgets]}", "sfda.time.v1")
    assert tagged("made 1995 widgets") == "1995=Year"
    assert tagged("made 1995 widgets and 1996 mg", mine) == ""


def test_own_rules_come_before_built_in_ones(load, tagged):
    rule = "rules: [{name: ward, match: friday, before: ward, label: not-time}]"
    assert tagged("Friday ward, Friday", load(rule, "sfda.time.v1")) == "Friday=Day-Of-Week"


def test_a_file_alone_replaces_the_built_in_rules(load, tagged):
    mine = load(r"""
fields: {week: {label: Week-Of-Year, form: '[0-5]\d'}}
shapes: {week: ['\d{4}-w{week}']}
rules: [{name: week, match: <week>}]
""")
    assert tagged("Monday of 2020-W07", mine) == "07=Week-Of-Year"


def test_a_shape_may_refer_back_to_its_own_groups(load, tagged):
    mine = load(r"""
fields: {week: {label: Week-Of-Year, form: '[0-5]\d'}}
shapes: {plain: ['\d{4}w{week}'], marked: ['\d{4}([-_])w\1{week}']}
rules: [{name: week, match: <plain>|<marked>}]
""")
    assert tagged("2020_w_07, 2020-w_08, 2020w09", mine) == "07=Week-Of-Year | 09=Week-Of-Year"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("rule: []", 'mine.yml, line 1: unknown key "rule". Did you mean "rules"'),
        ("version: 2", "version 2"),
        ("order: soon", "whole number"),
        ("words: [a]", "key: value"),
        ("words: {a: [[b]]}", "list of texts"),
        ("terms: {Season: [a]}", 'unknown label "Season"'),
        ("rules: x", "must be a list"),
        ("rules:\n- {name: a, match: b, label: Yeer}", 'line 2: .*Did you mean "Year"'),
        ("rules: [{name: a, label: Year}]", '"match" is missing'),
        ("rules: [{name: a, match: b}]", '"label" is missing'),
        ("rules: [{name: a, match: <b>, label: Year}]", 'rule "a": no word list'),
        ("rules: [{name: a, match: 'b? c', label: Year}]", "must start with"),
        ("rules: [{name: a, match: 'b | c', label: Year}]", "a choice on each side"),
        ("shapes: {a: ['(']}", 'shape "a": not a valid regular expression'),
        ("shapes: {a: ['{b}']}", "no field"),
    ],
)
def test_a_mistake_is_named(load, content, message):
    with pytest.raises(SfdaError, match=message):
        load(content)
