import random
from itertools import pairwise

from sfda_spacy.core.text import sentence_around, sentence_starts


def test_sentence_found_from_a_mention_is_that_of_the_whole_text():
    pieces = ["No", "fever", "Dr.", "pain.", "...", ":", "\n", "\n\n", "1.", "2.5", "!", "a" * 250]
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(word + chance.choice(["", " "]) for word in chance.choices(pieces, k=30))
        for start, end in pairwise([*sentence_starts(text, scopes=True), len(text)]):
            for position in {start, (start + end) // 2, end - 1} if start < end else ():
                assert sentence_around(text, position) == (start, end)
