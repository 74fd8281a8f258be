"""Annotated records as one HTML page, drawn by displaCy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import IO, Any

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats.files.targets import as_word
from sfda_spacy.formats.layers import (
    EVENTS,
    NEGATION,
    RELATIONS,
    SPANS,
    holds_links,
    layer_named,
    layers_of,
)

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Annotations</title>
<style>
body { max-width: 60em; margin: 2em auto; padding: 0 1em; font: 16px system-ui, sans-serif; }
article { padding: 0.8em 0; border-top: 1px solid #dfe4ea; overflow-wrap: anywhere; }
h2 { color: #566372; font-size: 13px; }
mark { padding: 0.25em 0.3em; border-radius: 0.3em; }
small { margin-left: 0.4em; font-size: 0.7em; font-weight: bold; }
th, td { padding: 0.1em 1.5em 0.1em 0; text-align: left; }
</style>
<p>This file holds the text of the notes. Keep it where they are kept.</p>
"""
# displaCy's own template puts spaces around a span, which would split a date such as 19980306.
_SPAN = '<mark style="background: {bg}">{text}<small>{label}</small></mark>'
_NEGATED, _AFFIRMED, _OTHER, _EVENT = "#fde3cf", "#e4e8ee", "#d9e8f8", "#dcf0dc"


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    from spacy.displacy import EntityRenderer

    renderer = EntityRenderer({"template": _SPAN})
    stream.write(_HEAD.encode())
    for number, record in enumerate(records, start=1):
        # displaCy escapes the text, but neither titles nor labels.
        title = escape(record.id or f"Record {number}")
        drawn = "".join(
            renderer.render_ents(record.text, layer, None if depth else title)
            for depth, layer in enumerate(_layers(_spans(record)))
        )
        stream.write(
            f"<article>{drawn}{_links(record)}{_answers(record)}</article>\n".encode(
                errors="replace"
            )
        )


def _spans(record: Record) -> Iterator[dict[str, Any]]:
    events = {(item.start, item.end) for item in record.events or ()}
    looks = [
        (item, _caption(item), _NEGATED if item.negated else _AFFIRMED)
        for item in record.spans or ()
        if (item.start, item.end) not in events
    ]
    for index, item in enumerate(record.events or ()):
        name = f"event {index}" if record.relations else "event"
        caption = f"{name}, {_caption(item)}" if item.negated else name
        looks.append((item, caption, _NEGATED if item.negated else _EVENT))
    for name, items in layers_of(record):
        if name not in (SPANS, EVENTS) and not holds_links(name, items):
            looks += [(item, item.label, _OTHER) for item in items]
    for item, label, colour in looks:
        label = ", ".join([label, *_said(item.attributes)]).removeprefix(", ")
        for start, end in item.fragments or [(item.start, item.end)]:
            yield {"start": start, "end": end, "label": escape(label), "params": {"bg": colour}}


def _said(attributes: Mapping[str, Any]) -> Iterator[str]:
    """Flags that are set, and words. Scores would crowd the page."""
    for name, value in attributes.items():
        if name not in NEGATION and value is not False and not name.endswith("score"):
            yield name if value is True else f"{name}: {as_word(value)}"


def _answers(record: Record) -> str:
    return "".join(f"<p>{escape(answer)}</p>" for answer in _said(record.attributes))


def _links(record: Record) -> str:
    tables = ""
    for name, links in layers_of(record):
        if not links or not holds_links(name, links):
            continue
        ends = layer_named(layer_named(name).links or "")
        names = [
            f"{escape(record.text[item.start : item.end])} ({index})"
            for index, item in enumerate(record.layers[ends.name])
        ]
        rows = "".join(
            f"<tr><td>{names[link.head]}<td>{escape(link.label.replace('_', ' ')) or '?'}"
            f"<td>{names[link.tail]}<td>{escape(link.basis or '')}"
            for link in links
        )
        noun, what = (
            escape(ends.noun.title()),
            "Order" if name == RELATIONS else escape(name.title()),
        )
        tables += (
            f"<details><summary>{what} of {escape(ends.name)} ({len(links):,})</summary>"
            f"<table><tr><th>{noun}<th>{what}<th>{noun}<th>Basis{rows}</table></details>"
        )
    return tables


def _caption(mention: Annotation) -> str:
    if mention.negated is None:
        return mention.label
    if not mention.negated:
        return "affirmed"
    return f"negated: {mention.cue}" if mention.cue else "negated"


def _layers(spans: Iterable[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """displaCy cannot draw spans that overlap, so those go on a further copy of the text."""
    layers: list[list[dict[str, Any]]] = [[]]
    for span in sorted(spans, key=lambda span: (span["start"], -span["end"])):
        for layer in layers:
            if not layer or layer[-1]["end"] <= span["start"]:
                layer.append(span)
                break
        else:
            layers.append([span])
    return layers
