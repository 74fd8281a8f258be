"""Each test runs on SQLite, and on the PostgreSQL that `SFDA_POSTGRES` names."""

import csv
import os
import re
import signal
import stat
import subprocess
import sys
import uuid
from datetime import date
from functools import cache
from pathlib import Path
from unittest.mock import Mock

import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import mssql, oracle
from typer.testing import CliRunner

import sfda_spacy
from sfda_spacy import SfdaError
from sfda_spacy.cli import app
from sfda_spacy.formats.sql.database import Database, select_all
from sfda_spacy.formats.sql.writing import TableWriter
from sfda_spacy.workflows.find import omop
from sfda_spacy.workflows.find.summary import columns_for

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

    def find(self, terms=TERMS, **options):
        return find(self.url, terms, self.url, **options)


@cache
def loaded():
    """Each `find` would otherwise load the rules afresh."""
    return sfda_spacy.load("clinical")


def find(*arguments, **options):
    return sfda_spacy.find(*arguments, pipeline=loaded(), **options)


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


def test_note_goes_in_and_note_nlp_comes_out(site):
    assert site.find(format="omop") == 5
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


def test_second_run_replaces_our_rows_and_no_others(site):
    site.sql(NOTE_NLP.format(id="BIGINT"))
    site.sql(THEIRS)
    theirs = site.sql("SELECT * FROM note_nlp")
    site.find(format="omop")
    site.sql("UPDATE note_nlp SET nlp_system = 'sfda_spacy 0.0.9' WHERE note_nlp_id > 42")
    site.sql("UPDATE note SET note_text = 'Well.' WHERE note_id = 12")
    site.find(format="omop", query="SELECT * FROM note WHERE note_id < 13")
    assert site.sql("SELECT * FROM note_nlp WHERE note_nlp_id <= 42") == theirs
    counts = "SELECT note_id, count(*) FROM note_nlp WHERE note_nlp_id > 42 GROUP BY 1 ORDER BY 1"
    assert site.sql(counts) == [(11, 2), (13, 2)]


def test_named_runs_keep_each_others_rows(site):
    for _ in range(2):
        site.find(["fever"], format="omop")
        site.find(["asthma"], format="omop", run_name="lungs (100%)")
    assert site.sql("SELECT count(*) FROM note_nlp") == [(5,)]


def test_rows_are_numbered_by_the_databases_own_sequence(site):
    if site.url.startswith("sqlite"):
        pytest.skip("SQLite has no sequences")
    site.sql(NOTE_NLP.format(id="BIGINT GENERATED ALWAYS AS IDENTITY"))
    site.find(format="omop")
    site.sql("INSERT INTO note_nlp (note_id, lexical_variant, nlp_date) VALUES (1, 'a', now())")
    assert site.sql("SELECT max(note_nlp_id) FROM note_nlp") == [(6,)]


KILLED = """
import os, signal, sys
from sfda_spacy.formats.sql.writing import Database, OwnRows, TableWriter
insert = OwnRows.insert
OwnRows.insert = lambda *a: (insert(*a), os.kill(os.getpid(), signal.SIGKILL))
writer = TableWriter(Database(sys.argv[1]), "found", {"id": str}, ["id"])
writer.write([{"id": "1"}] * 2000, "id", ["1"], bool, lambda connection: [])
"""


def test_run_that_is_killed_while_it_writes_changes_nothing(site):
    writer = TableWriter(Database(site.url), "found", {"id": str}, ["id"])
    writer.write([{"id": "1"}], "id", [], bool, lambda connection: [])
    assert subprocess.run([sys.executable, "-c", KILLED, site.url]).returncode == -signal.SIGKILL
    assert site.sql("SELECT id FROM found") == [("1",)]


