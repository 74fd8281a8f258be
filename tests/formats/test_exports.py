"""Tables as a hospital's database writes them."""

import gzip
from datetime import datetime

import numpy as np
import pytest
from from_rows import records_from_rows

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.formats import read_records

BARS = "NOTE_ID|PAT_ID|NOTE_TEXT\n001|0007|No fever.\n002|0008|Has rash.\n"
LINES = "NOTE_ID,LINE,NOTE_TEXT\n"


def notes(records):
    return [(record.id, record.text) for record in records]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.txt", BARS.replace("|", separator)) for separator in "|\t,;"),
        ("a.txt.gz", gzip.compress(BARS.encode(), mtime=0)),
        ("a.dat", BARS),
        ("a.txt", "Notes of March\n\n" + BARS),
        (
            "a.txt",
            BARS.replace("TEXT\n", "TEXT\n-------|------|---------\n") + "\n(2 rows affected)\n",
        ),
    ],
)
def test_text_file_with_a_header_is_a_table_also_in_a_folder(read, tmp_path, name, content):
    expected = [("001", "No fever."), ("002", "Has rash.")]
    assert notes(read(name, content)) == expected
    assert notes(read_records(tmp_path)) == expected


@pytest.mark.parametrize("text", ["Date | Note\n3 May | Well\n", "Patient, report\nFine, thanks\n"])
def test_note_with_a_table_in_it_stays_one_note(read, text):
    assert notes(read("a.txt", text)) == [("a", text)]


@pytest.mark.parametrize("separator", "|\t")
@pytest.mark.parametrize("columns", [["NOTE_ID"], ["NOTE_ID", "PAT_ID"]])
@pytest.mark.parametrize("last", ['Lesion of 2"', "Well", '"I feel fine" she said.'])
def test_quote_in_an_unquoted_table_is_text(read, separator, columns, last):
    texts = ['"Cannot sleep', "No fever.", last]
    rows = [
        [*columns, "NOTE_TEXT"],
        *([*[f"00{n}"] * len(columns), t] for n, t in enumerate(texts)),
    ]
    content = "".join(separator.join(row) + "\n" for row in rows)
    assert [record.text for record in read("a.txt", content)] == texts


@pytest.mark.parametrize("text", ["Meds:\n1\taspirin\n2\tstatin", "Vitals\nPulse\t72"])
def test_quoted_note_may_hold_tabs_and_line_breaks(read, text):
    assert notes(read("a.tsv", f'id\ttext\n7\t"{text}"\n')) == [("7", text)]


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,Well\n2,Patient denies\nchest pain\n3,Cough\n",
        "id,text\n1,Well\n2,Patient denies\nchest pain, or fever\n3,Cough\n",
        "id|ward|text\n1|A|Well\n2|A|Patient denies\n\nchest pain\nor fever\n3|B|Cough\n",
        "text,id\nWell,1\nPatient denies\nchest pain,2\nCough,3\n",
    ],
)
def test_no_part_of_a_note_that_was_cut_in_two_is_a_note(read, content):
    errors = []
    assert notes(read("a.csv", content, on_error=errors.append)) == [("1", "Well"), ("3", "Cough")]
    assert any("line break" in error.cause for error in errors)


def test_short_row_does_not_take_the_row_above_with_it(read):
    records = read("a.csv", "id,ward,text\n1,A,Well\n2,B\n", on_error=lambda error: None)
    assert notes(records) == [("1", "Well")]


def test_lines_of_a_note_are_joined_in_their_order(read):
    rows = "001,2E+00,chest pain or fever.\n002,1,Well\n001,1,Patient denies \n002,1,Well\n"
    first, second = read("a.csv", LINES + rows)
    assert notes([first, second]) == [
        ("001", "Patient denies chest pain or fever."),
        ("002", "Well"),
    ]


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["No fever", "Cough"], "No fever\nCough"),
        (["a " * 999 + "fe", "ver"], "a " * 999 + "fever"),
        (["{\\rtf1 No fever\\p", "ar Cough}"], "No fever\nCough"),
    ],
    ids=["lines", "full cell", "rtf"],
)
def test_seam_is_a_line_break_unless_the_cell_was_full(read, pieces, text):
    rows = "".join(f"7,{number},{piece}\n" for number, piece in enumerate(pieces, 1))
    assert notes(read("a.csv", LINES + rows)) == [("7", text)]


def test_lines_of_two_patients_are_never_joined(read):
    content = "NOTE_ID,PAT_ID,LINE,NOTE_TEXT\n1,A,1,No\n1,B,2,fever\n"
    assert [record.text for record in read("a.csv", content)] == ["No", "fever"]


def test_unclear_lines_are_refused_and_gaps_are_told(read, capsys):
    with pytest.raises(RecordError, match='line 3: .*same id and "LINE"'):
        read("a.csv", LINES + "1,1,No\n1,1,fever\n")
    with pytest.raises(SfdaError, match="--id-column"):
        read("a.csv", "CASE,LINE,TEXT\nA,1,No\nA,2,fever\nB,1,Well\n")
    assert read("a.csv", LINES + "1,1,No\n1,3,fever\n")[0].text == "No\n\nfever"
    assert "gaps" in capsys.readouterr().err


def test_column_named_line_may_be_about_a_catheter(read):
    assert len(read("a.csv", "id,line,text\n1,PICC,Clean\n1,CVC,Red\n")) == 2


@pytest.mark.parametrize("table", [True, False])
def test_rows_in_memory_are_read_as_a_file_is(table):
    rows = [
        {"NOTE_ID": np.int64(1), "LINE": 2.0, "NOTE_TEXT": "fever</p>", "NOTE_DATE": float("nan")},
        {"NOTE_ID": 1, "LINE": 1, "NOTE_TEXT": "<p>No ", "NOTE_DATE": datetime(2024, 3, 1, 9, 5)},
    ]
    [record] = records_from_rows(rows, table=table)
    assert (record.id, record.text, record.date, record.clock) == (
        "1",
        "No fever",
        "2024-03-01",
        "09:05",
    )
    assert "NOTE_TEXT" not in record.extra


def test_rows_may_be_strings_or_none_at_all():
    assert [record.text for record in records_from_rows(["a", "text", ""])] == ["a", "text", ""]
    assert not list(records_from_rows([]))
    with pytest.raises(RecordError, match="notes, row 2: is a int"):
        list(records_from_rows(["a", 3], name="notes"))
    with pytest.raises(SfdaError, match="Found: Befund, id"):
        list(records_from_rows([{"Befund": "a", "id": 1}]))
