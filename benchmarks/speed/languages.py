"""`sfda find` in another language: induced rules, an adapted pipeline and its student."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.assertion.find import TERMS
from benchmarks.languages import CORPORA, f1, is_held_out
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import without_labels
from sfda_spacy.formats import read_records, write_records
from sfda_spacy.inference import Chain, Sources
from sfda_spacy.workflows.compress import compress
from sfda_spacy.workflows.find.mentions import steps

from .timing import seconds

_RECORDS_IN_NOTE = 20
_FLAGS = ("negated", "uncertain", "historical")
_RULES, _TEACHER = "English rules", "Adapted pipeline"


def measure(corpus: Path, run: Path, work: Path, passes: int) -> list[dict[str, Any]]:
    """`run` is the output of `sfda adapt`. The student and the teacher's scores stay in `work`."""
    title, flags = CORPORA[corpus.stem]
    gold = list(read_records(corpus, labels=True, task="assertion"))
    scored = list(filter(is_held_out, gold))
    if not (work / "student").exists():
        work.mkdir(parents=True, exist_ok=True)
        fitted = (without_labels(record) for record in gold if not is_held_out(record))
        write_records(fitted, work / "fitted.jsonl", "jsonl")
        print(*compress(run / "model", work / "fitted.jsonl", work / "student", method="student"))
    counts = Counter(r.text[s.start : s.end].lower() for r in scored for s in r.spans or ())
    terms = [term for term, _ in counts.most_common(len(TERMS))]
    notes = [
        Record(" ".join(record.text for record in scored[at : at + _RECORDS_IN_NOTE]))
        for at in range(0, len(scored), _RECORDS_IN_NOTE)
    ]
    systems = {
        # Any further rules lift the check of the notes' language.
        _RULES: Sources("clinical", terms=terms, rules=["sfda.assertion.keywords.v1"]),
        "Induced rules": Sources("clinical", terms=terms, rules=[run / "induced.yml"]),
        "Student": Sources(work / "student", terms=terms),
        _TEACHER: Sources(run / "model", terms=terms),
    }

    def scores(name: str) -> dict[str, float]:
        answers = systems[name].labeller("assertion").label(list(map(without_labels, scored)))
        return {flag: f1(scored, answers, flag) for flag in flags}

    if not (kept := work / "teacher.json").exists():
        kept.write_text(json.dumps(scores(_TEACHER)))
    found = {n: json.loads(kept.read_text()) if n == _TEACHER else scores(n) for n in systems}
    runs = {name: partial(_drain, Chain(steps(one)), notes) for name, one in systems.items()}
    slowest = {_TEACHER: runs.pop(_TEACHER)}
    systems[_TEACHER].labeller("assertion")  # Loading is not timed.
    taken = seconds(runs, passes) | seconds(slowest, 1)
    return [
        {
            "Corpus": title,
            "System": name,
            "Notes a CPU second": f"{len(notes) / spent:,.0f}",
            "Speed": f"{taken[_RULES] / spent:.2f} ×",
            **{f"F1, {flag}": found[name].get(flag, "") for flag in _FLAGS},
        }
        for name, spent in taken.items()
    ]


def _drain(chain: Chain, notes: Sequence[Record]) -> None:
    for _ in chain.stream(notes):
        pass
