import json
from datetime import date, datetime

import pytest

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import ReadOptions, read_records, write_records


def table(cell, name="Written On"):
    return f'text,{name}\nSeen.,"{cell}"\n'


@pytest.mark.parametrize(
    "cell",
    ["2024-03-13", " 2024-03-13T23:30:00-05:00", "2024/3/13", "20240313", "13.03.2024"]
    + ["3/13/2024 9:30 PM", "13 Mar 2024", "3/13/24", "13-MAR-24", "13MAR2024:10:00:00"]
    + ["13-Mar-24 10.00.00.000000 AM", "March 13, 2024 at 9:30 pm", "202403131030", "Wed 3/13/24"]
    + ["45364", "45364.0", "45364,9375"],
)
def test_date_with_one_reading_is_taken(read, cell):
    assert read("a.csv", table(cell), date_column="written_on")[0].date == "2024-03-13"


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("01/02/2024", "more than one day"), ("March 2024", "more than one day")]
    + [(cell, "not a possible") for cell in ("2023-02-29", "2024-13-01", "32/03/24", "23448")],
)
def test_unclear_date_is_refused_without_being_quoted(read, cell, cause):
    with pytest.raises(RecordError, match=f"line 2: .*{cause}") as caught:
        read("a.csv", table(cell), date_column="written_on")
    assert cell not in caught.value.cause


def test_empty_cell_is_no_date_but_a_missing_column_is_a_mistake(read):
    assert read("a.csv", table(""), date_column="written_on")[0].date is None
    with pytest.raises(RecordError, match="Found: Written On. Check --date-column"):
        read("a.csv", table("2024-03-13"), date_column="seen")


@pytest.mark.parametrize(
    ("cell", "day"), [("2024-03-13", "2024-03-13"), ("01/02/2024", None), ("2023-02-29", None)]
)
def test_column_named_date_counts_only_if_it_is_clear(read, cell, day):
    (record,) = read("a.csv", table(cell, "Date"))
    assert (record.date, record.extra) == (day, {"Date": cell})


def test_date_cells_of_excel_and_parquet_are_read(tmp_path):
    import openpyxl
    import pyarrow as pa
    import pyarrow.parquet as pq

    book = openpyxl.Workbook()
    book.active.append(["text", "seen"])
    book.active.append(["Seen.", datetime(2024, 2, 1, 9, 30)])
    book.save(tmp_path / "a.xlsx")
    pq.write_table(pa.table({"text": ["Seen."], "seen": [date(2024, 2, 1)]}), tmp_path / "b.pq")
    records = read_records(tmp_path, ReadOptions(date_column="seen"))
    assert [record.date for record in records] == ["2024-02-01"] * 2


def test_output_keeps_the_date_beside_a_date_key_that_means_another(read, tmp_path):
    row = {"text": "Seen.", "date": "1950-01-01", "seen": "13.03.2024"}
    write_records(read("a.jsonl", json.dumps(row), date_column="seen"), tmp_path / "b", "jsonl")
    (record,) = read_records(tmp_path / "b")
    assert (record.date, record.extra["date"]) == ("2024-03-13", "1950-01-01")


@pytest.mark.parametrize("task", [None, "time", "ordering"])
def test_brat_keeps_the_date(tmp_path, task):
    record = Record("She fell", "a", events=(Annotation(4, 8, "EVENT"),), date="2024-03-13")
    write_records([record], tmp_path, "brat")
    assert [item.date for item in read_records(tmp_path, task=task)] == ["2024-03-13"]


def column(*cells, name="date"):
    return f"text,{name}\n" + "".join(f"Seen.,{cell}\n" for cell in cells)


@pytest.mark.parametrize("named", [None, "note_date"])
@pytest.mark.parametrize(
    ("last", "day"), [("12/25/2024", "2024-03-04"), ("25/12/24", "2024-04-03")]
)
def test_a_later_date_settles_the_order_and_a_null_is_no_date(read, capsys, named, last, day):
    content = column("3/4/2024", "NULL", "NA", "\\N", last, "3/4/2024", name="NOTE_DATE")
    dates = [record.date for record in read("a.csv", content, date_column=named)]
    assert dates == [day, None, None, None, "2024-12-25", day]
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("flag", "day"), [("day_first", "2024-04-03"), ("month_first", "2024-03-04")]
)
def test_flag_settles_what_the_column_cannot(read, flag, day):
    assert read("a.csv", column("3/4/2024"), **{flag: True})[0].date == day


def test_unsettled_order_stops_a_job_that_needs_the_date_and_warns_others(read, capsys):
    content = column("3/4/2024", "5/6/2024")
    with pytest.raises(RecordError, match="line 2: .*--day-first or --month-first"):
        read("a.csv", content, task="ordering")
    assert [record.date for record in read("a.csv", content)] == [None, None]
    assert capsys.readouterr().err.count("--day-first") == 1


@pytest.mark.parametrize(
    "cells", [("3/13/2024", "3/4/2024", "13/3/2024"), ("3/13/2024", "13/3/2024", "3/4/2024")]
)
def test_column_with_both_orders_is_never_guessed(read, cells):
    with pytest.raises(SfdaError, match="another order"):
        read("a.csv", column(*cells), date_column="date")


def test_two_digits_thrice_with_hyphens_need_the_flag(read):
    with pytest.raises(RecordError, match="--day-first"):
        read("a.csv", column("24-03-13"), date_column="date")
    assert read("a.csv", column("13-03-24"), day_first=True)[0].date == "2024-03-13"


def test_time_of_day_is_kept_unless_it_is_midnight(read):
    content = column(
        "2024-03-13T14:30:00Z", "3/13/2024 2:30 PM", "2024-03-13 00:00:00", "2024-03-13"
    )
    assert [record.clock for record in read("a.csv", content)] == ["14:30", "14:30", None, None]


@pytest.mark.parametrize("before", ["NULL", "05/05/2024", "03/04/2024"])
@pytest.mark.parametrize(("settling", "day_first"), [("25/04/2024", True), ("04/25/2024", False)])
def test_order_of_the_column_holds_for_every_text(read, before, settling, day_first):
    records = read("a.csv", column(before, settling, "NULL"))
    assert [record.day_first for record in records] == [day_first] * 3


def test_guess_that_a_later_date_disproves_stops_every_job(read):
    with pytest.raises(SfdaError, match="another order"):
        read("a.csv", column("3/13/2024", "3/4/2024", "13/3/2024"))


def test_converted_file_is_still_day_first(read):
    [record] = read("a.csv", "text,date,sfda_date\na,25/04/2024,2024-04-25\n")
    assert record.day_first
