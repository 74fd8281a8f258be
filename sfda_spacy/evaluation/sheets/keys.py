"""A row of a sheet, and the key that ties it to its text and to how it was chosen.

A key holds no words of the text, so that what a person sees in a sheet is all there is.
"""

from __future__ import annotations

import base64
import hashlib
import json
import re
import zlib
from dataclasses import dataclass
from typing import Any

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Offsets
from sfda_spacy.storage import check_version

ITEM, KEY = "sfda_item", "sfda_key"
ITEMS_PAGE, GUIDE_PAGE = "Items", "How to label"
OPEN, CLOSE = "[[", "]]"
# What spreadsheets change or refuse. A cell shows one space, and the key has what was there.
GAP = re.compile(r"(?:[\s\x00-\x1f\x7f\ufeff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}))+")
_KEY = re.compile(r"v(\d{1,9}):([\w=-]+)")
_LONGEST_KEY = 1_000_000

Entity = tuple[int, int, str]


@dataclass(frozen=True)
class Question:
    """`span` is the mention, if any. `audit` is the row's place in an audit's design."""

    number: int
    task: str
    strategy: str
    text: str
    span: Offsets | None = None
    suggestion: tuple[Entity, ...] = ()
    audit: dict[str, Any] | None = None
    id: str | None = None

    @property
    def marked(self) -> str:
        if self.span is None:
            return self.text
        start, end = self.span
        return f"{self.text[:start]}{OPEN}{self.text[start:end]}{CLOSE}{self.text[end:]}"

    @property
    def key(self) -> str:
        gaps = {n: gap for n, gap in enumerate(_gaps(self.marked)) if gap != " "}
        fields = {name: value for name, value in vars(self).items() if name not in ("text", "id")}
        packed = json.dumps(fields | {"gaps": gaps, "digest": digest(self.text)}).encode()
        letters = base64.urlsafe_b64encode(zlib.compress(packed)).decode()
        return f"v{FORMAT_VERSIONS['sheet']}:{letters}"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def displayed(text: str) -> str:
    return GAP.sub(" ", text).strip()


def question_of(key: object, texts: list[str], place: Place, *, exact: bool) -> Question:
    """The question whose text is one of `texts`: as it was if `exact`, else as a cell shows it."""
    fields = _unpacked(key, place)
    gaps, wanted = fields.pop("gaps"), fields.pop("digest")
    fields["span"] = span = fields["span"] and tuple(fields["span"])
    fields["suggestion"] = tuple(map(tuple, fields["suggestion"]))
    for text in texts:
        if not exact:
            words = [*displayed(text).split(" "), ""]
            text = "".join(gaps.get(str(n), " ") + word for n, word in enumerate(words))
            if span:
                start, end = span[0], span[1] + len(OPEN)
                if not (text.startswith(OPEN, start) and text.startswith(CLOSE, end)):
                    continue
                text = text[:start] + text[start + len(OPEN) : end] + text[end + len(CLOSE) :]
        if digest(text) == wanted:
            return Question(text=text, **fields)
    # Excel's plain "CSV" puts "?" for the characters that its encoding lacks.
    recoded = not exact and ("?" in texts[0] or not texts[0].isascii())
    other = 'was not saved as "CSV UTF-8"' if recoded else "no longer stands beside its key"
    raise RecordError(
        place,
        f"the text was edited, or {other}. Undo that, or copy the cell from a new sheet: the same "
        "`sfda query` command writes the same rows.",
    )


def _gaps(text: str) -> list[str]:
    """What stands before each word, and after the last."""
    found = list(GAP.finditer(text))
    first = [] if found and found[0].start() == 0 else [""]
    last = [] if found and found[-1].end() == len(text) else [""]
    return [*first, *(gap.group() for gap in found), *last]


def _unpacked(key: object, place: Place) -> dict[str, Any]:
    match = _KEY.fullmatch(str(key).strip())
    if match and int(match[1]):
        check_version("sheet", int(match[1]), place)
    try:
        unpacker = zlib.decompressobj()
        packed = base64.urlsafe_b64decode(match[2] if match else "")
        fields = json.loads(unpacker.decompress(packed, _LONGEST_KEY))
        names = {*Question.__annotations__, "gaps", "digest"} - {"text", "id"}
        if unpacker.eof and isinstance(fields, dict) and fields.keys() == names:
            return fields
    except (ValueError, zlib.error):
        pass
    raise RecordError(
        place,
        f"{KEY} is missing or was edited. Undo that, or copy it from a new sheet: the same "
        "`sfda query` command writes the same rows.",
    )