@pytest.mark.parametrize(("per", "rows"), [("mention", 5), ("note", 5), ("patient", 4)])
def test_plain_tables_are_those_of_files_and_take_a_second_run(site, per, rows):
    name = 'odd "name"; DROP TABLE note; -- 5%'
    for _ in range(2):
        site.find(per=per, output_table=name)
    with site.engine.connect() as connection:
        table = sa.Table(name, sa.MetaData(), autoload_with=connection)
        written = connection.execute(sa.select(table.c["person_id", "concept", "status"])).all()
    wanted = find(site.url, TERMS, per=per)
    assert sorted(written) == sorted((r["person_id"], r["concept"], r["status"]) for r in wanted)
    assert len(written) == rows


def test_long_sentence_and_a_nul_fit_their_columns(site):
    site.sql(NOTE_NLP.format(id="BIGINT"))
    notes = [{"id": 1, "text": "word " * 150 + "\0 fever " + "word " * 150}]
    find(notes, TERMS, site.url, format="omop")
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
def test_mistakes_are_named_and_change_nothing(site, options, message):
    with pytest.raises(SfdaError, match=message):
        site.find(**options)
    assert sa.inspect(site.engine).get_table_names() == ["note"]
    assert site.sql("SELECT count(*) FROM note") == [(3,)]


def test_refused_row_is_not_quoted(site):
    site.sql(NOTE_NLP.format(id="BIGINT")[:-1] + ", CHECK (lexical_variant <> 'asthma'))")
    with pytest.raises(SfdaError, match="refused a value") as caught:
        site.find(format="omop")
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


def test_missing_sqlite_file_is_not_made(tmp_path):
    with pytest.raises(SfdaError, match="no such file"):
        find(f"sqlite:///{tmp_path / 'no.db'}", TERMS)
    assert not list(tmp_path.iterdir())


def test_missing_extra_gives_the_line_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)
    with pytest.raises(SfdaError, match=r'pip install "\.\[sql\]"'):
        find("sqlite:///cdm.db", TERMS)


def only(*ids):
    return f"SELECT * FROM note WHERE note_id IN ({', '.join(map(str, ids))})"


def patients_in(site):
    names = ["person_id", *columns_for("patient")]
    rows = site.sql(f"SELECT {', '.join(names)} FROM sfda_patients ORDER BY 1, 2")
    return [dict(zip(names, row, strict=True)) for row in rows]


def in_one_run(site):
    query = "SELECT * FROM note ORDER BY note_id"
    rows = find(site.url, TERMS, per="patient", query=query)
    return sorted(rows, key=lambda row: (row["person_id"], row["concept"]))


@pytest.mark.parametrize("batches", [[(11,), (12, 13)], [(12, 13), (11,), (11, 12), (13,)]])
def test_batches_give_the_patients_of_one_run(site, batches):
    for ids in batches:
        site.find(per="patient", query=only(*ids))
    assert patients_in(site) == in_one_run(site)


@pytest.mark.parametrize("change", ["note_text = 'Well.'", "person_id = 9"])
def test_corrected_note_changes_its_patients_row(site, change):
    site.find(per="patient")
    site.sql(f"UPDATE note SET {change} WHERE note_id = 12")
    site.find(per="patient", query=only(12))
    assert patients_in(site) == in_one_run(site)
    assert [row["status"] for row in patients_in(site)[:2]] == ["historical", "absent"]


def test_deleted_patients_do_not_come_back(site):
    site.find(per="patient")
    site.sql("DROP TABLE sfda_patients")
    site.find(per="patient", query=only(12))
    assert site.sql("SELECT concept, n_notes FROM sfda_patients") == [("Fever, any", 1)]


def test_ids_that_start_afresh_for_each_patient_take_no_rows_away(site):
    for patient, text in [("a", "Has fever."), ("b", "No fever.")]:
        find([{"id": 1, "mrn": patient, "text": text}], TERMS, site.url, per="patient")
    found = site.sql("SELECT mrn, status FROM sfda_patients ORDER BY 1")
    assert found == [("a", "present"), ("b", "absent")]


def test_notes_without_ids_may_be_read_again_but_not_in_part(site):
    notes = [{"mrn": "007", "text": text} for text in ("Has fever.", "No fever.")]
    for some in (notes[:1], notes, notes):
        find(some, TERMS, site.url, per="patient")
    with pytest.raises(SfdaError, match="without ids"):
        find(notes[1:], TERMS, site.url, per="patient")
    assert site.sql("SELECT status, n_notes FROM sfda_patients") == [("present", 2)]


