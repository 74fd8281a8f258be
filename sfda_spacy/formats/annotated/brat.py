"""brat's standoff format: `NAME.txt` and `NAME.ann`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Offsets, Record, Relation
from sfda_spacy.formats.fields.checks import from_pieces, pieces, same_words
from sfda_spacy.formats.fields.dates import DATE, iso_day
from sfda_spacy.formats.fields.labels import LabelColumn, known_order
from sfda_spacy.formats.files.sources import Source, beside, open_source
from sfda_spacy.formats.files.targets import as_word, write_document
from sfda_spacy.formats.layers import (
    EVENTS,
    NEGATION,
    RELATIONS,
    SPANS,
    declared,
    holds_links,
    layer_named,
    layers_of,
)
from sfda_spacy.formats.options import Item, Request

# brat needs a type for every span, and has no word for a layer or an unknown label.
NO_LABEL, UNSCORED, ASKED, _PREFIX = "Mention", "sfda_unscored", "sfda_asked", "sfda_"
NEGATED = "negated"
_NEGATION_NAMES = ("negation", NEGATED, "is_negated", "isnegated", "neg")
_OFF = ("false", "no", "0", "-1", "affirmed", "pos", "positive")
# Attributes whose value says it, as in TimeML and i2b2.
_STATE_NAMES = ("polarity", "assertion")
_NEGATIVE_VALUES = ("neg", "negative", "negated", "absent")
_LINE = re.compile(r"[^\r\n\v\f\x1c-\x1e\x85\u2028\u2029]+")
_DATE_NOTE = re.compile(rf"#\d*\t[^\t]*\t{DATE} (\S+)\s*")


@dataclass(slots=True)
class Standoff:
    """An annotation file: spans by id, each event's trigger, flags, and relations."""

    spans: dict[str, Annotation] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    flags: dict[str, dict[str, str]] = field(default_factory=dict)
    relations: list[tuple[str, ...]] = field(default_factory=list)

    def events_by_trigger(self) -> dict[str, list[str]]:
        events: dict[str, list[str]] = {}
        for event, trigger in self.triggers.items():
            events.setdefault(trigger, []).append(event)
        return events

    def has(self, id: str, flag: str) -> bool:
        return flag in self.flags.get(id, ())

    def layer_of(self, id: str) -> str | None:
        """The layer that we marked a span with."""
        marks = [
            flag for flag in self.flags.get(id, ()) if flag.startswith(_PREFIX) and flag != UNSCORED
        ]
        nouns = {layer.noun.lower(): name for name, layer in declared().items()} if marks else {}
        noun = marks[0].removeprefix(_PREFIX) if marks else ""
        return nouns.get(noun, noun) or None


def parse(path: Path, text: str, encoding: str | None) -> Standoff:
    found = Standoff()
    # Where each CRLF would be if it counted as one character, as it does for some tools.
    breaks = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    with open_source(path, encoding) as source:
        for place, line in source.numbered():
            id, tab, rest = line.partition("\t")
            body, _, quoted = rest.partition("\t")
            words = body.split()
            if not tab or not words or (id.startswith(("T", "A", "M")) and len(words) < 2):
                raise RecordError(place, "not a brat annotation: an id, a tab, then its content.")
            if id.startswith("T"):
                parts = _aligned(pieces(" ".join(words[1:]), place), quoted, text, breaks, place)
                found.spans[id] = from_pieces(
                    _across_lines(parts, text), "" if words[0] == NO_LABEL else words[0]
                )
            elif id.startswith("E"):
                found.triggers[id] = words[0].rpartition(":")[2]
            elif id.startswith("R") and len(words) == 3:
                found.relations.append((words[0], *(w.rpartition(":")[2] for w in words[1:])))
            elif id.startswith(("A", "M")):
                value = unquote("".join(words[2:]))
                found.flags.setdefault(words[1], {})[_flag(words[0], value)] = value or "true"
    return found


def _across_lines(parts: tuple[Offsets, ...], text: str) -> tuple[Offsets, ...]:
    """Fragments with only a line break between them are one."""
    joined = list(parts[:1])
    for start, end in parts[1:]:
        gap = text[joined[-1][1] : start]
        if gap.isspace() and not _LINE.fullmatch(gap):
            start = joined.pop()[0]
        joined.append((start, end))
    return tuple(joined)


def _flag(name: str, value: str) -> str:
    name, value = name.lower(), value.lower()
    negated = value not in _OFF if name in _NEGATION_NAMES else False
    stated = name in _STATE_NAMES and value in _NEGATIVE_VALUES
    return NEGATED if negated or stated else "" if name in _NEGATION_NAMES else name


def _aligned(
    parts: tuple[Offsets, ...], quoted: str, text: str, breaks: list[int], place: Place
) -> tuple[Offsets, ...]:
    shifted = tuple((a + bisect_left(breaks, a), b + bisect_left(breaks, b)) for a, b in parts)
    for candidate in (parts, shifted):
        if not quoted or same_words(quoted, " ".join(text[a:b] for a, b in candidate)):
            return candidate
    raise RecordError(
        place, "the offsets do not hold the words beside them. Was the text changed afterwards?"
    )


