"""The built-in source model, made of a tiny encoder and a few lines of teaching text."""

import json
import re
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import spacy
import tiny

from sfda_spacy import SfdaError, adapt, find
from sfda_spacy.adaptation import teaching
from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.teaching import marked_record, source, teaching_text, with_mentions
from sfda_spacy.context.flags import FLAGS
from sfda_spacy.core.language import languages_of
from sfda_spacy.core.records import Instance
from sfda_spacy.core.task import get_task
from sfda_spacy.workflows.compress import compress

LINES = tuple(
    sentence.format(f"[{finding}{flag}]")
    for finding in tiny.FINDINGS
    for sentences, flag in ((tiny.NEGATED, "|negated"), (tiny.AFFIRMED, ""))
    for sentence in sentences
)
HARDWARE = {"mixed_precision": False, "batch_size": 16, "batch_pieces": 2048}
QUICK = {"budget.max_examples": 32, "hardware.mixed_precision": False}
RUSSIAN = ["Пациент жалуется на [кашель] и слабость {} дней.", "При осмотре {} выявлен [отёк] ног."]


@pytest.fixture
def small_text(monkeypatch):
    monkeypatch.setattr(teaching, "teaching_text", lambda: LINES)
    monkeypatch.setattr(source, "teaching_text", lambda: LINES)
    quick = replace(source._SCHEDULE, learn_rate=5e-3, head_rate_factor=1, min_steps=80)
    monkeypatch.setattr(source, "_SCHEDULE", replace(quick, freeze_embeddings=False))


def notes_of(path, lines):
    records = map(marked_record, lines)
    spans = ((r.text, [{"start": s.start, "end": s.end} for s in r.spans]) for r in records)
    return tiny.write_jsonl(path, ({"text": text, "spans": own} for text, own in spans))


def test_teaching_text_is_english_well_formed_and_covers_every_flag():
    records = list(map(marked_record, teaching_text()))
    assert not [record.text for record in records if re.search(r"[][]", record.text)]
    named = {
        f for line in teaching_text() for m in re.findall(r"\|([^]]*)]", line) for f in m.split(",")
    }
    assert named == set(FLAGS)
    counts = Counter(f for r in records for s in r.spans for f in FLAGS if s.attributes[f])
    assert min(counts.values()) > 200
    assert languages_of(record.text for record in records) == ["en"]


def test_users_mentions_take_the_flags_of_those_that_they_replace(small_text):
    records = list(map(marked_record, with_mentions(["Fieber", "a|b]"], Random(0))))
    assert {r.text[r.spans[0].start : r.spans[0].end] for r in records} == {"Fieber"}
    assert sum(r.spans[0].negated for r in records) == len(tiny.NEGATED) * len(tiny.FINDINGS)


def test_source_is_built_once_and_scores_each_mention_wherever_it_stands(
    small_text, encoder, monkeypatch
):
    task = get_task("negation")
    source.built_in_source(task, str(encoder), HARDWARE)
    monkeypatch.setattr(source, "fit", lambda *_, **__: pytest.fail("trained again"))
    model = source.built_in_source(task, str(encoder), HARDWARE)
    short = [Instance("She denies rash.", ((11, 15),)), Instance("She reports rash.", ((12, 16),))]
    assert [answer.probs.argmax() for answer in model.predict(short)] == [1, 0]
    long = "He walked. " * 200 + "She denies rash."
    [window] = model.encoder.encode([Instance(long, ((len(long) - 5, len(long) - 1),))])[0].windows
    assert len(window.ids) <= model.layout.max_length
    assert model.tokenizer.decode(window.ids[window.positions]).strip() == "rash"


def test_mentions_of_one_sentence_share_a_pass_and_keep_their_own_answers(small_text, encoder):
    task = get_task("negation")
    model = source.built_in_source(task, str(encoder), HARDWARE)
    both = task.gold(
        marked_record("She denies [rash|negated]. Has [cough] at night."), task.choices
    )
    together = [answer.probs for answer in model.predict(both)]
    np.testing.assert_allclose(together, [model.predict([one])[0].probs for one in both], atol=1e-5)
    [window] = model.windows(both)
    assert window.weights @ window.targets == pytest.approx([1, 1])
    assert len(model.windows(both * 2)) == 2


