"""Measures one part and records it. Run it on Linux, with OMP_NUM_THREADS=1.

    python -m benchmarks.speed find CORPORA --release PYTHON
    python -m benchmarks.speed processes CORPORA
    python -m benchmarks.speed languages CORPORA --work WORK --pipeline CORPUS ADAPTED ...
    python -m benchmarks.speed students WORK --add NAME PIPELINE GOLD [TEXT] ...
    python -m benchmarks.speed negation CORPORA --pipeline NAME PIPELINE ...
    python -m benchmarks.speed scale CORPORA --pipeline NAME PIPELINE ...
    python -m benchmarks.speed time CORPORA
    python -m benchmarks.speed startup

`processes` needs two idle cores, and `negation` negspaCy, as in benchmarks/requirements.txt.
`languages` and `students` keep what they have in WORK.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from benchmarks.results import record, table

from . import commands, finding, languages, mentions, students
from .timing import ONE_CORE

TITLES_AND_METHODS = {
    "find": (
        "`find` beside the release before",
        "Whole commands from CSV to CSV, on the 500 MTSamples notes with a date and one of 200 "
        "patients each, and on ten copies of them. Each further copy of a note starts at another "
        "sentence and has a new name in it, so no two texts are equal. In brackets is the speed "
        "against release 0.2.0, which finds no variants or values, checks no language and keeps no "
        "checkpoints. The first run also fills the cache of rules. The further notes are "
        "the last 4,500, without start-up. The rare term is in one note of the 500. Nothing is "
        "compiled. " + ONE_CORE,
    ),
    "processes": (
        "`find` in two processes",
        "Wall time of whole commands with 15 common terms, on copies of the 500 MTSamples notes. "
        "One run each on two cores of an AMD EPYC, which the reading process shares with the "
        "workers. Both runs write the same bytes.",
    ),
    "languages": (
        "`find` in another language",
        "The steps of `find`, without start-up, reading or writing, on notes of 20 rows of a "
        "corpus and their 15 commonest mentions as terms. The English rules run on the same notes. "
        "ADAPTED is the folder of `sfda adapt assertion` on all of the text, with no label. The "
        "student is that of `sfda compress --method student` on one half, at one seed, and speed "
        "and F1 are measured on the other. Its settings were chosen on the first half of NUBes. "
        "It is fitted on 1,262 Spanish, 474 Japanese and 191 German mentions; with under 200, it "
        "hands over most. One mention can move a rare flag's F1 by 0.03. " + ONE_CORE,
    ),
    "negation": (
        "Negation, mentions a CPU second",
        "Through `nlp.pipe`, from text to each entity's answer, beside negspaCy 1.1.0 in the same "
        "process. The text is the last 400 distinct sentences of hospital-notes, with one mention "
        "each. A row for a student is the English one of the table of students, from case reports. "
        "Its gate lets few of these sentences through, and it hands none over. The commands make "
        "no Docs for a pipeline of this package's components. " + ONE_CORE,
    ),
    "students": (
        "Students",
        "`sfda compress --method student` at one seed, with no label. F1 is that of the whole "
        "pipeline. The student is fitted on the first 60% of the rows and scored on the rest. Its "
        "teacher is the multilingual MiniLM, trained on hospital-notes and adapted by the steps "
        "`induce`, `weigh` and `trust` alone. The rules were written with this corpus at hand, and "
        "decide nearly all of it. The speed-up is over the uncompressed pipeline, in CPU seconds "
        "of one thread, and comes mostly from asking the model less.",
    ),
    "time": (
        "Time entities with their values, notes a CPU second",
        "`sfda_time_lexicon` and `sfda_time_cues` on 500 notes of MTSamples. " + ONE_CORE,
    ),
    "startup": ("Start-up", "Whole processes. " + ONE_CORE),
    "scale": (
        "Ten times the input",
        "Multiples of the cost of 300 sentences of hospital-notes, as documents or as one note. "
        "Memory is that of `sfda annotate`, on 30,000 against 3,000. " + ONE_CORE,
    ),
}


def rows_of(args: argparse.Namespace) -> list[dict[str, Any]]:
    notes = args.folder and args.folder / "text/mtsamples.csv"
    if args.part == "find":
        return finding.beside_release(notes, args.release, args.passes)
    if args.part == "processes":
        return finding.two_processes(notes, args.notes)
    if args.part == "languages":
        return [
            row
            for name, run in args.pipeline
            for corpus in [args.folder / f"languages/{name}.jsonl"]
            for row in languages.measure(corpus, Path(run), args.work / name, args.passes)
        ]
    if args.part == "startup":
        return commands.startup()
    if args.part == "students":
        return [
            students.measure(name, Path(pipeline), Path(gold), args.folder, *map(Path, text))
            for name, pipeline, gold, *text in args.add
        ]
    if args.part == "time":
        return commands.time_values(notes)
    measure = mentions.beside_negspacy if args.part == "negation" else commands.scaling
    pipelines = {name: Path(path) for name, path in args.pipeline}
    return measure(args.folder / "negation/hospital-notes.tsv", pipelines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=TITLES_AND_METHODS)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--add", nargs="+", action="append", default=[])
    parser.add_argument("--pipeline", nargs=2, action="append", default=[])
    parser.add_argument("--release", type=Path, help="a Python that has the earlier release")
    parser.add_argument("--work", type=Path, default=Path("speed-work"))
    parser.add_argument("--notes", type=int, default=30_000, help="for `processes`")
    parser.add_argument("--passes", type=int, default=3, help="for `find` and `languages`")
    parser.add_argument("--credits", default="", help="who labelled the corpora")
    parser.add_argument("--dry", action="store_true", help="print the table and record nothing")
    args = parser.parse_args()
    rows = rows_of(args)
    print(table(rows))
    if not args.dry:
        title, method = TITLES_AND_METHODS[args.part]
        usage = next(line for line in __doc__.splitlines() if f"speed {args.part}" in line).strip()
        record(
            f"speed/{args.part}", title, rows, method=method, command=usage, credits=args.credits
        )


if __name__ == "__main__":
    main()
