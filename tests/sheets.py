"""Reading, filling in and saving query sheets, as a person's programs would."""

import csv
import json

import openpyxl
import tiny

from benchmarks.simulation.gold import fill_in
from sfda_spacy.core.task import get_task
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.workflows.inputs import labelled
from sfda_spacy.workflows.query.main import query


def read_labelled(path, task, on_error=None):
    return labelled.read_labelled(path, get_task(task), ReadOptions(), on_error).records


def rows_of(path):
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_text().splitlines()]
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            separator = ";" if ";" in file.readline() else ","
            file.seek(0)
            return list(csv.DictReader(file, delimiter=separator))
    header, *rows = openpyxl.load_workbook(path).worksheets[0].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def save(path, rows):
    """Save as a European Excel would, with semicolons in a CSV file."""
    if path.suffix == ".jsonl":
        tiny.write_jsonl(path, rows)
    elif path.suffix == ".csv":
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=";").writerows([rows[0], *map(dict.values, rows)])
    else:
        book = openpyxl.Workbook()
        for row in (rows[0], *map(dict.values, rows)):
            book.active.append(list(row))
            for cell in book.active[book.active.max_row]:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
        book.save(path)
    return path


def filled(nlp, data, sheet, task="negation", **settings):
    query(nlp, data, sheet, **settings)
    sheet.write_text(fill_in(sheet, task, list(read_records(data, labels=True, task=task))))
    return sheet
