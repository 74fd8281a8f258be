"""Event ordering on the case reports of E3C: a model, the order of the text, and both together.

    python benchmarks/ordering_clinical.py PIPELINE E3C [--split dev] [--weights 0 1 2]

E3C is the folder of English layer 1 documents. Every second one by name is for development. All
pairs are ordered as by `sfda timeline`, and scored where the links between events, or chains of
them, give one of the five labels. OVERLAP, BEGINS-ON and ENDS-ON have no such label.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy
from defusedxml.ElementTree import parse
from scipy.sparse.csgraph import shortest_path

from sfda_spacy.core.docs import CAVEATS
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.tasks.ordering.algebra import sentences_of
from sfda_spacy.tasks.ordering.labeller import question
from sfda_spacy.tasks.ordering.solver import TIME_LIMIT, OrderSettings

Orders = dict[tuple[int, int], str]
# For each kind of link, the points that are no later than another, out of (head's start, head's
# end, tail's start, tail's end).
STEPS = {
    "BEFORE": [(1, 2)],
    "CONTAINS": [(0, 2), (3, 1)],
    "SIMULTANEOUS": [(0, 2), (2, 0), (1, 3), (3, 1)],
}


def read(path: Path) -> tuple[Record, Orders]:
    layers: dict[str, list[dict[str, str]]] = {}
    for element in parse(path).getroot():
        attributes = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        layers.setdefault(element.tag.rpartition("}")[2], []).append(attributes)
    events = sorted(layers["EVENT"], key=lambda event: int(event["begin"]))
    index = {event["id"]: number for number, event in enumerate(events)}
    links = {link["id"]: link for link in layers.get("EVENTTLINKLink", ())}
    given = [
        (index[event["id"]], index[link["target"]], link["role"])
        for event in events
        for link in map(links.get, event.get("TLINK", "").split())
        if link["target"] in index and link["role"] in STEPS
    ]
    record = Record(
        layers["Sofa"][0]["sofaString"],
        path.stem,
        events=tuple(Annotation(int(event["begin"]), int(event["end"])) for event in events),
    )
    return record, implied(given, len(events))


def implied(links: list[tuple[int, int, str]], count: int) -> Orders:
    """The label of each pair that the links settle, unless they also contradict it."""
    graph = np.kron(np.eye(count), [[0, 1], [0, 0]])
    for head, tail, role in links:
        points = (2 * head, 2 * head + 1, 2 * tail, 2 * tail + 1)
        for early, late in STEPS[role]:
            graph[points[early], points[late]] = 1
    reaches = np.isfinite(shortest_path(graph))
    before, holds = reaches[1::2, ::2], reaches[::2, ::2] & reaches[1::2, 1::2].T
    tables = {
        "before": before,
        "after": before.T,
        "includes": holds & ~holds.T,
        "is_included": holds.T & ~holds,
        "simultaneous": holds & holds.T,
    }
    settled = np.triu(sum(table.astype(int) for table in tables.values()) == 1, 1)
    return {
        (head, tail): label
        for label, table in tables.items()
        for head, tail in np.argwhere(table & settled).tolist()
    }


def scored(documents: Sequence[tuple[Record, Orders]], answers: Sequence[Orders]) -> str:
    rows = []
    for number, ((record, gold), answer) in enumerate(zip(documents, answers, strict=True)):
        places = sentences_of(question(record))
        for (head, tail), label in gold.items():
            found = answer[head, tail]
            reverse = {found, label} == {"before", "after"}
            near = places[head] == places[tail]
            rows.append((number, found == label, near, label != "before", reverse))
    numbers, *columns = np.array(rows).T
    right, near, other, reverse = (column.astype(bool) for column in columns)
    counts = np.stack([np.bincount(numbers, right), np.bincount(numbers)], axis=1)
    draws = counts[np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))]
    low, high = np.quantile(np.divide(*draws.sum(axis=1).T), [0.025, 0.975])
    return (
        f"{right.mean():.3f} of {len(right)} ({low:.2f} to {high:.2f}), "
        f"in one sentence {right[near].mean():.3f} of {near.sum()}, "
        f"across sentences {right[~near].mean():.3f} of {(~near).sum()}, "
        f"not 'before' {right[other].mean():.3f} of {other.sum()}, reversed {reverse.mean():.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pipeline")
    parser.add_argument("e3c", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--weights", nargs="+", type=float, default=[0.0, 3.0])
    args = parser.parse_args()
    documents = [read(path) for path in sorted(args.e3c.glob("*.xml"))[args.split == "test" :: 2]]
    told = [dict.fromkeys(gold, "before") for _, gold in documents]
    print(f"The order of the text: {scored(documents, told)}", flush=True)
    labeller = spacy.load(args.pipeline).get_pipe("sfda_event_order").labeller
    labeller.model.reader.memory = {}
    for weight in args.weights:
        labeller.settings = OrderSettings(cues="all", narrative_weight=weight)
        records = labeller.label([record for record, _ in documents])
        answers = [{(r.head, r.tail): r.label for r in record.relations} for record in records]
        late = sum(TIME_LIMIT in record.extra.get(CAVEATS, ()) for record in records)
        print(f"Weight {weight}: {scored(documents, answers)}, {late} at the limit", flush=True)


if __name__ == "__main__":
    main()
