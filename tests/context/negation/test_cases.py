"""Model-written, model-labelled sentences: kind, label and text, as in the shared task."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from sfda_spacy.context.negation import NegationRules

CASES = defaultdict(list)
for name in ("cases.tsv", "more_cases.tsv"):
    for row in (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines():
        kind, label, marked = row.split("\t")
        CASES[kind].append((marked.replace("\\n", "\n").replace("\\t", "\t"), label == "1"))


@pytest.fixture(scope="module")
def rules():
    return NegationRules.load()


def decide(rules, marked, respell=str):
    before, mention, after = map(respell, re.split("<e> | </e>", marked))
    return rules.decide(before + mention + after, [(len(before), len(before + mention))])[0]


@pytest.mark.parametrize("kind", CASES)
def test_every_case_of_a_kind_is_decided_rightly(rules, kind):
    wrong = [text for text, negated in CASES[kind] if decide(rules, text).negated != negated]
    assert wrong == []


@pytest.mark.parametrize(
    ("old", "new"), [("'", "’"), (" ", "\u00a0"), ("\n", "\r\n"), ("\n", "\r")]
)
def test_spelling_of_apostrophes_spaces_and_line_ends_changes_nothing(rules, old, new):
    for cases in CASES.values():
        for text, _ in cases:
            usual = decide(rules, text)
            other = decide(rules, text, lambda part: part.replace(old, new))
            assert other._replace(cue=None) == usual._replace(cue=None), text


@pytest.mark.parametrize("respell", [str.upper, str.lower])
def test_letter_case_changes_nothing_in_prose(rules, respell):
    # In forms and at line ends, a capital is evidence of where a statement starts.
    for kind in CASES.keys() - {"form_field", "line_break"}:
        for text, negated in CASES[kind]:
            assert decide(rules, text, respell).negated == negated, text


@pytest.mark.parametrize(
    ("marked", "negated", "kind", "cue", "sure"),
    [
        ("She has <e> gout </e>.", False, "none", None, False),
        ("No rash but <e> fever </e>.", False, "out_of_scope", "No", True),
        ("No rash.Has <e> fever </e>.", False, "out_of_scope", "No", True),
        ("No pain in the <e> scar </e>.", False, "out_of_scope", "No", False),
        ("Denies cough, <e> fever </e> or rash.", True, "before", "Denies", True),
        ("He doesn’t have <e> gout </e>.", True, "before", "doesn’t", True),
        ("<e> Fluid </e> is not seen.", True, "after", "not seen", True),
        ("The <e> rash </e> has resolved.", False, "resolved", "resolved", False),
        ("We ruled <e> gout </e> out.", True, "around", "ruled gout out", True),
        ("<e> Fever </e>: no", True, "form", "no", True),
        ("She is a<e> febrile </e>.", True, "affix", "a", True),
        ("She is <e> afebrile </e>.", False, "inside", "afebrile", False),
        ("She <e> denies pain </e>.", True, "inside", "denies", True),
        ("No change in the <e> cyst </e>.", False, "pseudo", "No", True),
        ("<e> Gout </e> is not excluded.", False, "double", "not excluded", True),
        ("Rule out <e> gout </e>.", False, "uncertain", "Rule out", True),
    ],
)
def test_verdict_names_its_construction_and_cue(rules, marked, negated, kind, cue, sure):
    verdict = decide(rules, marked)
    found = re.sub("<e> | </e>", "", marked)[slice(*verdict.cue)] if verdict.cue else None
    assert verdict._replace(cue=found) == (negated, kind, cue, sure)


@pytest.mark.parametrize(
    ("corpus", "least"), [("hospital-notes", 0.98), ("case-reports", 0.85), ("abstracts", 0.5)]
)
def test_f1_on_public_corpora(rules, corpora, corpus, least):
    if corpus == "abstracts":
        rules = NegationRules.load(["sfda.negation.v1", "sfda.negation.biomedical.v1"])
    rows = (corpora / "negation" / f"{corpus}.tsv").read_text(encoding="utf-8").splitlines()
    labels = (corpora / "negation" / f"{corpus}.labels").read_text().split()
    gold = {index for index, label in enumerate(labels) if label == "1"}
    found = {index for index, row in enumerate(rows) if decide(rules, row).negated}
    assert 2 * len(gold & found) / (len(gold) + len(found)) >= least
