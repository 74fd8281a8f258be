"""Readers and writers: files as people save them, to records and back."""

from .files.sources import with_label_files
from .options import ReadOptions
from .reading import INPUT_FORMATS, read_records
from .records.packing import write_docbin
from .writing import FOLDER_FORMATS, OUTPUT_FORMATS, output_format, writable, write_records

__all__ = [
    "FOLDER_FORMATS",
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "ReadOptions",
    "output_format",
    "read_records",
    "with_label_files",
    "writable",
    "write_docbin",
    "write_records",
]
