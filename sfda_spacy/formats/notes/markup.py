"""HTML, RTF and backslash escapes as plain text, with the place that each piece came from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from html import unescape
from html.parser import HTMLParser
from itertools import accumulate

# Plain text, and the start and end of what it stands for.
Piece = tuple[str, int, int]

_BLOCKS = "p h1 h2 h3 h4 h5 h6 hr table blockquote pre section article"
_LINES = "div tr ul ol dl dt dd caption header footer address"
_CELLS = ("td", "th")
_BREAKS = dict.fromkeys(_BLOCKS.split(), "\n\n") | dict.fromkeys(_LINES.split(), "\n")
_HIDDEN = ("script", "style", "title", "template", "del", "s", "strike")
_EMPTY = ("br", "hr", "img", "meta", "link", "col", "input")
# An element whose end tag may be left out, and the start tags that then end it.
_ENDED_BY = {"p": (*_BREAKS, *_CELLS, "li"), "li": ("li",), "tr": ("tr",)}
_ENDED_BY |= dict.fromkeys(_CELLS, (*_CELLS, "tr"))
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|line-through|mso-hide\s*:\s*all", re.I
)
_CSS_ASIDE = re.compile(r"<!--|-->|/\*[^*]*+\*/|@media[^{}@]*+\{(?:[^{}]*+\{[^{}]*+\})*+")
_INLINE = (
    "a b i u ins em strong span font sub sup small big mark code center img o:p br li "
    "html head body meta link thead tbody tfoot col colgroup"
)
_NAMES = "|".join((*_BREAKS, *_CELLS, *_HIDDEN, *_INLINE.split()))
# Clinical text has angle brackets of its own: "<5 mm", "<NAME>", "a <b and c> d".
_TAG = re.compile(rf"</?(?:{_NAMES})(?:\s[^<>=]{{1,200}}=[^<>]*|\s+hidden|\s*/?)>", re.IGNORECASE)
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
    r"|\\(?P<word>[a-zA-Z]{1,32})(?P<value>-?\d{1,10})? ?|\\[^*]|(?P<other>\\\*|[{}])|[^\\{}\r\n]+"
)
_RTF_HIDING = ("v", "deleted", "strike", "striked")
_RTF_LAYOUT = {"par": "\n", "line": "\n", "row": "\n", "cell": "\t", "nestcell": "\t"}
# striprtf passes over these groups, though they show on the page, unless their words are disguised.
_RTF_ASIDE = re.compile(r"(?:header|footer)[lrf]?|shptxt|footnote")
_RTF_DISGUISED = re.compile(
    rf"\\(?:{_RTF_ASIDE.pattern}|shp|nonesttables|\*\s*\\(?:shpinst|footnote))(?![a-zA-Z])"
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
    return list(replaced(text, _ESCAPE, lambda match: _ESCAPES[match[1]]))


def replaced(
    text: str, pattern: re.Pattern[str], meaning: Callable[[re.Match[str]], str], offset: int = 0
) -> Iterator[Piece]:
    done = 0
    for match in pattern.finditer(text):
        yield text[done : match.start()], offset + done, offset + match.start()
        yield meaning(match), offset + match.start(), offset + match.end()
        done = match.end()
    yield text[done:], offset + done, offset + len(text)


def _trim(pieces: list[Piece]) -> None:
    """Take the white space from the end of a table's cell, so that its row stays one line."""
    if pieces and (words := pieces[-1][0]) != words.rstrip():
        _, start, end = pieces[-1]
        pieces[-1] = words.rstrip(), start, end - len(words) + len(words.rstrip())


