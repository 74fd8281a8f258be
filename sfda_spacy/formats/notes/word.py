"""The text of a Word document as its pages show it, with tracked changes accepted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import IO, Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.formats.files.archives import open_zip

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_HIDING = ("vanish", "strike", "dstrike")
# Word stores a text box twice, the second time as a fallback for older programs.
_UNSEEN = ("del", "moveFrom", "Fallback")
_OFF = ("0", "false", "off")


def text_of(file: IO[bytes], place: Place, embedded: Callable[[bytes, str, Place], str]) -> str:
    """Headers, body, footnotes and footers. `embedded` reads a part in another format."""
    from docx import Document
    from docx.oxml import parse_xml

    open_zip(file, str(place))
    try:
        document = Document(file)
        reader = _Reader(document, lambda part: embedded(part.blob, part.content_type, place))

        def parts(*kinds: str) -> Iterator[str]:
            for link in document.part.rels.values():
                if link.reltype.rpartition("/")[2] in kinds:
                    yield "\n".join(reader.lines(parse_xml(link.target_part.blob))).strip()

        body = "\n".join(reader.lines(document.element.body))
        texts = [*parts("header"), body, *parts("footnotes", "endnotes"), *parts("footer")]
    except RecordError:
        raise
    except Exception:  # python-docx lets through whatever its parsers raise.
        cause = "not a Word document, or a damaged one. Save it again as .docx."
        raise RecordError(place, cause) from None
    return "\n\n".join(filter(None, dict.fromkeys(texts)))


def _within(element: Any, *names: str) -> Iterator[Any]:
    """The nearest elements of these names, through content controls, links and insertions."""
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if name in names and child.tag.startswith(_W):
            yield child
        elif name not in _UNSEEN:
            yield from _within(child, *names)


def _value(element: Any, path: str) -> str | None:
    found = element.find(_W + path.replace("/", "/" + _W))
    return None if found is None else found.get(_W + "val", "")


class _Reader:
    def __init__(self, document: Any, embedded: Callable[[Any], str]) -> None:
        self.part, self.embedded = document.part, embedded
        self.styles = {style.get(_W + "styleId"): style for style in document.styles.element}
        self.styles.pop(None, None)

    def lines(self, container: Any) -> Iterator[str]:
        for block in _within(container, "p", "tr", "altChunk"):
            if block.tag == _W + "p":
                yield from self._paragraph(block)
            elif block.tag == _W + "altChunk":
                yield self.embedded(self.part.related_parts[block.get(_R + "id")])
            elif _value(block, "trPr/del") is None:
                cells = ("\n".join(self.lines(cell)).strip() for cell in _within(block, "tc"))
                yield "\t".join(cells).rstrip("\t")

    def _paragraph(self, paragraph: Any) -> Iterator[str]:
        styles = self._styles(_value(paragraph, "pPr/pStyle"))
        runs = list(_within(paragraph, "r"))
        shown = [run for run in runs if not self._is_hidden(run, styles)]
        text = "".join(map(_words, shown))
        is_heading = _setting([paragraph, *styles], "pPr/outlineLvl") is not None
        in_list = _setting([paragraph, *styles], "pPr/numPr/numId") not in (None, "0")
        # A paragraph that is not shown must not part a list as an empty one does.
        if text or not any(run.text for run in paragraph.iter(_W + "r")):
            yield "- " + text if in_list and text and not is_heading else text
        for run in shown:
            for box in _within(run, "txbxContent"):
                yield from ("", *self.lines(box), "")

    def _styles(self, name: str | None) -> list[Any]:
        """A style and those that it is based on."""
        found = []
        while name in self.styles and self.styles[name] not in found:
            found.append(self.styles[name])
            name = _value(found[-1], "basedOn")
        return found

    def _is_hidden(self, run: Any, paragraph_styles: list[Any]) -> bool:
        holders = [run, *self._styles(_value(run, "rPr/rStyle")), *paragraph_styles]
        return any(_setting(holders, f"rPr/{name}") not in (None, *_OFF) for name in _HIDING)


def _setting(holders: list[Any], path: str) -> str | None:
    return next((value for one in holders if (value := _value(one, path)) is not None), None)


def _words(run: Any) -> str:
    """A form's check box has no character of its own."""
    box = "fldChar/ffData/checkBox"
    if _value(run, box) is None:
        return str(run.text)
    states = (_value(run, f"{box}/checked"), _value(run, f"{box}/default"), "0")
    return "☐" if next(state for state in states if state is not None) in _OFF else "☒"
