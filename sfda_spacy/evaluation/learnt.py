"""Which labelled rows a pipeline learnt from, as salted hashes, so that it is not scored on them.

A row is its passage and mention in the note of its id. The same sentence in another note is another
row. Where either side has no id, the passage and the mention alone decide.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import Task

# The key in a pipeline's meta. It lists its own fingerprints, and those of what it was made from.
LEARNT = "sfda_learnt"
_NO_ID, _SOME_ID = "\0none", "\0some"


def fingerprints(task: str, rows: Iterable[tuple[str | None, Instance]]) -> dict[str, str]:
    """The salt is made from all the rows, so that the same run writes the same pipeline."""
    texts = sorted(
        _text(note, instance)
        for id, instance in rows
        for note in ([id, _SOME_ID] if id else [None])
    )
    salt = hashlib.sha256("".join(texts).encode()).hexdigest()[:32]
    return {"task": task, "salt": salt, "rows": " ".join(sorted({_hash(salt, t) for t in texts}))}


@dataclass(frozen=True)
class Learnt:
    """The hashes of some pipelines, by their task and salt."""

    hashes: Mapping[tuple[str, str], frozenset[str]]

    @classmethod
    def of(cls, metas: Iterable[Mapping[str, Any]]) -> Learnt:
        stored = (one for meta in metas for one in meta.get(LEARNT, ()))
        return cls({(one["task"], one["salt"]): frozenset(one["rows"].split()) for one in stored})

    def has(self, id: str | None, instance: Instance) -> bool:
        texts = _text(id or _SOME_ID, instance), _text(None, instance)
        return any(_hash(salt, t) in rows for (_, salt), rows in self.hashes.items() for t in texts)

    def left_out(self, task: Task, records: Sequence[Record]) -> tuple[list[Record], int]:
        """The records without what was learnt, and how many mentions, or else records, that was."""
        if not any(name == task.name or task.takes_mentions for name, _ in self.hashes):
            return list(records), 0
        kept, count = [], 0
        for record in records:
            seen = [self.has(record.id, instance) for instance in task.instances(record)]
            if not any(seen):
                kept.append(record)
            elif task.takes_mentions:
                spans = [
                    s for s, is_seen in zip(record.spans or (), seen, strict=True) if not is_seen
                ]
                kept += [record.with_layer("spans", spans)] if spans else []
            count += sum(seen) if task.takes_mentions else any(seen)
        return kept, count


def _text(id: str | None, instance: Instance) -> str:
    """Spreadsheets change white space, and drop the zeros before a number."""
    focus = [[len(dedup_key(instance.context[:at])) for at in span] for span in instance.focus]
    return ascii([(id or _NO_ID).lstrip("0"), dedup_key(instance.context), focus])


def _hash(salt: str, text: str) -> str:
    return hashlib.sha256((salt + text).encode()).hexdigest()[:12]
