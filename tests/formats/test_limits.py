"""Inputs past the limits, read by a real process that has little memory."""

import gzip
import os
import resource
import subprocess
import sys

import pytest

READ = """
import sys
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.formats import read_records
try:
    print(sum(len(record.text) for record in read_records(sys.argv[1])))
except SfdaError as error:
    sys.exit(f"Error: {error}")
"""
CAP = 800 * 2**20


def read_under_cap(path):
    return subprocess.run(
        [sys.executable, "-c", READ, path],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        check=False,
    )


@pytest.mark.parametrize("name", ["big.jsonl.gz", "big.csv.gz", "big.txt.gz"])
def test_file_that_unpacks_to_gigabytes_is_refused(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(b"a" * 2**22) * 500)
    result = read_under_cap(tmp_path / name)
    assert result.stderr.startswith(f"Error: {tmp_path / name}")
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("name", ["endless.txt", "endless.jsonl"])
def test_note_larger_than_the_memory_is_refused(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.write(b"a long note " * 1000)
        file.truncate(2**31)
    assert read_under_cap(tmp_path / name).stderr.startswith(f"Error: {tmp_path / name}")


def test_note_of_two_million_characters_is_read(tmp_path):
    (tmp_path / "long.csv").write_text("id,text\n1," + "No fever. " * 200_000 + "\n")
    assert read_under_cap(tmp_path / "long.csv").stdout == "2000000\n"
