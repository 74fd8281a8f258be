"""Three public negation corpora as they were published, read as one sentence for each mention."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats.fields.checks import attempt, offset
from sfda_spacy.formats.fields.labels import LabelColumn, as_events, is_label
from sfda_spacy.formats.files.sources import Source, beside, local_name, parse_xml
from sfda_spacy.formats.options import Item, Request
from sfda_spacy.formats.tabular.delimited import rows_of

from . import brat
from .marked import excerpt

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])|\n")


def read_negex(source: Source, request: Request) -> Iterator[Item]:
    """Rows of report, concept, sentence and label. The sentence has the concept in capitals."""
    labels, unmatched = LabelColumn(request.options.zero_means), 0
    for number, row in enumerate(rows_of(source.lines(), source.name, "\t", False)):
        if isinstance(row, RecordError):
            yield row
        elif len(row[1]) < 4:
            yield RecordError(row[0], "the row lacks a report number, concept, sentence or label.")
        elif number or is_label(row[1][3]):
            place, cells = row
            concept, sentence = (" ".join(cell.split()) for cell in cells[1:3])
            if (start := sentence.find(concept.upper())) < 0:
                unmatched += 1
                continue
            text = sentence[:start] + concept + sentence[start + len(concept.upper()) :]
            label = cells[3] if request.labels else None
            yield attempt(_finding, text, start, start + len(concept), label, labels, place)
    labels.finish()
    if unmatched:
        warn(f"{source.name}: left out {unmatched} rows whose concept is not in their sentence.")


def _finding(
    text: str, start: int, end: int, label: str | None, labels: LabelColumn, place: Place
) -> Record:
    return excerpt(text, start, end, labels.read(label, place), place)


def read_e3c(source: Source, request: Request) -> Iterator[Item]:
    """UIMA XMI: every EVENT that lies inside one sentence, or the document with its events."""
    place = Place(source.name)
    layers: dict[str, list[dict[str, str]]] = {"Sofa": [], "Sentence": [], "EVENT": []}
    for element in parse_xml(source):
        layers.get(local_name(element), []).append(element.attrib)
    if not layers["Sofa"]:
        raise RecordError(place, "not an E3C document: it has no Sofa element with the text.")
    text = layers["Sofa"][0].get("sofaString", "")
    # UIMA counts UTF-16 units.
    units = accumulate((1 + (ord(character) > 0xFFFF) for character in text), initial=0)
    position = {unit: index for index, unit in enumerate(units)}

    def span(attributes: dict[str, str]) -> tuple[int, int]:
        start, end = (offset(attributes.get(name), name, place) for name in ("begin", "end"))
        if start not in position or end not in position:
            raise RecordError(place, f"offsets {start} to {end} lie outside the text.")
        return position[start], position[end]

    events = [
        Annotation(*span(event), negated=event.get("polarity") == "NEG" if request.labels else None)
        for event in layers["EVENT"]
    ]
    if request.events:
        yield Record(text, source.id, place=place, events=as_events(events))
        return
    sentences = [span(sentence) for sentence in layers["Sentence"]]
    for item in events:
        yield from _in_sentence(text, sentences, item.start, item.end, item.negated, place)


def read_bionlp(source: Source, request: Request) -> Iterator[Item]:
    """`NAME.txt` and `NAME.a2`: every trigger whose events agree on negation."""
    text, place = source.text(), Place(source.name)
    if (path := beside(source.path, ".a2")) is None:
        raise RecordError(place, "has no .a2 file beside it, which would hold its events.")
    found = brat.parse(path, text, request.options.encoding)
    if request.events:
        triggers = (found.spans[id] for id in found.triggers.values() if id in found.spans)
        yield Record(text, source.id, place=place, events=as_events(triggers))
        return
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    sentences = list(zip(cuts, cuts[1:], strict=False))
    # The same words can be several triggers, one for each type of event.
    answers: dict[tuple[int, int], set[bool]] = {}
    for event, trigger in found.triggers.items():
        if span := found.spans.get(trigger):
            answers.setdefault((span.start, span.end), set()).add(found.has(event, brat.NEGATED))
    for (start, end), seen in sorted(answers.items()):
        if len(seen) == 1:
            negated = True in seen if request.labels else None
            yield from _in_sentence(text, sentences, start, end, negated, place)


def _in_sentence(
    text: str,
    sentences: list[tuple[int, int]],
    start: int,
    end: int,
    negated: bool | None,
    place: Place,
) -> Iterator[Record]:
    for left, right in sentences:
        if left <= start and end <= right:
            yield excerpt(text[left:right], start - left, end - left, negated, place)
            return
