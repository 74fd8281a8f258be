"""Records as spaCy documents and back, with no character offset lost to tokenization.

A span that starts or ends inside a token covers the whole token, while its `start_char` and
`end_char` stay exact. spaCy keeps both through DocBin and pickle.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .errors import SfdaError
from .records import Annotation, Record, Relation

# The readers and writers use the names below, and most of them need no spaCy.
if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, SpanGroup

MENTIONS = "sfda_mentions"
TIMES = "sfda_times"
EVENTS = "sfda_events"
RELATIONS = "sfda_relations"
TIME_CUES = "sfda_time_cues"
DATE = "sfda_date"
CAVEATS = "sfda_order_caveats"
PAIRS = "sfda_pairs"
ENTS = "ents"
EXCERPT = "sfda_excerpt"
NEGATED = "is_negated"
SCORE = "sfda_negation_score"
CUE = "sfda_negation_cue"
EVENT_NEGATION_SCORE = "negation_score"

_CHARACTERS_IN_BATCH = 500_000
T = TypeVar("T")

TASK_OF_FACTORY = {
    "sfda_negation": "negation",
    "sfda_negation_cues": "negation",
    "sfda_time": "time",
    "sfda_time_lexicon": "time",
    "sfda_events": "events",
    "sfda_event_order": "ordering",
}


def set_group(doc: Doc, name: str, annotations: Sequence[Annotation], **attrs: Any) -> None:
    """Store annotations as the span group `name`."""
    from spacy.tokens import Span, SpanGroup

    spans = []
    if annotations:
        starts = doc.to_array("IDX").astype(np.int64)
        firsts = np.searchsorted(starts, [item.start for item in annotations], side="right") - 1
        stops = np.searchsorted(starts, [item.end for item in annotations], side="left")
        for item, first, stop in zip(annotations, firsts.tolist(), stops.tolist(), strict=True):
            span = Span(doc, first, stop, label=item.label)
            span.start_char, span.end_char = item.start, item.end
            spans.append(span)
    doc.spans[name] = SpanGroup(doc, name=name, spans=spans, attrs=attrs)


def extension_key(name: str, start: int | None = None, end: int | None = None) -> Any:
    """The key in `doc.user_data` behind `span._.name` or `doc._.name`, which is far quicker."""
    return ("._.", name, start, end)


def mentions_in(doc: Doc, groups: Sequence[str]) -> list[Span]:
    """The spans of the named groups, where "ents" stands for `doc.ents`."""
    return [
        span for name in groups for span in (doc.ents if name == ENTS else doc.spans.get(name, ()))
    ]


def components_of(nlp: Language) -> dict[str, Any]:
    """The pipeline's last component for each task that it has one for."""
    return {task: nlp.get_pipe(name) for name in nlp.pipe_names if (task := _task_of(nlp, name))}


def to_doc(nlp: Language, record: Record) -> Doc:
    """A document with what the record gives the pipeline to work on, and none of its labels."""
    # `make_doc` refuses long texts for the sake of parsers. The readers hold the size limit.
    doc = nlp.tokenizer(record.text)
    if record.spans is not None:
        set_group(doc, MENTIONS, record.spans)
    if record.events is not None and _keeps_events(record, components_of(nlp)):
        set_group(doc, EVENTS, record.events)
        if record.relations is not None:
            doc.user_data[PAIRS] = [[item.head, item.tail] for item in record.relations]
    if record.date is not None:
        doc.user_data[extension_key(DATE)] = record.date
    if record.excerpt:
        doc.user_data[EXCERPT] = True
    return doc


def annotate_records(
    nlp: Language, records: Iterable[Record], *, batch_size: int = 1000
) -> Iterator[Record]:
    """Run a pipeline over records, lazily and in order, and put its answers in them.

    An events component replaces a record's own events, unless their order is asked about.
    """
    components = components_of(nlp)
    if not components:
        raise SfdaError(
            f"The pipeline has none of these components: {', '.join(TASK_OF_FACTORY)}. "
            'Pass the "model" folder that `sfda adapt` wrote.'
        )
    for kept, run in groupby(records, lambda record: _keeps_events(record, components)):
        active = {task: one for task, one in components.items() if task != "events" or not kept}
        given = (item if kept else replace(item, events=None, relations=None) for item in run)
        if len(components) == len(nlp.pipeline):
            # These components read only text and offsets, and documents double the rules' time.
            for batch in batches(given, batch_size, _CHARACTERS_IN_BATCH, lambda r: len(r.text)):
                for task, component in active.items():
                    label = _judged if task == "negation" else _labelled
                    batch = label(component, batch)
                yield from batch
            continue
        idle = [name for name in nlp.pipe_names if kept and _task_of(nlp, name) == "events"]
        pairs = ((to_doc(nlp, record), record) for record in given)
        for doc, record in nlp.pipe(pairs, as_tuples=True, batch_size=batch_size, disable=idle):
            yield _answered(record, doc, active)


