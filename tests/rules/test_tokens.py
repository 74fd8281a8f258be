from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy.context.negation import NegationRules
from sfda_spacy.core.text import passages
from sfda_spacy.rules.tokens import Tokenizer, fold
from sfda_spacy.temporal.lexicon import TimeLexicon


@given(st.text("aİé1.-_ \n’", max_size=60))
def test_tokens_lie_at_their_offsets_and_hold_every_visible_character(text):
    folded = fold(text)
    words, starts, ends = Tokenizer(r"\d+\.\d+").cut(folded)
    assert len(folded) == len(text)
    assert words == [folded[start:end] for start, end in zip(starts, ends, strict=True)]
    assert "".join(words) == "".join(folded.split())


def test_given_sentences_bound_a_cue_in_place_of_the_rules_own():
    rules = NegationRules.load()
    joined, parted = "no fever rash", "No fevers or.  Rash"
    questions = [
        (joined, [(9, 13)]),
        (joined, [(9, 13)], [(0, 8), (9, 13)]),
        (parted, [(15, 19)]),
        (parted, [(15, 19)], [(0, 19)]),
    ]
    assert [verdict.negated for (verdict,) in rules.decide_many(questions)] == [1, 0, 0, 1]


def test_a_capital_that_opens_a_given_sentence_is_no_name():
    lexicon, text = TimeLexicon.load(), "prices rose Good season ahead"
    found = [lexicon.find(text, given).entities for given in (None, [(0, 11), (12, 29)])]
    assert [text[first.start : first.end] for first, *_ in found] == ["Good season", "season"]


def test_given_sentences_cut_even_a_short_text():
    assert passages("no fever rash", [(0, 8), (9, 13)]) == [(0, 8), (9, 13)]
