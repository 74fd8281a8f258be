"""HTML, RTF and backslash escapes as plain text, with the place that each piece came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from html import unescape
from html.parser import HTMLParser
from itertools import accumulate

# Plain text, and the start and end of what it stands for.
Piece = tuple[str, int, int]

_BREAKS = {
    **dict.fromkeys(
        [
            "p",
            "h1",
            "h2",
            "h3",
            "h4",
            "h5",
            "h6",
            "hr",
            "table",
            "blockquote",
            "pre",
            "section",
            "article",
        ],
        "\n\n",
    ),
    **dict.fromkeys(
        ["div", "tr", "ul", "ol", "dl", "dt", "dd", "caption", "header", "footer", "address"], "\n"
    ),
    **dict.fromkeys(("td", "th"), "\t"),
}
_HIDDEN = ("script", "style", "title")
_INLINE = (
    "a b i u s em strong span font sub sup small big mark code center img o:p br li "
    "html head body meta link thead tbody tfoot col colgroup"
)
_NAMES = "|".join((*_BREAKS, *_HIDDEN, *_INLINE.split()))
# Clinical text has angle brackets of its own: "<5 mm", "<NAME>", "a <b and c> d".
_TAG = re.compile(rf"</?(?:{_NAMES})(?:\s[^<>=]{{1,200}}=[^<>]*|\s*/?)>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,10}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
# The parser takes quadratic time on tags that never close, so it sees only those that do.
_CLOSED = r"""<(?:[^<>"'=]|=\s*"[^<>"]*"|=\s*'[^<>']*'|=(?!\s*["'])|["'])*+>"""
_NO_TAG = {
    True: re.compile(rf"(?!<!--|{_CLOSED})<"),
    False: re.compile(
        rf"(?i)(?!<!--|(?={_TAG.pattern}|<!doctype|<\?xml|</?[a-z]+:[a-z]){_CLOSED})<"
    ),
}

_RTF_START = re.compile(r"\s*\{\\rtf")
_RTF_TOKEN = re.compile(
    r"(?P<skip>\\uc(?P<count>\d))|(?P<unicode>\\u-?\d{1,6} ?)|(?:\\'[0-9a-fA-F]{2})+"
    r"|\\(?P<word>[a-zA-Z]{1,32})(?:-?\d{1,10})? ?|\\[^*]|(?P<other>\\\*)|[^\\{}\r\n]+"
)
_RTF_FALLBACK = r"(?:\\'[0-9a-fA-F]{2}|[^\\{}])"
# Two characters that Unicode keeps for use inside a program.
_MARK = re.compile("\ufdd0([0-9]+)\ufdd1")

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", ".br\\": "\n"}
_ESCAPE = re.compile(r"\\(\.br\\|.?)", re.DOTALL)
_WINDOWS_PATH = re.compile(r"\b[C-Z]:\\[nrt][a-z]+(?:\\|\.[a-z]{3,4}\b)|\b[CD]:\\[nrt][a-z]")


def is_rtf(text: str) -> bool:
    return bool(_RTF_START.match(text))


def is_html(text: str) -> bool:
    return bool(_TAG.search(text)) or any(unescape(m[0]) != m[0] for m in _ENTITY.finditer(text))


def is_escaped(text: str) -> bool:
    """Whether line breaks are written as `\\n`, and every other backslash is an escape too."""
    found = {match[1] for match in _ESCAPE.finditer(text)}
    breaks = found & {"n", ".br\\"}
    return bool(breaks) and found <= _ESCAPES.keys() and not _WINDOWS_PATH.search(text)


def from_escapes(text: str) -> list[Piece]:
    return list(_replaced(text, _ESCAPE, lambda match: _ESCAPES[match[1]]))


def _replaced(
    text: str, pattern: re.Pattern[str], meaning: Callable[[re.Match[str]], str], offset: int = 0
) -> Iterator[Piece]:
    done = 0
    for match in pattern.finditer(text):
        yield text[done : match.start()], offset + done, offset + match.start()
        yield meaning(match), offset + match.start(), offset + match.end()
        done = match.end()
    yield text[done:], offset + done, offset + len(text)


class _Html(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text, self.hidden, self.gap = text, False, ""
        self.pieces: list[Piece] = []
        self.lines = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.hidden = tag in _HIDDEN
        if tag == "br":
            self.gap = "\n\n" if "\n" in self.gap else "\n"
        elif tag == "li":
            self.gap = "\n- "
        else:
            self._part(tag)

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        self._part(tag)

    def _part(self, tag: str) -> None:
        if not self.gap.endswith("- "):
            self.gap = max(self.gap, _BREAKS.get(tag, ""), key=lambda g: (g.count("\n"), len(g)))

    def handle_data(self, data: str) -> None:
        line, column = self.getpos()
        start = self.lines[line - 1] + column
        words = self.text[start : start + len(data)]
        if self.gap or not self.pieces:
            # White space between blocks only lays out the markup.
            start, words = start + len(words) - len(words.lstrip()), words.lstrip()
        if words and not self.hidden:
            if self.gap and self.pieces:
                self.pieces.append((self.gap, start, start))
            self.pieces += _replaced(words, _ENTITY, _character, start)
            self.gap = ""


def _character(entity: re.Match[str]) -> str:
    return unescape(entity[0]).replace("\u00a0", " ")


def from_html(text: str, whole_page: bool = False) -> list[Piece]:
    """Only in a `whole_page` is every tag markup."""
    parser = _Html(text)
    # Entities are undone afterwards, so that the parser's data is as long as its source.
    closed, arrow, rest = _NO_TAG[whole_page].sub("_", text).replace("&", "_").rpartition("-->")
    parser.feed(closed + arrow + rest.replace("<!--", "_!--"))
    parser.close()
    return parser.pieces


def from_rtf(text: str) -> list[Piece]:
    """striprtf gives no offsets, so each token goes in with a numbered mark, which it passes on."""
    from striprtf.striprtf import rtf_to_text, specialchars

    # striprtf would add a link's address to its words.
    source = re.sub('(?i)hyperlink(?=\\s")', "HYPERLIN_", text).replace("\ufdd0", " ")
    places: list[tuple[int, int]] = []
    marked, done, position, skipped = [], 0, 0, 1
    while token := _RTF_TOKEN.search(source, position):
        start, position = token.span()
        skipped = int(token["count"]) if token["skip"] else skipped
        if token["unicode"]:
            character = rf"\\u-?\d{{1,6}} ?{_RTF_FALLBACK}{{0,{skipped}}}"
            run = re.compile(f"(?:{character}){{1,2}}").match(source, start)
            position = run.end() if run else position
        if not (token["skip"] or token["other"]) and (token["word"] or "par") in specialchars:
            marked += [source[done:start], f"\ufdd0{len(places)}\ufdd1"]
            places.append((start, position))
            done = start
    # RTF ignores line breaks, and they keep striprtf's search of the fonts to one font at a time.
    written = re.sub(r"(?<!\\)(?=\\f\d)", "\n", "".join(marked) + source[done:])
    parts = _MARK.split(rtf_to_text(written, errors="replace"))
    return [
        (_whole_characters(words), *places[int(number)])
        for number, words in zip(parts[1::2], parts[2::2], strict=True)
    ]


def _whole_characters(words: str) -> str:
    """RTF writes a character beyond U+FFFF as two halves."""
    return words.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def joined(pieces: list[Piece]) -> str:
    return "".join(words for words, _, _ in pieces)