def test_patient_007_is_not_written_over_patient_7(site):
    site.find(per="patient")
    with pytest.raises(SfdaError, match="holds whole numbers"):
        notes = [{"id": 1, "person_id": "007", "text": "No fever."}]
        find(notes, TERMS, site.url, per="patient")
    assert patients_in(site) == in_one_run(site)


@pytest.mark.parametrize(
    ("table", "options"),
    [(f"sfda_{per}s", {"per": per}) for per in ("mention", "note", "patient")]
    + [("note_nlp", {"format": "omop"})],
)
def test_second_term_list_keeps_the_firsts_rows(site, table, options):
    written = [site.find([term], **options) for term in (*TERMS, *TERMS)]
    assert site.sql(f"SELECT count(*) FROM {table}") == [(sum(written[:2]),)]
    site.sql("UPDATE note SET note_text = 'Well.'")
    site.find(TERMS[:1], **options)
    assert site.sql(f"SELECT count(*) FROM {table}") == [(written[1],)] != [(0,)]


def test_annotate_keeps_another_lists_rows_and_adds_its_columns(site):
    for terms in (["fever"], TERMS[1:], ["fever"], TERMS[1:]):
        sfda_spacy.annotate(loaded(), site.url, site.url, terms=terms)
    counts = "SELECT mention, count(*) FROM sfda_annotations WHERE start >= 0 GROUP BY 1 ORDER BY 1"
    assert site.sql(counts) == [("asthma", 2), ("fever", 3)]
    site.sql("UPDATE note SET note_text = 'Well.'")
    sfda_spacy.annotate(loaded(), site.url, site.url, terms=["fever"])
    assert site.sql(counts) == [("asthma", 2)]


def test_new_sqlite_file_is_private(tmp_path):
    previous = os.umask(0o022)
    try:
        find([{"id": 1, "text": "Fever."}], TERMS, f"sqlite:///{tmp_path / 'a.db'}")
    finally:
        os.umask(previous)
    assert stat.S_IMODE((tmp_path / "a.db").stat().st_mode) == 0o600


def test_database_in_memory_is_no_output():
    with pytest.raises(SfdaError, match="would be lost"):
        find([{"id": 1, "text": "Fever."}], TERMS, "sqlite://")


@pytest.mark.parametrize("per", ["mention", "patient"])
def test_full_disk_is_explained_and_changes_nothing(site, per, monkeypatch):
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    site.find(per=per)
    before = site.sql(f"SELECT * FROM sfda_{per}s")
    full = lambda **_: Path("/dev/full").open("r+b")  # noqa: E731, SIM115
    monkeypatch.setattr("sfda_spacy.formats.files.targets.TemporaryFile", full)
    with pytest.raises(SfdaError, match=r"No space left on device\. Free some space"):
        site.find(per=per)
    assert site.sql(f"SELECT * FROM sfda_{per}s") == before


def note_nlp_of(text, code="437663"):
    notes = [{"id": 1, "date": "2024-03-15", "text": text}]
    (row,) = find(notes, [{"term": "fever", "concept_id": code}], format="omop")
    return row


@pytest.mark.parametrize(
    ("when", "temporal"),
    [("on 3/2/2009", "past"), ("3 days ago", "past"), ("today", "present"), ("", "present")]
    + [("since May 2019", "present")],
)
def test_term_temporal_follows_the_mentions_date(when, temporal):
    assert note_nlp_of(f"Had fever {when}.")["term_temporal"] == temporal


@pytest.mark.parametrize("code", ["386661006", "22298006", "195967001", "840539006", "73211009"])
def test_snomed_code_is_no_concept_id(code):
    row = note_nlp_of("Fever.", code)
    assert (row["note_nlp_concept_id"], f"code={code}" in row["term_modifiers"]) == (0, True)
    assert note_nlp_of("Fever.", f"OMOP:{code}")["note_nlp_concept_id"] == int(code)
    assert [omop.is_snomed(f"{code[:-1]}{digit}") for digit in range(10)].count(True) == 1


