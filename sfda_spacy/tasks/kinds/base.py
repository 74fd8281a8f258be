"""What tasks share whose model is a Hugging Face classifier."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Offsets, Record
from sfda_spacy.core.task import ModelOptions, Task

if TYPE_CHECKING:
    from sfda_spacy.adaptation.compression.distillation import Distillation
    from sfda_spacy.adaptation.training.source import SourceTraining
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout


class ClassifierTask(Task):
    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        """How to use a classifier for this task. Refuses one whose labels do not fit."""
        raise NotImplementedError

    def open_model(self, name: str, options: ModelOptions) -> Any:
        from sfda_spacy.models.checkpoint import open_classifier
        from sfda_spacy.models.transformer import Transformer

        checkpoint = open_classifier(name, self.head)
        return Transformer(checkpoint, self.layout(checkpoint, options))

    def source_training(self) -> SourceTraining:
        from sfda_spacy.adaptation.training.source import SourceTraining

        return SourceTraining(self)

    def distillation(self) -> Distillation:
        from sfda_spacy.adaptation.compression.distillation import Distillation

        return Distillation()


def rebuild_outputs(
    module: Any, layer: Any, labels: Sequence[str], rows: Sequence[int], shifts: Sequence[float]
) -> None:
    """Give a classifier's output `layer` new labels, each an old row with its logit shifted."""
    from torch.nn import Parameter

    layer.weight = Parameter(layer.weight.detach()[list(rows)])
    if layer.bias is not None:
        layer.bias = Parameter(layer.bias.detach()[list(rows)] + layer.bias.new_tensor(shifts))
    layer.out_features = module.num_labels = len(labels)
    module.config.id2label = dict(enumerate(labels))
    module.config.label2id = {label: index for index, label in enumerate(labels)}


class MentionTask(ClassifierTask):
    """How a label stands on a span. Scorers and sheets need no more of an `AttributeTask`."""

    attribute: str
    choices: Sequence[str]

    def label_of(self, span: Annotation) -> str | None:
        """None for a span without an answer."""
        if (label := span.attributes.get(self.attribute)) is None:
            return None
        for choice in self.choices:
            if choice.casefold() == str(label).strip().casefold():
                return choice
        raise SfdaError(f'A span\'s "{self.attribute}" is none of {", ".join(self.choices)}.')

    def with_label(
        self, span: Annotation, label: str, confidence: float | None = None
    ) -> Annotation:
        return replace(span, score=confidence).with_attributes(**{self.attribute: label})

    def confidence(self, span: Annotation) -> float:
        """The probability of the label that the span has."""
        return span.score or 0.0


def texts_of(text: str, second: Offsets) -> tuple[str, str]:
    return text[: max(0, second[0] - 1)], text[second[0] :]


class PairTask(ClassifierTask):
    """How two texts and a label stand in a record. Scorers and sheets need no more."""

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
