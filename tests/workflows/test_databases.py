"""Each test runs on SQLite, and on the PostgreSQL that `SFDA_POSTGRES` names."""

import csv
import os
import signal
import subprocess
import sys
import uuid
from datetime import date

import pytest
import sqlalchemy as sa
from typer.testing import CliRunner

import sfda_spacy
from sfda_spacy import SfdaError
from sfda_spacy.cli import app

NOTES = [
    (11, 7, date(2021, 6, 16), "No fever. History of asthma."),
    (12, 7, date(2021, 6, 20), "Has fever'); DROP TABLE note; --"),
    (13, 8, date(2021, 7, 1), "Her mother has asthma. Rule out fever."),
]
TERMS = [
    {"term": "fever", "concept": "Fever, any", "concept_id": "437663"},
    {"term": "asthma", "concept": "Asthma", "concept_id": "J45"},
]
NOTE_NLP = """CREATE TABLE note_nlp (
    note_nlp_id {id} PRIMARY KEY, note_id BIGINT NOT NULL, section_concept_id INTEGER,
    snippet VARCHAR(250), "offset" VARCHAR(50), lexical_variant VARCHAR(250) NOT NULL,
    note_nlp_concept_id INTEGER, note_nlp_source_concept_id INTEGER, nlp_system VARCHAR(250),
    nlp_date DATE NOT NULL, nlp_datetime TIMESTAMP, term_exists VARCHAR(1),
    term_temporal VARCHAR(50), term_modifiers VARCHAR(2000))"""
THEIRS = """INSERT INTO note_nlp (note_nlp_id, note_id, lexical_variant, nlp_date, nlp_system)
    VALUES (40, 11, 'fever', '2020-01-01', 'cTAKES'), (41, 11, 'fever', '2020-01-01', NULL),
    (42, 11, 'fever', '2020-01-01', 'sfda_spacy fork 1.0')"""


class Site:
    def __init__(self, url):
        self.url, self.engine = url, sa.create_engine(url, poolclass=sa.NullPool)

    def sql(self, statement, values=None):
        with self.engine.begin() as connection:
            result = connection.execute(sa.text(statement), values)
            return list(map(tuple, result)) if result.returns_rows else None

    def add(self, notes):
        rows = [dict(zip("abcd", note, strict=True)) for note in notes]
        self.sql("INSERT INTO note VALUES (:a, :b, :c, :d)", [r | {"c": str(r["c"])} for r in rows])

    def find(self, pipeline, terms=TERMS, **options):
        return sfda_spacy.find(self.url, terms, self.url, pipeline=pipeline, **options)


@pytest.fixture(scope="module")
def clinical():
    return sfda_spacy.load("clinical")


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, tmp_path):
    url, server = f"sqlite:///{tmp_path / 'cdm.db'}", os.environ.get("SFDA_POSTGRES")
    if request.param == "postgresql":
        if not server:
            pytest.skip("SFDA_POSTGRES is not set")
        schema = f"test_{uuid.uuid4().hex}"
        Site(server).sql(f"CREATE SCHEMA {schema}")
        request.addfinalizer(lambda: Site(server).sql(f"DROP SCHEMA {schema} CASCADE"))
        url = f"{server}?options=-csearch_path%3D{schema}"
    made = Site(url)
    made.sql("CREATE TABLE note (note_id BIGINT, person_id BIGINT, note_date DATE, note_text TEXT)")
    made.add(NOTES)
    return made


def test_note_goes_in_and_note_nlp_comes_out(site, clinical):
    assert site.find(clinical, format="omop") == 5
    columns = 'note_id, lexical_variant, "offset", note_nlp_concept_id, term_exists, term_temporal'
    assert site.sql(f"SELECT {columns} FROM note_nlp ORDER BY note_nlp_id") == [
        (11, "fever", "3", 437663, "N", "present"),
        (11, "asthma", "21", 0, "Y", "past"),
        (12, "fever", "4", 437663, "Y", "present"),
        (13, "asthma", "15", 0, "N", "present"),
        (13, "fever", "32", 437663, "N", "present"),
    ]
    ((modifiers,),) = site.sql("SELECT term_modifiers FROM note_nlp WHERE note_nlp_id = 4")
    found = dict(pair.split("=") for pair in modifiers.split(","))
    assert (found["negated"], found["subject"], found["code"]) == ("no", "family", "J45")


