import pytest

from sfda_spacy.context.negation import NegationRules
from sfda_spacy.core.errors import SfdaError


@pytest.fixture
def load(tmp_path):
    def load(content, built_in=False):
        path = tmp_path / "mine.yml"
        path.write_text(content, encoding="utf-8")
        return NegationRules.load(["sfda.negation.v1"] * built_in + [str(path)])

    return load


def negated(rules, text):
    start = text.index("rash")
    return rules.decide(text, [(start, start + 4)])[0].negated


def test_own_file_adds_to_the_built_in_rules_and_switches_cues_off(load):
    rules = load(
        "before: [Disavows|disavowed any|]\nafter: [is off the table]\n"
        "around: [crossed ... off]\npseudo: [no end of]\nremove: [denies]\n",
        built_in=True,
    )
    for text in (
        "disavows rash",
        "Disavowed any rash",
        "rash is off the table",
        "crossed rash off",
    ):
        assert negated(rules, text), text
    assert negated(rules, "no rash")
    for text in ("no end of rash", "denies rash", "rash: denies", "crossed rash"):
        assert not negated(rules, text), text


def test_own_file_alone_replaces_the_built_in_rules(load):
    rules = load("before: [kein, '¬']\nscope_ends: [aber]\n")
    assert negated(rules, "kein Fieber, rash")
    assert negated(rules, "¬rash")
    for text in ("kein Fieber aber rash", "no rash"):
        assert not negated(rules, text), text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("after: [a]\nbefor: [b]\n", 'line 2: .*Did you mean "before"'),
        ("before: kein\n", "line 1: .*must be a list"),
        ("before:\n  - a\n  - b: c\n", "line 3: not a phrase"),
        ("before:\n  - '...'\n  - '-.'\n", "line 3: the phrase has no words"),
        ("around:\n  - crossed off\n", "line 2: write words, three dots"),
        ("before:\n  - crossed ... off\n", 'line 2: only phrases under "around"'),
        ("remove:\n  - kein\n", 'line 2: no earlier rule set has "kein"'),
        ("before:\n  - " + "a|b " * 30, "line 2: stands for more than"),
        ("version: 2\n", "line 1: .*format version 2"),
    ],
)
def test_mistake_is_refused_with_its_line(load, content, message):
    with pytest.raises(SfdaError, match=f"mine.yml, {message}"):
        load(content)


def test_saved_rules_of_a_newer_format_are_refused():
    with pytest.raises(SfdaError, match="Upgrade"):
        NegationRules.from_data({"version": 2, "new_section": ["a"]})
