"""Real processes that are killed, or run out of disk."""

import resource
import signal
import subprocess
import sys

import pytest

from sfda_spacy import adapt

# Kills the process in the middle of its second round.
SABOTAGE = """
import os, signal
from sfda_spacy.adaptation.training import loop
from sfda_spacy.adaptation.objectives import CrossEntropy

loop.SECONDS_BETWEEN_SNAPSHOTS = 0
loss, calls = CrossEntropy.loss, []

def counting(self, model, batch):
    calls.append(1)
    print("step", flush=True)
    if len(calls) == 9 and "SIGNAL" in os.environ:
        os.kill(os.getpid(), int(os.environ["SIGNAL"]))
    return loss(self, model, batch)

CrossEntropy.loss = counting
"""
RECIPE = """
[recipe]
@sfda_stages = "sfda.Repeat.v1"
[recipe.stage]
@sfda_stages = "sfda.Fit.v1"
min_steps = 6
learn_rate = 1e-3
[recipe.stage.feed]
@sfda_feeds = "sfda.PseudoLabel.v1"
min_confidence = 0.5
"""
WEIGHTS = "model/sfda_negation/model/model.safetensors"


@pytest.fixture
def command(negation_checkpoint, negation_data, tmp_path):
    (tmp_path / "code.py").write_text(SABOTAGE)
    (tmp_path / "recipe.cfg").write_text(RECIPE)
    return [
        *(sys.executable, "-m", "sfda_spacy", "adapt", "negation", negation_data),
        *("--model", negation_checkpoint, "--output", tmp_path / "out"),
        *("--recipe", tmp_path / "recipe.cfg", "--code", tmp_path / "code.py"),
    ]


def run(command, **settings):
    return subprocess.run(command, capture_output=True, text=True, check=False, **settings)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_stopped_run_resumes_to_the_result_of_an_unbroken_one(
    command, negation_checkpoint, negation_data, tmp_path, monkeypatch, sent, status
):
    with monkeypatch.context() as patch:
        patch.setenv("SIGNAL", str(int(sent)))
        stopped = run(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert stopped.returncode == status
    assert not (tmp_path / "out").exists()
    resumed = run(command)
    assert resumed.returncode == 0, resumed.stderr
    assert resumed.stdout.count("step") == 4
    recipe = tmp_path / "recipe.cfg"
    adapt("negation", negation_data, tmp_path / "whole", model=negation_checkpoint, recipe=recipe)
    for name in (WEIGHTS, "metrics.json"):
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_full_disk_is_one_message_and_leaves_no_output(command, tmp_path):
    result = run(
        command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000,) * 2)
    )
    assert result.returncode == 1
    assert "Error:" in result.stderr
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "out").exists()
