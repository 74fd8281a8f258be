from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy.core.text import LONGEST_SENTENCE, enclosing, passages, plain, sentences


def cut(text):
    return [text[start:end] for start, end in sentences(text)]


def test_abbreviations_and_hard_wraps_end_no_sentence():
    text = "Dr. Lee saw no\nrash on Jan. 5. It cleared.\n\nplan: rest"
    assert cut(text) == ["Dr. Lee saw no\nrash on Jan. 5.", "It cleared.", "plan: rest"]


def test_endless_sentence_is_cut_between_words():
    parts = cut("word " * 1000)
    assert all(len(part) <= LONGEST_SENTENCE and set(part.split()) == {"word"} for part in parts)


def test_mention_across_two_sentences_gets_both():
    assert enclosing([(0, 5), (6, 12), (13, 20)], 3, 8) == (0, 12)


@given(st.text("Ab. \n\r!’\u00a0", max_size=600))
def test_passages_hold_every_visible_character_in_order(text):
    assert len(plain(text)) == len(text)
    joined = "".join(text[start:end] for start, end in passages(text))
    assert "".join(joined.split()) == "".join(text.split())


def test_carriage_return_alone_ends_a_line():
    assert cut("no rash\r\rcough at\rnight\r\r\nonly") == ["no rash", "cough at\rnight\r\r\nonly"]


def test_soft_line_breaks_are_line_ends():
    assert plain("a\vb\u2028c") == "a\nb\nc"
