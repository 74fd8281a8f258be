"""A task that gives a pair of texts one of a few labels.

A record's text is the two joined by a line break, and an instance's focus is the second.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Instance, Offsets, Record, Scores
from sfda_spacy.core.task import ModelOptions, provenance

from ..base import ClassifierTask

if TYPE_CHECKING:
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout
    from sfda_spacy.reporting.subject import Subject


def texts_of(text: str, second: Offsets) -> tuple[str, str]:
    return text[: max(0, second[0] - 1)], text[second[0] :]


class TextPairTask(ClassifierTask):
    """The answer is the record's `label`, one of `choices`. The first means "nothing to report"."""

    head = "sequence"
    choices: Sequence[str]

    def choice(self, name: str) -> str | None:
        """The choice that a corpus or a checkpoint means by this name, if any."""
        word = name.strip().casefold()
        return next((choice for choice in self.choices if choice.casefold() == word), None)

    def label_of(self, record: Record) -> str | None:
        """None for a pair without a label, which SNLI and MultiNLI write as "-"."""
        name = str(record.attributes.get("label") or "").strip()
        if name in ("", "-"):
            return None
        if choice := self.choice(name):
            return choice
        cause = f"the label is none of {', '.join(self.choices)}. Write it as one of these words."
        raise RecordError(record.place or Place("input"), cause)

    def pair(self, first: str, second: str, label: str | None = None) -> Record:
        extra = dict(zip(self.layer.texts, (first, second), strict=True))
        return Record(
            f"{first}\n{second}", extra=extra, attributes={"label": label} if label else {}
        )

    def second(self, record: Record) -> Offsets:
        """Where the second text stands. In a bare text it is the last line."""
        text, given = record.text, record.extra.get(self.layer.texts[1])
        if isinstance(given, str) and text.endswith(f"\n{given}"):
            start = len(text) - len(given)
        else:
            start = text.rstrip().rfind("\n") + 1
        if not text[:start].strip() or not text[start:].strip():
            needed = " and ".join(f"a {name}" for name in self.layer.texts)
            cause = f"the {self.name} task needs {needed}, and neither may be empty."
            raise RecordError(record.place or Place("input"), cause)
        return start, len(text)

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        return [Instance(record.text, (self.second(record),), document=document)]

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        if (label := self.label_of(record)) is None:
            return []
        [item] = self.instances(record)
        target = Scores.of(item.focus, [[name == label for name in labels]])
        return [replace(item, target=target, origin="gold")]

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        label = labels[int(instance.target.probs[0].argmax())] if instance.target else None
        record = self.pair(*texts_of(instance.context, instance.focus[0]), label)
        return replace(record, extra={**record.extra, **provenance(instance)})

    def labels(self, records: Sequence[Record]) -> list[str]:
        return list(self.choices)

    def without_labels(self, record: Record) -> Record:
        pair = self.pair(*texts_of(record.text, self.second(record)))
        return replace(pair, id=record.id, place=record.place)

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        from sfda_spacy.models.transformer import Layout

        names = [self.choice(label) for label in checkpoint.labels]
        if len(names) != len(self.choices) or set(names) != set(self.choices):
            raise SfdaError(
                f"{checkpoint.name} has the labels {', '.join(checkpoint.labels[:8])}, but the "
                f"{self.name} task has {', '.join(self.choices)}. If they mean the same, name them "
                'so under "id2label" in its config.json.'
            )
        return Layout(
            self.head,
            list(self.choices),
            [names.index(choice) for choice in self.choices],
            min(options.max_length or checkpoint.max_length, checkpoint.max_length),
            normalize=options.normalize,
            reads="pair",
        )

    def scorer(self) -> Scorer:
        from .evaluation import TextPairScorer

        return TextPairScorer(self)

    def subject(self) -> Subject:
        from .evaluation import TextPairSubject

        return TextPairSubject(self)

    def form(self) -> Form:
        from .evaluation import TextPairForm

        return TextPairForm(self)
