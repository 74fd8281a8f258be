"""Notes in pieces and versions, SQL tools' printouts and damaged cells."""

import json
import textwrap
from decimal import Decimal
from pathlib import Path

import pytest
from from_rows import records_from_rows

from sfda_spacy import find
from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Record
from sfda_spacy.formats import as_saved, read_records
from sfda_spacy.workflows.find.patients import patient_of

EXPORTS = Path(__file__).parent / "exports"
PROSE = " ".join(f"w{'é' * (n % 3)}{'o' * (n * n % 11)}rd{n}" for n in range(900))
VERSIONS = "PAT_ID,NOTE_ID,CONTACT_DATE_REAL,LINE,NOTE_TEXT\n"


def texts(records):
    return [record.text for record in records]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("clarity_versions.csv", ["pneumonia absent"]),
        ("clarity_cut_at_spaces.csv", ["fever absent"] * 3),
        ("clarity_cut_in_words.csv", ["pneumonia present"]),
        ("cerner_pieces.csv", ["fever absent", "cough present"]),
        ("mimic_error_flag.csv", ["fever absent"]),
        ("psql_aligned.txt", ["fever absent", "cough present"]),
        ("ssms.rpt", ["fever absent", "cough present"]),
        ("damaged_apostrophes.csv", ["fever absent", "chest pain present", *["fever absent"] * 3]),
    ],
)
def test_export_gives_the_right_mentions(name, wanted):
    rows = find(EXPORTS / name, terms=["fever", "cough", "pneumonia", "chest pain"])
    assert [f"{row['concept']} {row['status']}" for row in rows] == wanted


def test_day_first_column_settles_the_date_of_a_mention():
    [row] = find(EXPORTS / "day_first.csv", terms=["stroke"])
    assert row["mention_date"].startswith("2024-04-03")


def test_latest_version_counts_and_its_lines_may_be_in_several_files(save, tmp_path, capsys):
    save("a.csv", VERSIONS + "Z,5,10.01,2,pneumonia.\nZ,5,9,1,Has pneumonia.\nY,5,9,1,Well\n")
    save("b.csv", VERSIONS + "Z,5.0,10.01,1,No \nZ,5,10,1,Has cough.\n")
    assert texts(read_records(tmp_path)) == ["No pneumonia.", "Well"]
    assert "left out 2 " in capsys.readouterr().err


def test_files_that_each_count_their_ids_from_one_stay_apart(save, tmp_path):
    save("a.csv", "id,line,text\n1,1,Well\n")
    save("b.csv", "id,line,text\n1,1,Cough\n")
    assert texts(read_records(tmp_path)) == ["Well", "Cough"]


@pytest.mark.parametrize("table", [True, False])
def test_whole_notes_have_versions_and_a_deleted_one_takes_the_earlier_with_it(table):
    cells = [(1, 8, 2, "new"), (1, 7, 2, "old"), (1, 8, 2, "more"), (2, 3, 2, "a"), (2, 4, 4, "a")]
    names = ("NOTE_ID", "NOTE_CSN_ID", "NOTE_STATUS_C", "NOTE_TEXT")
    rows = [dict(zip(names, row, strict=True)) for row in cells]
    assert texts(records_from_rows(rows, table=table)) == ["new", "more"]


def test_error_flag_is_read_as_pandas_holds_it():
    rows = [{"ISERROR": flag, "TEXT": str(flag)} for flag in (float("nan"), 1.0, 0.0, True)]
    assert texts(records_from_rows(rows)) == ["nan", "0.0"]


def test_pieces_whose_id_lost_digits_are_not_joined(read):
    with pytest.raises(RecordError, match="lost digits"):
        read("a.csv", "NOTE_ID,LINE,TEXT\n1.2E+11,1,No\n1.2E+11,2,fever\n")


def by_bytes(text, width):
    while text:
        piece = text.encode()[:width].decode(errors="ignore")
        yield piece
        text = text[len(piece) :]


def by_characters(text, width):
    return [text[at : at + width] for at in range(0, len(text), width)]


