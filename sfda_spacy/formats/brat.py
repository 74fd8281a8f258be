"""brat's standoff format: `NAME.txt` and `NAME.ann`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Offsets, Record, Relation

from .checks import from_pieces, pieces, same_words
from .dates import DATE, iso_day
from .events import known_order
from .options import Item, Request
from .sources import Source, beside, open_source
from .targets import write_document

# brat needs a type for every span, and has no word for a time layer or an unknown label.
NO_LABEL, TIME, UNSCORED = "Mention", "sfda_time", "sfda_unscored"
EVENT, ASKED = "sfda_event", "sfda_asked"
_NEGATION_NAMES = ("negation", "negated", "is_negated", "isnegated", "neg")
_OFF = ("false", "no", "0", "-1", "affirmed", "pos", "positive")
_NEGATIVE_VALUES = ("neg", "negative", "negated", "absent")
_DATE_NOTE = re.compile(rf"#\d*\t[^\t]*\t{DATE} (\S+)\s*")


@dataclass(slots=True)
class Standoff:
    """An annotation file: spans by id, each event's trigger, flags, and relations."""

    spans: dict[str, Annotation] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    flags: dict[str, set[str]] = field(default_factory=dict)
    relations: list[tuple[str, ...]] = field(default_factory=list)

    def events_by_trigger(self) -> dict[str, list[str]]:
        events: dict[str, list[str]] = {}
        for event, trigger in self.triggers.items():
            events.setdefault(trigger, []).append(event)
        return events

    def has(self, id: str, flag: str) -> bool:
        return flag in self.flags.get(id, ())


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
                found.spans[id] = from_pieces(parts, "" if words[0] == NO_LABEL else words[0])
            elif id.startswith("E"):
                found.triggers[id] = words[0].rpartition(":")[2]
            elif id.startswith("R") and len(words) == 3:
                found.relations.append((words[0], *(w.rpartition(":")[2] for w in words[1:])))
            elif id.startswith(("A", "M")):
                found.flags.setdefault(words[1], set()).add(_flag(words[0], "".join(words[2:])))
    return found


def _flag(name: str, value: str) -> str:
    name, value = name.lower(), value.lower()
    negated = value not in _OFF if name in _NEGATION_NAMES else False
    stated = name in ("polarity", "assertion") and value in _NEGATIVE_VALUES
    return "negation" if negated or stated else name if name in (TIME, UNSCORED, EVENT) else ""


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
    if path is None or (request.task == "time" and not request.labels):
        yield record
        return
    found = parse(path, record.text, request.options.encoding)
    flagged = [id for id in found.spans if found.has(id, EVENT)]
    if flagged or request.events:
        ids = flagged or _triggers(found)
        record = _with_events(record, found, ids, request)
        taken = set(ids)
        found.spans = {id: span for id, span in found.spans.items() if id not in taken}
        if not flagged or not found.spans:
            yield record
            return
    events = found.events_by_trigger()
    times = tuple(span for id, span in found.spans.items() if found.has(id, TIME))
    if request.task == "time":
        unlabelled = all(not span.label for span in found.spans.values())
        yield replace(record, times=times or (() if unlabelled else tuple(found.spans.values())))
        return
    spans = []
    for id, span in found.spans.items():
        if found.has(id, TIME):
            continue
        answers = {found.has(event, "negation") for event in events.get(id, [id])}
        known = request.labels and len(answers) == 1 and not found.has(id, UNSCORED)
        negated = found.has(id, "negation") or True in answers
        spans.append(replace(span, negated=negated if known else None))
    yield replace(
        record,
        spans=tuple(spans) if spans or not times else None,
        times=times if times and request.labels else None,
    )


def _date(path: Path, encoding: str | None) -> str | None:
    with open_source(path, encoding) as source:
        notes = (_DATE_NOTE.fullmatch(line) for _, line in source.numbered())
        return next((iso_day(note[1]) for note in notes if note), None)


def _triggers(found: Standoff) -> list[str]:
    """In a file from elsewhere: the spans of type Event or of brat's own events, or else all."""
    ids = [id for id in found.spans if not (found.has(id, TIME) or found.has(id, UNSCORED))]
    triggers = set(found.triggers.values())
    return [id for id in ids if id in triggers or found.spans[id].label.lower() == "event"] or ids


def _with_events(record: Record, found: Standoff, ids: list[str], request: Request) -> Record:
    events = []
    for id in ids:
        known = found.has(id, EVENT) and not found.has(id, UNSCORED)
        negated = found.has(id, "negation") if known else None
        events.append(replace(found.spans[id], label="", negated=negated))
    positions = {id: index for index, id in enumerate(ids)}
    positions |= {id: positions[span] for id, span in found.triggers.items() if span in positions}
    hidden = request.task == "ordering" and not request.labels
    relations = tuple(
        Relation(positions[head], positions[tail], "" if hidden else known_order(name) or "")
        for name, head, tail in found.relations
        if (known_order(name) or name == ASKED) and head in positions and tail in positions
    )
    return replace(record, events=tuple(events), relations=relations or None)


def write(records: Iterable[Record], folder: Path) -> None:
    for number, record in enumerate(records, 1):
        path = write_document(folder, record.id or f"{number:06}", record.text, ".txt")
        if (record.spans, record.times, record.events) != (None, None, None):
            path.with_suffix(".ann").write_bytes("".join(_lines(record)).encode())


def _lines(record: Record) -> Iterator[str]:
    flags = {True: "Negation", False: None, None: UNSCORED}
    # Events come first, so that an event's id is its position, counted from 1.
    flagged = [(item, [flags[item.negated], EVENT]) for item in record.events or ()]
    flagged += [(item, [flags[item.negated]]) for item in record.spans or ()]
    flagged += [(item, [TIME]) for item in record.times or ()]
    for number, (item, names) in enumerate(flagged, 1):
        parts = item.fragments or [(item.start, item.end)]
        label = "_".join(item.label.split()) or NO_LABEL
        offsets = ";".join(f"{start} {end}" for start, end in parts)
        words = re.sub("[\r\n]", " ", " ".join(record.text[start:end] for start, end in parts))
        yield f"T{number}\t{label} {offsets}\t{words}\n"
        for further, flag in enumerate(filter(None, names)):
            yield f"A{number + further * len(flagged)}\t{flag} T{number}\n"
    for number, link in enumerate(record.relations or (), 1):
        yield f"R{number}\t{link.label or ASKED} Arg1:T{link.head + 1} Arg2:T{link.tail + 1}\n"
    # brat has notes on annotations only, and none on a whole document.
    if record.date and flagged:
        yield f"#1\tAnnotatorNotes T1\t{DATE} {record.date}\n"