def test_flags_that_were_not_learnt_are_named_in_the_run_and_by_find(
    small_text, encoder, tmp_path, capsys
):
    notes, out = notes_of(tmp_path / "notes.jsonl", LINES), tmp_path / "out"
    metrics = adapt("assertion", notes, out, model=encoder, recipe="rule-free", overrides=QUICK)
    learnt = {flag for flag, row in metrics["flags"].items() if row["learnt"]}
    assert learnt == {"negated"} and set(metrics["flags"]) == set(FLAGS)
    assert "Not learnt: uncertain" in (out / "report.html").read_text(encoding="utf-8")
    capsys.readouterr()
    [row] = find(["She denies rash."], ["rash"], pipeline=out / "model")
    assert row["status"] == "absent"
    assert "never set: uncertain, hypothetical" in " ".join(capsys.readouterr().err.split())
    for method in ("int8", "student"):
        compress(out / "model", notes, tmp_path / method, method=method)
        rows = find(["She denies rash.", "She reports rash."], ["rash"], pipeline=tmp_path / method)
        assert [row["status"] for row in rows] == ["absent", "present"]


def test_without_a_model_the_language_chooses_negations_source(
    small_text, encoder, negation_checkpoint, negation_data, tmp_path, monkeypatch
):
    monkeypatch.setattr("sfda_spacy.tasks.negation.task.ENCODER", str(encoder))
    monkeypatch.setattr(type(get_task("negation")), "checkpoint", str(negation_checkpoint))
    russian = notes_of(tmp_path / "ru.jsonl", [line.format(n) for n in (2, 3) for line in RUSSIAN])
    for name, notes, expected in (
        ("en", negation_data, negation_checkpoint),
        ("ru", russian, encoder),
    ):
        options = {"recipe": "source-only", "overrides": {"report.write": False}}
        assert adapt("negation", notes, tmp_path / name, **options)["checkpoint"] == str(expected)
    assert spacy.load(tmp_path / "ru/model").meta["sfda_languages"] == ["ru"]


def test_an_encoder_that_cannot_read_the_language_gives_no_pipeline(small_text, encoder, tmp_path):
    lines = [line.format(n) for n in range(60) for line in RUSSIAN]
    notes = notes_of(tmp_path / "notes.jsonl", lines)
    with pytest.raises(
        SfdaError, match=r'cannot read .*"ru".*--model, pass FacebookAI/xlm-roberta-base'
    ):
        adapt("assertion", notes, tmp_path / "out", model=encoder, overrides=QUICK)
    assert not (tmp_path / "out").exists()


def test_the_cache_holds_nothing_of_the_notes(small_text, encoder, tmp_path, monkeypatch):
    weights = []
    for name, lines in ("a", LINES), ("b", [line.replace("She", "Ms Quill") for line in LINES]):
        monkeypatch.setenv("SFDA_CACHE", str(tmp_path / name))
        notes = notes_of(tmp_path / f"{name}.jsonl", lines)
        options = {"model": encoder, "overrides": QUICK | {"report.write": False}}
        adapt("assertion", notes, tmp_path / f"{name}-out", **options)
        weights += [path.read_bytes() for path in (tmp_path / name).glob("*/*.safetensors")]
        assert json.loads((tmp_path / f"{name}-out/metrics.json").read_text())["rounds"][0]["steps"]
    assert len(weights) == 2 and weights[0] == weights[1]


def test_in_english_the_built_in_source_leaves_the_answers_to_the_rules(small_text, encoder):
    task = get_task("assertion")
    model = source.built_in_source(task, str(encoder), HARDWARE)
    instances = [item for line in LINES for item in task.instances(marked_record(line))]
    run = Run(task, model, task.load_rules(task.builtin_rules), instances)
    assert task.estimate_trust(model, run, 100) == {}
