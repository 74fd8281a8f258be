"""The value of a mention: the 35% of "ejection fraction"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import plain

from .after import value_after
from .before import value_before, values_lead
from .results import Value, result_of
from .sentence import Sentence, has

# Characters that are searched for a number, on each side of a mention.
_BEFORE, _AFTER = 50, 120
# The mentions of one block of a long sentence share a reading of it, with a margin on each side.
_BLOCK, _MARGIN = 400, 200
# In tokens.
_LONGEST_CLAUSE = 48
# A digit or a Roman numeral. With the first character apart, `re` skips the rest quickly.
_NUMBER = re.compile(
    r"[\dIVi](?:(?<=\d)|(?<!\w.)"
    r"(?:(?:(?<=I)[IV]?I?|(?<=V)I?)[ABCabc]?|(?<=i)(?:ii?|v)[abc]?)\b)"
)
_STOP = re.compile(
    r"\.(?=[\s,]|[A-Z][A-Za-z])(?i:(?<!\bft.)(?<!\blb.)(?<!\blbs.)(?<!approx.)(?<!\bref.)"
    r"(?<!\btemp.)(?<!\b[wh]t.))|[!?]|\n[^\S\n]*\n"
)


def mention_values(text: str, mentions: Iterable[Offsets]) -> Iterator[Value | None]:
    """Each mention's value, or None where it has none for sure. Most cost only one search."""
    straight, place, sentence = "", (0, 0), None
    for start, end in mentions:
        if not _NUMBER.search(text, max(0, start - _BEFORE), end + _AFTER):
            yield None
            continue
        straight = straight or plain(text)
        left, right = _sentence(straight, start, end)
        near = straight[max(left, start - _BEFORE) : start], straight[end:right][:_AFTER]
        if not any(map(_NUMBER.search, near)):
            yield None
            continue
        if sentence is None or place != (left, right):
            place, sentence = (left, right), Sentence(straight[left:right])
        value = _value_of(sentence, start - left, end - left)
        value = value and value._replace(start=value.start + left, end=value.end + left)
        yield None if value and _is_list_number(straight, value) else value


def _sentence(text: str, start: int, end: int) -> Offsets:
    block = start - start % _BLOCK
    left, right = max(0, block - _MARGIN), max(block + _BLOCK, end) + _MARGIN
    for stop in _STOP.finditer(text, left, start + 2):
        left = stop.end() if stop.end() <= start else left
    last = _STOP.search(text, end, right)
    return left, last.start() if last else right


def _is_list_number(text: str, value: Value) -> bool:
    """Whether it is the 2 of "1. Diabetes 2. Gout": the item before or after it is there too."""
    written, mark = text[value.start : value.end], text[value.end : value.end + 1]
    if not (written.isdecimal() and len(written) < 3 and mark in (".", ")")):
        return False
    if not re.match(r"[ \t,]*[^\W\d]", text[value.end + 1 : value.end + 6]):
        return False
    before, after = text[max(0, value.start - 500) : value.start], text[value.end :][:500]
    number, mark = int(written), re.escape(mark)
    return bool(
        before.rstrip(" \t").endswith("\n")
        or re.search(rf"(?<![\w/-])(?<!\d\.){number - 1}{mark}[ \t]*[^\W\d]", before)
        or (number < 3 and re.search(rf"(?<![\w/-])(?<!\d\.){number + 1}{mark}\s", after))
    )


def _value_of(sentence: Sentence, start: int, end: int) -> Value | None:
    own = sentence.between(start, end)
    # The mention may be part of a word, or another value's unit.
    if not own or sentence.ends[own[-1]] > end or _is_unit(sentence, own):
        return None
    name = set(sentence.words[own.start : own.stop])
    if quantity := next(filter(None, map(sentence.listed.get, own)), None):
        value = result_of(quantity, sentence, name, listed=True)
    else:
        value, before = value_after(sentence, own, name), value_before(sentence, own, name)
        if before and (value is None or values_lead(sentence, own, before, value)):
            value = before
    return None if value is None or _is_no_result(sentence, own, value) else value


def _is_unit(sentence: Sentence, own: range) -> bool:
    quantity = sentence.at.get(own.start)
    return quantity is not None and quantity.numeral[1] <= sentence.starts[own.start]


def _clause_before(sentence: Sentence, first: int) -> list[str]:
    """Its words, the nearest first. A quantity is "#", and a goal that is met is left out."""
    clause: list[str] = []
    for at in range(first - 1, max(-1, first - _LONGEST_CLAUSE), -1):
        word = sentence.words[at]
        if sentence.starts_line(at + 1) or word in (";", "but", "however", "now", "currently"):
            break
        is_met = sentence.word(at - 1) in ("at", "above", "below", "within", "to")
        if not (is_met and word in ("goal", "target")):
            clause.append("#" if at in sentence.at else word)
    return clause


def _is_no_result(sentence: Sentence, own: range, value: Value) -> bool:
    """Whether it is a target, a condition, a normal range or a risk."""
    clause = _clause_before(sentence, min(own.start, sentence.first(value)))
    phrase = list(takewhile(lambda word: word not in (",", "#", ")", "and"), clause[:5]))
    is_chance = (
        phrase[:1] == ["of"] and has(phrase[1:2], "chances") and value.unit in ("", "percent")
    )
    is_order = "for" in phrase and has(phrase[phrase.index("for") :], "orders")
    if has(phrase, "targets", "conditions") or is_chance or is_order:
        return True
    if value.is_point:
        return False
    ahead = sentence.words[sentence.stop(value) :][:3]
    if has(ahead, "targets") and {"(", ",", "at"}.isdisjoint(ahead[:2]):
        return True
    # "Normal potassium is 3.5-5", unlike "normal EF of 55-60%".
    is_norm = phrase[:1] == ["normal"] and sentence.word(own.stop) in ("is", "are")
    if is_norm or has(phrase[:3], "references") and {"for", "of"} & set(phrase[:2]):
        return True
    is_bound = None in value[:2]
    is_finding = {"significant", "notable", "remarkable", "positive"}.intersection(clause)
    if is_bound and "for" in phrase[:3] and not is_finding:  # "Tylenol for fever > 101"
        return True
    return has(clause, "conditions") or has(clause if is_bound else phrase, "orders", "targets")
