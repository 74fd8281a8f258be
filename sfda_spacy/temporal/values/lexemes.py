"""What each token can be to the grammar: a word, a listed phrase, a number or an event."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from sfda_spacy.rules.numbers import ORDINALS
from sfda_spacy.rules.tokens import fold

from . import clauses
from .chart import Item
from .numerals import NUMBER_WORDS, numerals
from .operators import EVENT
from .tokens import HINT, Tokens
from .vocabulary import TOKENIZER, classes, words_of

# Every date, clock time and length has a number, a phrase of one of these categories,
_CALENDAR_CATEGORIES = frozenset(
    ["MONTH", "WEEKDAY", "SEASON", "PART", "MERIDIEM", "NAMED_HOUR", "HOLIDAY", "DECADE", "DAY"]
    + ["TONIGHT", "UNIT", "UNITS", "SHORT_UNIT", "LONG_UNIT", "MID_UNIT", "END_OF"]
)
# or one of these words, which the grammar's rules spell out.
_CALENDAR_WORDS = frozenset(["overnight", "weekend", "ytd", "dinner", "supper", "period"])
_AGE = re.compile(r"(?<=\ba )\d\d-year-old\b")
_DIGIT = re.compile(r"\d")


@cache
def phrases() -> dict[str, list[tuple[list[str], str, Any]]]:
    """By their first word, the phrases of words.yml with their category and meaning."""
    found: dict[str, list[tuple[list[str], str, Any]]] = {}
    for symbol, listed in classes("words.yml").items():
        for words, meaning in listed.items():
            found.setdefault(words[0], []).append((list(words), symbol, meaning))
    return found


def may_name_time(text: str) -> bool:
    """A quick test that is false only for a text without a date, a clock time or a length."""
    text = _AGE.sub("", text) if "old" in text else text
    if _DIGIT.search(text):
        return True
    words, listed = TOKENIZER.words(fold(text)), _calendar_phrases()
    return not listed.keys().isdisjoint(words) and any(
        words[first : first + len(phrase)] == phrase
        for first, word in enumerate(words)
        for phrase in listed.get(word, ())
    )


@cache
def _calendar_phrases() -> dict[str, list[list[str]]]:
    """By their first word."""
    found = {word: [[word]] for word in (*_CALENDAR_WORDS, *NUMBER_WORDS)}
    for word, entries in phrases().items():
        for phrase, symbol, _ in entries:
            if symbol in _CALENDAR_CATEGORIES:
                found.setdefault(word, []).append(phrase)
    return found


def _is_number(word: str) -> bool:
    return word.isdecimal() or word in NUMBER_WORDS


def lexemes(tokens: Tokens, first: int, day_first: bool) -> list[Item]:
    word = tokens.words[first]
    found = [Item(word, first, first + 1)]
    for words, symbol, meaning in phrases().get(word, ()):
        stop = first + len(words)
        if len(words) == 1 or tokens.words[first:stop] == words:
            item = Item(symbol, first, stop, meaning)
            found += _IN_CONTEXT[symbol](tokens, item) if symbol in _IN_CONTEXT else (item,)
    for symbol, listed in tokens.hints.holidays.items() if word in tokens.hints.words else ():
        if phrase := listed.starting(tokens.words, first):
            found.append(Item(symbol, first, first + len(phrase), listed[phrase]))
    if _is_number(word):
        found += numerals(tokens, first, day_first)
    return found


def _labelled(tokens: Tokens, item: Item) -> Iterator[Item]:
    """The verb "may" and the noun "fall" are told from times by their entities, or by digits."""
    word = tokens.words[item.first]
    if tokens.labels[item.first] or not words_of("ordinary").has(word):
        yield item
    elif item.symbol != "SEASON":
        glued = tokens.word(item.stop) in ("/", "-") and tokens.word(item.stop + 1).isdecimal()
        in_date = tokens.labels[item.first - 1] and tokens.word(item.stop) in ORDINALS
        if glued or in_date or (item.symbol == "MONTH" and _after_year(tokens, item.first)):
            yield item


def _after_year(tokens: Tokens, first: int) -> bool:
    """As in "2020-Sep" and "2020 Sep", but not "2020 may be"."""
    glued = tokens.word(first - 1) in ("/", "-")
    return tokens.labels[first - 1 - glued] == "Year" and not tokens.word(first + 1).isalpha()


def _closing(tokens: Tokens, item: Item) -> Iterator[Item]:
    """Not the "later" of "later this week", nor the "and before" of "and before 2018"."""
    following = tokens.word(item.stop)
    if item.symbol == "LATER":
        leads = following in ("this", "today", "tonight", "to")
    else:
        leads = following.isalnum() and not words_of("not-object").has(following)
        leads = leads and not (words_of("DAY").has(following) and tokens.words[item.first] == "or")
    if not (leads and tokens.together(item.first, item.stop)):
        yield item


def _pointer(tokens: Tokens, item: Item) -> Iterator[Item]:
    """Not the "that" of "said that March was cold"."""
    plain = tokens.words[item.first : item.stop] == ["that"] and not tokens.labels[item.first]
    if not (plain and clauses.tense_at(tokens, item.first - 1)):
        yield item


def _letter(tokens: Tokens, item: Item) -> Iterator[Item]:
    """The "p" of "4:10p"."""
    if tokens.joined(item.first) and not tokens.word(item.stop).isdecimal():
        yield item._replace(symbol="MERIDIEM")


def _relation(tokens: Tokens, item: Item) -> Iterator[Item]:
    """Finds what "two weeks before" is before, if the text goes on to say."""
    yield item
    word = tokens.word(item.stop)
    if not tokens.together(item.first, item.stop) or not (word.isalpha() or word == "-"):
        return
    if not words_of("not-object").has(word):
        origin, stop = _origin(tokens, item.stop - 1) or (EVENT, item.stop)
        yield Item("FROM_EVENT", item.first, stop, (item.value, origin), -1)


def _of_event(tokens: Tokens, item: Item) -> Iterator[Item]:
    if found := _origin(tokens, item.first):
        yield Item("OF_EVENT", item.first, found[1], found[0])


def _origin(tokens: Tokens, edge: int) -> tuple[str, int] | None:
    """The kind of event that the next few words name, and where its name ends."""
    for index in islice(clauses.outward(tokens, edge, 1), 4):
        if tokens.words[index] == "," or tokens.labels[index] not in ("", HINT):
            break
        if origin := clauses.origin_at(tokens, index):
            return origin, index + 1
    return None


def _rate(tokens: Tokens, item: Item) -> Iterator[Item]:
    """The "a" of "45 mg a day" and "8 glasses of water a day" means "per"."""
    yield item
    if words_of("UNIT").has(tokens.word(item.stop)) and clauses.follows_amount(tokens, item.first):
        yield item._replace(symbol="PER", cost=-2)


def _age(tokens: Tokens, item: Item) -> Iterator[Item]:
    """The "at" of "died at 65" and the "was" of "when she was 12"."""
    if tokens.words[item.first] == "at":
        if clauses.tells_of_life(tokens, item.first):
            yield item
    elif tokens.labels[item.first] == HINT:
        yield item


def _ahead(tokens: Tokens, item: Item) -> Iterator[Item]:
    """The "in" of "come back in two weeks", and not that of "rose in two weeks"."""
    counts = tokens.labels[item.stop] == "Number" or words_of("ONE").has(tokens.word(item.stop))
    if counts and clauses.tense(tokens, item.first, item.stop) not in ("past", "perfect"):
        yield item


_IN_CONTEXT = {
    **dict.fromkeys(["MONTH", "WEEKDAY", "SEASON"], _labelled),
    "MERIDIEM_LETTER": _letter,
    "STORY_POINTER": _pointer,
    "LATER": _closing,
    "OPEN_END": _closing,
    "RELATION": _relation,
    "OF": _of_event,
    "ONE": _rate,
    "AT_AGE": _age,
    "IN_FUTURE": _ahead,
}