@pytest.mark.parametrize("width", [255, 333, 1950])
@pytest.mark.parametrize("trim", [str, str.rstrip])
@pytest.mark.parametrize("cut", [textwrap.wrap, by_characters, by_bytes])
def test_words_come_out_whole_however_the_note_was_cut(cut, trim, width):
    pieces = enumerate(map(trim, cut(PROSE, width)))
    [note] = records_from_rows({"NOTE_ID": 1, "LINE": n, "TEXT": piece} for n, piece in pieces)
    assert note.text.split() == PROSE.split()


@pytest.mark.parametrize(
    "content",
    [
        " note_id | note_text | mrn \n---------+-----------+-----\n"
        "       1 | No a|b\\r +| 7\n         | fever.    | \n       2 | 咳 cough  | 8\n(2 rows)\n",
        "note_id mrn note_text\n------- --- ---------\n1       7   No a|b\nfever.\n"
        "2       8   咳 cough\n\n(2 rows affected)\n",
        "note_id note_text       mrn\n------- --------------- ---\n1       No a|b\nfever.   7\n"
        "2       咳 cough         8\n",
        "NOTE_ID NOTE_TEXT MRN\n------- --------- ---\n      1 No a|b      7\n        fever.\n\n"
        "NOTE_ID NOTE_TEXT MRN\n------- --------- ---\n      2 咳 cough     8\n"
        "\n2 rows selected.\n",
    ],
    ids=["psql", "ssms", "ssms, text in the middle", "sqlplus"],
)
def test_aligned_note_may_have_several_lines(read, content):
    records = read("a.txt", content)
    assert texts(records) == ["No a|b\nfever.", "咳 cough"]
    assert [list(record.extra.values()) for record in records] == [["1", "7"], ["2", "8"]]


def test_note_that_ssms_cut_short_is_a_bad_record(read):
    with pytest.raises(RecordError, match="cut it at 256"):
        read("a.rpt", f"note_id text\n------- {'-' * 256}\n1       {'a' * 256}\n")


def test_note_with_an_aligned_table_stays_one_note(read):
    text = "Test   Note\n------ ------\nK      low\n"
    assert texts(read("a.txt", text)) == [text]


def test_damaged_characters_are_repaired_for_reading_only(read):
    saved = "Crohn?s, MÃ©niÃ¨re; NÃO, ?s/p fall?s/p"
    [record] = read("a.txt", saved)
    assert (record.text, as_saved(record).text) == ("Crohn's, Ménière; NÃO, ?s/p fall?s/p", saved)


@pytest.mark.parametrize(
    ("cell", "patient"),
    [
        *((cell, "123") for cell in (" 123", "123.0", "123,00", "1.23E+02", '="123"', "'123")),
        *((cell, 123) for cell in (123, 123.0, Decimal("123.00"))),
        *((cell, cell) for cell in ("0123", "12E45", "123.5", "A.0")),
        *((cell, None) for cell in ("NULL", "NA", "nan", "\\N", ".", "", None, float("nan"))),
    ],
)
def test_patient_is_the_same_however_a_program_wrote_the_id(cell, patient):
    assert patient_of(Record("", extra={"mrn": cell}), "mrn") == patient


@pytest.mark.parametrize("cell", ["1.23457E+11", "1,23457E+11", 1.2345678901234567e17])
def test_id_that_lost_digits_is_a_bad_record(cell):
    with pytest.raises(RecordError, match="lost digits"):
        patient_of(Record("", extra={"mrn": cell}), "mrn")


@pytest.mark.parametrize(
    "name", ["patients_null.csv", "patients_null_copy.tsv", "patients_null_sas.csv"]
)
def test_null_id_is_no_patient(name):
    with pytest.raises(RecordError, match="line 2: .*no patient"):
        list(find(EXPORTS / name, terms=["fever"], per="patient"))


def test_ids_that_a_spreadsheet_rewrote_neither_split_nor_merge_patients(tmp_path):
    notes, output = EXPORTS / "patients_as_numbers.csv", tmp_path / "out.jsonl"
    with pytest.raises(RecordError, match="line 5: .*lost digits"):
        list(find(notes, terms=["fever"]))
    find(notes, terms=["fever"], per="patient", on_error="skip", output=output)
    rows = map(json.loads, output.read_text().splitlines())
    assert [(row["patient_id"], row["n_notes"]) for row in rows] == [("123", 2), ("0123", 1)]
