"""`find` on PostgreSQL beside JSONL, and the service beside `annotate`.

    python -m benchmarks.integration CORPORA postgresql://user@127.0.0.1/scratch

It makes and drops the schema sfda_benchmark, and starts the service on this machine.
"""

import argparse
import csv
import http.client
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import sqlalchemy as sa

import sfda_spacy
from benchmarks.results import record

TERMS = [
    "fever",
    "cough",
    "chest pain",
    "diabetes",
    "hypertension",
    "asthma",
    "pneumonia",
    "cancer",
    "stroke",
    "nausea",
    "headache",
    "seizure",
    "depression",
    "anemia",
    "fracture",
]
SFDA = [sys.executable, "-m", "sfda_spacy"]
COMMAND = "python -m benchmarks.integration CORPORA POSTGRESQL_URL"
CREDITS = "Notes: MTSamples."
CLIENTS = 32
# A child starts with its parent's peak memory, so a small process stands between.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def measured(*arguments: object) -> tuple[float, float]:
    """A command's seconds, start-up included, and its peak memory in MB."""
    start = perf_counter()
    command = [sys.executable, "-c", _PEAK, *SFDA, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=True)
    return perf_counter() - start, int(done.stdout) / 1024


def notes_of(texts: list[str], count: int) -> list[dict]:
    return [
        {"note_id": number, "person_id": number // 3, "note_text": f"{text} Note {number}."}
        for number, text in enumerate(islice(cycle(texts), count))
    ]


def database(texts: list[str], url: str, folder: Path, sizes: list[int]) -> None:
    engine, rows = sa.create_engine(url), []
    for size in sizes:
        notes = notes_of(texts, size)
        (folder / "notes.jsonl").write_text("".join(json.dumps(note) + "\n" for note in notes))
        with engine.begin() as connection:
            run = connection.exec_driver_sql
            run("CREATE SCHEMA sfda_benchmark")
            run("CREATE TABLE sfda_benchmark.note (note_id int, person_id int, note_text text)")
            insert = "INSERT INTO sfda_benchmark.note VALUES (:note_id, :person_id, :note_text)"
            connection.execute(sa.text(insert), notes)
        try:
            find = ["find", "--terms", folder / "terms.txt", "--force", "--output"]
            file = measured(*find, folder / "found.jsonl", folder / "notes.jsonl")
            tables = ["--table", "sfda_benchmark.note", "--output-table", "sfda_benchmark.note_nlp"]
            sql = measured(*find, url, url, *tables, "--format", "omop")
        finally:
            with engine.begin() as connection:
                connection.exec_driver_sql("DROP SCHEMA sfda_benchmark CASCADE")
        rows.append(
            {
                "Notes": size,
                "JSONL, notes a second": round(size / file[0]),
                "PostgreSQL, notes a second": round(size / sql[0]),
                "Ratio": round(file[0] / sql[0], 2),
                "PostgreSQL run, peak MB": round(sql[1]),
            }
        )
    method = (
        "Whole commands with 15 terms on two cores, one run each, from JSONL to JSONL and from "
        "NOTE to NOTE_NLP. The server runs on the same machine. The 500 notes are repeated."
    )
    record(
        "serve/sql",
        "`find` on a database",
        rows=rows,
        method=method,
        command=COMMAND,
        credits=CREDITS,
    )


def service(texts: list[str], folder: Path) -> None:
    notes, terms = notes_of(texts, 1500), folder / "terms.txt"
    command = [*SFDA, "serve", "clinical", "--terms", str(terms), "--port", "0"]
    server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])

        def client(some: list[dict]) -> list[tuple[int, float]]:
            connection, answers = http.client.HTTPConnection("127.0.0.1", port, timeout=60), []
            for note in some:
                start = perf_counter()
                connection.request("POST", "/annotate", json.dumps([note]).encode())
                answer = connection.getresponse()
                answer.read()
                answers.append((answer.status, perf_counter() - start))
            return answers

        short = client([{"text": f"No fever since May {1900 + n}. Has cough."} for n in range(200)])
        start = perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            parts = pool.map(client, (notes[n::CLIENTS] for n in range(CLIENTS)))
            answered = sum(status == 200 for part in parts for status, _ in part)
        served = perf_counter() - start
    finally:
        server.terminate()
        server.wait()
    clinical = sfda_spacy.load("clinical")
    sfda_spacy.annotate(clinical, notes[:20], terms=terms)
    start = perf_counter()
    sfda_spacy.annotate(clinical, notes, terms=terms)
    direct = perf_counter() - start
    row = {
        "One short note, median ms": round(1000 * median(seconds for _, seconds in short), 1),
        f"{CLIENTS} clients, notes a second": round(len(notes) / served),
        "`annotate`, notes a second": round(len(notes) / direct),
        "Ratio": round(direct / served, 2),
        "Requests dropped": len(notes) - answered,
    }
    method = (
        f"`clinical` with 15 terms, on {len(notes):,} notes of one request each. The clients share "
        "the two cores. `annotate` is the Python function with its pipeline loaded."
    )
    record(
        "serve/service", "The service", rows=[row], method=method, command=COMMAND, credits=CREDITS
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("url")
    parser.add_argument("--sizes", type=int, nargs="+", default=[3000, 30000])
    arguments = parser.parse_args()
    with (arguments.corpora / "text/mtsamples.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    with TemporaryDirectory() as name:
        Path(name, "terms.txt").write_text("\n".join(TERMS))
        service(texts, Path(name))
        database(texts, arguments.url, Path(name), arguments.sizes)


if __name__ == "__main__":
    main()
