from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest

from sfda_spacy.adaptation.compression.distillation import parts_of
from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.core.task import get_task

PLAN = get_task("assertion").distillation()


def taught(text, mention, label):
    focus = ((text.index(mention), text.index(mention) + len(mention)),)
    return Instance(text, focus, Scores.of(focus, [[n == label for n in range(3)]]))


def variants(own, count=300):
    return list(islice(PLAN.variants(own, None, None, None, Random(0)), count))


def test_a_cue_after_its_mention_moves_in_a_script_without_spaces():
    own = [taught("入院時に発熱は認めなかった。", "発熱", 1), taught("咳が続いている。", "咳", 0)]
    texts = {item.context for item in variants(own)}
    assert any(text.startswith("咳は認め") and text.endswith("続いている。") for text in texts)
    assert "入院時に発熱は認めかった。" in texts


def test_long_text_without_spaces_keeps_the_mentions_surroundings():
    left, _, right = parts_of(taught("あ" * 200 + "発熱" + "い" * 200, "発熱", 0))
    assert (len(left), len(right)) == (120, 120)


def test_a_rare_label_is_varied_about_as_often_as_a_common_one():
    own = [taught(f"no rash {n}", "rash", 1) for n in range(50)] + [taught("maybe gout", "gout", 2)]
    assert sum("maybe" in item.context for item in variants(own)) > 75


@pytest.mark.parametrize(("reads", "count"), [("span", 3), ("mention", 0)])
def test_other_spans_are_asked_about_only_where_they_cost_no_pass(reads, count):
    text = "Sin fiebre ni tos, 3 días después."
    model = SimpleNamespace(layout=SimpleNamespace(reads=reads))
    asked = [taught(text, "fiebre", 1), taught(text, "tos", 1)]
    further = list(PLAN.further_questions(asked, model, Random(0)))
    assert [item.context for item in further] == [text] * count
