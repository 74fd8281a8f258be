"""What may stand between two pieces of a term, by English grammar.

The pieces of a term have an order, with the modifiers first: femur, fracture. Two neighbours in a
note either keep that order ("femur shaft fracture") or turn it ("fracture of the left femur").
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from sfda_spacy.rules.tokens import Tokens

from .english import listed
from .tokens import MINUS

ADJACENT, BETWEEN, ORDER, SHARED = "", "word_between", "word_order", "shared_head"

_ADJECTIVE = re.compile(r"[a-z]{2,}(?:al|[lne]ar|ary|ory|ic|ous|ive|ed|ior|ly|oid|ile|ful|less)")
_NOT_ADJECTIVES = frozenset({"denied", "family", "history", "negative", "positive", "normal"})
_LABEL = re.compile(r"\d+(?:st|nd|rd|th)?|[ivx]{1,4}|[a-e]")
_NAME_AFTER_LETTER = re.compile(r"-|\.? ?(?:diff|section|spine|coli|cell)")
_COLONS = (":", "-", MINUS)
_MOST_MODIFIERS, _MOST_FOR_A_SITE = 3, 5


def _is(kind: str, word: str) -> bool:
    return word in listed("grammar", kind)


def is_part(word: str) -> bool:
    return _is("parts", word) or _is("parts", word.removesuffix("s"))


def _is_place(word: str) -> bool:
    return _is("places", word) or _is("places", word.removesuffix("s"))


@cache
def _function_words() -> frozenset[str]:
    kinds = ("links", "determiners", "conjunctions", "copulas", "cues", "phrase_enders")
    return frozenset().union(*(listed("grammar", kind) for kind in kinds)) - {"back"}


def _is_content(word: str) -> bool:
    return word.isalnum() and word not in _function_words() and word not in _NOT_ADJECTIVES


def is_adjective(word: str) -> bool:
    if _is("adjectives", word) or _is("degrees", word):
        return True
    return _is_content(word) and bool(_ADJECTIVE.fullmatch(word))


def _is_technical(word: str) -> bool:
    """An adjective such as "ductal", which seldom begins a phrase of its own."""
    is_plain = _is("adjectives", word) or _is("degrees", word) or word.endswith(("ed", "ly"))
    return is_adjective(word) and not is_plain


def _is_modifier(word: str) -> bool:
    is_ordinal = word[0].isdigit() and word[-1].isalpha()
    return is_adjective(word) or _is("fillers", word) or is_ordinal


def _describes(word: str) -> bool:
    is_size = word[0].isdigit() or _is("measures", word)
    is_participle = word.endswith("ing") and _is_content(word)
    return (
        is_size
        or is_participle
        or _is_modifier(word)
        or _is_place(word)
        or is_part(word.removeprefix("mid"))
    )


def _is_site(item: Sequence[str]) -> bool:
    """Such as "the left knee"."""
    if not item or not (is_part(item[-1]) or _is_place(item[-1])):
        return False
    return all(is_part(word) or _opens_site(word) for word in item[:-1])


def _opens_site(word: str) -> bool:
    return _is("determiners", word) or _is_modifier(word)


def _items(words: Sequence[str]) -> list[list[str]]:
    """The members of a list. One that begins or ends outside these words is empty."""
    items: list[list[str]] = [[]]
    for word in words:
        if word != "," and not _is("conjunctions", word):
            items[-1].append(word)
        elif items[-1] or len(items) == 1:
            items.append([])
    return items


def _is_short_phrase(item: Sequence[str]) -> bool:
    return len(item) <= 2 and all(map(_is_content, item))


def _all(test: Callable[[str], bool], words: Sequence[str]) -> bool:
    return len(words) <= _MOST_MODIFIERS and all(map(test, words))


class Gap:
    """The words between the tokens `left` and `right`, which are two of a term's `pieces`.

    `is_derived` says that one of the two is another form of the term's word, as "painful" is.
    """

    def __init__(
        self, tokens: Tokens, pieces: Sequence[int], left: int, right: int, is_derived: bool
    ) -> None:
        self.left, self.right, self.is_derived = tokens.words[left], tokens.words[right], is_derived
        between = tokens.words[left + 1 : right]
        self.words = [word for word in between if not _is("cues", word)]
        self.has_cue = len(self.words) < len(between)
        self.has_but = "but" in between
        self.before, self.last = tokens.word(pieces[0] - 1), tokens.words[pieces[-1]]
        self.after = tokens.word(pieces[-1] + 1)
        # What lies between the last piece and the next token: a space, a hyphen or a line break.
        end = tokens.ends[pieces[-1]]
        self.rest = tokens.text[end : end + 12]
        self.space = tokens.text[end : tokens.starts[pieces[-1] + 1]] if self.after else "\n"

    def onward(self) -> str | None:
        """The kind of variant, where the pieces keep their order."""
        words = self.words
        if not words:
            return None if self.has_cue and not self._is_predicate() else self._nothing_between()
        if self._is_predicate() and (self.is_derived or words[0] in _COLONS):
            return ORDER if self.ends_phrase() and not self._has_own_site() else None
        if self.has_cue:
            is_label = self.has_but and len(words) == 1 and self._are_labels(words[0], self.right)
            return SHARED if is_label and self.ends_phrase() else None
        if (self.left, *words) == ("acute", "on", "chronic"):
            return BETWEEN
        if _is("links", words[0]):
            return ORDER if self.is_derived and self._is_link() else None
        if len(items := _items(words)) > 1:
            return SHARED if self._shares_head(items) or self._shares_modifier(items) else None
        return BETWEEN if self._only_narrows() else None

    def turned(self) -> str | None:
        """The kind of variant, where the head comes first."""
        words = self.words
        if self._is_predicate():
            is_quality = not is_part(self.right) or words[:1] == [":"]
            return ORDER if is_quality and self.ends_phrase() else None
        # As in "pain, mostly in the legs".
        start = 1 + (words[:1] == [","])
        if len(words) > start and words[start - 1].endswith("ly") and _is("links", words[start]):
            return ORDER if not self.has_cue and self._is_link(start) else None
        if self.has_cue or not self.ends_phrase() or self._has_other_site():
            return None
        if not words or _all(_is_modifier, words):
            is_movable = is_adjective(self.right) or _is("counters", self.right)
            return ORDER if is_movable or is_part(self.right) or self.is_derived else None
        if self._follows_qualities():
            return ORDER
        if words[-1] in (",", "(") and _all(lambda word: _is("fillers", word), words[:-1]):
            # "Cancer, lung or heart disease" is a list.
            is_list = _is("conjunctions", self.after) or (self.after == "," and is_part(self.last))
            return None if is_list or _is("links", self.after) else ORDER
        if _is("links", words[0]):
            return ORDER if self._is_link() else None
        return SHARED if self._shares_site() else None

    def site_goes_on(self) -> bool:
        """Whether the word after the last piece names the same site: "the aortic valve"."""
        is_vessel = _is_technical(self.last) and _is("vessels", self.after)
        return self.space == " " and (is_vessel or (is_part(self.last) and _is_place(self.after)))

    def _follows_qualities(self) -> bool:
        """As in "thumb broad and long"."""
        items = _items(self.words)
        is_list = bool(items[0]) and all(_all(is_adjective, item) for item in items)
        return is_list and is_part(self.left) and is_adjective(self.right)

    def _nothing_between(self) -> str:
        return ORDER if self.has_cue else ADJACENT

    def _only_narrows(self) -> bool:
        """As in "pulmonary vascular congestion", and not in "heart valve failure"."""
        if _LABEL.fullmatch(self.right) or self.left.isdigit() or not self.right.isalpha():
            return False
        if is_part(self.left) and not is_adjective(self.left):
            # In "chest showed pain" and "neck mild pain", a new phrase has begun.
            return _all(lambda word: _is_place(word) or _is_technical(word), self.words)
        # As in "aortic valve stenosis". Renal artery disease is no renal disease.
        is_site = _all(lambda word: _is_place(word) or _is("vessels", word), self.words)
        if is_site and _is_technical(self.left) and self.right not in ("disease", "failure"):
            return True
        if is_adjective(self.left) and not (is_part(self.left) or is_part(self.right)):
            # As in "calcified 5 mm right upper lobe granuloma".
            return len(self.words) <= _MOST_FOR_A_SITE and all(map(_describes, self.words))
        is_verb = self.words[-1].endswith("ed") and not is_adjective(self.left)
        return len(self.words) <= 2 and all(map(_is_modifier, self.words)) and not is_verb

    def _is_predicate(self) -> bool:
        """As in "ears are small and cupped" and "Ears: small, cupped"."""
        words = self.words
        if not words:
            return self.has_cue and not self.has_but and is_adjective(self.right)
        opening = 1 if words[0] in (*_COLONS, "size") else 0
        while opening < len(words) and _is("copulas", words[opening]):
            opening += 1
        items = _items(words[opening:])
        return opening > 0 and all(_all(is_adjective, item) for item in items)

    def _is_link(self, start: int = 0) -> bool:
        """As in "of the left" and "in both hips and"."""
        *others, own = _items(self.words[start + 1 :])
        # "In the lower part of the" names a place in the same part.
        if "of" in own and _is_site(own[: own.index("of")]):
            own = own[own.index("of") + 1 :]
        is_shared = all(_is_site(item) or (item and _all(_opens_site, item)) for item in others)
        if others and not (is_shared and is_part(self.last)):
            return False
        return _all(_opens_site, own) and self.ends_phrase()

    def _shares_site(self) -> bool:
        """As in "pain or swelling of the knee"."""
        link = next((at for at, word in enumerate(self.words) if _is("links", word)), 0)
        first, *others = _items(self.words[:link])
        is_list = any(_is("conjunctions", word) for word in self.words[:link])
        is_short = all(item and _is_short_phrase(item) for item in others)
        return is_list and not first and is_short and self._is_link(link)

    def _shares_head(self, items: list[list[str]]) -> bool:
        """As in "breast and ovarian cancer", where the left piece is the first of a list."""
        first, *others = items
        if first:
            return False
        if not others[-1]:
            # "Long and fingers" is nothing, but "low-set, rotated ears" goes on after its comma.
            is_chain = is_adjective(self.left) or self.left == "set"
            return is_chain and is_adjective(self.right) and len(items) == 2
        is_list = any(_is("conjunctions", word) for word in self.words)
        if is_part(self.left):
            is_taken = _is("states", self.before) or (self.before in ("in", "on") and not is_list)
            return not is_taken and all(map(_is_site, others))
        if _LABEL.fullmatch(self.left):
            return all(len(item) <= 2 and _LABEL.fullmatch(item[-1]) for item in others)
        if self.right in ("+", MINUS, "positive", "negative"):
            return all(_is_short_phrase(item) and len(item[0]) <= 4 for item in others)
        if is_adjective(self.left) and all(_all(is_adjective, item) for item in others):
            return True
        # In "short hands and feet" the first word is shared, and in "iron and folate deficiency"
        # the last.
        is_single = all(len(item) == 1 and _is_content(item[0]) for item in others)
        return is_single and is_list and not any(is_adjective(item[0]) for item in others)

    def _shares_modifier(self, items: list[list[str]]) -> bool:
        """As in "hepatitis B and C", where the right piece is the last of a list."""
        *others, last = items
        if last or not all(item and _is_short_phrase(item) or self._is_a(item) for item in others):
            return False
        if _LABEL.fullmatch(self.right):
            is_name = _NAME_AFTER_LETTER.match(self.rest) or (
                self.right in ("a", "i") and self.after.isalpha() and _is_content(self.after)
            )
            return not is_name and all(self._are_labels(*item) for item in others)
        if is_part(self.right):
            return all(map(_is_site, others)) and self.ends_phrase()
        is_list = any(_is("conjunctions", word) for word in self.words)
        is_single = all(len(item) == 1 and not _is("states", item[0]) for item in others)
        return is_list and is_single and self.ends_phrase() and not self._has_own_site()

    @staticmethod
    def _is_a(item: Sequence[str]) -> bool:
        return list(item) in (["a"], ["i"])

    @staticmethod
    def _are_labels(*words: str) -> bool:
        return all(map(_LABEL.fullmatch, words))

    def ends_phrase(self) -> bool:
        """Whether the last piece modifies nothing else, as it does in "pain in the chest tube"."""
        after = self.after
        # The head of the femur is no head.
        if self.space == "-" or (after == "of" and self.last in ("head", "neck", "body", "back")):
            return False
        if "\n" in self.space or not after.isalpha() or _LABEL.fullmatch(self.last):
            return True
        return after in _function_words() or after.endswith(("ed", "ly")) or self.site_goes_on()

    def _has_own_site(self) -> bool:
        """As the last piece has in "chest tightness and pain in the knee"."""
        return self.after in ("of", "in", "to", "at", "over") and "\n" not in self.space

    def _has_other_site(self) -> bool:
        """As the first piece has in "breast cancer in the lung"."""
        return is_part(self.before) and not _is_place(self.before) and is_part(self.last)
