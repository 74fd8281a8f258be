"""`find` into a file: workers, resuming, and what a failure leaves behind."""

import csv
import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from sfda_spacy import SfdaError, find, inference
from sfda_spacy.core.records import Record
from sfda_spacy.storage import resumable_elsewhere
from sfda_spacy.workflows.annotate import passes
from sfda_spacy.workflows.annotate.workers import Setup, Shards, Worker
from sfda_spacy.workflows.find.mentions import steps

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


LAYOUTS = {
    "mention": ("out.csv", {}),
    "note": ("out.csv", {"per": "note"}),
    "wide": ("out.csv", {"per": "patient", "wide": True}),
    "page": ("out.html", {"per": "patient"}),
}


@pytest.mark.parametrize(("name", "options"), LAYOUTS.values(), ids=LAYOUTS)
def test_output_is_the_same_for_any_number_of_processes(name, options, monkeypatch):
    monkeypatch.setattr(passes, "_CHUNKS_AHEAD", 1)
    monkeypatch.setattr(inference, "CHUNK_RECORDS", 1)
    find("notes.csv", "terms.txt", f"one-{name}", **options)
    find("notes.csv", "terms.txt", name, n_process=2, **options)
    assert Path(name).read_bytes() == Path(f"one-{name}").read_bytes()


def test_ray_is_given_all_chunks_of_one_reading(monkeypatch):
    def on_ray(setup, shards, names, *_):
        yield from map(Worker(setup, shards).answer, reversed(names))

    monkeypatch.setattr(passes, "require", lambda *_: None)
    monkeypatch.setattr("sfda_spacy.workflows.annotate.cluster.on_ray", on_ray)
    assert found(backend="ray", per="patient") == found(per="patient")


def test_workers_are_given_notes_that_are_read_once_and_only_a_few_ahead(tmp_path):
    read = []

    def notes():
        for number in range(100):
            read.append(number)
            yield Record(f"Fever {number}.")

    setup = Setup(steps, "clinical", "terms.txt")
    (answers := tmp_path / "answers").mkdir()
    run = passes.Passes(setup, setup.sources(), Shards(tmp_path, answers), passes.Workers(2))
    answered = run.single(notes(), Path("notes"), None)
    assert next(answered).spans and len(read) < 25
    assert [one.text for one in answered] == [f"Fever {number}." for number in range(1, 100)]
    assert len(read) == 100


KILLED = """
import os, signal, sys
from sfda_spacy import find, inference
from sfda_spacy.workflows.annotate.workers import Shards

answered = Shards.answered

def dying(shards, name, chunk):
    if name.startswith("0/001"):
        os.kill(os.getpid(), signal.SIGKILL)
    return answered(shards, name, chunk)

inference.CHUNK_RECORDS, Shards.answered = 2, dying
find(sys.argv[1], "terms.txt", sys.argv[2], table=sys.argv[3] or None, per="patient", n_process=2)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def stored(name, table="sfda_patients"):
    with closing(sqlite3.connect(name)) as db:
        return db.execute(f"SELECT * FROM {table}").fetchall()


@pytest.mark.parametrize("is_database", [False, True])
def test_killed_run_resumes_and_gives_the_same_output(is_database, temporary, monkeypatch):
    notes, table, whole, resumed, read = "notes.csv", None, "a.csv", "b.csv", Path.read_bytes
    if is_database:
        pytest.importorskip("sqlalchemy")
        with closing(sqlite3.connect("notes.db")) as db, db:
            db.execute("CREATE TABLE note (id, mrn, date, text)")
            db.executemany("INSERT INTO note VALUES (?,?,?,?)", csv.reader(NOTES.split("\n")[1:-1]))
        notes, table, read = "sqlite:///notes.db", "note", stored
        whole, resumed = "sqlite:///a.db", "sqlite:///b.db"
        Path("a.db").touch(), Path("b.db").touch()
    find(notes, "terms.txt", whole, table=table, per="patient")
    killed = subprocess.run([sys.executable, "-c", KILLED, notes, resumed, table or ""])
    assert killed.returncode == -signal.SIGKILL

    begun, answer = [], Worker.answer
    monkeypatch.setattr(Worker, "answer", lambda *given: begun.append(answer(*given)[:5]))
    assert find(notes, "terms.txt", resumed, table=table, per="patient") == 3
    assert set(begun) <= {"0/002"}
    assert read(Path(Path(resumed).name)) == read(Path(Path(whole).name))
    assert not [path for path in temporary.rglob("*") if path.is_file()]


def test_checkpoints_of_a_database_are_kept_in_no_folder_that_others_can_read(temporary, capsys):
    (planted := temporary / f"sfda-runs-{os.getuid()}").mkdir()
    planted.chmod(0o777)
    with resumable_elsewhere("job", {}, []) as work:
        assert planted not in work.folder.parents
    assert "cannot be resumed" in capsys.readouterr().err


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


@pytest.mark.parametrize(
    ("earlier", "sentence", "day"),
    [
        ("Appendectomy was done on 2 March 2019.", "Fever began on POD 3.", "2019-03-05"),
        ("Seen on 25/12/2018.", "Fever began on 3/4/2019.", "2019-04-03"),
        ("Seen on 12/25/2018.", "Fever began on 3/4/2019.", "2019-03-04"),
    ],
)
def test_date_of_a_mention_can_depend_on_a_sentence_far_before_it(earlier, sentence, day):
    [row] = find([f"{earlier} {'She slept well. ' * 40}{sentence}"], ["fever"])
    assert row["mention_date"] == day


def test_notes_without_a_trace_of_a_term_go_to_no_worker(tmp_path, monkeypatch):
    asked, ask = [], Shards.ask
    monkeypatch.setattr(Shards, "ask", lambda *given: asked.extend(given[2]) or ask(*given))
    notes = tmp_path / "notes.csv"
    notes.write_text("patient_id,text\n1,She has a cough.\n2,No myastehnia.\n3,He is well.\n")
    (terms := tmp_path / "terms.txt").write_text("myasthenia")
    find(notes, terms, tmp_path / "wide.csv", per="patient", wide=True)
    assert [record.text for record in asked] == ["No myastehnia."]
    rows = (tmp_path / "wide.csv").read_text().splitlines()[1:]
    assert [row.split(",")[:2] for row in rows] == [["1", ""], ["2", "absent"], ["3", ""]]
