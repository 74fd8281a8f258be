from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.rows import Rows


def records_from_rows(rows, options=ReadOptions(), *, name="input", table=True, **more):
    return read_records(Rows(name, lambda: rows, table), options, **more)
