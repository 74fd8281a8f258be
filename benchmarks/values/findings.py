"""How often a disease or a symptom gets a value that is not its own.

    python -m benchmarks.values.findings mtsamples.csv [--read] [--record]

Lists the sampled mentions that get a value. One counts as wrong unless `OWN` holds it.
"""

from __future__ import annotations

import argparse
import csv
import re
from hashlib import sha256
from pathlib import Path
from random import Random

from benchmarks.results import record, table
from benchmarks.values.measures import next_number, ours

SAMPLES = (200, 2000)
FINDINGS = re.compile(
    r"\b(?:pain|fever|cough|nausea|vomiting|diarrhea|constipation|headaches?|dizziness|fatigue"
    r"|weakness|numbness|swelling|edema|rash|bleeding|dyspnea|shortness of breath|wheezing|chills"
    r"|palpitations|syncope|seizures?|tenderness|murmur|hypertension|diabetes|asthma|copd|anemia"
    r"|pneumonia|cancer|carcinoma|tumor|stroke|infarction|heart failure|atrial fibrillation"
    r"|depression|anxiety|obesity|arthritis|hyperlipidemia|hypothyroidism|infection|fracture|hernia"
    r"|stenosis|ulcer|reflux|effusion|disease|hemorrhage|tachycardia|insufficiency)\b",
    re.IGNORECASE,
)
# Model-labelled: the hashes of the mentions whose value is their own, as "pain 7/10" is.
OWN = frozenset(Path(__file__).with_name("own.txt").read_text("utf-8").split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notes", type=Path)
    parser.add_argument("--read", action="store_true", help="Take the half that rules are made on.")
    parser.add_argument("--record", action="store_true", help="Write the results page.")
    arguments = parser.parse_args()
    with arguments.notes.open(encoding="utf-8", newline="") as stream:
        texts = dict.fromkeys(row["text"] for row in csv.DictReader(stream))
    half = [text for text in texts if sha256(text.encode()).digest()[0] % 2 != arguments.read]
    mentions = [(text, found.span()) for text in half for found in FINDINGS.finditer(text)]
    Random(0).shuffle(mentions)
    verdicts = []
    for text, (start, end) in mentions[: max(SAMPLES)]:
        value = ours(text, (start, end))
        key = sha256(f"{start} {value} {text}".encode()).hexdigest()[:8]
        verdicts.append((bool(value), key in OWN, bool(next_number(text, (start, end)))))
        if value and key not in OWN:
            words = f"{text[max(0, start - 40) : start]}[{text[start:end]}]{text[end : end + 50]}"
            print(key, repr(text[slice(*value)]), repr(words))
    rows = [
        {
            "Mentions": len(sample),
            "Given a value": sum(given for given, _, _ in sample),
            "Not its own": sum(given and not own for given, own, _ in sample),
            "Given one by the next number": sum(following for _, _, following in sample),
        }
        for sample in (verdicts[:size] for size in SAMPLES)
    ]
    print(table(rows))
    if arguments.record:
        record(
            "values/findings",
            "Diseases and symptoms that get a value",
            rows,
            method="Random mentions of common diseases and symptoms, in the half of the sample "
            "notes that was not read while the rules were written. The smaller sample is part of "
            "the larger. A size or a grade can be a finding's own value. Whether it is was "
            "model-labelled, for the mentions that got one.",
            command="python -m benchmarks.values.findings mtsamples.csv --record",
            credits="Text: MTSamples.",
            unseen=not arguments.read,
        )


if __name__ == "__main__":
    main()
