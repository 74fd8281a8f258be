import builtins
import os
import pickle
import re
import shutil
from dataclasses import replace

import pytest
import spacy
import tiny
from typer.testing import CliRunner

from sfda_spacy import SfdaError, adapt
from sfda_spacy.adaptation.compression import methods as compressing
from sfda_spacy.cli import app
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.formats import read_records
from sfda_spacy.inference import annotate_records
from sfda_spacy.storage import fingerprint
from sfda_spacy.workflows import compress as job
from sfda_spacy.workflows.compress import compress

SECRETS = ["Quixleby", "48151623"]
TEXTS = ["She denies chest pain.", "She reports fever.", "Nothing here.", ""]


def sfda(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def recogniser():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "PROBLEM", "pattern": text} for text in tiny.FINDINGS]
    )
    return nlp


def answers(docs):
    return [
        (ent.text, ent._.is_negated, round(ent._.sfda_negation_score, 4))
        for doc in docs
        for ent in doc.ents
    ]


@pytest.fixture(scope="module", autouse=True)
def small_corpora_are_enough():
    with pytest.MonkeyPatch.context() as patch:
        for module in (compressing, job):
            patch.setattr(module, "FEWEST_INSTANCES", 30)
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("compress")


@pytest.fixture(scope="module")
def notes(folder):
    planted = "Mr Quixleby , number 48151623 , {} <e> {} </e> ."
    rows = [("1", planted.format(verb, x)) for verb in ("denies", "has") for x in tiny.FINDINGS[:3]]
    return tiny.write_tsv(folder / "notes.tsv", tiny.marked_rows(400) + rows)


@pytest.fixture(scope="module")
def source_only(folder, negation_checkpoint, notes):
    adapt("negation", notes, folder / "source", model=negation_checkpoint, recipe="source-only")
    return folder / "source" / "model"


@pytest.fixture(scope="module", params=["int8", "student"])
def compressed(request, folder, source_only, notes):
    """Without rules, every decision is the compressed model's own."""
    output = folder / request.param
    result = sfda("compress", source_only, notes, "--method", request.param, "--output", output)
    assert result.exit_code == 0, result.output
    return output, result


@pytest.fixture(scope="module")
def nlp(compressed):
    nlp = recogniser()
    nlp.add_pipe("sfda_negation", source=spacy.load(compressed[0]))
    return nlp


def test_compressed_pipeline_decides_as_the_labels_say(compressed, negation_data):
    gold = list(read_records(negation_data, labels=True))
    found = annotate_records(spacy.load(compressed[0]), gold)
    assert [r.spans[0].negated for r in found] == [r.spans[0].negated for r in gold]


def test_agreement_goes_to_standard_output(compressed):
    assert re.fullmatch(r"Agreement .* of \d+ mentions, F1 [01]\.\d+ .*\n", compressed[1].stdout)
    assert "Agreement is low" not in compressed[1].stderr


def test_no_name_number_or_pickle_is_stored_or_printed(compressed):
    files = [path for path in compressed[0].rglob("*") if path.is_file()]
    content = b"".join(path.read_bytes() for path in files) + compressed[1].output.encode()
    assert not [secret for secret in SECRETS if secret.lower().encode() in content.lower()]
    kinds = {path.suffix for path in files if "sfda_negation" in path.parts}
    assert kinds <= {".json", ".txt", ".onnx", ".data", ".safetensors"}


def test_sourced_component_survives_pickle(nlp):
    expected = answers(nlp.pipe(TEXTS))
    assert [answer[:2] for answer in expected] == [("chest pain", True), ("fever", False)]
    assert answers(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)) == expected


def test_two_processes_after_two_threads_were_used(nlp):
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        expected = answers(nlp.pipe(TEXTS * 4))
        assert answers(nlp.pipe(TEXTS * 4, n_process=2, batch_size=2)) == expected
    finally:
        torch.set_num_threads(threads)


def test_one_seed_gives_one_result(compressed, source_only, notes, tmp_path):
    compress(source_only, notes, tmp_path / "again", method=compressed[0].name)
    first, second = (path / "sfda_negation" for path in (compressed[0], tmp_path / "again"))
    assert fingerprint(first) == fingerprint(second)


def test_compressed_pipeline_is_refused(compressed, notes, tmp_path):
    with pytest.raises(SfdaError, match="already compressed"):
        compress(compressed[0], notes, tmp_path / "twice", method="student")
    assert not list(tmp_path.iterdir())


