"""One name has one type: pseudo-labels that agree across the corpus, and a gazetteer of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import yaml

from sfda_spacy.core.records import Annotation, Record

from .gazetteer import Gazetteer

_HEADER = """\
# The names that were found repeatedly, and mostly with one type. They come from your text, so keep
# this file as private as the text. The pipeline does not hold them. To make it use them, correct
# the lists, move what is no name to `never`, and adapt with --component.rules '["THIS FILE"]'.
"""


def induce_names(records: Sequence[Record], min_count: int, min_share: float) -> dict[str, str]:
    """The type of each name that has `min_share` of its votes, the commonest names first.

    Each place where the name stands votes once: for the type that was found there, by its score.
    """
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    finds: Counter[str] = Counter()
    for record in records:
        for entity in record.layers["entities"]:
            name = _name(record.text, entity)
            finds[name] += 1
            votes[name][entity.label] += entity.score or 0
    best = {
        name: votes[name].most_common(1)[0][0]
        for name, count in finds.most_common()
        if count >= min_count and len(name) > 1
    }
    places, candidates = Counter(finds), gazetteer_of(best)
    for record in records:
        found = record.layers["entities"]
        for match in candidates.find(record.text):
            if not any(item.start < match.end and match.start < item.end for item in found):
                places[_name(record.text, match)] += 1
    return {n: label for n, label in best.items() if votes[n][label] >= min_share * places[n]}


def gazetteer_of(names: Mapping[str, str]) -> Gazetteer:
    return Gazetteer([("The induced gazetteer", {"names": _by_type(names)})])


def made_consistent(record: Record, gazetteer: Gazetteer) -> Record:
    joined = gazetteer.join(record.text, record.layers["entities"])
    return record.with_layer("entities", (replace(item, score=None) for item in joined))


def gazetteer_file(names: Mapping[str, str]) -> str:
    data = {"version": 1, "names": _by_type(names), "never": []}
    return _HEADER + yaml.safe_dump(data, allow_unicode=True, sort_keys=False)


def _name(text: str, span: Annotation) -> str:
    return " ".join(text[span.start : span.end].split())


def _by_type(names: Mapping[str, str]) -> dict[str, list[str]]:
    labels = sorted(set(names.values()))
    return {label: [name for name, own in names.items() if own == label] for label in labels}
