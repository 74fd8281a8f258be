import gzip
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import as_saved, output_format, read_records, write_records

AWKWARD = ["\r\n", "\r", "\n", "\t", " ", '"', "'", ",", ";", "=", "-", "1", "\0", "\x1b", "\x85"]
AWKWARD += ["\ufeff", "\u00a0", "e\u0301", "\U0001f600", "_x000D_", "text", "no", "&", "<"]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=8).map("".join)
names = st.sampled_from(["ward", "score", "input_score", "Label", "span.x", "=x", "sfda_kind"])
scores = st.none() | st.integers(0, 64).map(lambda n: n / 64)


@st.composite
def annotated(draw):
    """A text, and distinct offsets of some words in it."""
    text, offsets = draw(texts), []
    for _ in range(draw(st.integers(0, 3))):
        word = f"w{draw(texts)}d"
        offsets.append((len(text), len(text) + len(word)))
        text += word + draw(texts)
    return text, offsets


@st.composite
def record_lists(draw):
    columns, records = draw(st.lists(names, max_size=2)), []
    for number in range(draw(st.integers(1, 3))):
        text, offsets = draw(annotated())
        negated, cues = st.sampled_from([True, False, None]), st.sampled_from([None, "no"])
        spans = [
            Annotation(*at, "P", negated=draw(negated), score=draw(scores), cue=draw(cues))
            for at in offsets
        ]
        times = [Annotation(*at, "Year", score=draw(scores)) for at in offsets]
        layers = [draw(st.sampled_from([None, tuple(layer)])) for layer in (spans, times)]
        extra = {name: "v" + draw(texts) for name in columns}
        records.append(Record(text, f"00{number}", spans=layers[0], times=layers[1], extra=extra))
    return records


def round_trip(records, name, format=None):
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        assert write_records(iter(records), path, output_format(path, format)) == len(records)
        return list(map(as_saved, read_records(path, labels=None)))


@pytest.mark.parametrize("ending", ["jsonl", "csv", "tsv.gz", "xlsx", "parquet"])
@given(records=record_lists())
def test_file_formats_round_trip(ending, records):
    assert round_trip(records, f"a.{ending}") == records


@settings(max_examples=10)  # Each builds a tokenizer.
@given(records=record_lists())
def test_docbin_round_trips(records):
    assert round_trip(records, "a.spacy") == records


@given(note=annotated(), negated=st.sampled_from([True, False, None]))
def test_folder_formats_round_trip(note, negated):
    text, offsets = note
    plain = Record(text, "ward/a.1")
    timed = replace(plain, times=tuple(Annotation(*at, "Year") for at in offsets))
    mentioned = replace(plain, spans=tuple(Annotation(*at, negated=negated) for at in offsets))
    # Text that begins with NULs is taken for UTF-16, which is far more common, or refused if short.
    if text.count("\0") < (2 if len(text) >= 16 else 1):
        for format, record in (("text", plain), ("anafora", timed), ("brat", mentioned)):
            assert round_trip([record], "out", format) == [record]


@given(rows=st.lists(st.tuples(texts, texts, st.booleans()), min_size=1, max_size=3))
def test_marked_lines_round_trip(rows):
    records = []
    for left, right, negated in rows:
        text = f"a{left}word{right}".translate(str.maketrans("\t\r\n", "   "))
        span = Annotation(len(left) + 1, len(left) + 5, negated=negated)
        records.append(Record(text, spans=(span,), excerpt=True))
    assert round_trip(records, "a.tsv") == records


def test_gzip_follows_the_final_name_not_the_temporary_one(tmp_path):
    write_records([Record("a")], tmp_path / "temporary", output_format("out.JSONL.gz", None))
    assert gzip.decompress((tmp_path / "temporary").read_bytes()) == b'{"text": "a"}\n'


@pytest.mark.parametrize(
    ("path", "format", "cause"),
    [("out", None, "--format"), ("out", "anafor", "anafora"), ("a.xlsx.gz", None, "gzipped")],
)
def test_unclear_output_format_is_refused(path, format, cause):
    with pytest.raises(SfdaError, match=cause):
        output_format(path, format)
