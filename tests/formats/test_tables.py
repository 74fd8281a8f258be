import csv
import gzip
import io
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from from_rows import records_from_rows

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import (
    ReadOptions,
    read_records,
    write_records,
    write_rows,
)

TEXT = 'No fever; caf\u00e9, it\u2019s "fine".\r\nNext line'
ROWS = [["id", "text", "ward"], ["00123", TEXT, "A"], ["00124", "", "B"]]
EXPECTED = [Record(TEXT, "00123", extra={"ward": "A"}), Record("", "00124", extra={"ward": "B"})]


def table(rows, **dialect):
    file = io.StringIO(newline="")
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book


SAVED = {
    **{name: table(ROWS).encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "semicolons": table(ROWS, delimiter=";"),
    "tabs": table(ROWS, delimiter="\t"),
    "hint": "sep=|\n" + table(ROWS, delimiter="|"),
    "all quoted": table(ROWS, quoting=csv.QUOTE_ALL),
    "title": table([["Notes"], ["Exported", "today"], [], *ROWS]),
    "padded title": table([["Report", "", ""], *ROWS]),
    "empty rows": table([[], ROWS[0], ["", "", ""], ROWS[1], [" "], ROWS[2], []]),
    "header spelling": table([[" ID", "Text ", " ward "], *ROWS[1:]]),
    "other text name": table([["id", "NOTE_TEXT", "ward"], *ROWS[1:]]),
    "trailing separators": table([[*row, ""] for row in ROWS]),
    "joined exports": table([*ROWS[:2], ROWS[0], ROWS[2]]),
    "gzip": gzip.compress(table(ROWS).encode()),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", ["notes.csv", "NOTES.TSV "])
def test_table_reads_the_same_however_it_was_saved(read, name, way):
    assert read(name, SAVED[way]) == EXPECTED


def test_spreadsheets_unicode_text_is_a_table(read):
    assert read("notes.txt", table(ROWS, delimiter="\t").encode("utf-16")) == EXPECTED


def test_note_that_begins_like_a_header_is_a_note(read):
    assert read("a.txt", "Note:\tseen today\n")[0].text == "Note:\tseen today\n"


def test_cell_of_two_million_characters(read):
    text = "No rash, all well.\n" * 110_000
    assert read("a.csv", table([["id", "text"], ["1", text]]))[0].text == text


def test_unknown_text_column_lists_the_names(read):
    content = "note_id,remark,date\n1,note,2020\n"
    with pytest.raises(SfdaError, match="Found: note_id, remark, date.*--text-column"):
        read("a.csv", content)
    assert read("a.csv", content, text_column="Remark", id_column="date")[0].id == "2020"


@pytest.mark.parametrize(
    "row",
    [
        "Zed Quill,no fever",
        "Zed Quill has no fever",
        "mrn_12345,Zed",
        "Zed,progress_note,No fever",
        "Zed,Wilhelmina,Note,Denies fever",
        "123,Zed,Text,Cough",
        "Zed,Note,Fever",
        "Zed,note,comment on rash",
    ],
)
def test_missing_header_is_not_quoted(read, row):
    with pytest.raises(SfdaError, match="no column named") as caught:
        read("a.csv", f"{row}\n{row}\n")
    assert "Zed" not in str(caught.value)


def test_two_possible_text_columns_are_ambiguous(read):
    with pytest.raises(SfdaError, match="several columns.*note, report_text"):
        read("a.csv", "note,report_text\na,b\n")


@pytest.mark.parametrize(
    "content",
    [
        "text,label\nNo <e> rash </e> now,1\n",
        "text,Start,End,negated\nNo rash now,3.0,7,true\n",
        "sentence,mention,negation\nNo rash now,RASH,Negated\n",
    ],
)
def test_mentions_by_markers_offsets_or_words(read, content):
    [record] = read("a.csv", content, labels=True)
    assert (record.text, record.spans) == ("No rash now", (Annotation(3, 7, negated=True),))
    [record] = read("a.csv", content, labels=False)
    assert (record.spans, record.extra) == ((Annotation(3, 7),), {})


def test_dates_named_start_and_end_are_ordinary_columns(read):
    [record] = read("a.csv", "text,start,end,label\nwell,2020-01-02,3 May,yes\n")
    assert record.spans is None
    assert record.extra == {"start": "2020-01-02", "end": "3 May", "label": "yes"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,mention\nrash then rash,rash\n", "more than once"),
        ("text,mention\nno crash,rash\n", "is not in the text"),
        ("text,start,end,mention\nno rash,2,6,rash\n", "do not hold"),
        ("text,start,end\nno rash,3E+00,7\n", "whole number"),
        ("id,text\n1,no rash, no pain\n", "3 cells"),
    ],
)
def test_doubtful_row_is_refused(read, content, cause):
    with pytest.raises(RecordError, match=f"line 2: .*{cause}"):
        read("a.csv", content)


def test_rows_after_an_open_quote_are_not_lost(read):
    errors = []
    records = read(
        "a.csv", 'id,text\n1,"two\nlines"\n2,"open\n3,c\n4,"d"\n', on_error=errors.append
    )
    assert [record.id for record in records] == ["1", "3", "4"]
    assert [error.place.line for error in errors] == [4]


def test_unquoted_tabs_keep_a_leading_quotation(read):
    assert read("a.tsv", 'id\ttext\n1\t"Ow" he said\n')[0].text == '"Ow" he said'


def test_output_keeps_notes_without_mentions_and_clashing_columns(tmp_path):
    extra = {"score": "high", "input_score": "low"}
    spans = (Annotation(0, 1, negated=True, score=0.5), Annotation(2, 3, negated=False))
    records = [Record("a b", "1", spans=spans, extra=extra), Record("", "2", spans=(), extra=extra)]
    write_records(records, tmp_path / "a.csv", "csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text())))
    assert [(row["id"], row["negated"], row["score"], row["input_score"]) for row in rows] == [
        ("1", "true", "0.5", "high"),
        ("1", "false", "", "high"),
        ("2", "", "", "high"),
    ]
    assert list(read_records(tmp_path / "a.csv", labels=True)) == records


def test_long_note_is_written_once(tmp_path):
    records = [Record("a " * 20_000, spans=tuple(Annotation(n, n + 1) for n in range(0, 20, 2)))]
    write_records(records, tmp_path / "a.csv", "csv")
    assert (tmp_path / "a.csv").stat().st_size < 41_000
    assert list(read_records(tmp_path / "a.csv")) == records


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "-2+3", "+cmd", "\t=1"])
def test_text_never_becomes_a_formula(tmp_path, text):
    records = [Record(text, text, extra={"=name": text})]
    for format in ("csv", "xlsx"):
        write_records(records, tmp_path / f"a.{format}", format)
        assert list(read_records(tmp_path / f"a.{format}")) == records
    header, row = csv.reader(io.StringIO((tmp_path / "a.csv").read_text()))
    assert (header[2], row[:3]) == ("'=name", ["'" + text] * 3)
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row]
    assert "f" not in {cell.data_type for cell in cells}


