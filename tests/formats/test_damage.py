from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.formats import read_records

SAMPLES = {
    "a.jsonl": b'{"id": 1, "text": "No rash", "spans": [{"start": 3, "end": 7, "negated": 1}]}\n',
    "a.csv": b'id,text,start,end,negated\n1,"No rash, well",3,7,true\n',
    "a.tsv": b"1\tNo <e> rash </e>\n-1\tHas <e> pain </e>\n",
    "a.conll": b"No O\nrash B-P\n\nWell O\n",
    "a.tml": b'<TimeML>No <EVENT eid="e1">rash</EVENT> <TIMEX3>now</TIMEX3></TimeML>',
    "a.ann": b"T1\tP 3 7\trash\nE1\tP:T1\nA1\tNegation E1\n",
}
INSERTS = [b'"', b"\t", b"\n", b"<e>", b"</e>", b"-", b"99", b"null", b"[", b"\xff", b"\0", b""]
edits = st.tuples(st.integers(0, 80), st.integers(0, 6), st.sampled_from(INSERTS))


@pytest.mark.parametrize("name", SAMPLES)
@given(changes=st.lists(edits, min_size=1, max_size=3))
def test_damaged_file_gives_sound_records_or_a_clear_error(name, changes):
    content = SAMPLES[name]
    for position, length, insert in changes:
        content = content[:position] + insert + content[position + length :]
    with TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        if name == "a.ann":
            Path(folder, "a.txt").write_text("No rash")
        try:
            records = list(read_records(folder, labels=None))
        except SfdaError as error:
            assert str(error).startswith(folder)
            return
    for record in records:
        for span in (record.spans or ()) + (record.times or ()):
            assert 0 <= span.start < span.end <= len(record.text)
