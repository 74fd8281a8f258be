"""Model-written, model-labelled sentences: kind, the statuses that are right, and text."""

import json
import pickle
import random
import re
from collections import defaultdict
from pathlib import Path

import pytest

from sfda_spacy.context.assertion import DEFAULT_RULES, AssertionRules
from sfda_spacy.context.negation import NegationRules
from sfda_spacy.core.errors import SfdaError

CASES = defaultdict(list)
for name in ("status.tsv", "more_status.tsv"):
    for row in (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines():
        kind, right, marked = row.split("\t")
        CASES[kind].append((marked.replace("\\n", "\n").replace("\\t", "\t"), right.split("|")))
TEXTS = [text for cases in CASES.values() for text, _ in cases]


@pytest.fixture(scope="module")
def rules():
    return AssertionRules.load()


def decide(rules, marked):
    before, mention, after = re.split("<e> | </e>", marked)
    spans = [(len(before), len(before + mention))]
    return rules.decide(before + mention + after, spans)[0]


def site_rules(tmp_path, text):
    (tmp_path / "site.yml").write_text(text)
    return AssertionRules.load([*DEFAULT_RULES, str(tmp_path / "site.yml")])


@pytest.mark.parametrize("kind", CASES)
def test_every_case_of_a_kind_gets_its_status(rules, kind):
    assert [text for text, right in CASES[kind] if decide(rules, text).status not in right] == []


@pytest.mark.parametrize(
    ("old", "new"), [("'", "’"), ("\n", "\r\n"), ("\n", "\r\r\n"), (", ", ",\u00a0")]
)
def test_spelling_of_apostrophes_spaces_and_line_ends_changes_nothing(rules, old, new):
    for text in TEXTS:
        assert decide(rules, text.replace(old, new)).status == decide(rules, text).status, text


def test_negated_is_what_the_negation_rules_say(rules):
    negation = NegationRules.load()
    for text in TEXTS:
        assert decide(rules, text).flags["negated"].value == decide(negation, text).negated


@pytest.mark.parametrize(
    ("marked", "flag", "value", "cue"),
    [
        ("Her father has <e> gout </e>.", "other_person", True, "father"),
        ("<e> Gout </e> in 1994.", "historical", True, "in 1994"),
        ("PMH: <e> gout </e>.", "historical", True, "PMH:"),
        ("PMH: <e> gout </e>, ongoing pain.", "historical", True, "PMH:"),
        ("PMH: ongoing <e> gout </e>.", "historical", False, "ongoing"),
        ("FH: The patient has <e> gout </e>.", "other_person", False, "The patient"),
        ("No mass suggestive of <e> cancer </e>.", "uncertain", False, "No"),
        ("She got the <e> flu vaccine </e>.", "hypothetical", False, None),
    ],
)
def test_flag_names_its_cue(rules, marked, flag, value, cue):
    evidence = decide(rules, marked).flags[flag]
    found = re.sub("<e> | </e>", "", marked)[slice(*evidence.cue)] if evidence.cue else None
    assert (evidence.value, found) == (value, cue)


def test_keywords_without_a_heading_are_read_only_with_their_pack(rules):
    text = "Seen in two weeks.surgery, <e> gout </e>, toe, fever, splint,"
    with_pack = AssertionRules.load([*DEFAULT_RULES, "sfda.assertion.keywords.v1"])
    assert [decide(one, text).status for one in (rules, with_pack)] == ["present", "hypothetical"]


def test_site_adds_cues_and_turns_others_off(tmp_path):
    rules = site_rules(
        tmp_path,
        "before: [nix]\nflags:\n  uncertain:\n    phrase: [iffy]\n    pseudo: [probable]\n",
    )
    texts = ["Iffy <e> gout </e>.", "Probable <e> gout </e>.", "Nix <e> gout </e>."]
    assert [decide(rules, text).status for text in texts] == ["possible", "present", "absent"]


def test_site_adds_a_heading_and_takes_a_flag_from_a_section(tmp_path):
    rules = site_rules(
        tmp_path,
        "sections:\n  family_history:\n    headings: [kin]\n  past_history:\n    flag: none\n",
    )
    assert decide(rules, "Kin: <e> gout </e>").status == "other_person"
    assert decide(rules, "PMH: <e> gout </e>").status == "present"


def test_misspelt_flag_is_refused_with_its_line(tmp_path):
    with pytest.raises(SfdaError, match=r"site.yml, line 2.*historical"):
        site_rules(tmp_path, "flags:\n  historic:\n    phrase: [bygone]\n")


def test_saved_and_pickled_rules_give_the_same_answers(rules):
    saved = AssertionRules.from_data(json.loads(json.dumps(rules.to_data())))
    for copy in (saved, pickle.loads(pickle.dumps(rules))):
        assert [decide(copy, text) for text in TEXTS] == [decide(rules, text) for text in TEXTS]


def test_any_stretch_of_shuffled_cues_gets_an_answer(rules):
    words = " ".join(TEXTS).replace("<e>", "").replace("</e>", "").split(" ") + list("(),:;?\n")
    chance = random.Random(0)
    for _ in range(600):
        text = " ".join(chance.choices(words, k=chance.randint(1, 12))) + "x"
        spans = [(start, start + 1) for start in range(0, len(text), 3)]
        assert len(rules.decide(text, spans)) == len(spans)