def test_note_in_another_language_is_neither_affirmed_nor_denied(site):
    site.add([(14, 9, date(2021, 7, 1), "Die Patientin hat kein Fieber und auch kein Asthma.")])
    site.find(format="omop")
    found = site.sql("SELECT term_exists, term_modifiers FROM note_nlp WHERE note_id = 14")
    assert found == [(None, "status=unknown,concept=Asthma,code=J45")]


def with_vocabulary(site):
    site.sql(
        "CREATE TABLE concept (concept_id INTEGER PRIMARY KEY, concept_code TEXT, "
        "vocabulary_id TEXT, standard_concept TEXT)"
    )
    site.sql("INSERT INTO concept VALUES (0, '', '', NULL), (437663, '386661006', 'SNOMED', 'S')")
    site.sql("CREATE UNIQUE INDEX notes ON note (note_id)")
    site.sql(
        NOTE_NLP.format(id="BIGINT")[:-1] + ", FOREIGN KEY (note_id) REFERENCES note (note_id), "
        "FOREIGN KEY (note_nlp_concept_id) REFERENCES concept (concept_id))"
    )


def test_snomed_code_is_looked_up_in_the_vocabulary(site):
    with_vocabulary(site)
    site.find([{"term": "fever", "concept_id": "386661006"}], format="omop")
    assert site.sql("SELECT DISTINCT note_nlp_concept_id FROM note_nlp") == [(437663,)]


def test_code_of_another_vocabulary_is_not_written_as_a_concept_id(site):
    def ids(code, **cells):
        site.find([{"term": "fever", "concept_id": code, **cells}], format="omop")
        return [id for (id,) in site.sql("SELECT DISTINCT note_nlp_concept_id FROM note_nlp")]

    assert ids("1191", vocabulary="RxNorm") == [0]
    assert ids("1112807", vocabulary_id="RxNorm", concept_code="1191") == [1112807]
    site.sql(
        "CREATE TABLE concept (concept_id INTEGER, concept_code TEXT, vocabulary_id TEXT, "
        "standard_concept TEXT)"
    )
    site.sql(
        "INSERT INTO concept VALUES (0, '', 'None', NULL), (1112807, '1191', 'RxNorm', 'S'), "
        "(1191, 'x', 'Other', 'S')"
    )
    assert ids("1191", vocabulary="RXNORM") == [1112807]
    assert ids("1112807", vocabulary_id="RxNorm") == [1112807]
    with pytest.raises(SfdaError, match="concept, which lacks 11289"):
        ids("11289")


def test_number_that_is_both_an_id_and_a_code_must_be_named_by_its_terms(site, capsys):
    def ids(term, code):
        site.find([{"term": "fever", "concept": term, "concept_id": code}], format="omop")
        return site.sql(
            f"SELECT note_nlp_concept_id FROM note_nlp WHERE term_modifiers LIKE '%{term}%'"
        )[0]

    ids("Unchecked", "1191")
    assert "such as 1191 were written as OMOP's ids" in capsys.readouterr().err
    site.sql(
        "CREATE TABLE concept (concept_id INTEGER, concept_code TEXT, vocabulary_id TEXT, "
        "standard_concept TEXT, concept_name TEXT)"
    )
    site.sql(
        "INSERT INTO concept VALUES (1112807, '1191', 'RxNorm', 'S', 'aspirin'), "
        "(1191, 'x', 'Other', 'S', 'Tropical fevers')"
    )
    assert ids("Pyrexia", "1191") == (1191,)
    assert "OMOP's ids" not in capsys.readouterr().err
    with pytest.raises(SfdaError, match='"Tropical fevers", and also RxNorm\'s code for "aspirin"'):
        site.find([{"term": "aspirin", "concept_id": "1191"}], format="omop")
    site.find([{"term": "aspirin", "concept_id": "OMOP:1191"}], format="omop")


