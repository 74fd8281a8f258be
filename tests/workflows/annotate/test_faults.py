"""Real processes that are killed, interrupted or left without disk space."""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from secrets import token_hex
from select import select
from types import SimpleNamespace

import pytest
import spacy

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.inference import CHUNK_RECORDS
from sfda_spacy.workflows.annotate.cluster import private_settings
from sfda_spacy.workflows.annotate.main import annotate
from sfda_spacy.workflows.environment import prepare

CHUNKS = 5
TRAPPED = 3
PATIENCE = 600
needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="Ray is not installed")

# Logs the first note of each chunk, and springs once on one of them if a test has set it.
TRAP = f"""
import os
import time
from pathlib import Path

from spacy.language import Language


@Language.component("test_trap")
def trap(doc):
    if doc[0].text == "Chunk" and (name := os.environ.get("TRAP_FOLDER")):
        folder = Path(name)
        with (folder / "log").open("a") as log:
            log.write(f"{{doc[1].text}} {{os.getpid()}}\\n")
        for kind in ("die", "wait"):
            if doc[1].text == "{TRAPPED}" and (folder / kind).exists():
                (folder / kind).unlink()
                os.kill(os.getpid(), 9) if kind == "die" else time.sleep({PATIENCE})
    return doc
"""


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    code, model, notes = folder / "trap.py", folder / "model", folder / "notes.jsonl"
    code.write_text(TRAP)
    prepare(code=code)
    nlp = spacy.blank("en")
    nlp.add_pipe("test_trap")
    nlp.add_pipe("sfda_negation_cues")
    nlp.to_disk(model)
    with notes.open("w") as file:
        for number in range(CHUNKS * CHUNK_RECORDS):
            chunk, place = divmod(number, CHUNK_RECORDS)
            text = f"{'Note' if place else 'Chunk'} {chunk} {'has' if number % 3 else 'no'} rash"
            span = {"start": len(text) - 4, "end": len(text)}
            print(json.dumps({"id": str(number), "text": text, "spans": [span]}), file=file)

    def run(output="out.jsonl", **options):
        annotate(model, notes, output, code=code, **options)
        return Path(output).read_bytes()

    command = [sys.executable, "-m", "sfda_spacy", "annotate", model, notes, "--code", code]
    unbroken = run(folder / "unbroken.jsonl")
    return SimpleNamespace(run=run, command=[*command, "-o", "out.jsonl"], unbroken=unbroken)


@pytest.fixture(autouse=True)
def here(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRAP_FOLDER", str(tmp_path))


def log():
    """Each chunk that was begun, with the process that began it."""
    return [tuple(map(int, line.split())) for line in Path("log").read_text().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def stuck_in_mid_run(job, *flags):
    Path("wait").touch()
    with subprocess.Popen(
        [*job.command, *flags],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(lambda: not Path("wait").exists() or process.poll() is not None)
            assert process.poll() is None, process.stderr.read()
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def test_killed_run_leaves_no_workers_and_resumes_to_the_unbroken_result(job):
    with stuck_in_mid_run(job, "--n-process", "2") as process:
        with pytest.raises(SfdaError, match="another run"):
            job.run()
        process.kill()
        # The pipe closes only when the workers, which share it, are gone too.
        process.communicate(timeout=PATIENCE / 2)
    assert not Path("out.jsonl").exists()
    done = {int(path.name[:3]) for path in Path().glob(".*.partial/saved/0/[0-9]*.json")}
    assert done
    Path("log").unlink()
    assert job.run() == job.unbroken
    assert [chunk for chunk, _ in log()] == sorted(set(range(CHUNKS)) - done)
    assert sorted(map(str, Path().iterdir())) == ["log", "out.jsonl"]


def test_ctrl_c_says_how_to_resume_and_keeps_finished_chunks(job):
    with stuck_in_mid_run(job) as process:
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=PATIENCE / 2)
    assert process.returncode == 130
    assert "resume" in errors and "Traceback" not in errors
    assert job.run() == job.unbroken
    assert [chunk for chunk, _ in log()] == [0, 1, 2, 3, 3, 4]


def test_dead_worker_is_an_error_and_workers_finish_the_rest(job):
    Path("die").touch()
    with pytest.raises(SfdaError, match="worker process died"):
        job.run(n_process=2)
    assert not Path("out.jsonl").exists()
    assert job.run(n_process=2) == job.unbroken
    assert os.getpid() not in {process for _, process in log()}


def test_full_disk_keeps_old_output_and_finished_work(job):
    Path("out.jsonl").write_text("old")
    limit = len(job.unbroken) // 2
    result = subprocess.run(
        [*job.command, "--force"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert result.returncode == 1
    assert "Free some space" in result.stderr and "Traceback" not in result.stderr
    assert Path("out.jsonl").read_text() == "old"
    assert job.run(force=True) == job.unbroken
    assert len(log()) == CHUNKS


@pytest.fixture
def proxy(monkeypatch):
    """A socket that gets every HTTP request in the place of its host, and answers none."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
        yield server
        assert not select([server], [], [], 0)[0], server.accept()[0].recv(100)


@needs_ray
def test_ray_worker_killed_in_mid_run_loses_and_repeats_nothing(job, proxy):
    Path("die").touch()
    command = [*job.command, "--backend", "ray", "--n-process", "2"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    assert "Deprecation" not in result.stderr and "network" not in result.stderr
    assert Path("out.jsonl").read_bytes() == job.unbroken
    begun = [chunk for chunk, _ in log()]
    assert sorted(begun) == sorted([*range(CHUNKS), TRAPPED])


@needs_ray
@pytest.mark.skipif(not os.environ.get("SFDA_SLOW"), reason="takes minutes; set SFDA_SLOW=1")
def test_cluster_outlives_a_killed_node_and_says_that_it_has_no_gpu(
    job, proxy, tmp_path, monkeypatch, request
):
    assert "ray" not in sys.modules, "Ray reads these settings on import."
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": token_hex()}
    for name, value in (private_settings(tmp_path) | token).items():
        monkeypatch.setenv(name, value)
    from ray.cluster_utils import Cluster

    cluster = Cluster(True, head_node_args={"num_cpus": 0, "include_dashboard": False})
    request.addfinalizer(cluster.shutdown)
    first = cluster.add_node(num_cpus=1)
    flags = ("--backend", "ray", "--address", cluster.address)
    with stuck_in_mid_run(job, *flags) as process:
        cluster.remove_node(first, allow_graceful=False)
        cluster.add_node(num_cpus=1)
        assert process.wait(PATIENCE) == 0, process.stderr.read()
    assert Path("out.jsonl").read_bytes() == job.unbroken
    assert len({pid for _, pid in log()}) == 2

    command = [*job.command, *flags, "--gpu-id", "0", "--force"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 1 and "no GPU for a worker" in result.stderr, result.stderr
    assert "Traceback" not in result.stderr


@needs_ray
def test_cluster_that_does_not_answer_is_refused(job):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(SfdaError, match="cannot join a Ray cluster"):
            job.run(backend="ray", address=f"127.0.0.1:{closed.getsockname()[1]}")
    with pytest.raises(SfdaError, match="HOST:PORT"):
        job.run(backend="ray", address="nowhere")
