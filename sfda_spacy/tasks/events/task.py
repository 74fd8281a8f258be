"""Events: which words name something that happens?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Layer, Predictor, Record
from sfda_spacy.core.task import Labeller, ModelOptions, provenance
from sfda_spacy.models import bio
from sfda_spacy.tasks.kinds.tagging.task import annotated_passages, passage_instances
from sfda_spacy.tasks.time.labeller import SCATE_TYPES

from .labeller import EventsLabeller
from .rules import EventLexicon
from .tags import EVENT, LABELS, event_target

if TYPE_CHECKING:
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.models.transformer import Layout

_OTHER_TAGGERS = {
    "a time tagger": {*map(str.upper, SCATE_TYPES), "TIMEX", "TIMEX3", "DATE", "TIME"},
    "a tagger of names": {"PER", "PERSON", "ORG", "LOC", "GPE", "MISC", "PATIENT"},
    "a chunker": {"NP", "VP", "PP"},
}


@registry.tasks.register("events")
class EventsTask:
    name = "events"
    layer = Layer(
        "events",
        "sfda_events",
        "event",
        label="EVENT",
        hint='Give them as TimeML, CoNLL or E3C files, or as "events" in each JSON line.',
    )
    head = "token"
    checkpoint = ""
    factory = "sfda_events"
    rules_factory = factory

    def instances(self, record: Record, document: int | None = None) -> list[Instance]:
        return passage_instances(record, document)

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        if record.events is None:
            return []
        return [
            replace(item, target=event_target(events, len(item.context), labels), origin="gold")
            for item, events in annotated_passages(record, record.events)
        ]

    def record(self, instance: Instance, labels: Sequence[str]) -> Record:
        found = bio.decode(instance.target, labels) if instance.target else []
        extra = provenance(instance)
        events = (replace(e, label=EVENT, score=instance.confidence, extra=extra) for e in found)
        return Record(instance.context, events=tuple(events), extra=extra)

    def labels(self, records: Sequence[Record]) -> list[str]:
        return list(LABELS)

    def layout(self, checkpoint: Checkpoint, options: ModelOptions) -> Layout:
        from sfda_spacy.models.transformer import Layout

        labels = [f"B-{EVENT}" if tag.upper() == EVENT else tag for tag in checkpoint.labels]
        tags = [label for label in labels if label != bio.OUTSIDE]
        found = f"{checkpoint.name} has labels such as {', '.join(checkpoint.labels[:3])}"
        if not 0 < len(tags) < len(labels) or not all(tag[:2] in ("B-", "I-") for tag in tags):
            raise SfdaError(
                f"{found}, but an event tagger has O and EVENT, or O, B-TYPE and I-TYPE. "
                "Name them under id2label in its config.json."
            )
        for other, types in _OTHER_TAGGERS.items():
            if foreign := [tag for tag in tags if tag[2:].upper() in types]:
                raise SfdaError(
                    f"{checkpoint.name} has the label {foreign[0]}, so it is {other} and not an "
                    "event tagger. Pass a checkpoint such as `sfda train events` writes."
                )
        if not any(tag.startswith("B-") for tag in tags):
            labels = [label.replace("I-", "B-", 1) for label in labels]
        longest = min(options.max_length or checkpoint.max_length, checkpoint.max_length)
        columns = list(range(len(labels)))
        return Layout(self.head, labels, columns, longest, normalize=options.normalize)

    def load_rules(self, sources: Sequence[str]) -> EventLexicon:
        return EventLexicon.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> EventLexicon:
        return EventLexicon(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        return EventsLabeller(model, rules, model.labels if model else LABELS)


registry.rules.register("sfda.events.v1", func=lambda: Path(__file__).with_name("rules"))