@pytest.mark.parametrize("word", ["a ", "a\r\n", "\U0001f600"])
def test_text_too_long_for_an_excel_cell_goes_on_below(tmp_path, word):
    records = [
        Record("No rash" + word * 40_000, "1", spans=(Annotation(3, 7),)),
        Record("Well", "2"),
    ]
    write_records(records, tmp_path / "a.xlsx", "xlsx")
    assert list(read_records(tmp_path / "a.xlsx")) == records
    cells = [row[1] for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active.values]
    assert max(len(cell.encode("utf-16-le")) for cell in cells) <= 2 * 32_767


def test_workbook_as_people_keep_it(tmp_path, capsys):
    rows = [["Ward notes"], [], ["ID", "Note", "seen"], [123, "a_x000D_\nb", datetime(2020, 1, 2)]]
    book = workbook([["Cover page"]], rows, [["id", "text"], [5.0, "c"]])
    book.worksheets[1]["A4"].number_format = "00000"
    book.save(tmp_path / "a.xlsx")
    assert list(read_records(tmp_path / "a.xlsx")) == [
        Record("a\r\nb", "00123", extra={"seen": "2020-01-02"}),
        Record("c", "5"),
    ]
    assert "sheet 1: left out" in capsys.readouterr().err


def test_parquet_columns_come_through(tmp_path):
    columns = {"id": [7], "text": [None], "dose": [float("nan")], "times": [3]}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert list(read_records(tmp_path / "a.parquet")) == [
        Record("", "7", extra={"dose": None, "times": 3})
    ]


