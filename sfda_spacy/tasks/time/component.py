"""`sfda_time`, `sfda_time_lexicon` and `sfda_time_cues`, and their answers in each format."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example

from sfda_spacy.core.docs import (
    DATE,
    ENTS,
    EVENTS,
    MENTIONS,
    TIME_CUES,
    TIMES,
    add_extensions,
    bare_record,
    extension_key,
    mentions_in,
)
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.saving import Discreet
from sfda_spacy.tasks.kinds.tagging.component import Tagger
from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.lexicon import hints_for
from sfda_spacy.temporal.scate import scate_properties
from sfda_spacy.temporal.values.vocabulary import DEFAULT_HINTS, Hints


class Time(Tagger):
    """Finds SCATE time entities.

    Sets `doc.spans["sfda_times"]`, with one score a span in the group's `attrs["scores"]`:

        spacy.load("time-out/model")("Seen twice since May 2019.").spans["sfda_times"]
    """

    task_name = "time"


class TimeCues(Discreet):
    """Groups time entities into expressions, dates them, and links them to events and mentions.

    Reads `doc.spans["sfda_times"]` and the day or minute of writing in `doc._.sfda_date`. Sets
    `doc._.sfda_time_cues`, a list of plain dicts:

        nlp.add_pipe("sfda_time_lexicon")
        nlp.add_pipe("sfda_time_cues")
        doc = nlp.make_doc("She fell 3 days ago.")
        doc._.sfda_date = "2019-03-13"
        nlp(doc)._.sfda_time_cues[0]["start"]  # "2019-03-10"
    """

    labels = ()
    factory_name = ""
    scorer: Callable[..., dict[str, Any]] | None = None

    def __init__(self, nlp: Language, name: str, day_first: bool) -> None:
        self.nlp = nlp
        self.name = name
        self.day_first = day_first
        add_extensions(Doc, dict.fromkeys((DATE, TIME_CUES)))

    def __call__(self, doc: Doc) -> Doc:
        doc.user_data[extension_key(TIME_CUES)] = self.predict(doc)
        return doc

    def predict(self, doc: Doc) -> list[dict[str, Any]]:
        record = replace(
            bare_record(doc),
            spans=_annotations(mentions_in(doc, (ENTS, MENTIONS))),
            times=_annotations(doc.spans[TIMES]) if TIMES in doc.spans else None,
            events=_annotations(doc.spans.get(EVENTS, ())),
        )
        return self._cues(record)

    def label(self, records: Sequence[Record]) -> list[Record]:
        return [replace(r, extra={**r.extra, TIME_CUES: self._cues(r)}) for r in records]

    def collect(self, doc: Doc, record: Record) -> Record:
        cues = doc.user_data.get(extension_key(TIME_CUES))
        return record if cues is None else replace(record, extra={**record.extra, TIME_CUES: cues})

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return self.scorer(examples, component=self) if self.scorer else {}

    def _cues(self, record: Record) -> list[dict[str, Any]]:
        if record.times is None:
            raise SfdaError(
                f'{self.name}: the document has no doc.spans["{TIMES}"]. '
                "Add sfda_time or sfda_time_lexicon before this component."
            )
        cues = Cues.of(record, self.day_first, hints_of(self.nlp))
        return cues.to_dicts(record.events or (), record.spans or ())

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        add_extensions(Doc, dict.fromkeys((DATE, TIME_CUES)))


def hints_of(nlp: Language) -> Hints:
    """Those of the rules that find the pipeline's time entities."""
    lexicons = [pipe.labeller.rules for _, pipe in nlp.pipeline if isinstance(pipe, Time)]
    return hints_for(lexicons[-1] if lexicons else None)


def has_cues(nlp: Language) -> bool:
    """A disabled component counts: whoever disabled it wants no values."""
    return any(isinstance(pipe, TimeCues) for _, pipe in nlp.components)


def score_cues(examples: Iterable[Example], *, component: TimeCues) -> dict[str, Any]:
    """A cue is right if it has every key of one in the reference's `doc._.sfda_time_cues`."""
    counts, key = PRFScore(), extension_key(TIME_CUES)
    for example in examples:
        if (gold := example.reference.user_data.get(key)) is not None:
            found = example.predicted.user_data.get(key, ())
            right = sum(any(cue.items() <= one.items() for one in found) for cue in gold)
            counts += PRFScore(tp=right, fp=len(found) - right, fn=len(gold) - right)
    scores = {"p": counts.precision, "r": counts.recall, "f": counts.fscore}
    return {f"{component.factory_name}_{k}": v if len(counts) else None for k, v in scores.items()}


def _annotations(spans: Iterable[Span]) -> tuple[Annotation, ...]:
    return tuple(Annotation(span.start_char, span.end_char, span.label_) for span in spans)


LAYER = "time_expressions"
# A span's own `start` and `end` are its offsets.
_NAMES = {"value": "value", "start": "earliest", "end": "latest"} | {
    name: name for name in ("length", "times", "every", "offset", "anchor", "approximate")
}
# The first two hold the cues as they are, and the others have no room for a second layer.
_UNCHANGED = ("jsonl", "spacy", "conll", "anafora-spans")


def shaped(record: Record, format: str, keeps_cues: bool, hints: Hints = DEFAULT_HINTS) -> Record:
    """With `keeps_cues`, a table also has the whole list as JSON in a record's first row."""
    cues = record.extra.get(TIME_CUES)
    if cues is None or record.times is None or format in _UNCHANGED:
        return record
    if not keeps_cues:
        record = replace(record, extra={k: v for k, v in record.extra.items() if k != TIME_CUES})
    found = [
        Annotation(cue["start_char"], cue["end_char"], cue["type"], attributes=_values(cue))
        for cue in cues
    ]
    if format == "anafora":
        record = _linked(record, hints)
    return record.with_layer(LAYER, found or None)


def _values(cue: Mapping[str, Any]) -> dict[str, Any]:
    return {name: cue[key] for key, name in _NAMES.items() if cue.get(key) is not None}


def _linked(record: Record, hints: Hints) -> Record:
    entities = record.times or ()
    found = zip(entities, scate_properties(Cues.of(record, hints=hints), entities), strict=True)
    return record.with_layer("times", (one.with_attributes(properties=p) for one, p in found))
