"""What `sfda terms` costs on 5,000 notes and 50 concepts.

python -m benchmarks.site_terms.speed CORPORA
"""

from __future__ import annotations

import json
import resource
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import typer

from benchmarks.results import record
from sfda_spacy.formats import read_records

from .corpora import half

NOTES, CONCEPTS = 5_000, 50


def main(corpora: Path) -> None:
    texts = [note.text for note in read_records(corpora / "text" / "mtsamples.csv")]
    random = Random(0)
    texts += [_shuffled(texts[at % len(texts)], random) for at in range(NOTES - len(texts))]
    coded = Counter(name for note in half(corpora, "cadec", read=True) for name in note["concepts"])
    with TemporaryDirectory() as name:
        notes, terms, output = (Path(name) / file for file in ("n.jsonl", "t.txt", "more.csv"))
        notes.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        terms.write_text("\n".join(name for name, _ in coded.most_common(CONCEPTS)))
        words = ["terms", notes, "--terms", terms, "--output", output]
        subprocess.run([sys.executable, "-m", "sfda_spacy", *words], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    row = {"Notes": NOTES, "Characters": sum(map(len, texts)), "Concepts": CONCEPTS}
    cost = {"CPU seconds": used.ru_utime + used.ru_stime, "Peak memory, MB": used.ru_maxrss // 1024}
    record(
        "site-terms/speed",
        "Time and memory",
        [row | cost],
        method="The whole command, on one core of an AMD EPYC. The notes are 500 of MTSamples, and "
        "nine copies of each with the words of every sentence shuffled. So they have more distinct "
        "phrases than real notes, and fewer distinct words.",
        command="OMP_NUM_THREADS=1 python -m benchmarks.site_terms.speed CORPORA",
    )


def _shuffled(text: str, random: Random) -> str:
    sentences = (sentence.split() for sentence in text.split(". "))
    return ". ".join(" ".join(random.sample(words, len(words))) for words in sentences)


if __name__ == "__main__":
    typer.run(main)
