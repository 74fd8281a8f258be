"""Bytes to lines, in one pass, for the encodings that people save notes in.

Bytes that do not decode become lone surrogates, so that only their own record is refused.
"""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any

from sfda_spacy.core.errors import Place, SfdaError

from .limits import MAX_LINE

BOM = "\ufeff"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UNDECODED = re.compile("[\udc80-\udcff]")
# A capital with an accent before a curly quote is valid UTF-8 by chance. These characters are not.
_SURELY_UTF8 = re.compile("[\x80-\u017f\u0390-\u03ff\u2000-\u2bff\ufe00-\U0010ffff]")


def decoded_lines(
    stream: io.BufferedReader[Any], start: bytes, name: str, encoding: str | None
) -> Iterator[str]:
    """Lines with their endings as they are. `start` is the beginning of the stream."""
    encoding = next((code for mark, code in _MARKS if start.startswith(mark)), encoding)
    encoding = encoding or _unmarked_utf16(start)
    lines = _lines(stream, name, encoding or "utf-8")
    return lines if encoding else _utf8_or_windows(lines)


def _unmarked_utf16(start: bytes) -> str | None:
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(1, len(start) / 4) and min(even, odd) < len(start) / 16:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _lines(stream: io.BufferedReader[Any], name: str, encoding: str) -> Iterator[str]:
    number = 0
    with io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="") as text:
        try:
            while line := text.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise SfdaError(
                        f"{Place(name, number)}: the line is longer than the limit of "
                        f"{MAX_LINE:,} characters. Split it into several records."
                    )
                yield line.removeprefix(BOM) if number == 1 else line
        except UnicodeError:
            raise SfdaError(
                f"{name}: the file is cut short or is not {encoding}. "
                "Name its encoding with --encoding."
            ) from None


def _utf8_or_windows(lines: Iterator[str]) -> Iterator[str]:
    """The first line that is not ASCII settles the encoding, as both agree until then."""
    windows = None
    for line in lines:
        if line.isascii():
            yield line
            continue
        broken, utf8 = bool(_UNDECODED.search(line)), bool(_SURELY_UTF8.search(line))
        if windows is None:
            windows = broken and not utf8
        if windows:
            mixed = utf8 and not broken
            raw = line.encode("utf-8", "surrogateescape")
            line = raw.decode("ascii" if mixed else "cp1252", "surrogateescape")
        yield line