def read(source: Source, request: Request) -> Iterator[Item]:
    record = Record(source.text(), source.id, place=Place(source.name))
    if path := beside(source.path, ".ann"):
        record = replace(record, date=_date(path, request.options.encoding))
    takes_all = request.finds and not request.events
    if path is None or (takes_all and not request.labels):
        yield record
        return
    found = parse(path, record.text, request.options.encoding)
    ids: dict[str, list[str]] = {}
    for id in found.spans:
        ids.setdefault(found.layer_of(id) or SPANS, []).append(id)
    target, unmarked = request.target, ids.get(SPANS, [])
    if request.events and target not in ids:
        ids = {target: _triggers(found, unmarked)}
    elif takes_all:
        labelled = any(found.spans[id].label for id in unmarked)
        ids[target] = ids.get(target, unmarked if labelled else [])
        ids.pop(SPANS, None)
    elif not ids.keys() - {SPANS}:
        ids = {target: unmarked}
    events = found.events_by_trigger()
    for name in (name for name in ids if request.labels or name in (SPANS, EVENTS, target)):
        spans = (
            _annotation(found, id, events.get(id, [id]), name, request, record) for id in ids[name]
        )
        record = record.with_layer(name, spans)
    for layer in declared().values() if found.relations else ():
        if layer.links in record.layers:
            record = record.with_layer(
                layer.name, _relations(found, ids[layer.links or ""], layer.name, request)
            )
    yield record


def _annotation(
    found: Standoff, id: str, events: list[str], layer: str, request: Request, record: Record
) -> Annotation:
    span = replace(found.spans[id], label="") if layer == EVENTS else found.spans[id]
    if layer != EVENTS and not request.labels:
        return span
    types = {k: kind for k, kind in layer_named(layer).attributes.items() if k not in NEGATION}
    flags = {key: found.flags[id][key.lower()] for key in types if found.has(id, key.lower())}
    span = replace(
        span, attributes=LabelColumn(None).take(flags, types, record.place or Place("input"))
    )
    answers = {found.has(event, NEGATED) for event in events}
    negated = found.has(id, NEGATED) or True in answers
    known = found.layer_of(id) == EVENTS or (layer == SPANS and len(answers) == 1)
    return span.with_attributes(negated=negated) if known and not found.has(id, UNSCORED) else span


def _date(path: Path, encoding: str | None) -> str | None:
    with open_source(path, encoding) as source:
        notes = (_DATE_NOTE.fullmatch(line) for _, line in source.numbered())
        return next((iso_day(note[1]) for note in notes if note), None)


def _triggers(found: Standoff, ids: list[str]) -> list[str]:
    """In a file from elsewhere: the spans of type Event or of brat's own events, or else all."""
    ids = [id for id in ids if not found.has(id, UNSCORED)]
    triggers = set(found.triggers.values())
    return [id for id in ids if id in triggers or found.spans[id].label.lower() == "event"] or ids


def _relations(
    found: Standoff, ids: list[str], layer: str, request: Request
) -> list[Relation] | None:
    positions = {id: index for index, id in enumerate(ids)}
    positions |= {id: positions[span] for id, span in found.triggers.items() if span in positions}
    hidden, links = request.links and not request.labels, []
    for name, head, tail in found.relations:
        label = "" if name == ASKED else known_order(name) if layer == RELATIONS else name
        if label is not None and head in positions and tail in positions:
            links.append(Relation(positions[head], positions[tail], "" if hidden else label))
    return links or None


def write(records: Iterable[Record], folder: Path) -> None:
    for number, record in enumerate(records, 1):
        path = write_document(folder, record, number, ".txt")
        if record.layers:
            path.with_suffix(".ann").write_bytes("".join(_lines(record)).encode())


def _lines(record: Record) -> Iterator[str]:
    layers = sorted(layers_of(record), key=lambda entry: entry[0] != EVENTS)
    spans = [
        (name, item) for name, items in layers if not holds_links(name, items) for item in items
    ]
    for number, (layer, item) in enumerate(spans, 1):
        # brat refuses a line break inside a fragment.
        parts = [
            line.span()
            for part in item.fragments or [(item.start, item.end)]
            for line in _LINE.finditer(record.text, *part)
            if line[0].strip()
        ]
        label = "_".join(item.label.split()) or NO_LABEL
        offsets = ";".join(f"{start} {end}" for start, end in parts)
        words = " ".join(record.text[start:end] for start, end in parts)
        yield f"T{number}\t{label} {offsets}\t{words}\n"
        for further, (flag, *value) in enumerate(_flags(item, layer)):
            yield (
                " ".join([f"A{number + further * len(spans)}\t{flag}", f"T{number}", *value]) + "\n"
            )
    links = [(name, link) for name, items in layers if holds_links(name, items) for link in items]
    for number, (name, link) in enumerate(links, 1):
        first = next(
            at for at, (layer, _) in enumerate(spans, 1) if layer == layer_named(name).links
        )
        head, tail = first + link.head, first + link.tail
        yield f"R{number}\t{link.label or ASKED} Arg1:T{head} Arg2:T{tail}\n"
    # brat has notes on annotations only, and none on a whole document.
    if record.date and spans:
        yield f"#1\tAnnotatorNotes T1\t{DATE} {record.date}\n"


def _flags(item: Annotation, layer: str) -> Iterator[tuple[str, ...]]:
    if layer in (SPANS, EVENTS) and item.negated is not False:
        yield ("Negation" if item.negated else UNSCORED,)
    if layer != SPANS:
        yield (_PREFIX + layer_named(layer).noun,)
    for name, value in item.attributes.items():
        if name not in NEGATION:
            yield name, quote(as_word(value), safe=":,")
