import itertools
import re

import numpy as np
import pytest

from sfda_spacy.core.records import Scores
from sfda_spacy.models import bio
from sfda_spacy.models.encoding import whole_words
from sfda_spacy.tasks.entities.decoding import Decoding, best_entities, greedy_entities
from sfda_spacy.tasks.entities.labeller import recased

LABELS = bio.tags_for(["PER", "ORG"])


def table(text, tags, sure=0.8):
    units = [word.span() for word in re.finditer(r"[^\W_]+|\S", text)]
    rows = np.eye(len(LABELS))[[LABELS.index(tag) for tag in tags.split()]]
    assert len(rows) == len(units)
    return Scores.of(units, rows * sure + (1 - rows) * (1 - sure) / (len(LABELS) - 1))


def decoded(text, tags, sure=0.99, **settings):
    (found,) = best_entities([text], [table(text, tags, sure)], LABELS, Decoding(**settings))
    return [(text[item.start : item.end], item.label) for item in found]


def test_greedy_decoding_opens_an_entity_at_a_stray_inside_tag():
    found = greedy_entities(table("a b c d", "I-PER I-PER I-ORG B-ORG"), LABELS)
    assert [(e.start, e.end, e.label) for e in found] == [
        (0, 3, "PER"),
        (4, 5, "ORG"),
        (6, 7, "ORG"),
    ]


@pytest.mark.parametrize(
    ("text", "tags", "wanted"),
    [
        ("Royal Ann Trust", "B-ORG I-PER I-ORG", [("Royal Ann Trust", "ORG")]),
        ("Ann Lee-Park", "B-PER I-PER O B-PER", [("Ann Lee-Park", "PER")]),
        ("T. Reed", "B-PER B-PER I-PER", [("T. Reed", "PER")]),
        ("Bank of Leeds", "B-ORG O I-ORG", [("Bank of Leeds", "ORG")]),
        ("Ann Lee\nTom Reed", "B-PER I-PER B-PER I-PER", [("Ann Lee", "PER"), ("Tom Reed", "PER")]),
        ("Ann , Tom", "B-PER O B-PER", [("Ann", "PER"), ("Tom", "PER")]),
        ("thanks @Ann", "O O B-PER", []),
        ("thanks @Ann", "O B-PER I-PER", [("@Ann", "PER")]),
        ("seen @ Mercy", "O O B-ORG", [("Mercy", "ORG")]),
    ],
)
def test_spans_are_scored_whole(text, tags, wanted):
    assert decoded(text, tags) == wanted


def test_a_name_inside_an_address_can_be_kept():
    assert decoded("thanks @Ann", "O O B-PER", whole_addresses=False) == [("Ann", "PER")]


def test_without_bonuses_the_result_is_the_likeliest_valid_tagging():
    plain = Decoding(0, 0, 0, 0, 1, 1, 1, margin=0)
    labels, random = bio.tags_for(["X"]), np.random.default_rng(0)
    tables = [
        Scores.of([(2 * i, 2 * i + 1) for i in range(size)], random.dirichlet([1] * 3, size))
        for size in [0, *random.integers(1, 6, 30)]
    ]
    texts = ["A " * len(item.units) for item in tables]
    for scores, found in zip(tables, best_entities(texts, tables, labels, plain), strict=True):
        size = len(scores.units)
        paths = itertools.product(range(3), repeat=size)
        valid = [p for p in paths if (0, 2) not in itertools.pairwise((0, *p))]
        best = max(valid, key=lambda path: scores.probs[range(size), list(path)].prod())
        wanted = bio.decode(Scores.of(scores.units, np.eye(3)[list(best)]), labels)
        assert [(e.start, e.end) for e in found] == [(e.start, e.end) for e in wanted]


def test_pieces_join_into_words_but_not_across_punctuation():
    pieces = np.array([(0, 2), (2, 5), (5, 6), (6, 7), (8, 9), (9, 10)])
    units, firsts = whole_words("Leeds's 北京", pieces)
    assert units.tolist() == [[0, 5], [5, 6], [6, 7], [8, 9], [9, 10]]
    assert firsts.tolist() == [0, 2, 3, 4, 5]


def test_words_take_the_case_that_the_tokenizer_knows():
    from transformers import BertTokenizer

    words = ["[UNK]", "[CLS]", "[SEP]", "Oslo", "visit", "Visit", "o", "O", "V", "N", "n"]
    words += [f"##{letter}" for letter in "sloSLOITAat"]
    tokenizer = BertTokenizer({w: n for n, w in enumerate(words)}, do_lower_case=False)
    texts = ["visit oslo", "VISIT OSLO NATO", "x.org/oslo @oslo"]
    assert recased(texts, tokenizer) == ["visit Oslo", "visit Oslo NATO", texts[2]]


def test_bonuses_do_not_swamp_a_model_with_flat_probabilities():
    text, tags = "Ann is in bed at 10", "B-PER O O O O O"
    assert decoded(text, tags, sure=0.7) == [("Ann", "PER")]
    assert decoded(text, tags, sure=0.7, margin=0) != [("Ann", "PER")]
