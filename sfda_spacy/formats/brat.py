"""brat's standoff format: `NAME.txt` and `NAME.ann`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import Place, RecordError
from ..types import Annotation, Offsets, Record
from .checks import from_pieces, pieces, same_words
from .options import Item, Request
from .sources import Source, beside, open_source
from .targets import write_document

# brat needs a type for every span, and has no word for a time layer or an unknown label.
NO_LABEL, TIME, UNSCORED = "Mention", "sfda_time", "sfda_unscored"
_NEGATION_NAMES = ("negation", "negated", "is_negated", "isnegated", "neg")
_OFF = ("false", "no", "0", "-1", "affirmed", "pos", "positive")
_NEGATIVE_VALUES = ("neg", "negative", "negated", "absent")


@dataclass(slots=True)
class Standoff:
    """An annotation file: spans by id, each event's trigger, and the flags on either."""

    spans: dict[str, Annotation] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    flags: dict[str, set[str]] = field(default_factory=dict)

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
            elif id.startswith(("A", "M")):
                found.flags.setdefault(words[1], set()).add(_flag(words[0], "".join(words[2:])))
    return found


def _flag(name: str, value: str) -> str:
    name, value = name.lower(), value.lower()
    negated = value not in _OFF if name in _NEGATION_NAMES else False
    stated = name in ("polarity", "assertion") and value in _NEGATIVE_VALUES
    return "negation" if negated or stated else name if name in (TIME, UNSCORED) else ""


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
    path = beside(source.path, ".ann")
    if path is None or (request.task == "time" and not request.labels):
        yield record
        return
    found = parse(path, record.text, request.options.encoding)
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


def write(records: Iterable[Record], folder: Path) -> None:
    for number, record in enumerate(records, 1):
        path = write_document(folder, record.id or f"{number:06}", record.text, ".txt")
        if record.spans is not None or record.times is not None:
            path.with_suffix(".ann").write_bytes("".join(_lines(record)).encode())


def _lines(record: Record) -> Iterator[str]:
    flags = {True: "Negation", False: None, None: UNSCORED}
    flagged = [(item, flags[item.negated]) for item in record.spans or ()]
    flagged += [(item, TIME) for item in record.times or ()]
    for number, (item, flag) in enumerate(flagged, 1):
        parts = item.fragments or [(item.start, item.end)]
        label = "_".join(item.label.split()) or NO_LABEL
        offsets = ";".join(f"{start} {end}" for start, end in parts)
        words = re.sub("[\r\n]", " ", " ".join(record.text[start:end] for start, end in parts))
        yield f"T{number}\t{label} {offsets}\t{words}\n"
        if flag:
            yield f"A{number}\t{flag} T{number}\n"