def test_second_run_replaces_our_rows_and_no_others(site, clinical):
    site.sql(NOTE_NLP.format(id="BIGINT"))
    site.sql(THEIRS)
    theirs = site.sql("SELECT * FROM note_nlp")
    site.find(clinical, format="omop")
    site.sql("UPDATE note_nlp SET nlp_system = 'sfda_spacy 0.0.9' WHERE note_nlp_id > 42")
    site.sql("UPDATE note SET note_text = 'Well.' WHERE note_id = 12")
    site.find(clinical, format="omop", query="SELECT * FROM note WHERE note_id < 13")
    assert site.sql("SELECT * FROM note_nlp WHERE note_nlp_id <= 42") == theirs
    counts = "SELECT note_id, count(*) FROM note_nlp WHERE note_nlp_id > 42 GROUP BY 1 ORDER BY 1"
    assert site.sql(counts) == [(11, 2), (13, 2)]


def test_named_runs_keep_each_others_rows(site, clinical):
    for _ in range(2):
        site.find(clinical, ["fever"], format="omop")
        site.find(clinical, ["asthma"], format="omop", run_name="lungs (100%)")
    assert site.sql("SELECT count(*) FROM note_nlp") == [(5,)]


def test_rows_are_numbered_by_the_databases_own_sequence(site, clinical):
    if site.url.startswith("sqlite"):
        pytest.skip("SQLite has no sequences")
    site.sql(NOTE_NLP.format(id="BIGINT GENERATED ALWAYS AS IDENTITY"))
    site.find(clinical, format="omop")
    site.sql("INSERT INTO note_nlp (note_id, lexical_variant, nlp_date) VALUES (1, 'a', now())")
    assert site.sql("SELECT max(note_nlp_id) FROM note_nlp") == [(6,)]


KILLED = """
import os, signal, sys
from sfda_spacy.formats.sql.writing import TableWriter
insert = TableWriter._insert
TableWriter._insert = lambda *a: (insert(*a), os.kill(os.getpid(), signal.SIGKILL))
writer = TableWriter(sys.argv[1], "found", {"id": str})
writer.keys.add("1")
writer.write([{"id": "1"}] * 2000, "id")
"""


def test_run_that_is_killed_while_it_writes_changes_nothing(site):
    from sfda_spacy.formats.sql.writing import TableWriter

    TableWriter(site.url, "found", {"id": str}).write([{"id": "1"}], "id")
    assert subprocess.run([sys.executable, "-c", KILLED, site.url]).returncode == -signal.SIGKILL
    assert site.sql("SELECT id FROM found") == [("1",)]


@pytest.mark.parametrize(("per", "rows"), [("mention", 5), ("note", 5), ("patient", 4)])
def test_plain_tables_are_those_of_files_and_take_a_second_run(site, clinical, per, rows):
    name = 'odd "name"; DROP TABLE note; -- 5%'
    for _ in range(2):
        site.find(clinical, per=per, output_table=name)
    with site.engine.connect() as connection:
        table = sa.Table(name, sa.MetaData(), autoload_with=connection)
        written = connection.execute(sa.select(table.c["person_id", "concept", "status"])).all()
    wanted = sfda_spacy.find(site.url, TERMS, pipeline=clinical, per=per)
    assert sorted(written) == sorted((r["person_id"], r["concept"], r["status"]) for r in wanted)
    assert len(written) == rows


