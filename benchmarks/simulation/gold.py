"""Gold labels in the place of a person."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.evaluation.audit import field_of, items_of, tagged, with_tagged


def split(records: Sequence[Record], seed: int) -> tuple[list[Record], list[Record]]:
    """Two halves that share no document and no text."""
    first_ids: dict[str, str] = {}
    texts = [dedup_key(record.text) for record in records]
    names = [first_ids.setdefault(t, r.id or t) for t, r in zip(texts, records, strict=True)]
    documents = list(dict.fromkeys(names))
    if len(documents) < 2:
        raise SfdaError("A simulation needs two documents: one to offer, and one to score on.")
    offered = set(Random(seed).sample(documents, len(documents) // 2))
    halves: tuple[list[Record], list[Record]] = [], []
    for name, record in zip(names, records, strict=True):
        halves[name not in offered].append(record)
    return halves


def fill_in(sheet: Path, task: str, gold: Sequence[Record]) -> str:
    """The lines of a JSONL sheet, with the labels that `gold` has for them."""
    job = get_task(task)
    records = list(gold)
    if not job.layer.given:
        records = [with_tagged(task, r, _in_pieces(tagged(task, r))) for r in records]
    items = items_of(task, [job.instances(record) for record in records], records)
    known = {(i.text, *((s.start, s.end) for s in i.spans or ())): i for i in reversed(items)}
    lines = []
    for row in map(json.loads, sheet.read_text(encoding="utf-8").splitlines()):
        item = known[row["text"], *((s["start"], s["end"]) for s in row.get("spans", ()))]
        if item.spans:
            negated = item.spans[0].negated
            row["spans"][0]["negated"] = "unsure" if negated is None else negated
        else:
            found = tagged(task, item)
            row[field_of(task)] = [
                {"start": e.start, "end": e.end, "label": e.label} for e in found
            ]
        lines.append(json.dumps(row) + "\n")
    return "".join(lines)


def _in_pieces(entities: Sequence[Annotation]) -> tuple[Annotation, ...]:
    return tuple(
        Annotation(start, end, entity.label)
        for entity in entities
        for start, end in entity.fragments or [(entity.start, entity.end)]
    )
