"""Time expressions and their values on TimeML documents, and the orders that follow from them.

    python -m benchmarks.time.timeml FOLDER... [--pipeline NAME | --packs NAME...] [--links FILE...]

Only the <TEXT> of a document is read. As in TempEval-3, a relaxed match is any overlap, each
expression matches at most once, and a value is right if it is the same string.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from defusedxml.ElementTree import parse

from benchmarks.results import record as record_table
from benchmarks.results import table
from benchmarks.time import is_held_out
from sfda_spacy.core.records import CONVERSE_ORDER, Annotation, Record
from sfda_spacy.temporal.anchors import dated_relations
from sfda_spacy.temporal.cues import Cues, Timex
from sfda_spacy.temporal.lexicon import TimeLexicon
from sfda_spacy.temporal.values.vocabulary import Hints

LABELS = {"b": "before", "a": "after", "i": "includes", "ii": "is_included", "s": "simultaneous"}


class Tagger(NamedTuple):
    find: Callable[[str], Sequence[Any]]
    hints: Hints


def read(path: Path) -> Record:
    root = parse(path).getroot()
    body = root.find("TEXT")
    found: dict[str, list[Annotation]] = {"TIMEX3": [], "EVENT": []}
    position = len(body.text or "")
    for element in body:
        end = position + len("".join(element.itertext()))
        if element.tag in found and end > position:
            found[element.tag].append(Annotation(position, end, extra=element.attrib))
        position = end + len(element.tail or "")
    return Record(
        "".join(body.itertext()),
        path.stem,
        times=tuple(found["TIMEX3"]),
        events=tuple(found["EVENT"]),
        date=root.find("DCT/TIMEX3").get("value")[:10],
    )


def aligned(record: Record, found: list[Timex]) -> Iterator[tuple[Annotation | None, Timex | None]]:
    left = list(found)
    for gold in record.times or ():
        match = next((one for one in left if one.start < gold.end and gold.start < one.end), None)
        if match:
            left.remove(match)
        yield gold, match
    yield from ((None, one) for one in left)


def score_expressions(records: Sequence[Record], tag: Tagger) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    for record in records:
        cues = Cues(record.text, tag.find(record.text), record.date, hints=tag.hints)
        for gold, one in aligned(record, cues.timexes()):
            counts.update(gold=bool(gold), found=bool(one))
            if gold and one:
                counts.update(
                    relaxed=1,
                    strict=(gold.start, gold.end) == (one.start, one.end),
                    value=gold.extra["value"] == one.value,
                    same=plain(gold.extra["value"]) == plain(one.value or ""),
                )
    both = (counts["gold"] + counts["found"]) / 2
    return {
        "Expressions": counts["gold"],
        "Relaxed F1": counts["relaxed"] / both,
        "Strict F1": counts["strict"] / both,
        "Value accuracy": counts["value"] / counts["relaxed"],
        "In any notation": counts["same"] / counts["relaxed"],
    }


def plain(value: str) -> str:
    """One spelling for 1949-XX and 1949, 196X and 196, 2000-W7 and 2000-W07, T17 and T17:00."""
    value = re.sub(r"^(\d+(?:-\d\d)?)(?:-?X+)+$", r"\1", value)
    return re.sub(r"(T\d\d):00$", r"\1", re.sub(r"W(\d)\b", r"W0\1", value))


def score_orders(records: Sequence[Record], tag: Tagger, links: Path) -> str:
    gold = {}
    for line in links.read_text(encoding="utf-8").splitlines():
        document, head, tail, label = line.split()
        if label in LABELS:
            gold[document, tail, head] = CONVERSE_ORDER[LABELS[label]]
            gold[document, head, tail] = LABELS[label]
    named = {document for document, _, _ in gold}
    answers = []
    for record in (record for record in records if record.id in named):
        events = record.events or ()
        times = tag.find(record.text)
        for order in dated_relations(record.text, events, times, record.date, hints=tag.hints):
            pair = (record.id, events[order.head].extra["eid"], events[order.tail].extra["eid"])
            answers += [gold[pair] == order.label] if pair in gold else []
    return f"dates order {len(answers)} of {len(gold) // 2} pairs, {sum(answers)} of them rightly"


def tagger(pipeline: str | None, packs: Sequence[str]) -> Tagger:
    if pipeline is None:
        lexicon = TimeLexicon.load(["sfda.time.v1", *packs])
        return Tagger(lambda text: lexicon.find(text).entities, lexicon.hints)
    import spacy

    from sfda_spacy.core.docs import times_in
    from sfda_spacy.tasks.time.component import hints_of

    nlp = spacy.load(pipeline)
    return Tagger(lambda text: times_in(nlp(text)), hints_of(nlp))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    finder = parser.add_mutually_exclusive_group()
    finder.add_argument("--pipeline", help="Finds the time entities. Default: the lexicon.")
    finder.add_argument("--packs", nargs="*", default=[], help="Such as sfda.time.finance.v1.")
    parser.add_argument("--links", nargs="*", type=Path, default=[], help="TDDiscourse files.")
    parser.add_argument("--record", action="store_true", help="Write the results page.")
    arguments = parser.parse_args()
    tag, everything, rows = tagger(arguments.pipeline, arguments.packs), [], []
    for folder in arguments.folders:
        records = [read(path) for path in sorted(folder.glob("*.tml"))]
        everything += records
        parts = {"all": records}
        if "platinum" not in folder.name:
            parts = {"unread third": [one for one in records if is_held_out(one.id)]} | parts
        rows += [
            {"Corpus": f"{folder.name}, {name}"} | score_expressions(part, tag)
            for name, part in parts.items()
        ]
    print(table(rows))
    for links in arguments.links:
        print(f"{links.name}: {score_orders(everything, tag, links)}")
    if arguments.record:
        packs = " ".join([" --packs", *arguments.packs]) if arguments.packs else ""
        record_table(
            "time/values",
            "Values in news",
            rows,
            method="Whole expressions against TIMEX3 tags. A relaxed match is any overlap, and "
            "value accuracy is the share of relaxed matches with the same string. The last column "
            "takes 1949-XX for 1949 and 2000-W7 for 2000-W07. The value rules were written on two "
            "thirds of TimeBank and AQUAINT, and without te3-platinum. The entity rules, and some "
            "word lists of the value rules saw documents of all three.",
            command="python -m benchmarks.time.timeml TimeBank AQUAINT te3-platinum --record"
            + packs,
            credits="Labels: TempEval-3.",
            unseen=False,
        )


if __name__ == "__main__":
    main()
