"""Whether a few words are foreign, where they are too few for fastText to tell from shorthand."""

from __future__ import annotations

import gzip
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from .cache import cached

# Small words that no English note uses, even as an abbreviation. Those that negate come first.
_OWN = {
    "de": "kein keine keinen keinem keiner keinerlei nicht ohne verneint ausgeschlossen und oder"
    " eine einer einem eines bei nach seit für fuer auf wurde sind noch auch aktuell zur zum vater",
    "fr": "aucun aucune jamais avec chez depuis sont était avait été cette mais très mère père",
    "es": "niega ningún ninguna ningun nunca tampoco descarta descartar ausencia desde según"
    " paciente pacientes más sin madre antecedentes presenta refiere",
    "it": "nessun nessuna nessuno senza assenza dello delle degli paziente",
    "pt": "não nao nega nenhum nenhuma ausência",
    "nl": "geen niet zonder nooit een voor bij heeft",
    "sv": "ingen inget inte utan och för",
    "da": "ikke uden uten",
    "fi": "eikä ilman",
    "pl": "nie bez brak się oraz",
    "tr": "yok yoktur değil",
    "id": "tidak tanpa",
}
# These are also English words or parts of names, so they need more behind them. Those that are
# common abbreviations, such as LA, LE, IM and DES, are left out.
_SHARED = {
    "de": "der die das den dem mit ist hat ein",
    "fr": "pas de une en sans",
    "es": "con de del el las en por una que ni",
    "it": "con che",
}
_ENGLISH = re.compile(
    r"\b(?:the|of|and|with|without|is|are|were|has|have|had|not|for|to|on|at|by|from|denie[sd]"
    r"|neg|negative|nil|pt|patient|hx|history|s?he|his|her)\b"
)
# The dictionary lacks most drugs, and many diseases.
_MEDICAL = re.compile(
    r"(?:[st]is|us|emia|uria|oea|ema|lol|[iy]ne?|ide|one|ole|ate|pril|[bt]an|[ai]b|vir|[pr]am"
    r"|tron)\Z"
)
_ACCENT = re.compile("[à-öø-ž]")
# English notes use these too, and one is enough to sway fastText.
_LOANS = re.compile(
    r"caf[eé].au.lait|torsades? de pointes?|cul.de.sac|peau d.orange|\bde (?:novo|quervain)"
    r"|\ben (?:bloc|face|route|masse)"
)
_ABBREVIATION = re.compile(r"\b[A-Z]{2,3}\b")
_WORD = re.compile(r"[^\W\d_]+")
_LANGUAGES = {word: code for code, words in _OWN.items() for word in words.split()}
# Shorter words that the dictionary lacks are mostly abbreviations.
_LONG = 5
_DOUBTFUL, _UNLIKE_ENGLISH, _LIKELY = 0.25, 0.05, 0.6


def without_neutral(text: str) -> str:
    """In lower case, without loans and, unless all of it is in capitals, without abbreviations."""
    text = text if text.isupper() else _ABBREVIATION.sub(" ", text)
    return _LOANS.sub(" ", text.lower())


def language_by_words(sample: str, scores: Mapping[str, float]) -> str | None:
    """The language of a sample in lower case that is not English. `scores` are fastText's."""
    english = scores.get("en", 0.0)
    words = _WORD.findall(sample)
    own = Counter(_LANGUAGES[word] for word in words if word in _LANGUAGES)
    against = len(_ENGLISH.findall(sample))
    if own and own.total() + (english < _UNLIKE_ENGLISH) > against:
        return own.most_common(1)[0][0]
    if against or english > _DOUBTFUL:
        return None
    apart = set(sample.split())  # Not the "con" of "Klor-Con"
    shared = {code: len(apart.intersection(some.split())) for code, some in _SHARED.items()}
    code = max(shared, key=lambda code: (shared[code], scores.get(code, 0.0)))
    best = max(scores, key=scores.__getitem__)
    is_likely = best in _OWN and scores[best] >= _LIKELY and english < _UNLIKE_ENGLISH
    has_accent = bool(_ACCENT.search(sample))
    if not (shared[code] or is_likely or has_accent):
        return None
    long = [word for word in words if len(word) >= _LONG]
    strange = sum(not (_MEDICAL.search(word) or word in dictionary()) for word in long)
    signs = min(shared[code], 2) + is_likely + min(strange, 2) + (has_accent and strange > 2)
    if signs < 3 and not (shared[code] and strange and strange == len(long)):
        return None
    return code if shared[code] and not is_likely else next(one for one in scores if one != "en")


def is_worded_in_english(sample: str) -> bool:
    """Whether it has only English words, or is shorthand such as "hx dvt, pe"."""
    words = _WORD.findall(sample)
    if not "".join(words).isascii() or not _LANGUAGES.keys().isdisjoint(words):
        return False
    if all(len(word) < _LONG for word in words):
        return bool(_ENGLISH.search(sample))
    return all(map(dictionary().__contains__, words))


class Dictionary:
    """The 160,000 English words of pyspellchecker, in American spelling.

    A run asks about few of them, so those with the same first letters are indexed on demand.
    """

    def __init__(self) -> None:
        import spellchecker

        path = Path(spellchecker.__file__).with_name("resources") / "en.json.gz"
        self._lines = cached(f"dictionary-{path.stat().st_size}", lambda: _words_by_start(path))
        self._words: dict[str, frozenset[str]] = {}

    def __contains__(self, word: str) -> bool:
        if (start := word[:2]) not in self._words:
            if start not in self._lines:
                return False
            self._words[start] = frozenset(self._lines[start].split("\n"))
        return word in self._words[start]


@cache
def dictionary() -> Dictionary:
    return Dictionary()


def _words_by_start(path: Path) -> dict[str, str]:
    # The library's own loader also counts and indexes the words, which takes five times as long.
    words = sorted(gzip.decompress(path.read_bytes()).decode().split('"')[1::2])
    return {start: "\n".join(some) for start, some in groupby(words, itemgetter(slice(2)))}