def test_damaged_weights_are_reported_when_loading(compressed, notes, tmp_path):
    copy = shutil.copytree(compressed[0], tmp_path / "copy")
    weights = next(copy.rglob("model.onnx.data"))
    weights.write_bytes(weights.read_bytes()[:100])
    result = sfda("annotate", copy, notes, "--output", tmp_path / "out.jsonl")
    assert result.exit_code == 1
    assert "cannot be loaded" in result.stderr


def test_runtime_is_imported_only_after_its_telemetry_is_off(compressed, monkeypatch):
    settings = []
    original = builtins.__import__

    def watched(name, *arguments, **keywords):
        if name == "onnxruntime":
            settings.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
        return original(name, *arguments, **keywords)

    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.setattr(builtins, "__import__", watched)
    spacy.load(compressed[0])
    assert settings == ["1"]


def test_rules_settings_and_other_components_are_kept(negation_pipeline, tmp_path):
    nlp = recogniser()
    source = spacy.load(negation_pipeline, config={"components.sfda_negation.threshold": 0.4})
    before = nlp.add_pipe("sfda_negation", source=source).labeller
    nlp.to_disk(tmp_path / "whole")
    texts = [re.sub(r"<e> | </e>", "", text) + " Quixleby" for _, text in tiny.marked_rows()]
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": text} for text in texts])
    result = sfda("compress", tmp_path / "whole", notes, "--output", tmp_path / "fast")
    assert result.exit_code == 0, result.output
    assert "candidate" not in result.stderr
    fast = spacy.load(tmp_path / "fast")
    after = fast.get_pipe("sfda_negation").labeller
    assert fast.config.to_str() == spacy.load(tmp_path / "whole").config.to_str()
    assert (after.trust, after.threshold) == (before.trust, 0.4)
    assert after.rules.to_data() == before.rules.to_data()
    assert "Quixleby" not in fast.vocab.strings
    assert [answer[1] for answer in answers(fast.pipe(TEXTS))] == [True, False]


@pytest.mark.parametrize("method", ["int8", "student"])
def test_time_model_keeps_its_entities(method, time_pipeline, time_data, tmp_path):
    (result,) = compress(time_pipeline, time_data, tmp_path / "fast", method=method)
    assert result.f1 > 0.9
    labeller = components_of(spacy.load(tmp_path / "fast"))["time"].labeller
    gold = list(read_records(time_data, labels=True))
    found = replace(labeller, rules=None).label(gold)
    spans = [[(t.start, t.end, t.label) for t in r.times] for r in (*gold, *found)]
    assert sum(a == b for a, b in zip(spans[:60], spans[60:], strict=True)) >= 54
    odd = ["", " ", "\u200b", "In June\r\n2019 \U0001f600.", "x" * 3000]
    assert len(list(spacy.load(tmp_path / "fast").pipe(odd))) == len(odd)


def test_little_text_gives_a_working_pipeline_and_a_warning(source_only, tmp_path):
    text = "No fever today. The cough is mild. She reports nausea. There is a rash."
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": text}])
    result = sfda("compress", source_only, notes, "--method", "student", "-o", tmp_path / "out")
    assert "Too little text" in result.stderr
    assert "candidate mentions" in result.stderr
    assert "says little" in result.stderr
    nlp = recogniser()
    nlp.add_pipe("sfda_negation", source=spacy.load(tmp_path / "out"))
    assert [answer[1] for answer in answers(nlp.pipe(TEXTS))] == [True, False]


@pytest.mark.parametrize(("text", "message"), [("No fever.", "too few distinct"), (" ", "empty")])
def test_text_that_cannot_be_split_is_refused(text, message, source_only, tmp_path):
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": text}] * 9)
    with pytest.raises(SfdaError, match=message):
        compress(source_only, notes, tmp_path / "out", method="int8")


def test_pipelines_without_a_model_are_refused(notes, tmp_path):
    nlp = spacy.blank("en")
    nlp.to_disk(tmp_path / "blank")
    nlp.add_pipe("sfda_negation_cues")
    nlp.to_disk(tmp_path / "rules")
    for name, message in (("blank", "none of these components"), ("rules", "rules alone")):
        result = sfda("compress", tmp_path / name, notes, "--output", tmp_path / "out")
        assert (result.exit_code, message in result.stderr) == (1, True)


def test_the_given_pipeline_is_never_replaced(source_only, notes):
    with pytest.raises(SfdaError, match="overwrite the input"):
        compress(source_only, notes, source_only, method="int8", force=True)
