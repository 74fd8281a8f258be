"""What e9c3074 stored gives the answers that it gave. `stored/make_clinical.py` packed it."""

import csv
import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest
from stored.make_clinical import CHECKS, DATABASE, TABLES
from stored.make_outputs import sfda

from sfda_spacy import SfdaError, find

ARCHIVE = Path(__file__).parent / "stored/release-e9c3074.tar.xz"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(autouse=True)
def inside(unpacked, monkeypatch):
    monkeypatch.chdir(unpacked)


def as_then(now, then):
    """`now` without the keys that it has gained, and with floats that may differ a little."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return pytest.approx(now, abs=0.02) if isinstance(now, float) else now


def lines(path):
    return list(map(json.loads, Path(path).read_text().splitlines()))


@pytest.mark.parametrize("name", CHECKS)
def test_output_is_the_releases(name):
    sfda(f"{CHECKS[name]} --output {name}.now.jsonl")
    then = lines(f"{name}.expected.jsonl")
    assert as_then(lines(f"{name}.now.jsonl"), then) == then != []


@pytest.mark.parametrize(
    ("task", "run", "text", "answer"),
    [
        ("negation", "corrected", "She has zilch of rash.", {"negated": True}),
        ("negation", "induced", "She denies rash.", {"negated": True}),
        ("assertion", "assertion-rules", "Presumed rash.", {"status": "present"}),
    ],
)
def test_induced_file_is_taken_back(task, run, text, answer, tmp_path):
    (notes := tmp_path / "note.txt").write_text(text)
    sfda(
        f"adapt {task} negation.tsv --recipe rules-only --induced {run}/induced.yml "
        f"--report.write false --output {tmp_path}/out"
    )
    sfda(f"annotate {tmp_path}/out/model {notes} --terms terms.csv --output {tmp_path}/a.jsonl")
    ((span,),) = [record["spans"] for record in lines(tmp_path / "a.jsonl")]
    assert as_then(span, answer) == answer
    then, now = (Path(folder, "induced.yml").read_text() for folder in (run, tmp_path / "out"))
    assert now.count("- {word") == then.count("- {word") > 0


def fill_in_workbook(path):
    book = openpyxl.load_workbook("sheet.xlsx")
    header, *rows = book.worksheets[0].iter_rows()
    for row in rows:
        row[[cell.value for cell in header].index("label")].value = "possible"
    book.save(path)


def fill_in_csv(path):
    with Path("sheet.csv").open(encoding="utf-8-sig") as blank, path.open("w") as filled:
        reader = csv.DictReader(blank)
        writer = csv.DictWriter(filled, reader.fieldnames)
        writer.writeheader()
        writer.writerows(row | {"label": "possible"} for row in reader)


@pytest.mark.parametrize(("name", "fill"), [("a.csv", fill_in_csv), ("a.xlsx", fill_in_workbook)])
def test_sheet_that_was_filled_in_since_is_read(name, fill, tmp_path):
    fill(tmp_path / name)
    sfda(
        f"adapt assertion statuses.jsonl --recipe rules-only --labelled {tmp_path / name} "
        f"--report.write false --output {tmp_path}/out"
    )
    assert json.loads((tmp_path / "out/metrics.json").read_text())["labelled"] == 6


@pytest.fixture
def database(tmp_path, monkeypatch):
    for name in ("cdm.db", "terms.csv"):
        shutil.copy(name, tmp_path)
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect("cdm.db", isolation_level=None)) as connection:
        connection.row_factory = sqlite3.Row
        yield connection


def rows_of(database, table):
    """Without what tells one run from the next."""
    changing = {"note_nlp_id", "nlp_date", "nlp_datetime", "nlp_system"}
    rows = map(dict, database.execute(f"SELECT * FROM {table}"))
    return [{name: row[name] for name in row if name not in changing} for row in rows]


@pytest.mark.parametrize("table", TABLES)
def test_same_run_again_leaves_the_rows_that_the_release_wrote(database, table):
    then = rows_of(database, table)
    sfda(f"{TABLES[table]} --output {DATABASE}")
    assert as_then(rows_of(database, table), then) == then != []


@pytest.mark.parametrize("per", ["mention", "note", "patient"])
def test_second_term_list_leaves_the_releases_rows_whole(database, per):
    then = rows_of(database, f"sfda_{per}s")
    assert find(DATABASE, ["zilch"], DATABASE, per=per) == 1
    now = [row for row in rows_of(database, f"sfda_{per}s") if row["concept"] != "zilch"]
    assert sorted(map(str, as_then(now, then))) == sorted(map(str, as_then(then, then)))


def test_releases_patient_is_not_replaced_from_fewer_notes(database):
    def batch(condition):
        query = f"SELECT * FROM note WHERE {condition}"
        find(DATABASE, "terms.csv", DATABASE, per="patient", query=query)

    then = rows_of(database, "sfda_patients")
    with pytest.raises(SfdaError, match="earlier release"):
        batch("note_id = 12")
    assert rows_of(database, "sfda_patients") == then
    batch("person_id = 7")
    database.execute("INSERT INTO note VALUES (14, 7, '2021-08-01', 'No fever.')")
    batch("note_id = 14")
    fever = "SELECT status, n_notes FROM sfda_patients WHERE person_id = 7 AND concept = 'Fever'"
    assert list(map(tuple, database.execute(fever))) == [("present", 3)]
