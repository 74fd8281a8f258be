import pytest

from sfda_spacy.context.negation import NegationRules
from sfda_spacy.temporal.lexicon import TimeLexicon


def test_the_customs_of_research_papers_hold_only_with_their_pack():
    questions = [("She is independent.", [(7, 18)]), ("No donor was found.", [(3, 8)])]

    def negated(*packs):
        rules = NegationRules.load(["sfda.negation.v1", *packs])
        return [verdict.negated for (verdict,) in rules.decide_many(questions)]

    assert negated() == [False, True]
    assert negated("sfda.negation.biomedical.v1") == [True, False]


def test_the_grammar_ends_the_reach_of_other_cues_and_brings_none():
    questions = [("No cough was heard and the film showed a mass.", [(3, 8), (41, 45)])]

    def negated(*packs):
        rules = NegationRules.load([f"sfda.negation.{pack}.v1" for pack in packs])
        return [verdict.negated for verdict in rules.decide_many(questions)[0]]

    assert negated("short") == [True, True]
    assert negated("short", "grammar") == [True, False]
    assert negated("grammar") == [False, False]


@pytest.mark.parametrize(
    ("pack", "text"), [("agriculture", "losses by fall armyworm"), ("finance", "it cost dlrs 1990")]
)
def test_a_time_pack_vetoes_the_words_of_its_field(pack, text):
    assert TimeLexicon.load().find(text).entities
    assert not TimeLexicon.load(["sfda.time.v1", f"sfda.time.{pack}.v1"]).find(text).entities
