"""How often a measure gets its value, in case reports and in trial criteria.

    python -m benchmarks.values.measures CORPORA [--errors] [--record]

CORPORA/values holds case-reports.jsonl and chia.jsonl. Each line has `text`, `doc`, and `measures`
with `start`, `end`, `value_start` and `value_end`.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from benchmarks.results import record, table
from sfda_spacy.quantities.values import mention_values

Offsets = tuple[int, int]
Finder = Callable[[str, Offsets], Offsets | None]

CORPORA = {"case-reports": "Case reports", "chia": "Trial criteria"}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


def ours(text: str, mention: Offsets) -> Offsets | None:
    [value] = mention_values(text, [mention])
    return value and (value.start, value.end)


def next_number(text: str, mention: Offsets) -> Offsets | None:
    found = _NUMBER.search(text, mention[1], mention[1] + 40)
    return found and found.span()


def is_unread(document: dict[str, Any]) -> bool:
    return sha256(document["doc"].encode()).digest()[0] % 2 == 1


def outcomes(documents: list[Any], find: Finder) -> Iterator[tuple[str, str]]:
    """Each measure's outcome and its words. One with several values is right with any of them."""
    for document in documents:
        text, values = document["text"], dict[Offsets, list[Offsets]]()
        for one in document["measures"]:
            value = one["value_start"], one["value_end"]
            values.setdefault((one["start"], one["end"]), []).append(value)
        for (start, end), wanted in values.items():
            found = find(text, (start, end))
            is_right = found and any(found[0] < last and first < found[1] for first, last in wanted)
            words = f"{text[max(0, start - 40) : start]}[{text[start:end]}]{text[end : end + 60]}"
            yield "Right" if is_right else "Wrong" if found else "None", words


def scores(documents: list[Any]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for suffix, find in (("", ours), (", next number", next_number)):
        counts = Counter(outcome for outcome, _ in outcomes(documents, find))
        row["Measures"] = counts.total()
        row |= {f"{name}{suffix}": counts[name] / counts.total() for name in ("Right", "Wrong")}
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--errors", action="store_true", help="List those of the read half.")
    parser.add_argument("--record", action="store_true", help="Write the results page.")
    arguments = parser.parse_args()
    rows = []
    for name, title in CORPORA.items():
        lines = (arguments.corpora / f"values/{name}.jsonl").read_text("utf-8").split("\n")
        documents = [json.loads(line) for line in lines if line]
        read = [document for document in documents if not is_unread(document)]
        rows.append({"Text": f"{title}, unread half"} | scores(list(filter(is_unread, documents))))
        rows.append({"Text": f"{title}, read half"} | scores(read))
        for outcome, words in outcomes(read, ours) if arguments.errors else ():
            if outcome != "Right":
                print(outcome, repr(words))
    print(table(rows))
    if arguments.record:
        record(
            "values/measures",
            "Measures that get their value",
            rows,
            method="Each measure is given as a mention. Its value is right if it overlaps the "
            "marked one, and wrong if it lies elsewhere; the rest get none. The number and the "
            "unit as read are not scored. The documents were halved by a hash, and the rules were "
            "written on one half and on unlabelled case reports. The other half's errors were "
            "never read, but its score was seen six times as the rules grew: it was 0.716 "
            "at first. With so few measures, expect 0.08 more or less on yours. "
            "The baseline takes the first number within 40 characters, so it also gives one to "
            "mentions that have none. Trial criteria state conditions, which are meant to get no "
            "value where the wording shows it.",
            command="python -m benchmarks.values.measures CORPORA --record",
            credits="Labels: E3C, and Chia (Kury et al. 2020).",
            headline=[
                {
                    "Job and test data": "Measures with the right value: unread case reports",
                    "Other": f"{rows[0]['Right, next number']:.3f} (the next number)",
                    "Rules alone": rows[0]["Right"],
                    "sfda_spacy": rows[0]["Right"],
                }
            ],
        )


if __name__ == "__main__":
    main()
