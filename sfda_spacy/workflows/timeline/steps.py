"""The chain of `timeline`: times, events, their status, and then their order."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from sfda_spacy.context.flags import FLAGS
from sfda_spacy.core.docs import EVENTS, TIME_CUES, doc_of
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.pipelines import bounded_vocab
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import Labeller, declared_layers
from sfda_spacy.inference import Sources, Step, each
from sfda_spacy.temporal.anchors import dated_relations
from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.lexicon import hints_for
from sfda_spacy.temporal.values.vocabulary import Hints
from sfda_spacy.terms.mentions import term_mentions

from .rows import without_noise

if TYPE_CHECKING:
    from spacy.language import Language

MOST_EVENTS = 2000


def steps(sources: Sources, day_first: bool, narrative_weight: float) -> list[Step]:
    """A record's `events` stay None where nothing says what they are."""
    for nlp in sources.pipelines.values():
        day_first |= any(nlp.get_pipe_config(name).get("day_first") for name in _own_pipes(nlp))
    if order := orderer(sources):
        # A timeline must not contradict itself, or the dates that it shows.
        wanted = {"solver": True, "cues": "all", "day_first": day_first}
        order.settings = replace(order.settings, **wanted, narrative_weight=narrative_weight)
    time = sources.labeller("time")
    judges = ["assertion"]
    if sources.components.get("negation") or not (sources.judges or sources.has_clinical):
        judges.append("negation")
    return [
        each(lambda record: record.with_layer("relations", None)),
        time.label,
        _events(sources),
        partial(_with_status, list(map(sources.judge, judges))),
        sources.values("events"),
        sources.unknown(),
        each(partial(_ordered, order and order.labeller, day_first, hints_for(time.rules))),
    ]


def orderer(sources: Sources) -> Any:
    """The component that relates events, or None if dates alone order them."""
    return next((one for one in sources.components.values() if one.task.layer.links), None)


def built_in(sources: Sources) -> list[str]:
    """The tasks for which rules stand in, though the user did not ask for `clinical`."""
    tasks = [] if sources.judges else ["negation"]
    tasks += [] if sources.components.get("time") else ["time"]
    return [] if sources.has_clinical else tasks


def _events(sources: Sources) -> Step:
    """An events pipeline's, or the terms, or the input's own, or what other components find."""
    matcher = sources.matcher
    if owner := sources.owners.get("events"):
        if matcher:
            raise SfdaError(f"{owner} finds events, and so does --terms. Pass only one.")
        label = sources.labeller("events").label
        return lambda records: [r.with_layer("events", without_noise(r)) for r in label(records)]
    if matcher:
        return each(lambda record: record.with_layer("events", term_mentions(matcher, record.text)))
    finders = [n for n in sources.pipelines.values() if len(_own_pipes(n)) < len(n.pipe_names)]
    # `clinical` makes a timeline of bare notes, so it has to find their events.
    rules = sources.labeller("events") if sources.has_clinical else None

    def with_events(record: Record) -> Record:
        if record.events is not None:
            return record
        if record.spans is None and not finders:
            events = without_noise(rules.label([record])[0], rules.rules) if rules else None
            return record.with_layer("events", events)
        found = record.spans
        if found is None:
            found = tuple(item for nlp in finders for item in _found_by(nlp, record))
        places = {(item.start, item.end): item.label for item in found}
        return record.with_layer("events", (Annotation(*at, places[at]) for at in sorted(places)))

    return each(with_events)


def _with_status(judges: list[Step], records: list[Record]) -> list[Record]:
    asked = [record.with_layer("spans", record.events or ()) for record in records]
    return [
        record.with_layer(
            "events", record.events and map(_judged, record.events, *(a.spans for a in answers))
        )
        for record, *answers in zip(records, *(judge(asked) for judge in judges), strict=True)
    ]


def _judged(event: Annotation, status: Annotation, denial: Annotation | None = None) -> Annotation:
    """A negation component has the last word on negation. Other flags are kept where set."""
    flags = {flag: status.attributes.get(flag) or None for flag in FLAGS}
    last = denial or status
    if denial and denial.score is not None:
        event = replace(event, extra={**event.extra, "negation_score": denial.score})
    return event.with_attributes(**flags | {"negated": bool(last.negated), "cue": last.cue})


def _ordered(model: Labeller | None, day_first: bool, hints: Hints, record: Record) -> Record:
    """Add the time cues and the relations."""
    events, times = record.events or (), record.times or ()
    if len(events) > MOST_EVENTS:
        raise RecordError(
            record.place or Place("input"),
            f"it has {len(events):,} events, and a timeline holds at most {MOST_EVENTS:,}. "
            "Cut it into parts.",
        )
    cues = Cues.of(record, day_first, hints).to_dicts(events, record.spans or ())
    asked = replace(record.with_layer("events", events), extra={**record.extra, TIME_CUES: cues})
    if model:
        return model.label([asked])[0].with_layer("events", record.events)
    relations = dated_relations(
        record.text, events, times, record.written, day_first, doubtful=True, hints=hints
    )
    return asked.with_layer("relations", relations).with_layer("events", record.events)


def _own_pipes(nlp: Language) -> list[str]:
    return [name for name, pipe in nlp.pipeline if hasattr(pipe, "collect")]


def _found_by(nlp: Language, record: Record) -> list[Annotation]:
    with bounded_vocab(nlp):
        doc = nlp(doc_of(nlp, record, declared_layers()), disable=_own_pipes(nlp))
        spans = doc.spans.get(EVENTS, doc.ents)
        return [
            Annotation(span.start_char, span.end_char, span.label_)
            for span in spans
            if span.label_ not in ("DATE", "TIME")
        ]
