"""XML without entity expansion, and within the limits on size and nesting."""

from __future__ import annotations

import io
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.formats.files.limits import MAX_LINE, MAX_NESTING
from sfda_spacy.formats.files.sources import Source


def parse(source: Source) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    # Decoded here, because editors change a file's encoding and leave its declaration alone.
    text = source.text(MAX_LINE).lstrip()
    place, depth = Place(source.name), 0
    try:
        events = iterparse(io.StringIO(text, newline=""), ("start", "end"))
        for event, _ in events:
            depth += 1 if event == "start" else -1
            if depth > MAX_NESTING:
                raise RecordError(
                    place, f"the XML is nested deeper than the limit of {MAX_NESTING} levels."
                )
        root: Element = events.root
        return root
    except DefusedXmlException:
        cause = "the XML declares entities, which are never expanded. Remove its DOCTYPE."
    except ParseError as error:
        place = Place(source.name, error.position[0])
        cause = f"not well-formed XML ({ErrorString(error.code)})."
    except UnicodeError:
        cause = "the XML holds bytes that are not valid in its encoding. Pass --encoding."
    raise RecordError(place, cause)


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
