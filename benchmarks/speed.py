"""Speed, memory and F1 of plain and compressed pipelines, beside those of their peers.

    python benchmarks/speed.py --data DATA --negation PIPELINE --time PIPELINE \\
        --peers PEERS --results FOLDER [PART ...]

Each measurement runs in a process of its own and is kept in FOLDER, so an interrupted run goes on
where it stopped. Delete a file there to measure it again. Run it on an idle Linux machine.
`requirements.txt` says how to make PEERS; without it medspaCy and negspaCy are left out.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from speed_inputs import write_corpus, write_inputs

METHODS = ("int8", "student")
PEERS = ("medspacy", "negspacy")
CORPORA = ("hospital-notes", "case-reports", "abstracts")
PARTS = ("compress", "negation", "time", "rules", "scaling", "startup", "training", "archive")
SHARED_TASK_MENTIONS = 622_703

Row = dict[str, Any]


class Benchmark:
    """Each of `PARTS` is a method that yields the rows of one table."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.folder = options, options.results
        self.plain = {task: path for task in ("negation", "time") if (path := vars(options)[task])}

    def compress(self) -> Iterator[Row]:
        return (self._compress(task, method) for task in self.plain for method in METHODS)

    def negation(self) -> Iterator[Row]:
        return self._throughput("negation")

    def time(self) -> Iterator[Row]:
        return self._throughput("time")

    def rules(self) -> Iterator[Row]:
        """The rule systems on each whole negation corpus, as rows and as long notes."""
        systems = ["rules", "rules-on-docs", *(PEERS if self.options.peers else ())]
        for corpus in CORPORA:
            rows = self.folder / f"{corpus}.jsonl"
            write_corpus(self.options.data, corpus, rows)
            for system in systems:
                given = {"system": system, "rows": rows}
                yield self._measure("rules", f"{corpus}-{system}", self._python(system), **given)

    def scaling(self) -> Iterator[Row]:
        for task in self.plain:
            for path, size in (("plain", 30), ("student", 1000)):
                given = {"pipeline": self._pipeline(task, path), "size": size}
                yield self._measure("scaling", f"{task}-{path}", rows=self._rows(task), **given)

    def startup(self) -> Iterator[Row]:
        yield self._measure("startup", "sfda")

    def training(self) -> Iterator[Row]:
        if "negation" in self.plain:
            given = {"checkpoint": self._checkpoint("negation"), "rows": self._rows("negation")}
            yield self._measure("training", "negation", **given)

    def archive(self) -> Iterator[Row]:
        if "negation" in self.plain:
            yield self._measure(
                "archive",
                f"student-{self.options.mentions}",
                pipeline=self._pipeline("negation", "student"),
                rows=self._rows("negation"),
                mentions=self.options.mentions,
                workers=self.options.threads,
            )

    def _throughput(self, task: str) -> Iterator[Row]:
        if task not in self.plain:
            return
        systems = {"transformers": ("transformers", self._checkpoint(task))}
        systems |= {path: ("sfda", self._pipeline(task, path)) for path in ("plain", *METHODS)}
        systems["rules-only"] = ("rules", "")
        if task == "negation" and self.options.peers:
            systems |= {peer: (peer, "") for peer in PEERS}
        baseline = None
        for name, (system, path) in systems.items():
            given = {"system": system, "path": path, "task": task, "rows": self._rows(task)}
            row = self._measure("throughput", f"{task}-{name}", self._python(name), **given)
            baseline = baseline or row["items/s"]
            yield row | {"times transformers": row["items/s"] / baseline}

    def _python(self, system: str) -> Any:
        return self.options.peers / system / "bin/python" if system in PEERS else sys.executable

    def _compress(self, task: str, method: str) -> Row:
        return self._measure(
            "compress",
            f"{task}-{method}",
            pipeline=self.plain[task],
            text=self.folder / f"{task}-fit.jsonl",
            output=self.folder / f"{task}-{method}",
            method=method,
        )

    def _pipeline(self, task: str, path: str) -> Path:
        if path == "plain":
            return self.plain[task]
        self._compress(task, path)
        return self.folder / f"{task}-{path}"

    def _checkpoint(self, task: str) -> Path:
        return self.plain[task] / f"sfda_{task}" / "model"

    def _rows(self, task: str) -> Path:
        return self.folder / f"{task}-test.jsonl"

    def _measure(self, kind: str, name: str, python: Any = sys.executable, **given: Any) -> Row:
        result = self.folder / f"{kind}-{name}.json"
        if not result.exists():
            print(f"Measuring {result.stem}", file=sys.stderr)
            limits = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")
            threads = dict.fromkeys(limits, str(self.options.threads))
            script = Path(__file__).with_name("speed_measures.py")
            command = [python, script, kind, json.dumps(given, default=str), result]
            if subprocess.run(command, env=os.environ | threads, stdout=sys.stderr).returncode:
                raise SystemExit(f"{result.stem} failed. What was measured before it is kept.")
        return {"name": name} | json.loads(result.read_text())


def table(rows: list[Row]) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return "" if value is None else str(value)

    columns = list(dict.fromkeys(key for row in rows for key in row))
    lines = [columns, ["---"] * len(columns), *([cell(r.get(c)) for c in columns] for r in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--negation", type=Path, help="an uncompressed negation pipeline")
    parser.add_argument("--time", type=Path, help="an uncompressed time pipeline")
    parser.add_argument("--corpus", default="hospital-notes", help="the negation corpus")
    parser.add_argument("--peers", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--mentions", type=int, default=SHARED_TASK_MENTIONS, help="for archive")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    options.results.mkdir(parents=True, exist_ok=True)
    benchmark = Benchmark(options)
    for task, pipeline in benchmark.plain.items():
        settings = json.dumps([str(pipeline.resolve()), options.corpus, options.threads])
        kept = options.results / f"{task}-settings.json"
        if not kept.exists():
            write_inputs(task, options.data, options.corpus, options.results)
            kept.write_text(settings)
        elif kept.read_text() != settings:
            parser.error(f"{options.results} holds results of other settings; name a new folder")
    for part in options.parts or PARTS:
        if rows := list(getattr(benchmark, part)()):
            print(f"\n## {part}\n\n{table(rows)}", flush=True)


if __name__ == "__main__":
    main()