def batches(
    items: Iterable[T], most: int, room: int, size: Callable[[T], int]
) -> Iterator[list[T]]:
    """Lists that end at `most` items, or once their sizes fill `room`."""
    batch: list[T] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if len(batch) >= most or filled >= room:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def times_in(doc: Doc) -> tuple[Annotation, ...]:
    return _scored(doc.spans[TIMES])


def _task_of(nlp: Language, name: str) -> str | None:
    return TASK_OF_FACTORY.get(nlp.get_pipe_meta(name).factory)


def _keeps_events(record: Record, tasks: Container[str]) -> bool:
    return "events" not in tasks or ("ordering" in tasks and record.relations is not None)


def _scored(group: SpanGroup) -> tuple[Annotation, ...]:
    scores = group.attrs.get("scores") or [None] * len(group)
    return tuple(
        Annotation(span.start_char, span.end_char, span.label_, score=score)
        for span, score in zip(group, scores, strict=True)
    )


def _labelled(component: Any, batch: list[Record]) -> list[Record]:
    return list(component.labeller.label(batch))


def _judged(component: Any, batch: list[Record]) -> list[Record]:
    """Negation for mentions and events together, so that the same words are judged once."""
    if EVENTS not in component.span_groups or not any(record.events for record in batch):
        return _labelled(component, batch)
    asked = []
    for record in batch:
        places = {(item.start, item.end) for item in record.spans or ()}
        others = [item for item in record.events or () if (item.start, item.end) not in places]
        asked.append(replace(record, spans=(*(record.spans or ()), *others)))
    judged = []
    for record, answer in zip(batch, _labelled(component, asked), strict=True):
        answers = {(item.start, item.end): item for item in answer.spans or ()}
        spans = record.spans and (answer.spans or ())[: len(record.spans)]
        events = record.events and tuple(
            with_negation(item, answers[item.start, item.end]) for item in record.events
        )
        judged.append(replace(record, spans=spans, events=events))
    return judged


def with_negation(event: Annotation, answer: Annotation) -> Annotation:
    """An event's own score stays the probability that it is one."""
    score = {} if answer.score is None else {EVENT_NEGATION_SCORE: answer.score}
    return replace(event, negated=answer.negated, cue=answer.cue, extra={**event.extra, **score})


def _answered(record: Record, doc: Doc, components: dict[str, Any]) -> Record:
    # A component of the user's own can find the events that are ordered.
    found = "events" in components or ("ordering" in components and record.events is None)
    if found and EVENTS in doc.spans:
        record = replace(record, events=_scored(doc.spans[EVENTS]))
    if "negation" in components:
        record = _with_negations(record, doc, components["negation"])
    if "time" in components:
        record = replace(record, times=times_in(doc))
    if "ordering" in components:
        links = doc.user_data.get(extension_key(RELATIONS)) or ()
        extra = {name: value for name, value in record.extra.items() if name != CAVEATS}
        if caveats := doc.user_data.get(extension_key(CAVEATS)):
            extra[CAVEATS] = list(caveats)
        record = replace(record, relations=tuple(Relation(**link) for link in links), extra=extra)
    if (cues := doc.user_data.get(extension_key(TIME_CUES))) is not None:
        record = replace(record, extra={**record.extra, TIME_CUES: cues})
    return record


def _with_negations(record: Record, doc: Doc, component: Any) -> Record:
    def judged(item: Annotation) -> Annotation:
        negated, score, cue = (
            doc.user_data.get(extension_key(name, item.start, item.end))
            for name in (component.extension, SCORE, CUE)
        )
        return replace(item, negated=negated, score=score, cue=cue)

    mentions, events, groups = record.spans, record.events, component.span_groups
    if mentions is None:
        found = mentions_in(doc, [name for name in groups if name != EVENTS or events is None])
        if found or events is None:
            mentions = tuple(Annotation(s.start_char, s.end_char, s.label_) for s in found)
    if events and EVENTS in groups:
        # There is no answer for events that were found after the negation component had run.
        events = tuple(
            item if (answer := judged(item)).negated is None else with_negation(item, answer)
            for item in events
        )
    return replace(record, spans=mentions and tuple(map(judged, mentions)), events=events)
