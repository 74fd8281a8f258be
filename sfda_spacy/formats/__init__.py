"""Readers and writers: files as people save them, to records and back."""

from .files.sources import with_label_files
from .notes.saved import as_saved
from .options import ReadOptions
from .reading import read_records
from .records.jsonl import fields_of
from .records.packing import write_docbin
from .tabular.results import table_rows
from .writing import FOLDER_FORMATS, output_format, write_records, write_rows

__all__ = [
    "FOLDER_FORMATS",
    "ReadOptions",
    "as_saved",
    "fields_of",
    "output_format",
    "read_records",
    "table_rows",
    "with_label_files",
    "write_docbin",
    "write_records",
    "write_rows",
]
