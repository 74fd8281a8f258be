from random import Random
from string import ascii_lowercase

import pytest

from sfda_spacy.core.records import Term
from sfda_spacy.terms import traces
from sfda_spacy.terms.matching import TermMatcher
from sfda_spacy.terms.words import relatives

WORDS = (
    "myasthenia fever asthma diarrhea hemorrhoids arrhythmia edema tumor leukemia fiber ovum foot "
    "scoliosis paralyzed sulfa chest cough ulcer anemia effusion abscess rash ct mi eczema rhonchi"
)
ENDINGS = ("", "s", "es", "ed", "ing", "ic", "a", "en", "'s", "2", "otic", "ies")
PREFIXES = ("non", "a", "dextro", "poly", "aspirations", "2", "t2", "é", "(")
RESPELLINGS = ("e ae", "e oe", "or our", "er re", "k c", "f ph", "z s", "e é", "rr r", "rh r")


def spellings(word):
    for at in range(len(word) + 1):
        start, rest = word[:at], word[at:]
        yield from (start + rest[1:], start + rest[1:2] + rest[:1] + rest[2:])
        yield from (start + one + end for one in ascii_lowercase for end in (rest, rest[1:]))
        yield from (start + ending for ending in ENDINGS)
    yield from (word.replace(*pair.split()) for pair in RESPELLINGS)
    yield from relatives(word)


@pytest.mark.parametrize("word", WORDS.split())
def test_automaton_passes_every_word_that_reading_all_words_finds(word, monkeypatch):
    random, quick = Random(0), TermMatcher([Term(word)])
    monkeypatch.setattr(traces, "MOST_WORDS", 0)
    thorough = TermMatcher([Term(word)])
    written = list(spellings(word))
    known = [one for one in written if thorough._hits(one)]
    written += [random.choice(PREFIXES) + one + random.choice(ENDINGS[:2]) for one in known * 3]
    written += [other for one in random.choices(known, k=3) for other in spellings(one)]
    assert len(known) > 1
    for one in written:
        text = random.choice([one, f"Has {one.upper()}."])
        assert quick._hits(text) == thorough._hits(text), text


def test_note_without_a_trace_of_a_term_is_ruled_out():
    matcher = TermMatcher([Term("myasthenia")])
    assert not matcher.may_match("She has asthma and a mild anemia.")
    assert matcher.may_match("She has myastehnia.")
