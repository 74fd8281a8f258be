"""Records as spaCy documents and back, with no character offset lost to tokenization.

A span that starts or ends inside a token covers the whole token, while its `start_char` and
`end_char` stay exact. spaCy keeps both through DocBin and pickle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from .errors import SfdaError
from .types import Annotation, Record

MENTIONS = "sfda_mentions"
TIMES = "sfda_times"
EVENTS = "sfda_events"
RELATIONS = "sfda_relations"
TIME_CUES = "sfda_time_cues"
DATE = "sfda_date"
ENTS = "ents"
EXCERPT = "sfda_excerpt"
NEGATED = "is_negated"
SCORE = "sfda_negation_score"
CUE = "sfda_negation_cue"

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
    spans = []
    if annotations:
        starts = doc.to_array(IDX).astype(np.int64)
        firsts = np.searchsorted(starts, [item.start for item in annotations], side="right") - 1
        stops = np.searchsorted(starts, [item.end for item in annotations], side="left")
        for item, first, stop in zip(annotations, firsts.tolist(), stops.tolist(), strict=True):
            span = Span(doc, first, stop, label=item.label)
            span.start_char, span.end_char = item.start, item.end
            spans.append(span)
    doc.spans[name] = SpanGroup(doc, name=name, spans=spans, attrs=attrs)


def extension_key(name: str, start: int, end: int) -> Any:
    """The key in `doc.user_data` behind `span._.name`, which is far quicker to use directly."""
    return ("._.", name, start, end)


def mentions_in(doc: Doc, groups: Sequence[str]) -> list[Span]:
    """The spans of the named groups, where "ents" stands for `doc.ents`."""
    return [
        span for name in groups for span in (doc.ents if name == ENTS else doc.spans.get(name, ()))
    ]


def components_of(nlp: Language) -> dict[str, Any]:
    """The pipeline's last component for each task that it has one for."""
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    return {
        TASK_OF_FACTORY[factory]: nlp.get_pipe(name)
        for name, factory in factories.items()
        if factory in TASK_OF_FACTORY
    }


def to_doc(nlp: Language, record: Record) -> Doc:
    """A document with the record's text and mentions, and none of its labels."""
    # `make_doc` refuses long texts for the sake of parsers. The readers hold the size limit.
    doc = nlp.tokenizer(record.text)
    if record.spans is not None:
        set_group(doc, MENTIONS, record.spans)
    if record.excerpt:
        doc.user_data[EXCERPT] = True
    return doc


def annotate_records(
    nlp: Language, records: Iterable[Record], *, batch_size: int = 1000
) -> Iterator[Record]:
    """Run a pipeline over records, lazily and in order, and put its answers in them."""
    components = components_of(nlp)
    if not components:
        raise SfdaError(
            f"The pipeline has none of these components: {', '.join(TASK_OF_FACTORY)}. "
            'Pass the "model" folder that `sfda adapt` wrote.'
        )
    if len(components) == len(nlp.pipeline):
        # These components read only text and offsets, and documents would double the rules' time.
        for batch in batches(records, batch_size, _CHARACTERS_IN_BATCH, lambda r: len(r.text)):
            for component in components.values():
                batch = component.labeller.label(batch)
            yield from batch
        return
    pairs = ((to_doc(nlp, record), record) for record in records)
    for doc, record in nlp.pipe(pairs, as_tuples=True, batch_size=batch_size):
        if "negation" in components:
            record = replace(record, spans=_negations(doc, record, components["negation"]))
        if "time" in components:
            record = replace(record, times=times_in(doc))
        yield record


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
    group = doc.spans[TIMES]
    scores = group.attrs.get("scores") or [None] * len(group)
    return tuple(
        Annotation(span.start_char, span.end_char, span.label_, score=score)
        for span, score in zip(group, scores, strict=True)
    )


def _negations(doc: Doc, record: Record, component: Any) -> tuple[Annotation, ...]:
    mentions = record.spans
    if mentions is None:
        found = mentions_in(doc, component.span_groups)
        mentions = tuple(Annotation(span.start_char, span.end_char, span.label_) for span in found)
    values = doc.user_data
    return tuple(
        Annotation(
            item.start,
            item.end,
            item.label,
            negated=values[extension_key(component.extension, item.start, item.end)],
            score=values[extension_key(SCORE, item.start, item.end)],
            cue=values[extension_key(CUE, item.start, item.end)],
            fragments=item.fragments,
            extra=item.extra,
        )
        for item in mentions
    )