def test_long_sentence_and_a_nul_fit_their_columns(site, clinical):
    site.sql(NOTE_NLP.format(id="BIGINT"))
    notes = [{"id": 1, "text": "word " * 150 + "\0 fever " + "word " * 150}]
    sfda_spacy.find(notes, TERMS, site.url, pipeline=clinical, format="omop")
    ((snippet,),) = site.sql("SELECT snippet FROM note_nlp")
    assert (len(snippet), "fever" in snippet) == (250, True)


def test_annotate_reads_and_writes_a_database(site, tmp_path):
    (tmp_path / "terms.txt").write_text("fever\n")
    query = "SELECT * FROM note WHERE note_text LIKE '%No %' OR note_text = ':x'"
    command = [
        "annotate",
        "clinical",
        site.url,
        "--query",
        query,
        "--terms",
        tmp_path / "terms.txt",
    ]
    for output in (site.url, site.url, tmp_path / "out.csv"):
        result = CliRunner().invoke(app, list(map(str, [*command, "--output", output])))
        assert result.exit_code == 0, result.output
    found = site.sql("SELECT id, negated FROM sfda_annotations WHERE mention = 'fever'")
    assert found == [("11", True)]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["mention"] == "fever"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"table": "note; DROP TABLE note"}, "has no table"),
        ({"query": "DELETE FROM note"}, "read-?only|syntax error"),
        ({"query": "SELECT nothing_here FROM note"}, "nothing_here"),
        ({"query": "SELECT note_text, note_text FROM note"}, "two columns"),
        ({"query": "SELECT note_text FROM note"}, "has no id"),
        ({"query": "SELECT 'a' AS id, note_text FROM note", "format": "omop"}, "no whole number"),
        ({"output_table": "note"}, "left as it is"),
        ({"format": "omop", "per": "patient"}, "a row for each mention"),
    ],
)
def test_mistakes_are_named_and_change_nothing(site, clinical, options, message):
    with pytest.raises(SfdaError, match=message):
        site.find(clinical, **options)
    assert sa.inspect(site.engine).get_table_names() == ["note"]
    assert site.sql("SELECT count(*) FROM note") == [(3,)]


def test_refused_row_is_not_quoted(site, clinical):
    site.sql(NOTE_NLP.format(id="BIGINT")[:-1] + ", CHECK (lexical_variant <> 'asthma'))")
    with pytest.raises(SfdaError, match="refused a value") as caught:
        site.find(clinical, format="omop")
    assert "asthma" not in str(caught.value)
    assert site.sql("SELECT count(*) FROM note_nlp") == [(0,)]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:Zyxquist@/db?host={nowhere}",
        "postgresql://ann@/db?host={nowhere}&password=Zyxquist",
        "postgresql://ann:a@Zyxquist@/db?host={nowhere}",
        "postgresql://ann:Zyxquist@:port/db?host={nowhere}",
        "unknown://ann:Zyxquist@/db",
    ],
)
@pytest.mark.parametrize(
    "command", ["find {url} --terms {terms} -o {out}", "convert {url} -o {out}"]
)
def test_password_appears_in_no_message(url, command, tmp_path):
    (tmp_path / "terms.txt").write_text("fever\n")
    names = {"terms": tmp_path / "terms.txt", "out": tmp_path / "out.csv"}
    words = command.format(url=url.format(nowhere=tmp_path), **names).split()
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 1
    assert "Zyxquist" not in result.output
    assert [path.name for path in tmp_path.iterdir()] == ["terms.txt"]


def test_missing_sqlite_file_is_not_made(tmp_path, clinical):
    with pytest.raises(SfdaError, match="no such file"):
        sfda_spacy.find(f"sqlite:///{tmp_path / 'no.db'}", TERMS, pipeline=clinical)
    assert not list(tmp_path.iterdir())


def test_missing_extra_gives_the_line_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)
    with pytest.raises(SfdaError, match=r'pip install "\.\[sql\]"'):
        sfda_spacy.find("sqlite:///cdm.db", TERMS)
