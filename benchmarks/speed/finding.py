"""`sfda find` beside an earlier release, and in two processes."""

from __future__ import annotations

import csv
import os
import subprocess
import sys
from collections.abc import Sequence
from filecmp import cmp
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random
from shutil import rmtree
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks.assertion.find import TERMS
from sfda_spacy.formats import read_records

from .timing import seconds

Row = dict[str, Any]
FEW, MANY, PATIENTS = 500, 5000, 200
SEARCHES = {"15 common terms": TERMS, "One rare term": ("myasthenia",)}
_CACHE = "cache"
# `getrusage` would count this process's peak too.
_WITH_PEAK = """
import sys
from sfda_spacy.cli import main
try:
    main()
finally:
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def beside_release(corpus: Path, release: Path, passes: int) -> list[Row]:
    """`release` is the Python of an environment that has the earlier release."""
    rows = []
    with TemporaryDirectory() as name:
        notes = {size: _repeated(corpus, size, Path(name)) for size in (FEW, MANY)}
        for search, terms in SEARCHES.items():
            peaks: dict[Any, int] = {}

            def run(python: Any, size: int, terms: Any = terms, peaks: Any = peaks) -> None:
                peaks[python, size] = _find(python, notes[size], terms, "found.csv")

            def run_first(run: Any = run) -> None:
                rmtree(Path(name, _CACHE), ignore_errors=True)
                run(sys.executable, FEW)

            runs = [(python, size) for python in (release, sys.executable) for size in notes]
            taken = seconds(
                {"first": run_first} | {key: partial(run, *key) for key in runs}, passes
            )
            first, old_few, old_many, few, many = taken.values()
            old_rate, rate = (MANY - FEW) / (old_many - old_few), (MANY - FEW) / (many - few)
            rows.append(
                {
                    "Search": search,
                    "500 notes": f"{few:.2f} s ({old_few / few:.2f} ×)",
                    "500, first run": f"{first:.2f} s ({old_few / first:.2f} ×)",
                    "5,000 notes": f"{many:.2f} s ({old_many / many:.2f} ×)",
                    "Further notes a CPU second": f"{rate:,.0f} ({rate / old_rate:.2f} ×)",
                    "CPU hours for a million": f"{1e6 / rate / 3600:.2f}",
                    "Time, 10 × notes": f"{many / few:.1f}",
                    "Peak memory, 10 × notes": f"{peaks[runs[3]] / peaks[runs[2]]:.2f}",
                }
            )
    return rows


def two_processes(corpus: Path, size: int) -> list[Row]:
    taken = {}
    with TemporaryDirectory() as name:
        notes = _repeated(corpus, size, Path(name))
        for count in (1, 2):
            start = perf_counter()
            _find(sys.executable, notes, TERMS, f"{count}.csv", "--n-process", str(count))
            taken[count] = perf_counter() - start
        if not cmp(Path(name, "1.csv"), Path(name, "2.csv"), shallow=False):
            raise SystemExit("Two processes gave other rows than one.")
    return [
        {
            "Processes": count,
            "Notes": f"{size:,}",
            "Seconds": f"{spent:.0f}",
            "Speed": f"{taken[1] / spent:.2f} ×",
            "Hours for a million": f"{1e6 / size * spent / 3600:.2f}",
        }
        for count, spent in taken.items()
    ]


def _repeated(corpus: Path, size: int, folder: Path) -> Path:
    """Each further copy of a note starts at another of its sentences, and names someone new."""
    notes, random = [record.text for record in read_records(corpus)], Random(0)

    def copy(text: str) -> str:
        cut = text.find(". ", random.randrange(len(text) + 1)) + 1
        name = "".join(random.choices(ascii_lowercase, k=7)).title()
        return f"{text[cut:]} Seen by {name}. {text[:cut]}".strip()

    texts = islice(chain(notes, map(copy, cycle(notes))), size)
    with (path := folder / f"notes-{size}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["note_id", "patient_id", "date", "text"])
        writer.writerows([n, n % PATIENTS, "2019-03-13", text] for n, text in enumerate(texts))
    return path


def _find(python: Any, notes: Path, terms: Sequence[str], output: str, *flags: str) -> int:
    """Run the command beside the notes, and return its peak memory."""
    (notes.parent / "terms.txt").write_text("\n".join(terms))
    command = [python, "-c", _WITH_PEAK, "find", notes, "--terms", "terms.txt", "--force", *flags]
    env = os.environ | {"SFDA_CACHE": str(notes.parent / _CACHE)}
    done = subprocess.run(
        [*command, "--output", output], cwd=notes.parent, env=env, capture_output=True
    )
    if done.returncode:
        raise SystemExit(done.stderr.decode())
    return int(done.stdout)
