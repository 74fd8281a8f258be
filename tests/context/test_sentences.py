import random
from itertools import accumulate, pairwise

import pytest

from sfda_spacy.core.text import sentence_around, sentence_starts


def test_sentence_found_from_a_mention_is_that_of_the_whole_text():
    pieces = ["No", "fever", "Dr.", "pain.", "...", ":", "\n", "\n\n", "1.", "2.5", "!", "a" * 250]
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(word + chance.choice(["", " "]) for word in chance.choices(pieces, k=30))
        for start, end in pairwise([*sentence_starts(text, scopes=True), len(text)]):
            for position in {start, (start + end) // 2, end - 1} if start < end else ():
                assert sentence_around(text, position) == (start, end)


@pytest.mark.parametrize("scopes", [False, True])
@pytest.mark.parametrize(
    "parts",
    [
        ["否认发热。", "有咳嗽！", "胸痛？", "无"],
        ["体温３７．５度．", "咳あり"],
        ["बुखार नहीं है। ", "खांसी है"],
        ["V.a. Pneumonie bei Z.n. Apoplex, z.B. Fieber u.a. Husten"],
        ["Sin síntomas, p.ej. Fiebre"],
    ],
)
def test_sentences_of_other_languages_end_at_their_stops_and_not_at_abbreviations(parts, scopes):
    starts = list(accumulate(map(len, parts[:-1]), initial=0))
    assert sentence_starts("".join(parts), scopes=scopes) == starts


def test_english_dose_can_end_a_sentence():
    assert sentence_starts("No Tylenol p.o. Fever persists", scopes=True) == [0, 15]
