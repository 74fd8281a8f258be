"""Setting documents aside, so that agreement is measured on text that was not fitted on."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from sfda_spacy.adaptation.compression.methods import FEWEST_INSTANCES
from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import Task
from sfda_spacy.core.text import sentences

_HELD_OUT_SHARE, _TUNING_SHARE = 0.2, 0.15
# The original model has to read all of this.
_HELD_OUT_CHARACTERS = 200_000
_FEWEST_DOCUMENTS = 5
_LONGEST_PART = 5000


@dataclass(frozen=True)
class Split:
    """Instances to fit on, in random order, and two sets of records with none of their contexts.

    A student's settings are chosen on `tuning`, so that `held_out` measures them fairly.
    """

    fitted: list[Instance]
    held_out: list[Record]
    tuning: list[Record] = field(default_factory=list)


def split(task: Task, records: Sequence[Record], seed: int, tunes: bool = False) -> Split:
    """Records with one text are one document. Of very few documents, sentences are set aside."""
    random = Random(seed)
    texts = [dedup_key(record.text) for record in records]
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    few = len(numbers) < _FEWEST_DOCUMENTS
    groups: dict[str, list[tuple[Record, list[Instance]]]] = {}
    for record, text in zip(records, texts, strict=True):
        for part in _parts(record, 0 if few else _LONGEST_PART):
            if instances := task.instances(part, numbers[text]):
                name = dedup_key(part.text) if few else text
                groups.setdefault(name, []).append((part, instances))
    order = random.sample(list(groups.values()), len(groups))
    seen: set[str] = set()
    documents = len(order)

    def set_aside(wanted: int) -> list[Record]:
        taken, room = [], _HELD_OUT_CHARACTERS
        while wanted and room > 0 and order:
            wanted -= 1
            for part, instances in order.pop():
                if room > 0:
                    taken.append(part)
                    seen.update(dedup_key(item.context) for item in instances)
                    room -= sum(len(item.context) for item in instances)
        return taken

    held_out = set_aside(max(1, round(_HELD_OUT_SHARE * documents)))
    tuning = set_aside(int(_TUNING_SHARE * documents) if tunes else 0)
    rest = (item for group in order for _, instances in group for item in instances)
    fitted = list({item.key: item for item in rest if dedup_key(item.context) not in seen}.values())
    if tuning and len(fitted) < FEWEST_INSTANCES:
        return split(task, records, seed)
    random.shuffle(fitted)
    return Split(fitted, held_out, tuning)


def _parts(record: Record, longest: int) -> Iterator[Record]:
    """A record cut between sentences. A mention that crosses a cut is left out."""
    if record.excerpt or len(record.text) <= longest:
        yield record
        return
    cuts = [0]
    for start, end in sentences(record.text)[1:]:
        if end - cuts[-1] > longest:
            cuts.append(start)
    spans: list[list[Annotation]] = [[] for _ in cuts]
    cuts.append(len(record.text))
    for span in record.spans or ():
        part = bisect_right(cuts, span.start, hi=len(spans)) - 1
        if span.end <= cuts[part + 1]:
            start, end = span.start - cuts[part], span.end - cuts[part]
            spans[part].append(replace(span, start=start, end=end, fragments=()))
    for start, end, inside in zip(cuts, cuts[1:], spans, strict=False):
        kept = max([len(record.text[start:end].rstrip()), *(span.end for span in inside)])
        yield Record(record.text[start : start + kept], spans=tuple(inside))
