"""A task that finds labelled spans in bare text, with BIO tags."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.passages import passage_instances
from sfda_spacy.core.records import Annotation, Instance, Predictor, Record, Scores
from sfda_spacy.core.task import Labeller, ModelOptions, provenance
from sfda_spacy.models import bio
from sfda_spacy.rules.induced import blended

from ..base import ClassifierTask

if TYPE_CHECKING:
    from sfda_spacy.adaptation.run import Run
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout
    from sfda_spacy.reporting.subject import Subject

# Other ways to write B-PER: B_PER, b-PER and B.PER; PER-B and PER_B.
_SPELLINGS = (
    re.compile(r"(?P<place>[BILUESbilues])[-_.:](?P<type>.+)"),
    re.compile(r"(?P<type>.+)[-_.:](?P<place>[BILUESbilues])"),
)


class TaggingTask(ClassifierTask):
    """`types` always get a tag, so that adaptation can teach those that the source data lacks."""

    head = "token"
    types: Sequence[str] = ()

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        return passage_instances(record, document)

    def target(self, spans: Sequence[Annotation], length: int, labels: Sequence[str]) -> Scores:
        return bio.encode(spans, length, labels)

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        if (spans := record.layers.get(self.layer.name)) is None:
            return []
        return [
            replace(item, target=self.target(inside, len(item.context), labels), origin="gold")
            for item, inside in annotated_passages(record, spans)
        ]

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        extra = provenance(instance)
        spans = (
            replace(s, label=self.layer.label or s.label, score=instance.confidence, extra=extra)
            for s in (bio.decode(instance.target, labels) if instance.target else ())
        )
        return Record(instance.context, extra=extra).with_layer(self.layer.name, spans)

    def labels(self, records: Sequence[Record]) -> list[str]:
        spans = (span for record in records for span in record.layers.get(self.layer.name, ()))
        seen = {self.layer.label or span.label for span in spans}
        return bio.tags_for([*self.types, *sorted(seen - set(self.types))])

    def tags(self, checkpoint: Checkpoint) -> list[str]:
        """A checkpoint's labels as BIO tags, unless they do not fit."""
        labels = respelled(checkpoint.labels)
        tags = [label for label in labels if label != bio.OUTSIDE]
        if len(tags) == len(labels) or not all(tag[:2] in ("B-", "I-") for tag in tags):
            raise SfdaError(
                f"{checkpoint.name} has labels such as {', '.join(labels[:3])}, but a {self.name} "
                "tagger has O, B-TYPE and I-TYPE. Name them under id2label in its config.json."
            )
        return labels

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        from sfda_spacy.models.transformer import Layout

        tags = self.tags(checkpoint)
        longest = min(options.max_length or checkpoint.max_length, checkpoint.max_length)
        return Layout(self.head, tags, list(range(len(tags))), longest, normalize=options.normalize)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:

        labels = model.labels if model else bio.tags_for(self.types)
        return TagLabeller(model, rules, labels, self.layer.name)

    def induce(
        self, instances: Sequence[Instance], models: Sequence[Predictor], allowed: Collection[str]
    ) -> Any:
        from sfda_spacy.adaptation.induction.words import induce_words

        return induce_words(instances, models, allowed)

    def induced_from_data(
        self, data: Mapping[str, Any], labels: Sequence[str], name: str = "The induced rules"
    ) -> Any:
        from sfda_spacy.rules.induced.words import InducedWords

        return InducedWords.from_data(data, labels, name)

    def probes(self, run: Run, labels: Sequence[str]) -> list[Instance]:
        """From `probes` in the task's `templates.yml`, if it has one."""
        from sfda_spacy.evaluation.stress.examples import fill, read_wording

        path, random = self.folder / "templates.yml", Random(run.seed)
        templates = read_wording(path)["probes"] if path.is_file() else []
        return [
            Instance(item.text, target=self.target(spans, len(item.text), labels), origin="probe")
            for item in (fill(template, random) for template in templates * 8)
            for spans in [[Annotation(*mark) for mark in item.marks]]
        ]

    def scorer(self) -> Scorer:
        from .evaluation import SpanScorer

        return SpanScorer(self)

    def subject(self) -> Subject:
        from sfda_spacy.reporting.subject import Subject

        return Subject(self)

    def form(self) -> Form:
        from .evaluation import MarkupForm

        return MarkupForm(self)


def respelled(labels: Sequence[str]) -> list[str]:
    """Tags in the spelling B-PER. Bare types, such as VITAMIN_B or E_COLI, stay as they are."""
    for spelling in _SPELLINGS:
        parts = {label: found for label in labels if (found := spelling.fullmatch(label))}
        tags = {
            label: f"{found['place'].upper()}-{found['type']}" for label, found in parts.items()
        }
        # It takes a tag for the inside of a span to show that the letter is no part of the type.
        if any(tag.startswith("I-") for tag in tags.values()):
            return [tags.get(label, label) for label in labels]
    return list(labels)


def annotated_passages(
    record: Record, annotations: Sequence[Annotation]
) -> Iterator[tuple[Instance, list[Annotation]]]:
    """Each passage, with the parts of `annotations` that lie in it, on its own offsets."""
    pieces = [
        (start, end, item.label)
        for item in annotations
        for start, end in item.fragments or [(item.start, item.end)]
    ]
    starts, ends = (np.array([piece[side] for piece in pieces]) for side in (0, 1))
    for instance in passage_instances(record):
        offset, length = instance.offset, len(instance.context)
        touching = np.flatnonzero((starts < offset + length) & (ends > offset))
        inside = [
            Annotation(max(0, start - offset), min(length, end - offset), label)
            for start, end, label in (pieces[index] for index in touching)
        ]
        yield instance, inside


@dataclass
class TagLabeller:
    """For a task without rules."""

    model: Any
    rules: Any
    labels: Sequence[str]
    layer: str
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.0
    induced: Any = None

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return blended(self.model, self.induced).predict(instances)

    def label(self, records: Sequence[Record]) -> list[Record]:
        return [
            record.with_layer(self.layer, (s for s in spans if (s.score or 0) >= self.threshold))
            for record, spans in zip(
                records, tagged_spans(blended(self.model, self.induced), records), strict=True
            )
        ]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return ["none"] * len(instances)


def tagged_spans(model: Any, records: Sequence[Record]) -> list[list[Annotation]]:
    """What the model tags in each record, read in one batch."""
    found: list[list[Annotation]] = [[] for _ in records]
    instances = [item for n, record in enumerate(records) for item in passage_instances(record, n)]
    for instance, scores in zip(instances, model.predict(instances), strict=True):
        found[instance.document or 0] += bio.decode(scores, model.labels, instance.offset)
    return found
