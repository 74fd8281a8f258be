import numpy as np
import pytest
import tiny
import transformers
from typer.testing import CliRunner

from sfda_spacy import SfdaError
from sfda_spacy.cli import app
from sfda_spacy.workflows.train import train


def test_rare_label_is_learnt_and_plain_transformers_loads_the_result(encoder, tmp_path):
    rows = tiny.marked_rows(900)
    rows = [r for r in rows if r[0] == "-1"][:480] + [r for r in rows if r[0] == "1"][:20]
    data = tiny.write_tsv(tmp_path / "rare.tsv", rows)
    arguments = f"train negation {data} --base {encoder} --output {tmp_path / 'out'}"
    result = CliRunner().invoke(app, f"{arguments} --training.learn_rate 3e-3".split())
    assert result.exit_code == 0, result.output
    classify = transformers.pipeline("text-classification", str(tmp_path / "out"), device="cpu")
    fresh = tiny.marked_rows(60, seed=5)
    said = [answer["label"] == "negated" for answer in classify([text for _, text in fresh])]
    assert np.mean(np.array(said) == [label == "1" for label, _ in fresh]) > 0.9


def test_labels_of_one_class_are_refused(encoder, tmp_path):
    data = tiny.write_tsv(tmp_path / "one.tsv", [("-1", "Has <e> fever </e>")] * 5)
    with pytest.raises(SfdaError, match="every label is the same"):
        train("negation", data, base=encoder, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_changed_labels_file_is_noticed_on_resuming(encoder, tmp_path, monkeypatch, capsys):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("sfda_spacy.adaptation.training.source.save_checkpoint", interrupt)
    rows = tiny.marked_rows(20)
    for labelled in (rows, rows, [("-1" if label == "1" else "1", text) for label, text in rows]):
        data = tiny.write_tsv(tmp_path / "rows.tsv", labelled)
        with pytest.raises(KeyboardInterrupt):
            overrides = {"training.max_steps": 1}
            train("negation", data, base=encoder, output=tmp_path / "out", overrides=overrides)
    messages = capsys.readouterr().err
    assert messages.count("Resuming") == messages.count("Starting afresh") == 1
