"""A task that gives a pair of texts one of a few labels.

A record's text is the two joined by a line break, and an instance's focus is the second.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Record, Scores
from sfda_spacy.core.task import ModelOptions, provenance

from ..base import PairTask, texts_of

if TYPE_CHECKING:
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout
    from sfda_spacy.reporting.subject import Subject


class TextPairTask(PairTask):
    """The answer is the record's `label`, one of `choices`. The first means "nothing to report"."""

    head = "sequence"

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
