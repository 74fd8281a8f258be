"""A Ray worker on its own. The run on a real Ray is among the faults."""

from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.workflows.annotate import cluster as annotate_ray
from sfda_spacy.workflows.annotate.annotator import steps
from sfda_spacy.workflows.annotate.workers import Setup, Shards

SETUP = Setup(steps, "model")


def test_chunk_that_kills_every_worker_ends_the_run(tmp_path, monkeypatch):
    def die(*args):
        raise SystemExit

    monkeypatch.setattr(annotate_ray, "Worker", die)
    shards = Shards(tmp_path, tmp_path / "answers")
    row = {"name": shards.ask(0, [Record("note")])[0]}
    for _ in range(annotate_ray.ATTEMPTS):
        with pytest.raises(SystemExit):
            annotate_ray._Actor(SETUP, shards)(row)
    assert "died" in annotate_ray._Actor(SETUP, shards)(row)["error"]


def test_worker_without_the_shared_folder_says_so(tmp_path):
    shards = Shards(tmp_path / "not-mounted", tmp_path / "answers")
    assert "all workers share" in annotate_ray._Actor(SETUP, shards)({"name": "0/0.json"})["error"]


def test_paths_are_sent_absolute_and_package_names_as_they_are(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model").mkdir()
    sent = annotate_ray._for_other_machines(
        Setup(steps, "model", None, "en_ner", (), 3, Path("my.py"))
    )
    assert sent == Setup(
        steps, str(Path.cwd() / "model"), None, "en_ner", (), 0, Path.cwd() / "my.py"
    )


def test_cluster_without_a_gpu_is_given_up_on(monkeypatch):
    monkeypatch.setattr(annotate_ray, "SECONDS_WITHOUT_WORKER", 0)
    finished = Event()
    dataset = SimpleNamespace(iter_rows=lambda: iter(finished.wait, True))
    ray = SimpleNamespace(cluster_resources=lambda: {"CPU": 8.0})
    with pytest.raises(SfdaError, match="no GPU for a worker"):
        list(annotate_ray._watched(dataset, ray, "GPU"))
    finished.set()
