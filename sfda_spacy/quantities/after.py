"""The value that follows a name: "the EF on the last echo was reduced at 35%".

`own` is the name's tokens and `name` its words. `link` holds the words that have been passed since,
with "#" for a date or another number that is not the value.
"""

from __future__ import annotations

import re

from .clause import NOUN, UNLISTED, is_own, past_unlisted
from .lexicon import words_of
from .numerals import is_digits
from .numset import LENGTHS, PERIODS
from .results import Value, is_measure, result_of
from .sentence import SIGNS, Sentence, has, links

# In tokens.
_LONGEST_LINK, _LONGEST_ASIDE, _LONGEST_PHRASE = 40, 16, 12
_ARROW = re.compile(r" ?(?:[-=>]*>|→) ?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ICD_9 = re.compile(r"\d{3}\.\d\d?")
# Names whose number stands apart: the tumour marker CA 125, and a lost subscript.
_NUMBERED = re.compile(
    r"(?:CA[ -]125|C[Aa][ -](?:19[-.]9|15-3|27[-.]29)|(?i:[sp][ap]c?o|fio) 2)\b(?![.,]\d| ?%)"
)
_DOSES = ("mg", "g", "ug", "mL", "L", "IU", "mEq", "units")
_OF = ("ratio", "elevation", "increase", "rise", "decrease", "drop", "fall")
_CLOSERS = {"(": ")", "[": "]"}


def value_after(sentence: Sentence, own: range, name: set[str]) -> Value | None:
    """Walk from the name to the first number, over words that only link the two."""
    if _is_second_of_ratio(sentence, own):
        return None
    at, link = own.stop, list[str]()
    while at < min(len(sentence), own.stop + _LONGEST_LINK):
        word = sentence.words[at]
        if sentence.starts_line(at) and not _goes_on(sentence, at, link):
            return None
        if word in _CLOSERS:
            at = _past_bracket(sentence, at, own, name, link)
        elif (end := _phrase_end(sentence, at, own, link)) > at:
            at = end
        elif at == own.stop and (rest := _NUMBERED.match(sentence.text, sentence.starts[at - 1])):
            at = max(at + 1, sentence.between(*rest.span()).stop)
        elif quantity := sentence.at.get(at):
            value = result_of(quantity, sentence, name.union(link))
            if value and not _is_passed(sentence, value, name, link):
                return _checked(sentence, _last_of_change(sentence, value, name, link), name, link)
            link.append("#")
            at = sentence.stop(value) if value else _past_number(sentence, at)
            if not value and quantity.measured and not has([sentence.word(at)], "relative"):
                link.insert(-1, UNLISTED)  # "Rose over 3 days to 2.5"
        elif word == "x" and is_measure(name) and sentence.word(at + 1).isdecimal():
            at += 2  # "Troponin x2 <0.01"
        elif is_digits(word):
            link.append("#")
            at = _past_number(sentence, at)
        elif _is_link(sentence, at, own, link):
            link.append(word)
            at += 1
        elif (end := past_unlisted(sentence, at, own, link)) > at:
            at = end
        else:
            return None
    return None


def _is_second_of_ratio(sentence: Sentence, own: range) -> bool:
    """The number after "FEV1/FVC" is not the FVC."""
    first = sentence.word(own.start - 2)
    is_name = len(first) > 1 and first[0].isalpha() and own.start - 2 not in sentence.at
    return (
        is_name
        and sentence.word(own.start - 1) in ("/", ":")
        and sentence.joined(own.start)
        and (
            sentence.word(own.start - 1) == "/"
            or "ratio" in sentence.words[own.stop : own.stop + 1]
        )
    )


def _goes_on(sentence: Sentence, at: int, link: list[str]) -> bool:
    """Whether a line ends in mid-sentence, or the next holds nothing but the value."""
    if link and link[-1].isalpha() and not has(link[-1:], "nouns", "qualifiers"):
        return link[-1] in SIGNS or has(link[-1:], "verbs")
    if quantity := sentence.at.get(at):
        rest = sentence.text[quantity.end :].partition("\n")[0].strip()
        return rest[:1] in ("", "(", ",") and not sentence.text[quantity.end :].startswith(")")
    return sentence.written(at) in ("of", "is", "was", "were", "level", "count")


def _is_link(sentence: Sentence, at: int, own: range, link: list[str]) -> bool:
    word, following = sentence.words[at], sentence.word(at + 1)
    measured = is_measure(sentence.words[own.start : own.stop])
    if word in ("+", "i", "t", "%"):  # "Troponin T", "CD4+"
        is_first = at == own.stop or word == "+" and set(link) == {"+"}
        return is_first and (word != "t" or sentence.words[at - 1] == "troponin")
    if is_measure([word]) and not has([word], "nouns"):
        return False
    if word in links() or word in sentence.lexicon.months or word in (")", "]"):
        return True
    if word in ("on", "in", "upon", "by", "room", "dated"):
        dated = is_digits(following) or following in sentence.lexicon.months
        return dated or has([following], "occasions") or following in ("the", "room")
    if word in ("goal", "target", "range"):  # "At goal", "in the normal range at 4"
        return (
            bool({"at", "within", "the", "above", "below"}.intersection(link[-2:]))
            or word == "range"
        )
    if word == ",":
        described = has(link[-1:], "qualifiers") or link[-1:] == ["#"]
        listed = measured and at + 1 in sentence.at and sentence.word(at + 2) == ";"
        is_last = at + 1 in sentence.at and sentence.at[at + 1].end == len(
            sentence.text.rstrip(". \n")
        )
        described |= measured and is_last and has(link, "verbs") and NOUN not in link
        return (
            described or listed or has([following], "after_comma") or sentence.stands_alone(at + 1)
        )
    if word == "and":
        return has([sentence.word(at - 1)], "verbs") and has([following], "verbs")
    if word == "with":
        return sentence.stands_alone(at + 1)
    if word == "for":
        return sentence.words[at - 1].startswith("account")
    if word in ("hour", "week", "month", "year", "visit"):
        return sentence.words[at - 1] in ("last", "this", "first") or link[-1:] == ["#"]
    if word == ".":  # After an abbreviation, or in a row of dots
        return set(link) <= {"."}
    if has([word], "occasions", "forms") or word.endswith("ly") or word in ("h", "l") and link:
        return True
    # Any word may say how it went, where the name or the unit makes sure: "limited to 90°".
    says_how = word.endswith(("ed", "ing")) or has(link, "verbs") and sentence.is_noun(at)
    at += following in ("up", "down")
    if not says_how or sentence.word(at + 1) not in ("to", "at", "from", "("):
        return False
    return measured and sentence.word(at + 1) != "(" or sentence.stands_alone(at + 2)


def _past_number(sentence: Sentence, at: int) -> int:
    """The end of a date, a time of day or a length of time."""
    quantity = sentence.at.get(at)
    at = sentence.between(quantity.start, quantity.end).stop if quantity else at + 1
    while sentence.joined(at) and sentence.joined(at + 1) and is_digits(sentence.word(at + 1)):
        at += 2
    return at


def _past_bracket(sentence: Sentence, at: int, own: range, name: set[str], link: list[str]) -> int:
    """Enter a bracket that holds the value, and pass one that holds an aside."""
    inside = sentence.words[at + 1 : at + _LONGEST_ASIDE]
    closer = _CLOSERS[sentence.words[at]]
    after = at + 2 + inside.index(closer) if closer in inside else len(sentence)
    first = at + 1
    if sentence.word(first + 1) in (",", ":", ";", "=") and _abbreviates(sentence, first, own):
        first += 2  # "Alanine aminotransferase (ALT, 56 U/L)"
    while first not in sentence.at and (
        has([sentence.word(first)], "verbs", "nouns", "small_words")
        or sentence.word(first) in (":", "of", "at")
        or sentence.word(first).endswith("ly")
    ):
        first += 1
    quantity = sentence.at.get(first)
    value = quantity and result_of(quantity, sentence, name)
    is_year = _YEAR.fullmatch(" ".join(sentence.words[at + 1 : after - 1]))
    if not value or is_year and (after in sentence.at or sentence.word(after) in (":", "was")):
        return after
    if not value.is_point:
        ahead = sentence.words[after : after + 3]
        followed = after in sentence.at or has(ahead[:1], "verbs") or ahead[:1] in ([":"], ["of"])
        is_range = None not in value[:2] and value.unit not in ("percent", *LENGTHS)
        is_norm = not link or link[-1] == "normal" or has(link[-1:], "references")
        if followed and not has(ahead, "qualifiers") or is_range and is_norm:
            return after
    link += ["(", *sentence.words[at + 1 : first]]
    return first


def _abbreviates(sentence: Sentence, at: int, own: range) -> bool:
    letters = "".join(filter(str.isalpha, sentence.words[at]))
    name = " ".join(sentence.words[max(0, own.start - 3) : own.stop])
    return bool(letters and re.search(r"\b" + ".*?".join(letters[:2]), name))


def _phrase_end(sentence: Sentence, at: int, own: range, link: list[str]) -> int:
    """The verb after a phrase such as "on 2 L of oxygen", or else `at`."""
    measured = is_measure(sentence.words[own.start : at])
    loosely = measured and sentence.words[at] in ("with", "for", "that", "while")
    if not (loosely or has([sentence.words[at]], "prepositions")) or has(link, "qualifiers"):
        return at
    leads = at + 1 in sentence.at and sentence.words[at] in ("of", "at", "from")
    if leads and result_of(sentence.at[at + 1], sentence, set()):
        return at
    # In "the level of CRP" the name goes on.
    is_open = sentence.words[at] in ("of", "in", "for") and (
        has([sentence.words[at - 1]], "nouns") or at == own.stop and sentence.words[at - 1] in _OF
    )
    takes_number = is_open or measured
    for end in range(at + 1, min(len(sentence), at + _LONGEST_PHRASE + 1)):
        word = sentence.words[end]
        if sentence.starts_line(end) or word in (";", "and", "with", "but", "when", "his", "her"):
            break
        is_size = end + 1 in sentence.at and sentence.at[end + 1].unit in LENGTHS
        if word == "," and (sentence.word(end + 1) == "measuring" or is_size):
            return end
        if word == "," and not is_digits(sentence.word(end + 1)):
            break
        if is_measure([word]) and not is_open:
            break
        if word in ("is", "was", "were", "are", "equals", "measured", "measuring", "measures"):
            return end
        is_size &= word in ("of", "(")
        if (takes_number or is_size) and end > at + 1 and _ends_phrase(sentence, end, is_open):
            return end
    return at


def _ends_phrase(sentence: Sentence, at: int, is_open: bool) -> bool:
    word = sentence.words[at]
    if word in ("of", "at", "to", "("):
        return sentence.stands_alone(at + 1)
    if word in (":", "="):
        return not (sentence.joined(at) and is_digits(sentence.word(at - 1)))
    return has([word], "verbs") or is_open and sentence.stands_alone(at)


def _is_passed(sentence: Sentence, value: Value, name: set[str], link: list[str]) -> bool:
    """Whether a number is a reference range or part of a name, and the value may follow."""
    first, stop = sentence.first(value), sentence.stop(value)
    written = sentence.text[value.start : value.end]
    if not value.is_point:
        normal = link[-1:] == ["normal"] and value.unit != "percent"
        beside = stop in sentence.at and not sentence.starts_line(stop) and None not in value[:2]
        if normal or beside or has(link[-1:], "references"):
            return True
    if value.unit or not written.isdecimal():
        return False
    if link[-1:] in (["on"], ["in"]) or sentence.word(stop) in ("am", "pm"):
        return True
    is_time = written[0] == "0" or link[-1:] == ["at"] and has([sentence.word(stop)], "verbs")
    if len(written) == 4 and is_time:  # "At 0600"
        return True
    if len(written) == 4 and 1900 <= int(written) <= 2100:
        return not is_measure(name.union(link)) or "#" in link
    numbered = link in ([], ["-"]) and sentence.word(first - 1 - len(link)) in words_of("numbered")
    return numbered or sentence.word(stop) in ("score", "level")


def _last_of_change(
    sentence: Sentence, value: Value, name: set[str], link: list[str]
) -> Value | None:
    """The 8.4 of "from 7.1 to 8.4" and of "7.1 -> 8.4"."""
    if link[-1:] == ["from"] and not any(word.startswith(("rang", "var")) for word in link):
        first = sentence.first(value)
        ahead = range(first, min(len(sentence), sentence.stop(value) + _LONGEST_ASIDE))
        to = next(
            (at for at in ahead if sentence.words[at] == "to" and at + 1 in sentence.at), None
        )
        if to is None:
            return None
        if sentence.starts[to] < value.end:
            return value._replace(low=value.high, start=sentence.starts[to + 1])
        return _later(sentence, value, to + 1, name)
    while arrow := _ARROW.match(sentence.text, value.end):
        at = sentence.between(arrow.end(), arrow.end() + 1).start
        if at not in sentence.at or not (later := _later(sentence, value, at, name)):
            return None
        # The arrow's head was read as a bound.
        number = later.high if later.low is None else later.low
        value = later._replace(low=number, high=number, start=sentence.starts[at])
    return value


def _later(sentence: Sentence, earlier: Value, at: int, name: set[str]) -> Value | None:
    value = result_of(sentence.at[at], sentence, name)
    return value and value._replace(unit=value.unit or earlier.unit)


def _checked(
    sentence: Sentence, value: Value | None, name: set[str], link: list[str]
) -> Value | None:
    """Refuse a number that counts, or measures, something else."""
    if value is None or UNLISTED in link and not is_own(sentence, value, name, link):
        return None
    stop, last = sentence.stop(value), link[-1] if link else ""
    following = "" if sentence.starts_line(stop) else sentence.word(stop)
    dashed = sentence.text[value.start] == "-" and not link and not has(name, "signed")
    if dashed and value.is_point and value.low:  # "Hgb -9.8"
        value = value._replace(low=-value.low, high=-value.low, start=value.start + 1)
    if link == ["-"] and has(name, "signed") and sentence.text[value.start - 1] == "-":
        return None
    if last in ("by", "up", "down", "on", "in", "drop", "fall", "rise", "increase", "decrease"):
        return None  # A difference
    if last == "of" and {"drop", "fall", "rise", "increase", "decrease"} & set(link):
        return None
    if value.unit in LENGTHS and has([following], "distances") and not has(link, "verbs"):
        return None
    if value.unit in ("L", "L/min") and any(word.startswith(("sat", "spo2")) for word in name):
        return None  # The oxygen that was given
    if value.unit in ("1/day", "1/week", "1/month", "1/year"):
        return None
    counts = has([following], "counted") and not sentence.word(stop + 1).startswith("10")
    counts |= following in ("a", "per", "each", "every") and sentence.word(stop + 1) in PERIODS[3:]
    if counts and not value.unit and not sentence.names_next(stop):
        return None
    if is_measure(name) or has([*name, *link], "nouns"):
        is_apart = last == "," and ("#" in link or sentence.is_noun(stop))
        return None if is_apart and not value.unit else value
    describes_next = following == "of" or sentence.is_noun(stop) and not sentence.names_next(stop)
    if value.unit:
        is_dose = value.unit in _DOSES and not has([following], "after_dose")
        return (
            None
            if is_dose and describes_next and not has(link, "verbs") and link != ["of"]
            else value
        )
    written = sentence.text[value.start : value.end]
    if "." in written:
        return None if _ICD_9.fullmatch(written) and last in ("(", "-", "") else value
    if written.isdecimal() or not value.is_point:
        # An age, a citation, or what follows a date.
        doubtful = last in ("at", "(", ",", "#", "to", "the") and not has(link, "qualifiers")
        is_small = (value.high or value.low or 0) <= 100
        return None if is_small and (doubtful or describes_next) else value
    return value
