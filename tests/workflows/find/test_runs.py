"""`find` into a file: workers, resuming, and what a failure leaves behind."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sfda_spacy import SfdaError, find, inference
from sfda_spacy.workflows.annotate.workers import Worker

NOTES = "id,mrn,date,text\n" + "".join(
    f"n{n},p{n % 3},2020-01-0{n + 1},{'No' if n % 2 else 'Has had'} fever since May.\n"
    for n in range(6)
)
FIND = [sys.executable, "-m", "sfda_spacy", "find", "-", "--terms", "terms.txt", "--output"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(inference, "CHUNK_RECORDS", 2)
    Path("notes.csv").write_text(NOTES)
    Path("terms.txt").write_text("fever\n")


def found(**options):
    find("notes.csv", "terms.txt", "out.jsonl", force=True, **options)
    return list(map(json.loads, Path("out.jsonl").read_text().splitlines()))


def test_workers_give_the_rows_of_a_run_in_memory():
    assert found(n_process=2) == found() == find("notes.csv", "terms.txt")
    with pytest.raises(SfdaError, match="--n-process is for a run into a file"):
        find("notes.csv", "terms.txt", n_process=2)


def test_interrupted_run_answers_only_the_chunks_that_are_left(monkeypatch):
    unbroken, begun, answer = found(per="patient"), [], Worker.answer

    def hooked(worker, name):
        begun.append(name[:5])
        if len(begun) == 3:
            raise KeyboardInterrupt
        return answer(worker, name)

    monkeypatch.setattr(Worker, "answer", hooked)
    with pytest.raises(KeyboardInterrupt):
        found(per="patient")
    assert found(per="patient") == unbroken
    assert begun == ["0/000", "0/001", "0/002", "0/002"]


def test_note_without_a_patient_is_a_bad_record_whose_id_is_not_shown():
    Path("notes.csv").write_text(NOTES + "Quillfeather,,2020-02-02,Well.\n")
    with pytest.raises(SfdaError, match="line 8: the note names no patient") as error:
        found(per="patient")
    assert "Quillfeather" not in str(error.value)
    assert len(found(per="patient", on_error="skip")) == 3
    assert json.loads(Path("out.jsonl.rejects.jsonl").read_text())["line"] == 8


def test_output_is_never_the_file_on_standard_input(monkeypatch):
    with Path("notes.csv").open() as notes, pytest.raises(SfdaError, match="overwrite"):
        monkeypatch.setattr(sys, "stdin", notes)
        find("-", "terms.txt", "notes.csv", force=True)
    assert Path("notes.csv").read_text() == NOTES


def test_sigterm_leaves_nothing_in_the_temporary_folder(tmp_path):
    (area := tmp_path / "tmp").mkdir()
    command, settings = [*FIND, "-", "--format", "csv"], os.environ | {"TMPDIR": str(area)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=settings) as process:
        while not any(area.glob("*/result/*")):
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
    assert not list(area.iterdir())
