"""Records as spaCy documents and back, with no character offset lost to tokenization.

A span that starts or ends inside a token covers the whole token, while its `start_char` and
`end_char` stay exact. spaCy keeps both through DocBin and pickle.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from .records import Annotation, Layer, Offsets, Record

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
DAY_FIRST = "sfda_day_first"
CAVEATS = "sfda_order_caveats"
PAIRS = "sfda_pairs"
ENTS = "ents"
EXCERPT = "sfda_excerpt"
TEXTS = "sfda_texts"
NEGATED = "is_negated"
# The extensions that say which term found a span, and how, by their keys in a mention's `extra`.
TERM_EXTENSIONS = {"term": "sfda_term", "match": "sfda_match"}
# medspaCy's names, and the only extensions of ours that are stored without the prefix "sfda_".
FLAG_EXTENSIONS = (NEGATED, "is_uncertain", "is_hypothetical", "is_historical", "is_family")

T = TypeVar("T")


def set_group(doc: Doc, name: str, annotations: Sequence[Annotation], **attrs: Any) -> None:
    """Store annotations as the span group `name`."""
    import numpy as np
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
    spans: list[Span] = []
    for name in groups:
        if name == ENTS:
            spans += doc.ents
        elif name in doc.spans:
            spans += doc.spans[name]
    return spans


def mention_of(span: Span, shift: int = 0) -> Annotation:
    """A ruler's `id` is the concept, and an entity linker's `kb_id` the concept's id."""
    concept = {"concept": span.id_, "concept_id": span.kb_id_}
    for key, name in TERM_EXTENSIONS.items():
        concept[key] = span.doc.user_data.get(
            extension_key(name, span.start_char, span.end_char), ""
        )
    extra = {key: value for key, value in concept.items() if value}
    return Annotation(span.start_char + shift, span.end_char + shift, span.label_, extra=extra)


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


def annotations_in(group: SpanGroup) -> tuple[Annotation, ...]:
    """The inverse of `set_group`, with the scores in the group's `attrs`."""
    scores = group.attrs.get("scores") or [None] * len(group)
    return tuple(
        Annotation(span.start_char, span.end_char, span.label_, score=score)
        for span, score in zip(group, scores, strict=True)
    )


def doc_of(nlp: Language, record: Record, layers: Sequence[Layer]) -> Doc:
    """A document with the places of the record's spans, and the pairs that it relates."""
    # `make_doc` refuses long texts for the sake of parsers. The readers hold the size limit.
    doc = nlp.tokenizer(record.text)
    for layer in layers:
        if layer.texts and all(name in record.extra for name in layer.texts):
            doc.user_data[TEXTS] = {name: record.extra[name] for name in layer.texts}
        if (items := record.layers.get(layer.name)) is None:
            continue
        if not layer.links:
            set_group(doc, layer.group, items)
        elif layer.links in record.layers:
            doc.user_data[PAIRS] = [[item.head, item.tail] for item in items]
    if record.date is not None:
        doc.user_data[extension_key(DATE)] = record.written
    if record.day_first:
        doc.user_data[DAY_FIRST] = True
    if record.excerpt:
        doc.user_data[EXCERPT] = True
    return doc


def times_in(doc: Doc) -> tuple[Annotation, ...]:
    return annotations_in(doc.spans[TIMES])


def sentences_of(doc: Doc) -> tuple[Offsets, ...] | None:
    """The sentences that the user's pipeline has set, if it has."""
    is_split = len(doc) > 1 and doc.has_annotation("SENT_START")
    return tuple((s.start_char, s.end_char) for s in doc.sents) if is_split else None


def bare_record(doc: Doc, **layers: tuple[Annotation, ...]) -> Record:
    """A document's text, with its date and the sentences that the user's pipeline has set."""
    return Record(
        doc.text,
        layers=layers,
        excerpt=EXCERPT in doc.user_data,
        date=doc.user_data.get(extension_key(DATE)),
        day_first=DAY_FIRST in doc.user_data,
        sentences=sentences_of(doc),
    )


def add_extensions(owner: Any, defaults: Mapping[str, Any]) -> None:
    """Register extensions on Doc or Span, unless another package has."""
    for name, default in defaults.items():
        if not owner.has_extension(name):
            owner.set_extension(name, default=default)


def register_stored_extensions(found: dict[Any, Any], chain: Any = None) -> Any:
    """Let `ent._.is_negated` read what a DocBin stored, in a process with none of our components.

    srsly shows this entry point every map that it unpacks, such as a Doc's user data. To register
    the names on import would make any spaCy program's own `set_extension("is_negated")` fail.
    """
    if "spacy.tokens" in sys.modules:
        keys: Any = found
        # `Doc.to_bytes` packs the keys apart from the values.
        if isinstance(packed := found.get("user_data_keys"), bytes) and b"sfda_" in packed:
            from srsly import msgpack_loads

            keys = msgpack_loads(packed, use_list=False)
        stored = {
            (key[1], key[2] is None)
            for key in keys
            if type(key) is tuple and len(key) == 4 and key[0] == "._." and type(key[1]) is str
        }
        # Without one of our own names, the flags are medspaCy's.
        if stored and any(name.startswith("sfda_") for name, _ in stored):
            from spacy.tokens import Doc, Span

            for name, is_docs in stored:
                if name in FLAG_EXTENSIONS or name.startswith("sfda_"):
                    default = False if name in FLAG_EXTENSIONS else None
                    add_extensions(Doc if is_docs else Span, {name: default})
    return found if chain is None else chain(found)
