"""Time expressions and their values on TimeML documents, and the orders that follow from them.

    python benchmarks/time_cues.py FOLDER... [--pipeline TIME_PIPELINE] [--links FILE...]

Only the <TEXT> of a document is read. As in TempEval-3, a relaxed match is any overlap, each
expression matches at most once, and a value is right if it is the same string.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from defusedxml.ElementTree import parse

from sfda_spacy.core.records import CONVERSE_ORDER, Annotation, Record
from sfda_spacy.tasks.ordering.anchors import dated_relations
from sfda_spacy.tasks.time.rules import TimeLexicon
from sfda_spacy.tasks.time.values.cues import Cues, Timex

Tagger = Callable[[str], Sequence[Any]]
LABELS = {"b": "before", "a": "after", "i": "includes", "ii": "is_included", "s": "simultaneous"}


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


def score_expressions(records: Sequence[Record], tag: Tagger) -> str:
    counts: Counter[str] = Counter()
    for record in records:
        cues = Cues(record.text, tag(record.text), record.date)
        for gold, one in aligned(record, cues.timexes()):
            counts.update(gold=bool(gold), found=bool(one))
            if gold and one:
                counts.update(
                    relaxed=1,
                    whole=one.start <= gold.start and gold.end <= one.end,
                    strict=(gold.start, gold.end) == (one.start, one.end),
                    value=gold.extra["value"] == one.value,
                )
    both = (counts["gold"] + counts["found"]) / 2
    return (
        f"{counts['gold']} expressions, relaxed P {counts['relaxed'] / counts['found']:.3f} "
        f"R {counts['relaxed'] / counts['gold']:.3f} F1 {counts['relaxed'] / both:.3f}, "
        f"F1 of matches that hold the whole gold string {counts['whole'] / both:.3f}, "
        f"strict F1 {counts['strict'] / both:.3f}, "
        f"value accuracy {counts['value'] / counts['relaxed']:.3f} F1 {counts['value'] / both:.3f}"
    )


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
        for order in dated_relations(record.text, events, tag(record.text), record.date):
            pair = (record.id, events[order.head].extra["eid"], events[order.tail].extra["eid"])
            answers += [gold[pair] == order.label] if pair in gold else []
    return f"dates order {len(answers)} of {len(gold) // 2} pairs, {sum(answers)} of them rightly"


def tagger(pipeline: str | None) -> Tagger:
    if pipeline is None:
        lexicon = TimeLexicon.load()
        return lambda text: lexicon.find(text).entities
    import spacy

    from sfda_spacy.core.docs import times_in

    nlp = spacy.load(pipeline)
    return lambda text: times_in(nlp(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--pipeline", help="Finds the time entities. Default: the lexicon.")
    parser.add_argument("--links", nargs="*", type=Path, default=[], help="TDDiscourse files.")
    arguments = parser.parse_args()
    tag, everything = tagger(arguments.pipeline), []
    for folder in arguments.folders:
        records = [read(path) for path in sorted(folder.glob("*.tml"))]
        everything += records
        print(f"{folder.name}: {score_expressions(records, tag)}")
    for links in arguments.links:
        print(f"{links.name}: {score_orders(everything, tag, links)}")


if __name__ == "__main__":
    main()
