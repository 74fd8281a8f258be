"""Readers and writers: files as people save them, to records and back."""

from .docbin import write_docbin
from .options import ReadOptions
from .reading import INPUT_FORMATS, read_records
from .writing import FOLDER_FORMATS, OUTPUT_FORMATS, output_format, write_records

__all__ = [
    "FOLDER_FORMATS",
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "ReadOptions",
    "output_format",
    "read_records",
    "write_docbin",
    "write_records",
]
