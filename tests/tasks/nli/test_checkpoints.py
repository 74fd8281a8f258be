import numpy as np
import pytest
import tiny
import torch
import transformers

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.task import ModelOptions, get_task

KIND = "RobertaForSequenceClassification"
TEXTS = "The patient has a fever today", "No fever"


def ours(folder, texts=TEXTS, convert=lambda model: model):
    task = get_task("nli")
    model = convert(task.open_model(str(folder), ModelOptions()))
    [scores] = model.predict(task.instances(task.pair(*texts)))
    return dict(zip(model.labels, scores.probs[0], strict=True))


def theirs(folder):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder).eval()
    inputs = transformers.AutoTokenizer.from_pretrained(folder)(*TEXTS, return_tensors="pt")
    return model(**inputs).logits.softmax(-1)[0].tolist()


def test_labels_come_from_the_config(tmp_path):
    labels = ["CONTRADICTION", "ENTAILMENT", "NEUTRAL"]
    folder = tiny.checkpoint(tmp_path, KIND, labels)
    assert [ours(folder)[label.lower()] for label in labels] == pytest.approx(
        theirs(folder), abs=1e-5
    )


def test_two_way_checkpoint_keeps_its_probability_of_entailment(tmp_path):
    folder = tiny.checkpoint(tmp_path, KIND, ["not_entailment", "entailment"])
    scores = ours(folder)
    assert scores["entailment"] == pytest.approx(theirs(folder)[1], abs=1e-5)
    assert scores["neutral"] > 50 * scores["contradiction"]


def test_unnamed_labels_are_refused(tmp_path):
    with pytest.raises(SfdaError, match="LABEL_0.*id2label"):
        ours(tiny.checkpoint(tmp_path, KIND, ["LABEL_0", "LABEL_1", "LABEL_2"]))


def test_bert_is_told_which_text_a_piece_belongs_to(tmp_path):
    from sfda_spacy.models.quantizing import quantize

    words = "[PAD] [UNK] [CLS] [SEP] [MASK] the patient has a fever today no".split()  # noqa: SIM905
    transformers.BertTokenizer(vocab={w: n for n, w in enumerate(words)}).save_pretrained(tmp_path)
    labels = ["neutral", "entailment", "contradiction"]
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(words), initializer_range=0.2, id2label=dict(enumerate(labels)), **sizes
    )
    torch.manual_seed(0)
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path)
    assert list(ours(tmp_path).values()) == pytest.approx(theirs(tmp_path), abs=1e-5)
    assert list(ours(tmp_path, convert=quantize).values()) == pytest.approx(
        theirs(tmp_path), abs=0.03
    )


def test_long_premise_is_cut_and_the_hypothesis_kept(tmp_path):
    folder = tiny.checkpoint(tmp_path, KIND, ["neutral", "entailment", "contradiction"])
    one, other = (ours(folder, ("fever " * 900, text)) for text in ("No fever", "A cough"))
    assert not np.allclose(list(one.values()), list(other.values()))
