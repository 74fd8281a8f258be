import json
import shutil

import numpy as np
import pytest
import tiny
import torch
import transformers
from safetensors.torch import load_file

from sfda_spacy import Instance, SfdaError
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.models import bio
from sfda_spacy.temporal import SCATE_TYPES

SEQUENCE, TOKEN = "RobertaForSequenceClassification", "RobertaForTokenClassification"
QUESTION = Instance("Has no fever today", ((7, 12),))


def load(task, folder, **options):
    return get_task(task).open_model(str(folder), ModelOptions(**options))


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text()) | changes
    kept = {key: value for key, value in config.items() if value is not None}
    (folder / "config.json").write_text(json.dumps(kept))


def as_in_2020(folder):
    """pytorch_model.bin, vocab.json and merges.txt, and a config that names no version."""
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    stored = json.loads((folder / "tokenizer.json").read_text())
    (folder / "vocab.json").write_text(json.dumps(stored["model"]["vocab"]))
    merges = "".join(f"{left} {right}\n" for left, right in stored["model"]["merges"])
    (folder / "merges.txt").write_text("#version: 0.2\n" + merges, encoding="utf-8")
    added = {t["content"]: t["id"] for t in stored["added_tokens"] if "e>" in t["content"]}
    (folder / "added_tokens.json").write_text(json.dumps(added))
    special = {"additional_special_tokens": list(added)}
    (folder / "special_tokens_map.json").write_text(json.dumps(special))
    for name in ("model.safetensors", "tokenizer.json", "tokenizer_config.json"):
        (folder / name).unlink()
    edit_config(folder, transformers_version=None)
    return folder


def pieces(model):
    (encoded,) = model.encoder.encode([QUESTION])
    return "|".join(model.tokenizer.convert_ids_to_tokens(encoded.windows[0].ids.tolist()))


def test_2020_checkpoint_gets_no_spaces_around_its_markers(tmp_path):
    folder = tiny.checkpoint(tmp_path / "old", SEQUENCE, markers=True, positions=514)
    assert "Ġno|Ġ|<e>|Ġfever|Ġ|</e>|Ġtoday" in pieces(load("negation", folder))
    old = load("negation", as_in_2020(folder))
    assert "Ġno|<e>|f" in pieces(old)
    assert "er|</e>|t" in pieces(old)
    assert old.layout.max_length == 128
    assert "Ġ|<e>" in pieces(load("negation", folder, marker_spaces=True))


def test_marker_spacing_survives_saving(tmp_path):
    old = load("negation", as_in_2020(tiny.checkpoint(tmp_path / "old", SEQUENCE, markers=True)))
    old.to_disk(tmp_path / "saved")
    assert pieces(type(old).from_disk(tmp_path / "saved")) == pieces(old)


@pytest.mark.parametrize("task", ["negation", "assertion"])
@pytest.mark.parametrize("markers", [["[entity]"], ["<ent>", "</ent>"], ["[E]", "[/E]"]])
def test_markers_come_from_the_tokenizer_and_survive_saving(task, markers, tmp_path):
    labels = ["PRESENT", "ABSENT", *["POSSIBLE"] * (task == "assertion")]
    model = load(task, tiny.checkpoint(tmp_path / "source", SEQUENCE, labels, markers))
    assert f"|{markers[0]}|Ġfever|Ġ|{markers[-1]}|" in pieces(model)
    model.to_disk(tmp_path / "saved")
    assert pieces(type(model).from_disk(tmp_path / "saved")) == pieces(model)


@pytest.mark.parametrize("added", [[], ["<e1>", "</e1>", "<e2>", "</e2>"]])
def test_markers_that_cannot_be_known_must_be_named(added, tmp_path):
    folder = tiny.checkpoint(tmp_path, SEQUENCE, markers=added)
    with pytest.raises(SfdaError, match="--checkpoint.markers"):
        load("negation", folder)
    with pytest.raises(SfdaError, match="neither one marker nor two"):
        load("negation", folder, markers="a b c")
    assert pieces(load("negation", folder, markers="@")).count("@") == 2


