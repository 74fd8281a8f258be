"""Words in no list that may stand between a name and its value: "the lactate has come down to 1.8".

They are passed while the clause still speaks of the name. `link` is as in `after`. It gains
`UNLISTED` before each such word, and `NOUN` in the place of a noun, which may own the number.
"""

from __future__ import annotations

from itertools import takewhile

from .numset import LENGTHS
from .results import Value, is_measure
from .sentence import Sentence, has

UNLISTED, NOUN = "<unlisted>", "<noun>"
# In tokens.
_LONGEST_ASIDE, _LONGEST_LINK = 10, 26
_RESULT_UNITS = ("percent", "mmHg", "degC", "degF", "bpm", "titer", "ULN")
_AMOUNTS = ("mg", "ug", "mL", "L", "IU", "mEq", "units", "mmol")
_RATES = {"rate", "clearance", "egfr", "gfr", "esr", "protein"}
_DOSE_ENDINGS = ("/kg", "g/m^2", "g/h", "L/h", "U/h", "Eq/h", "g/day", "L/min", "g/min")


def past_unlisted(sentence: Sentence, at: int, own: range, link: list[str]) -> int:
    """The next token to look at, or `at` if the clause turns to something else."""
    word, following = sentence.words[at], sentence.word(at + 1)
    turns = word in sentence.lexicon.negations or has([word], "turns", "targets", "conditions")
    if turns or is_measure([word]) or at - own.stop > _LONGEST_LINK:
        return at
    if word == "," and (end := _aside_end(sentence, at)) > at:
        link += [UNLISTED, ","]
        return end
    if word in (",", "and"):
        goes_on = has([_past_adverbs(sentence, at + 1)], "verbs", "qualifiers")
        passes = goes_on or word == "," and following in ("at", "with", "to", "and")
    elif word in ("with", "its"):
        passes = _names_an_aspect(sentence, at + 1)
    elif not word[0].isalpha():
        passes = word in ("-", "/") and link[-1:] == [NOUN] and sentence.joined(at)
    elif _is_no_noun(sentence, at, own):
        passes = True
    elif _is_in_phrase(link):
        link += [UNLISTED, NOUN]
        return at + 1
    else:
        passes = _names_an_aspect(sentence, at) and bool(link) or _ends_name(sentence, at, own)
    if passes:
        link += [UNLISTED, word]
    return at + passes


def is_own(sentence: Sentence, value: Value, name: set[str], link: list[str]) -> bool:
    """Whether a value that was reached over unlisted words is the name's."""
    since_noun = list(takewhile(lambda word: word != NOUN, reversed(link)))
    if NOUN in link and not has(since_noun, "verbs", "nouns", "references"):
        return False
    if NOUN in link and is_measure(since_noun[-1:]):  # "After the vancomycin level reached 30"
        return False
    if has(link[-1:], "prepositions", "places") and link[-1] not in ("of", "at", "from", "to"):
        return False
    stop, unit = sentence.stop(value), value.unit
    describes = sentence.word(stop) == "of" and not has([sentence.word(stop + 1)], "nouns")
    describes |= sentence.is_noun(stop) and not sentence.names_next(stop)
    if describes and ("/" not in unit or sentence.word(stop) == "of"):
        return False
    if is_measure(name):
        is_rate = has(name, "volumes") or bool(name & _RATES)
        return is_rate or not (unit in _AMOUNTS or unit.endswith(_DOSE_ENDINGS))
    if link[-2:] == ["#", ","]:
        return False
    if unit in LENGTHS:
        return has(link, "sizes")
    is_result = unit in _RESULT_UNITS or "/" in unit and not unit.endswith(_DOSE_ENDINGS)
    return is_result or has(link, "nouns") and has(link[-3:], "verbs", "nouns") or "(" in link[-1:]


def _past_adverbs(sentence: Sentence, at: int) -> str:
    words = sentence.words[at : at + 4]
    plain = (one for one in words if not (one.endswith("ly") or has([one], "small_words")))
    return next(plain, "")


def _aside_end(sentence: Sentence, at: int) -> int:
    """The verb after ", corrected for albumin,", or else `at`."""
    words = sentence.words[at + 1 : at + _LONGEST_ASIDE]
    if "," not in words or sentence.is_noun(at + 1) or has(words[:1], "turns"):
        return at
    end = at + 2 + words.index(",")
    has_value = any(sentence.stands_alone(one) for one in range(at, end))
    return end if has([sentence.word(end)], "verbs") and not has_value else at


def _is_no_noun(sentence: Sentence, at: int, own: range) -> bool:
    word = sentence.words[at]
    if not sentence.lexicon.is_content(word) or has([word], "places"):
        return True
    if sentence.lexicon.is_verb(word) or word.endswith("ing"):
        return True
    # "Works out to 41"
    is_inflected = at > own.stop or word.endswith("s")
    return is_inflected and sentence.word(at + 1) in ("out", "up", "down", "back", "around")


def _is_in_phrase(link: list[str]) -> bool:
    """Whether a preposition has been passed, and no verb since."""
    for word in reversed(link):
        if has([word], "prepositions", "places"):
            return True
        if word in (",", "(", ":", "is", "was", "are", "were"):
            break
    return False


def _names_an_aspect(sentence: Sentence, at: int) -> bool:
    """Whether "a maximal diameter of" or the like starts here."""
    for end in range(at, min(len(sentence) - 1, at + 4)):
        word = sentence.words[end]
        if has([word], "aspects"):
            return sentence.words[end + 1] in ("of", "at", "was", "is", "being", ":", "(")
        if is_measure([word]) or not word.isalpha():
            break
    return False


def _ends_name(sentence: Sentence, at: int, own: range) -> bool:
    """Whether this is the Ic of "troponin Ic", or the coma of "Glasgow coma scale"."""
    word = sentence.words[at]
    return (
        at == own.stop
        and (has([word], "name_endings") or has([sentence.word(at + 1)], "aspects"))
        and not has([word], "chances")
    )
