"""The rules' own sentences and tokens, so that no decision depends on a pipeline's tokenizer."""

from __future__ import annotations

import re

LINE, BULLET, DASH, TICKED, UNTICKED, MINUS, PLUS = "\n", "•", "–", "☒", "☐", "(-)", "(+)"

_BULLET = r"(?:[-*–—]+|[•·▪◦●○■>]|\d{1,2}[.)](?!\d)|[a-z][.)](?=[ \t]))"
# The look-ahead spares a space, the commonest place to fail, the trial of every alternative.
TOKEN = re.compile(
    rf"""(?![ ])(?:(?P<word>[^\W\d_]+(?:['`´][^\W\d_]+)?|\d+(?:[.,:]\d+)*)
    |(?P<bullet>\n[^\S\n]*{_BULLET})
    |(?P<line>\n)
    |(?P<ticked>[\[(][ ]?[xX✓✔√*][ ]?[\])]|[☒☑✓✔✅⊠]|_{{1,4}}[xX]_{{1,4}})
    |(?P<unticked>\[[ _]{{0,3}}\]|\([ _]{{0,3}}\)|[☐□❏◻])
    |(?P<minus>[\[(][ ]?[-–−][ ]?[\])]|⊖)
    |(?P<plus>[\[(][ ]?\+{{1,3}}[ ]?[\])]|⊕)
    |(?P<dash>(?<!\S)[-–−](?!\S)|-{{2,}}>?|[—→]|\.{{3,}}|…)
    |(?P<other>[^\s.\-–−_"'*\x00-\x1f\u200b\ufeff]))""",
    re.VERBOSE,
)
_NORMAL = {
    "bullet": BULLET,
    "line": LINE,
    "ticked": TICKED,
    "unticked": UNTICKED,
    "minus": MINUS,
    "plus": PLUS,
    "dash": DASH,
}
_APOSTROPHES = str.maketrans("", "", "'`´")

_END = re.compile(r"[.!]+|:\s+|\n[^\S\n]*\n\s*")
_NEXT_BULLET = re.compile(rf"[^\S\n]*\n[^\S\n]*{_BULLET}")
_ITEM_NUMBER = re.compile(r"\n[^\S\n]*(?:\d{1,2}|[a-z])\Z")
_SHORTENED = re.compile(r"(?i)(?<![\w/])(?:drs?|mrs?|vs|approx|e\.g|i\.e|incl|abd|sig|st)\Z")
_MAYBE_SHORTENED = re.compile(r"(?i)(?<![\w/])(?:[a-z]|neg|pos|pt|hx|etc|spp?|staph|resp)\Z")
_GOES_ON = re.compile(r"[ ]?(?:[a-z,)]|[A-Z]\.|FOR\b|COLI|DIFF|PYLORI|AUREUS)")
_NUMBERED = re.compile(r"(?i)(?<=\bno)\.[ ]?\d+(?![.)]\s)")


def normal_form(token: re.Match[str]) -> str:
    """A lower-case word, a number or a mark. Hyphens, full stops and quotes are no tokens."""
    word = token[0].lower()
    if word.isalpha():
        return word
    return _NORMAL.get(token.lastgroup or "") or word.translate(_APOSTROPHES)


def sentence_starts(text: str) -> list[int]:
    """Where sentences begin. A heading stays with its list, and a list's items stay together."""
    return [0, *(match.end() for match in _END.finditer(text) if _ends_sentence(text, match))]


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    start, end = match.span()
    if text[start] in ":\n":
        return text[start] == "\n"
    if end == len(text) or end - start > 2 or _NEXT_BULLET.match(text, end):
        return False
    if text[start - 1 : start].isdigit() and text[end].isdigit():
        return False
    near = max(0, start - 12)
    return not (
        _SHORTENED.search(text, near, start)
        or (_GOES_ON.match(text, end) and _MAYBE_SHORTENED.search(text, near, start))
        or _ITEM_NUMBER.search(text, near, start)
        or _NUMBERED.match(text, start)
    )