def test_parquet_with_nested_spans(tmp_path):
    note = {"text": "No rash", "spans": [{"start": 3, "end": 7, "negated": True}]}
    pq.write_table(pa.Table.from_pylist([note]), tmp_path / "a.parquet")
    [record] = read_records(tmp_path / "a.parquet", labels=True)
    assert record.spans == (Annotation(3, 7, negated=True),)


@pytest.mark.parametrize("name", ["a</e>", "\u00a0text"])
def test_odd_column_name_does_not_displace_the_text(tmp_path, name):
    write_records([Record("No rash", extra={name: "b"})], tmp_path / "a.csv", "csv")
    [record] = read_records(tmp_path / "a.csv")
    assert (record.text, list(record.extra.values())) == ("No rash", ["b"])


def test_row_that_says_text_is_not_taken_for_the_header(read):
    [first, _] = read("a.csv", "note_id,note_text,format\nA,No rash,Text\nB,Cough,RTF\n")
    assert (first.id, first.text) == ("A", "No rash")


def test_title_as_wide_as_the_header_is_passed_over(read):
    assert read("a.csv", "Report,ward_2024\nid,text\nA,No rash\n") == [Record("No rash", "A")]


def test_parquet_with_nested_events(tmp_path):
    note = {"text": "She fell", "events": [{"start": 4, "end": 8}]}
    pq.write_table(pa.Table.from_pylist([note]), tmp_path / "a.parquet")
    [record] = read_records(tmp_path / "a.parquet", task="ordering")
    assert record.events == (Annotation(4, 8, "EVENT"),)


def test_parquet_timestamps_stay_timestamps(tmp_path):
    moment = datetime(2024, 3, 1, 9, 30)
    kinds = {
        "naive": pa.timestamp("us"),
        "zoned": pa.timestamp("us", "UTC"),
        "fine": pa.timestamp("ns"),
    }
    columns = {name: pa.array([moment, None], kind) for name, kind in kinds.items()}
    given = pa.table({"text": ["a", "b"], "day": [moment.date(), None], **columns})
    pq.write_table(given, tmp_path / "a.parquet")
    write_records(read_records(tmp_path / "a.parquet"), tmp_path / "b.parquet", "parquet")
    again = pq.read_table(tmp_path / "b.parquet", columns=given.column_names)
    assert again.to_pylist() == given.to_pylist()
    write_records(read_records(tmp_path / "a.parquet"), tmp_path / "b.csv", "csv")
    assert ",2024-03-01,2024-03-01T09:30:00," in (tmp_path / "b.csv").read_text()


def test_compact_table_has_the_sentence_and_not_the_note(tmp_path):
    text = "All is well today. " * 50 + "<b>No rash</b> seen. Go home."
    start = text.index("rash")
    row = {
        "id": "1",
        "note_text": text,
        "sentence": "mine",
        "spans": [{"start": start, "end": start + 4}],
    }
    records = records_from_rows([row], ReadOptions(text_column="note_text"))
    write_records(records, tmp_path / "a.csv", "csv", compact=True)
    [cells] = csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text()))
    assert (cells["sentence"], cells["start"], cells["input_sentence"]) == (
        "No rash seen.",
        str(start),
        "mine",
    )
    assert (tmp_path / "a.csv").stat().st_size < 200
    with pytest.raises(SfdaError, match="compact table"):
        list(read_records(tmp_path / "a.csv"))


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_any_rows_can_be_written(tmp_path, format):
    rows = [{"id": "1", "text": "a"}, {"id": "2", "text": "b", "ward": "B"}]
    assert write_rows(rows, tmp_path / f"a.{format}", format) == 2
    assert list(read_records(tmp_path / f"a.{format}"))[1] == Record("b", "2", extra={"ward": "B"})
