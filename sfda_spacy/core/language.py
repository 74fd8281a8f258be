"""Whether text is in English, which the built-in rules and the stress tests are written in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from runpy import run_path

_WORD = re.compile(r"[^\W\d_]{2,}")
_MOST_WORDS = 20_000
# Telegraphic English has few stop words, and its abbreviations are those of other languages.
_MARGIN, _FACTOR, _FEWEST_WORDS = 0.05, 1.5, 5
# Prose has a third, so this much is English without a look at other languages.
_PLAINLY_ENGLISH = 0.25


def is_english(texts: Iterable[str]) -> bool:
    """False where the script is not Latin, or another language's stop words are far commoner."""
    found = (word for text in texts for word in _WORD.findall(text[:2000].lower()))
    words = Counter(islice(found, _MOST_WORDS))
    total = max(1, words.total())

    def share(code: str) -> float:
        known = words.keys() & _stop_words(code)
        return sum(words[word] for word in known) / total if len(known) >= _FEWEST_WORDS else 0.0

    if sum(count for word, count in words.items() if word[0] > "\u024f") > total / 2:
        return False
    english = sum(words[word] for word in words.keys() & _stop_words("en")) / total
    if share("en") >= _PLAINLY_ENGLISH:
        return True
    return all(share(code) <= _FACTOR * english + _MARGIN for code in _stop_word_files())


@cache
def _stop_word_files() -> dict[str, Path]:
    spec = find_spec("spacy")
    assert spec and spec.origin
    return {p.parent.name: p for p in Path(spec.origin).parent.glob("lang/*/stop_words.py")}


@cache
def _stop_words(code: str) -> frozenset[str]:
    # Importing a language's package would also compile its tokenizer, which takes seconds in all.
    return frozenset(run_path(str(_stop_word_files()[code]))["STOP_WORDS"])
