"""Rows that a person labelled, as salted hashes, so that each keeps the answer that it was given.

A row is a mention with the text around it. The same sentence under another heading is another row.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from itertools import compress

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Instance
from sfda_spacy.core.text import sentence_around

from ..loading import place_of
from .flags import Table
from .schema import LabelledEntry

_CHARACTERS_AROUND = 200


class LabelledRows:
    def __init__(self, entries: Sequence[LabelledEntry], flags: Sequence[str]) -> None:
        self._answers: dict[str, dict[str, dict[int, bool]]] = defaultdict(dict)
        for entry in entries:
            answer = {flags.index(flag): flag in entry.has for flag in (*entry.lacks, *entry.has)}
            self._answers[entry.salt] |= dict.fromkeys(entry.rows.split(), answer)

    def overrule(self, probs: Table, instances: Sequence[Instance], notes: Sequence[str]) -> None:
        """Write the labels into `probs`. Those of a later run stand above those of an earlier."""
        for salt, answers in self._answers.items():
            for row, instance, note in zip(probs, instances, notes, strict=True):
                for text in _forms(instance, note):
                    for column, value in answers.get(_hash(salt, text), {}).items():
                        row[column] = value


def labelled_entries(
    instances: Sequence[Instance], notes: Sequence[str], truth: Table, flags: Sequence[str]
) -> list[LabelledEntry]:
    """`truth` is NaN for a flag that a label leaves open. The same rows give the same salt."""
    texts = [_forms(instance, note)[-1] for instance, note in zip(instances, notes, strict=True)]
    salt = _hash("", "".join(sorted(texts)))
    hashes = defaultdict(list)
    for text, row in dict(zip(texts, truth, strict=True)).items():
        has, lacks = (tuple(compress(flags, row == value)) for value in (1, 0))
        hashes[has, lacks].append(_hash(salt, text))
    return [
        LabelledEntry(has=list(has), lacks=list(lacks), salt=salt, rows=" ".join(sorted(rows)))
        for (has, lacks), rows in sorted(hashes.items())
    ]


def check_flags(name: str, entries: Sequence[LabelledEntry], known: Sequence[str]) -> None:
    for index, entry in enumerate(entries):
        for flag in sorted({*entry.has, *entry.lacks} - set(known)):
            place = place_of(name, "labelled", index)
            raise SfdaError(f'{place}: unknown flag "{flag}". {suggest(flag, known)}')


def _forms(instance: Instance, note: str) -> list[str]:
    """The row in its sentence, as it is labelled without its note, and last the row in its note."""
    text, (start, end) = instance.context, instance.focus[0]
    left, right = sentence_around(text, start)
    in_note = _surrounded(note, instance.offset + start, instance.offset + end)
    # A sentence that is the term alone would match wherever a list has that term.
    if not any(map(str.isalpha, text[left:start] + text[end:right])):
        return [in_note]
    return [_surrounded(text[left : max(right, end)], start - left, end - left), in_note]


def _surrounded(text: str, start: int, end: int) -> str:
    """Spreadsheets and exports change white space, so it counts towards no distance."""
    margin = 4 * _CHARACTERS_AROUND
    before = dedup_key(text[max(0, start - margin) : start])[-_CHARACTERS_AROUND:]
    after = dedup_key(text[end : end + margin])[:_CHARACTERS_AROUND]
    return ascii([before, dedup_key(text[start:end]), after])


def _hash(salt: str, text: str) -> str:
    return sha256((salt + text).encode()).hexdigest()[:16]
