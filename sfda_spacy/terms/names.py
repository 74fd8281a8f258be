"""The wordings of a term: as it is listed, and as a note would have a vocabulary's name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from .english import listed, rules

_TAGS = (
    "disorder|finding|disease|diagnosis|procedure|situation|event|substance|product|organism|symptom"
    "|morphologic abnormality|observable entity|body structure|qualifier value|regime/therapy"
    "|medicinal product|clinical drug|physical object|context-dependent category"
)
_UNSPECIFIED = (
    r"(?:(?:site|type|part|organism|cause) )?(?:unspecified|not specified)|NOS|NEC"
    r"|not (?:otherwise specified|elsewhere classified)|uncomplicated"
    r"|(?:initial|subsequent) encounter"
)
_UNSAID = re.compile(
    rf"\s*[(\[](?:{_TAGS}|{_UNSPECIFIED})[)\]]|\A\[[A-Z]\]\s*|\A(?:O/E|C/O|On examination)\b[ :-]*"
    rf"|,\s*unspecified\b[^,]*|(?:,| -)\s*(?:{_UNSPECIFIED})\b|(?<=\w)\(e?s\)"
    r"|\s+(?:NOS|NEC|unspecified|not otherwise specified)\Z|\A(?:other and )?unspecified\s+"
    r"|\s+of unspecified (?:site|type|cause)\b|(?<=\w{4}) symptom\Z|(?<=diabetes) mellitus"
    r"|(?:(?<=knee)|(?<=hip)|(?<=ankle)|(?<=wrist)|(?<=elbow)|(?<=shoulder)) joint\b",
    re.IGNORECASE,
)
# The quick test that spares most terms the patterns above and below.
_MAY_BE_A_NAME = re.compile(
    r"[(\[/,]| - |'s |specified|symptom|mellitus|joint|\bn(?:os|ec)\b|disease|syndrome"
)
_SHORT = r"[A-Z][A-Za-z]?[A-Z\d]{1,6}"
_WITH_ABBREVIATION = re.compile(
    rf"(?P<long>.{{6,}}) [(\[](?P<short>{_SHORT})[)\]]"
    rf"|(?P<first>{_SHORT}) (?:- |\()(?P<rest>.{{6,}}?)\)?"
)
_INNER_BRACKETS = re.compile(r"\s*[(\[][a-zA-Z -]+[)\]](?= +[a-zA-Z(])")
_BRACKETS = re.compile(r"(?<!\S)[(\[]([^()\[\]]+)[)\]]")
_EITHER = re.compile(r"([a-z]{4,})/([a-z]{4,})( (?:of|affecting|involving) .+)", re.IGNORECASE)
_EPONYM = re.compile(r"(\w{4,}['\u2019]s) (?:disease|syndrome)", re.IGNORECASE)
_TWO_WORDS = re.compile(r"([a-z]{2,})[ -]([a-z]{3,})", re.IGNORECASE)
_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=[^\W\d_]{3})")
_SMALL_WORDS = frozenset({"of", "the", "and", "with", "to", "in"})


def other_wordings(text: str) -> Iterator[tuple[str, str]]:
    """Each with the kind of variant that it is.

    >>> dict(other_wordings("Essential (primary) hypertension, unspecified"))
    {'Essential hypertension': 'short_name', 'Essential primary hypertension': 'short_name'}
    """
    lower = text.lower()
    names = _short_names(text) if _MAY_BE_A_NAME.search(lower) else []
    for name in names:
        yield name, "short_name"
    for name in names or [text]:
        for other in _compounds().get(name.lower(), ()):
            yield other, "word_parts"
        if "-" in name and (joined := _HYPHEN.sub("", name)) != name:
            yield joined, "spacing"
        elif (pair := _TWO_WORDS.fullmatch(name)) and pair[2].lower() in _last_parts():
            yield pair[1] + pair[2], "spacing"
        words = name.lower().split()
        if (apart := list(map(_apart, words))) != words:
            yield " ".join(apart), "spacing"


def initials(text: str) -> str | None:
    """Those of a name so long that they are unlikely to stand for anything else."""
    words = re.split("[ -]", text.lower())
    is_plain = all(word.isalpha() and word.isascii() and len(word) > 3 for word in words)
    return "".join(word[0] for word in words).upper() if is_plain and len(words) > 3 else None


def abbreviates(short: str, long: str) -> bool:
    """Whether the letters stand in the words in order, and nearly every word gives its first."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    words = [word for word in re.findall(r"[^\W_]+", long.lower()) if word not in _SMALL_WORDS]
    if not letters or not words or letters[0] != words[0][0] or len(letters) >= len(long) - 1:
        return False
    rest = iter(long.lower())
    unused = sum(word[0] not in letters for word in words)
    return all(letter in rest for letter in letters) and unused <= (len(words) - 1) // 3


def _short_names(text: str) -> list[str]:
    name = _UNSAID.sub("", text).strip()
    names = [name]
    if pair := _WITH_ABBREVIATION.fullmatch(name):
        short, long = pair["short"] or pair["first"], pair["long"] or pair["rest"]
        names = [long, short] if abbreviates(short, long) else names
    if either := _EITHER.fullmatch(names[0]):
        names = [either[1] + either[3], either[2] + either[3]]
    if eponym := _EPONYM.fullmatch(names[0]):
        names.append(eponym[1])
    # Brackets inside a name hold what may be left out. At its end they narrow it: "Cancer (lung)".
    if _INNER_BRACKETS.search(names[0]):
        names = [_INNER_BRACKETS.sub("", names[0]).strip(), _BRACKETS.sub(r"\1", names[0])]
    return [name for name in names if name != text and any(map(str.isalpha, name))]


@cache
def _compounds() -> dict[str, list[str]]:
    """Each Greek compound with its plain words, and the other way round."""
    table: dict[str, list[str]] = {}
    for (root, part), (phrase, patterns) in product(
        rules("forms")["roots"].items(), rules("forms")["compounds"].items()
    ):
        for pattern in patterns:
            # One "o" joins the parts: microtia.
            word = pattern.replace("o_", "_" if root[0] == "o" else "o_").replace("_", root)
            table.setdefault(word, []).append(phrase.replace("_", part))
            table.setdefault(phrase.replace("_", part), []).append(word)
    return table


@cache
def _last_parts() -> frozenset[str]:
    return listed("forms", "last_parts") | {"pain", "attack", "failure", "bottom"}


def _apart(word: str) -> str:
    """A word that is also written as two: "gall bladder"."""
    first, last = _parts()
    if word.startswith(first):
        cuts = [len(part) for part in first if word[:-5].startswith(part)]
    elif word.endswith(last):
        cuts = [len(word) - len(part) for part in last if word[3:].endswith(part)]
    else:
        return word
    return f"{word[: cuts[0]]} {word[cuts[0] :]}" if cuts else word


@cache
def _parts() -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(sorted(listed("forms", key))) for key in ("first_parts", "last_parts"))