def notes_then_a_bad_one(count):
    """A run that reads them all fails at the last."""
    return [{"id": id, "text": "Fever."} for id in (*range(1000, 1000 + count), "no number")]


@pytest.mark.parametrize(
    ("code", "most", "message"), [("999", 2, "concept, which lacks 999"), ("", 2100, "note, which")]
)
def test_id_that_a_foreign_key_would_refuse_stops_the_run_early(site, code, most, message):
    with_vocabulary(site)
    terms = [{"term": "fever", "concept_id": code}]
    with pytest.raises(SfdaError, match=message):
        find(notes_then_a_bad_one(most), terms, site.url, format="omop")


def test_mistyped_schema_makes_no_table(site):
    with pytest.raises(SfdaError, match='no schema "cmd"'):
        site.find(format="omop", output_table="cmd.note_nlp")
    assert sa.inspect(site.engine).get_table_names() == ["note"]


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_materialised_view_is_read(site):
    site.sql(f"CREATE MATERIALIZED VIEW recent AS {only(12)}")
    assert site.find(table="Recent") == 1


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
@pytest.mark.parametrize("rights", [None, "SELECT, INSERT", "SELECT, DELETE", "ALL"])
def test_missing_right_shows_before_the_notes_are_read(site, rights):
    ((role,),) = site.sql("SELECT current_schema()")
    site.sql(f"CREATE ROLE {role}; GRANT USAGE ON SCHEMA {role} TO {role}")
    try:
        if rights:
            # With ALL, only the right to the sequence is missing.
            site.sql(NOTE_NLP.format(id="SERIAL"))
            site.sql(f"GRANT {rights} ON note_nlp TO {role}")
        with pytest.raises(SfdaError, match="permission denied"):
            url = f"{site.url}%20-crole%3D{role}"
            find(notes_then_a_bad_one(2), TERMS, url, format="omop")
    finally:
        site.sql(f"DROP OWNED BY {role}; DROP ROLE {role}")


@pytest.mark.parametrize(
    ("stored", "statement"),
    [("NOTE", "note"), ("note", '"note"'), ("Note", '"Note"')],
)
def test_oracles_table_is_asked_for_as_it_is_stored(stored, statement, monkeypatch):
    dialect = oracle.dialect()
    inspector = Mock()
    inspector.get_schema_names.return_value = [dialect.normalize_name("CDM")]
    inspector.get_table_names.return_value = [dialect.normalize_name(stored)]
    inspector.get_view_names.return_value = inspector.get_materialized_view_names.return_value = []
    monkeypatch.setattr(sa, "inspect", lambda connection: inspector)
    schema, name, _ = Database("sqlite://").locate(None, "cdm.note")
    assert str(select_all(schema, name).compile(dialect=dialect)).endswith(f"FROM cdm.{statement}")


@pytest.mark.parametrize("per", ["mention", "note", "patient"])
@pytest.mark.parametrize("dialect", [oracle.dialect(), mssql.dialect()], ids=lambda one: one.name)
def test_only_the_sentence_is_unbounded_text_on_oracle_and_sql_server(dialect, per):
    writer = TableWriter(Database("sqlite://"), "found", columns_for(per), [])
    writer.learn_columns({"mrn": "007"})
    table = sa.Table("found", sa.MetaData(), *writer.columns(["note_id"]))
    statement = str(sa.schema.CreateTable(table).compile(dialect=dialect))
    assert re.findall(r"(\S+) (?:N?CLOB|N?TEXT|NVARCHAR\(max\))", statement) == ["sentence"]


def test_lengths_count_bytes_for_oracle():
    concept = "\u00e9" * 900
    text = "caf\u00e9 \u2013 " * 40 + "fever" + " \u2013 caf\u00e9" * 40
    mentions = find([{"id": 1, "text": text}], [{"term": "fever", "concept": concept}])
    (row,) = omop.note_nlp(mentions, None, in_bytes=True)
    assert 245 < len(row["snippet"].encode()) <= 250
    assert "fever" in row["snippet"]
    assert omop.concept_in(row["term_modifiers"]) == concept[:250]