class _Html(HTMLParser):
    """Hidden text is taken back when its element ends, so a stray `<s>` swallows nothing."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text, self.gap = text, ""
        # The cells so far in this row, and whether the last of them still has no text.
        self.cells, self.is_blank = 0, False
        self.pieces: list[Piece] = []
        self.lines = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
        # Each open element, and for a hidden one the count of pieces and the state before it.
        self.open: list[tuple[str, tuple[int, str, int, bool] | None]] = []
        self.depths: Counter[str] = Counter()
        self.hiding = set(_HIDDEN)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self.open and tag in _ENDED_BY.get(self.open[-1][0], ()):
            self._close()
        if tag not in _EMPTY:
            hidden = self._is_hidden(tag, {name: value or "" for name, value in attrs})
            before = len(self.pieces), self.gap, self.cells, self.is_blank
            self.open.append((tag, before if hidden else None))
            self.depths[tag] += 1
        if tag in _CELLS:
            # A row is one line, whatever paragraphs begin and end its cells.
            if self.cells:
                self.gap = (self.gap if self.is_blank else "") + "\t"
            self.cells, self.is_blank = self.cells + 1, True
        elif tag == "tr":
            self.gap, self.cells = "\n" if self.cells else self.gap or "\n", 0
        elif tag == "table":
            self.gap, self.cells = "\n\n", 0
        elif self.is_blank:
            return
        elif tag == "br":
            self.gap = "\n\n" if "\n" in self.gap else "\n"
        elif tag == "li":
            self.gap = "\n- "
        else:
            self._part(tag)

    def _is_hidden(self, tag: str, attributes: dict[str, str]) -> bool:
        names = ["", f"#{attributes.get('id')}"]
        names += [f".{name}" for name in attributes.get("class", "").split()]
        return (
            "hidden" in attributes
            or bool(_HIDING_STYLE.search(attributes.get("style", "")))
            or any(name in self.hiding or tag + name in self.hiding for name in names)
        )

    def handle_endtag(self, tag: str) -> None:
        if not self.depths[tag]:
            self._part(tag)
        while self.depths[tag] and self._close() != tag:
            pass

    def _close(self) -> str:
        tag, before = self.open.pop()
        self.depths[tag] -= 1
        if before:
            count, self.gap, self.cells, self.is_blank = before
            del self.pieces[count:]
        elif tag == "table":
            self.gap, self.cells, self.is_blank = "\n\n", 0, False
        else:
            self._part(tag)
        return tag

    def _part(self, tag: str) -> None:
        if not (self.is_blank or self.gap.endswith("- ")):
            self.gap = max(self.gap, _BREAKS.get(tag, ""), key=len)

    def _read_styles(self, sheet: str) -> None:
        for rule in _CSS_ASIDE.sub("", sheet).split("}"):
            selectors, _, declarations = rule.partition("{")
            if _HIDING_STYLE.search(declarations):
                self.hiding.update(filter(None, map(str.strip, selectors.split(","))))

    def handle_data(self, data: str) -> None:
        line, column = self.getpos()
        start = self.lines[line - 1] + column
        words = self.text[start : start + len(data)]
        if self.open and self.open[-1][0] == "style":
            self._read_styles(words)
            return
        if self.gap or self.is_blank or not self.pieces:
            # White space between blocks only lays out the markup.
            start, words = start + len(words) - len(words.lstrip()), words.lstrip()
        if words and not (self.is_blank and unescape(words).isspace()):
            if self.is_blank:
                _trim(self.pieces)
            if gap := self.gap if self.pieces else self.gap.strip("\n- "):
                self.pieces.append((gap, start, start))
            self.pieces += replaced(words, _ENTITY, _character, start)
            self.gap, self.is_blank = "", False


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
    # Where each marked token lies, and what to read in place of striprtf's words for it.
    places: list[tuple[str | None, int, int]] = []
    marked, done, position, skipped = [], 0, 0, 1
    groups: list[set[str]] = [set()]
    # Footnotes are read last, so that they cut no sentence in two.
    in_footnotes: set[int] = set()
    while token := _RTF_TOKEN.search(source, position):
        start, position = token.span()
        word = token["word"]
        skipped = int(token["count"]) if token["skip"] else skipped
        if token["unicode"]:
            character = rf"\\u-?\d{{1,6}} ?{_RTF_FALLBACK}{{0,{skipped}}}"
            run = re.compile(f"(?:{character}){{1,2}}").match(source, start)
            position = run.end() if run else position
        if "footnote" in groups[-1]:
            in_footnotes.add(start)
        instead = _rtf_layout(token, groups)
        is_text = not (token["skip"] or token["other"]) and (word or "par") in specialchars
        if is_text or instead:
            marked += [source[done:start], f"\ufdd0{len(places)}\ufdd1"]
            is_hidden = instead is None and not groups[-1].isdisjoint(_RTF_HIDING)
            places.append(("" if is_hidden else instead, start, position))
            done = start
    written = _RTF_DISGUISED.sub(r"\\shown", "".join(marked) + source[done:])
    # RTF ignores line breaks, and they keep striprtf's search of the fonts to one font at a time.
    parts = _MARK.split(rtf_to_text(re.sub(r"(?<!\\)(?=\\f\d)", "\n", written), errors="replace"))
    pieces: list[Piece] = []
    for number, words in zip(parts[1::2], parts[2::2], strict=True):
        instead, start, end = places[int(number)]
        last = source[pieces[-1][1] : pieces[-1][2]].strip() if instead and pieces else ""
        # A cell's last paragraph ends no row, and a row's last cell needs no tab.
        if last in {"\t": ("\\par", "\\line"), "\n": ("\\cell", "\\nestcell")}.get(
            instead or "", ()
        ):
            if last == "\\cell" and not source.startswith("\\row", start):
                continue
            pieces.pop()
        if instead != "":
            pieces.append((instead or _whole_characters(words), start, end))
    body = [piece for piece in pieces if piece[1] not in in_footnotes]
    footnotes = [piece for piece in pieces if piece[1] in in_footnotes]
    return [*body, ("\n\n", len(text), len(text)), *footnotes] if footnotes else body


def _rtf_layout(token: re.Match[str], groups: list[set[str]]) -> str | None:
    """Follow the words that are in force in each open group, and give a token's break or bullet."""
    word = token["word"] or ""
    if token[0] == "{":
        groups.append(groups[-1] - {"aside"})
    elif token[0] == "}" and len(groups) > 1:
        return "\n" if "aside" in groups.pop() else None
    elif word == "plain":
        groups[-1].difference_update(_RTF_HIDING)
    elif word in _RTF_HIDING:
        (groups[-1].discard if token["value"] == "0" else groups[-1].add)(word)
    elif _RTF_ASIDE.fullmatch(word):
        groups[-1] |= {"aside", word}
    elif word in ("listtext", "pntext"):
        groups[-1].add("v")  # The list's own bullet is a character of a symbol font.
        return "- "
    return _RTF_LAYOUT.get(word)


def _whole_characters(words: str) -> str:
    """RTF writes a character beyond U+FFFF as two halves."""
    return words.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def joined(pieces: list[Piece]) -> str:
    return "".join(words for words, _, _ in pieces)