def test_marker_in_the_text_is_not_taken_for_the_mentions(tmp_path):
    model = load("negation", tiny.checkpoint(tmp_path, SEQUENCE, markers=["[entity]"]))
    (encoded,) = model.encoder.encode([Instance("[entity] no fever", ((12, 17),))])
    text = model.tokenizer.decode(encoded.windows[0].ids)
    assert "(entity) no [entity] fever [entity]" in text


def test_2020_time_checkpoint_keeps_its_65_labels(tmp_path):
    labels = bio.tags_for(SCATE_TYPES)
    model = load("time", as_in_2020(tiny.checkpoint(tmp_path / "old", TOKEN, labels)))
    assert model.labels == labels
    assert model.predict([Instance("In June 2019")])[0].probs.shape[1] == 65


def test_negated_class_is_found_by_name(tmp_path):
    folder = tiny.checkpoint(tmp_path / "model", SEQUENCE, ["affirmed", "negated"], markers=True)
    before = load("negation", folder).predict([QUESTION])[0].probs
    edit_config(folder, id2label={"0": "Negated", "1": "Affirmed"}, label2id=None)
    np.testing.assert_allclose(
        load("negation", folder).predict([QUESTION])[0].probs, before[:, ::-1]
    )


def test_half_precision_weights_are_widened(tmp_path):
    folder = tiny.checkpoint(tmp_path / "model", SEQUENCE, markers=True)
    getattr(transformers, SEQUENCE).from_pretrained(folder).half().save_pretrained(folder)
    assert load("negation", folder).module.dtype == torch.float32


@pytest.mark.parametrize(
    ("task", "kind", "labels", "cause"),
    [
        ("negation", TOKEN, None, "needs a sequence classification head"),
        ("time", SEQUENCE, None, "needs a token classification head"),
        ("negation", "RobertaModel", None, "needs a sequence classification head"),
        ("negation", SEQUENCE, ["a", "b", "c"], "has 3 labels"),
        ("negation", SEQUENCE, ["NEGATIVE", "POSITIVE"], "neither is known to mean negated"),
        ("time", TOKEN, None, "B-TYPE"),
        ("time", TOKEN, ["O", "B-PER", "I-PER"], "not a time tagger"),
    ],
)
def test_unfit_checkpoint_is_refused_by_name(tmp_path, task, kind, labels, cause):
    folder = tiny.checkpoint(tmp_path / "unfit", kind, labels)
    with pytest.raises(SfdaError, match=f"unfit.*{cause}"):
        load(task, folder)


def test_missing_head_is_refused_when_the_config_does_not_say(encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "bare")
    edit_config(folder, architectures=None)
    with pytest.raises(SfdaError, match="left random"):
        load("negation", folder)


def test_checkpoint_without_tokenizer_is_refused(tmp_path):
    folder = tiny.checkpoint(tmp_path / "model", SEQUENCE)
    for path in folder.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(SfdaError, match="no tokenizer"):
        load("negation", folder)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_code_in_old_weights_is_not_run(tmp_path):
    folder = as_in_2020(tiny.checkpoint(tmp_path / "model", SEQUENCE))
    torch.save({"weight": Trap(tmp_path / "ran")}, folder / "pytorch_model.bin")
    with pytest.raises(SfdaError, match="cannot be loaded"):
        load("negation", folder)
    assert not (tmp_path / "ran").exists()


def test_remote_code_is_not_run(tmp_path):
    folder = tiny.checkpoint(tmp_path / "model", SEQUENCE)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    edit_config(folder, model_type="own", auto_map=classes)
    with pytest.raises(SfdaError, match="cannot be loaded"):
        load("negation", folder)
    assert not (tmp_path / "ran").exists()


def test_failed_download_names_the_model_and_the_way_out(monkeypatch):
    def offline(*args, **kwargs):
        raise OSError("offline")

    monkeypatch.setattr(transformers.PretrainedConfig, "get_config_dict", offline)
    with pytest.raises(SfdaError, match="tmills/roberta_sfda_sharpseed.*--model path/to/folder"):
        load("negation", get_task("negation").checkpoint)
