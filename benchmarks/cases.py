"""The share of the rule tests' short cases that whole pipelines get right.

python benchmarks/cases.py PIPELINE...
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

import spacy
from spacy.language import Language

from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.inference import annotate_records

CASES = Path(__file__).parents[1] / "tests/tasks"


def negation(nlp: Language, rows: list[list[str]]) -> list[bool]:
    parts = [re.split("<e> | </e>", text) for _, _, text in rows]
    records = [Record(a + b + c, spans=(Annotation(len(a), len(a + b)),)) for a, b, c in parts]
    answers = [(record.spans or ())[0].negated for record in annotate_records(nlp, records)]
    return [answer == (row[1] == "1") for answer, row in zip(answers, rows, strict=True)]


def time(nlp: Language, rows: list[list[str]]) -> list[bool]:
    right = []
    records = annotate_records(nlp, (Record(text) for _, text, _ in rows))
    for record, (_, text, wanted) in zip(records, rows, strict=True):
        start = text.index(wanted[1:])
        tagged = any(
            e.start < start + len(wanted[1:]) and start < e.end for e in record.times or ()
        )
        right.append(tagged == (wanted[0] == "+"))
    return right


def main() -> None:
    for name in sys.argv[1:]:
        nlp = spacy.load(name)
        for task in components_of(nlp):
            for path in sorted((CASES / task / "rules").rglob("*.tsv")):
                lines = path.read_text(encoding="utf-8").splitlines()
                rows = [line.replace("\\n", "\n").split("\t") for line in lines]
                right = {"negation": negation, "time": time}[task](nlp, rows)
                print(f"{name}: {path.name}: {sum(right)} of {len(right)}")
                for row in (row for row, passed in zip(rows, right, strict=True) if not passed):
                    print(f"    {row}", file=sys.stderr)


if __name__ == "__main__":
    main()
