"""The memory that reading a DocBin takes, and the size of a compact table.

python -m benchmarks.formats CORPORA
"""

from __future__ import annotations

import re
import subprocess
import sys
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.results import record
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import read_records, write_records

NOTES = 300
WORDS = re.compile(r"\b(?:pain|fever|cough|rash|nausea|vomiting|edema|bleeding|infection|mass)\b")
READERS = {
    "sfda_spacy": "from sfda_spacy.formats import read_records; items = read_records(sys.argv[1])",
    "spaCy": "items = DocBin().from_disk(sys.argv[1]).get_docs(spacy.vocab.Vocab())",
}
# VmHWM starts afresh in a new program, while getrusage also counts its parent.
PROBE = """
import re, sys, spacy
from spacy.tokens import DocBin
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
{reader}
sum(1 for _ in items)
print(peak() - before)
"""
COMMAND = "python -m benchmarks.formats CORPORA"


def with_mentions(note: Record) -> Record:
    return note.with_layer("spans", (Annotation(*m.span()) for m in WORDS.finditer(note.text)))


def added_megabytes(reader: str, path: Path) -> int:
    command = [sys.executable, "-c", PROBE.format(reader=reader), str(path)]
    return round(int(subprocess.run(command, capture_output=True, check=True).stdout) / 1024)


def main(corpora: Path) -> None:
    notes = list(map(with_mentions, read_records(corpora / "text" / "mtsamples.csv")))[:NOTES]
    rows = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "notes.spacy")
        for copies in (2, 20):
            count = write_records(chain.from_iterable(repeat(notes, copies)), path, "spacy")
            row = {"Measure": f"Memory to read a DocBin of {count:,} notes"}
            ours, theirs = (added_megabytes(reader, path) for reader in READERS.values())
            rows.append(row | {"MB": ours, "Compared with": f"{theirs} (spaCy's own reader)"})
        sizes = []
        for compact in (True, False):
            write_records(notes, path, "csv", compact)
            sizes.append(round(path.stat().st_size / 1e6, 2))
        row = {"Measure": f"A --compact CSV file of {NOTES} notes"}
        rows.append(row | {"MB": sizes[0], "Compared with": f"{sizes[1]} (whole notes)"})
    method = (
        f"The first {NOTES} MTSamples notes, repeated for the DocBins, with each of ten common "
        "findings as a mention. Memory is the growth of the peak after `import spacy`, on Linux."
    )
    record(
        "formats/size",
        "Memory and size of files",
        rows=rows,
        method=method,
        command=COMMAND,
        credits="Notes: MTSamples.",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
