"""Events: which words name something that happens?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Layer, Predictor, Record, Scores
from sfda_spacy.core.task import Labeller, Wording, without_labels
from sfda_spacy.models import bio
from sfda_spacy.tasks.kinds.tagging.task import TaggingTask, respelled
from sfda_spacy.temporal import SCATE_TYPES

from .tags import EVENT, LABELS, event_target

if TYPE_CHECKING:
    from sfda_spacy.adaptation.compression.distillation import Distillation
    from sfda_spacy.adaptation.run import Run
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.models.checkpoint import Checkpoint
    from sfda_spacy.reporting.subject import Subject

_OTHER_TAGGERS = {
    "a time tagger": {*map(str.upper, SCATE_TYPES), "TIMEX", "TIMEX3", "DATE", "TIME"},
    "a tagger of names": {"PER", "PERSON", "ORG", "LOC", "GPE", "MISC", "PATIENT"},
    "a chunker": {"NP", "VP", "PP"},
}


@registry.tasks.register("events")
class EventsTask(TaggingTask):
    """Some corpora give their events classes, which the task does not ask for."""

    name = "events"
    layer = Layer(
        "events",
        "sfda_events",
        "event",
        label="EVENT",
        hint='Give them as TimeML, CoNLL or E3C files, or as "events" in each JSON line.',
    )
    wording = Wording("passages", "event", "events")
    types = (EVENT,)
    factory = rules_factory = "sfda_events"
    builtin_rules = ("sfda.events.v1",)
    formats = ("conll",)
    rank = 20

    def target(self, spans: Sequence[Annotation], length: int, labels: Sequence[str]) -> Scores:
        return event_target(spans, length, labels)

    def without_labels(self, record: Record) -> Record:
        # In some corpora the mentions are the events.
        return replace(without_labels(record), spans=None)

    def tags(self, checkpoint: Checkpoint) -> list[str]:
        labels = [f"B-{EVENT}" if t.upper() == EVENT else t for t in respelled(checkpoint.labels)]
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
        return labels

    def load_rules(self, sources: Sequence[str]) -> Any:
        from .lexicon import EventLexicon

        return EventLexicon.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> Any:
        from .lexicon import EventLexicon

        return EventLexicon(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        from .labeller import EventsLabeller

        return EventsLabeller(model, rules, model.labels if model else LABELS)

    def estimate_trust(self, model: Any, run: Run, per_group: int) -> Mapping[str, float]:
        from .training import events_trust

        return events_trust(model, run)

    def form(self) -> Form:
        from .evaluation import EventsForm

        return EventsForm(self)

    def subject(self) -> Subject:
        from .evaluation import EventsSubject

        return EventsSubject(self)

    def distillation(self) -> Distillation:
        from .training import EventsDistillation

        return EventsDistillation()


registry.rules.register("sfda.events.v1", func=lambda: Path(__file__).with_name("rules"))
