"""Groups phrases into expressions, each with its function word."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice

from . import clauses
from .grammar import phrases
from .readings import Reading, read_phrase, read_share
from .tokens import Tokens
from .vocabulary import words_of


@dataclass(frozen=True, slots=True)
class Core:
    """An expression without its function word, as TimeML marks it."""

    first: int
    stop: int
    reading: Reading


@dataclass(frozen=True, slots=True)
class Expression:
    """`other` is the end of a range, or the date in "two days before 4 March"."""

    first: int
    stop: int
    function: str
    core: Core
    other: Core | None = None
    tense: str = ""


def expressions(tokens: Tokens, day_first: bool) -> list[Expression]:
    cores = _cores(tokens, day_first)
    found: list[Expression] = []
    for core, following in zip(cores, [*cores[1:], None], strict=False):
        taken = found[-1].stop if found else 0
        if core.first < taken:
            continue
        item = _with_function(tokens, core, taken)
        item = _with_object(tokens, item, following) or _as_range(tokens, item, following) or item
        if _stands(tokens, item):
            found.append(replace(item, tense=clauses.tense(tokens, item.first, item.stop)))
    return found


def _cores(tokens: Tokens, day_first: bool) -> list[Core]:
    found: list[Core] = []
    for phrase in phrases(tokens):
        core = Core(phrase.first, phrase.stop, read_phrase(phrase, day_first))
        core = _as_share(tokens, core) or core
        if len(core.reading.stated()) == 1:
            continue  # A model has put a label such as Year on a word that is no number.
        while found and (joined := _joined(tokens, found[-1], core)):
            found.pop()
            core = joined
        found.append(core)
    return found


def _as_share(tokens: Tokens, core: Core) -> Core | None:
    before, after = tokens.word(core.first - 1), tokens.word(core.stop)
    counted = before in ("x", "×") or after == "ago" or words_of("history").has(after)
    if not (reading := read_share(tokens.words[core.stop - 1], counted=counted)):
        return None
    reading = replace(reading, modifier=core.reading.modifier)
    if after == "ago":
        return Core(core.first, core.stop + 1, replace(reading, kind="point", shift="last"))
    return replace(core, reading=reading)


def _joined(tokens: Tokens, left: Core, right: Core) -> Core | None:
    gap = tuple(tokens.words[left.stop : min(right.first, left.stop + 4)])
    if not tokens.together(left.stop - 1, right.first):
        return None
    reading = None
    if not gap or gap in words_of("glue"):
        reading = left.reading.joined(right.reading)
    # In "fever for 2 weeks and 3 days of cough" each has its own length.
    if gap in ((), ("and",)) and tokens.word(right.stop) != "of":
        reading = reading or left.reading.plus(right.reading)
    return Core(left.first, right.stop, reading) if reading else None


def _with_function(tokens: Tokens, core: Core, taken: int) -> Expression:
    functions = words_of("function")
    words = functions.ending(tokens.words, core.first)
    first = core.first - len(words)
    # "After three days of fever" is a length, and "after three days" a time.
    lasting = words == ("after",) and tokens.word(core.stop) == "of"
    if words and first >= taken and tokens.together(first, core.first) and not lasting:
        function = "in" if words == ("in",) and core.reading.kind == "length" else functions[words]
        return Expression(first, core.stop, function, core)
    history = words_of("history").starting(tokens.words, core.stop)
    if history and core.reading.kind == "length":
        return Expression(core.first, core.stop + len(history), "history", core)
    return Expression(core.first, core.stop, "", core)


def _with_object(tokens: Tokens, item: Expression, following: Core | None) -> Expression | None:
    """Finds what "two weeks before" is before, if the text goes on to say."""
    core, stop = item.core, item.stop
    reading, word = core.reading, tokens.word(stop)
    if not tokens.together(stop - 1, stop):
        return None
    if reading.origin == "course" and word in ("of", "after", "post", "following"):
        origin, stop = _origin(tokens, stop) or ("event", stop)
        if word != "of":
            reading = replace(reading, nth=None, count=reading.nth, beside="next")
        return replace(item, stop=stop, core=replace(core, reading=replace(reading, origin=origin)))
    if not reading.beside or reading.origin:
        return None
    link = words_of("from-then").ending(tokens.words, stop)
    if link not in words_of("takes-object"):
        return None
    inner = replace(core, stop=stop - len(link))
    if following and following.first == stop and following.reading.kind == "point":
        return replace(item, stop=following.stop, core=inner, other=following)
    if not (word.isalpha() or word == "-") or words_of("not-object").has(word):
        return None
    origin, stop = _origin(tokens, stop - 1) or ("event", stop)
    return replace(item, stop=stop, core=replace(inner, reading=replace(reading, origin=origin)))


def _origin(tokens: Tokens, edge: int) -> tuple[str, int] | None:
    """The kind of origin that the next few words name, and where its name ends."""
    for index in islice(clauses.outward(tokens, edge, 1), 4):
        if tokens.words[index] == "," or tokens.labels[index]:
            break
        if origin := clauses.origin_at(tokens, index):
            return origin, index + 1
    return None


def _as_range(tokens: Tokens, item: Expression, following: Core | None) -> Expression | None:
    if not following or not 0 < following.first - item.stop <= 2:
        return None
    left, right = item.core.reading, following.reading
    gap = tuple(tokens.words[item.stop : following.first])
    links = gap == ("and",) if item.function == "between" else gap in words_of("range")
    if not links or left.kind != "point" or not (right.kind == "point" or right.vague):
        return None
    alike = left.levels() & right.levels() or item.function in ("from", "between")
    if not alike or not tokens.together(item.stop - 1, following.first):
        return None
    function = "between" if item.function == "between" else "from-to"
    return replace(item, stop=following.stop, function=function, other=following)


def _stands(tokens: Tokens, item: Expression) -> bool:
    """A plural unit or a part of the day says when only with a word that leads into it."""
    reading = item.core.reading
    if item.core.stop - item.core.first > 1 or item.function or item.other:
        return True
    if reading.kind == "length":
        return tokens.word(item.first - 1) in ("take", "takes", "took", "last", "spent")
    return not (reading.part and reading.stated().keys() == {"kind", "part"})
