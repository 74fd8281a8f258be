"""The word lists of this folder's YAML files, and hints of times that no entity marks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from sfda_spacy.core.cache import cached_yaml
from sfda_spacy.rules.tokens import Tokenizer

Words = tuple[str, ...]
Table = dict[str, list[str]]

TOKENIZER = Tokenizer()
_HINTS = (
    r"age[ds]?:?\s(?:of\s)?(?=\w)",  # aged 54
    r"(?:when|since|until)\s(?:s?he|i)\swas\s(?=\w)",  # when she was 12
    r"at\s(?=\d\d?(?:[.,;)](?!\d)|$|\s(?:and|of|from|with)\s))",  # died at 65
    r"at\s(?=[a-z]{3,5}ty(?:[-\s][a-z]{3,5})?[.,;])",  # died at sixty-five
    r"(?:his|her|their)\s(?:(?:early|mid|late)[-\s])?(?=\d0|\w+ties)",  # in her 40s
    r"at\s[a-z]{3,6}\s(?:fifteen|thirty|forty.five)\b",  # at five thirty, as dictated
    r"(?:\d\d?\s(?:\d\d|fifteen|thirty))\s?[ap]\.?m\b",  # 5 30 pm, as dictated
    r"(?:\d\d?[ap]\s?-\s?\d\d?[ap]\b)",  # the shift 7a-7p
    r"(?:\d\d?[-\s](?:mar|march|may|jun))(?=[.,;?)]|$)",  # 12-mar
    r"(?:19|20)\d\d-?q[1-4]\b",  # 2019Q3
    r"q[1-4][-/](?:19|20)\d\d\b",  # Q3-2019
    r"everyday(?!\s[a-z])",
)


class WordClass(dict[Words, Any]):
    """Phrases, each with its meaning."""

    def __init__(self, entry: list[str] | Table) -> None:
        table = entry if isinstance(entry, dict) else {"yes": entry}
        super().__init__(
            (tuple(TOKENIZER.words(phrase)), int(key) if re.fullmatch(r"-?\d+", key) else key)
            for key, phrases in table.items()
            for phrase in phrases
        )
        self.single = {words[0]: meaning for words, meaning in self.items() if len(words) == 1}
        self.vocabulary = {word for words in self for word in words}
        self.by_first: dict[str, list[Words]] = {}
        self._by_last: dict[str, list[Words]] = {}
        for words in sorted(self, key=len, reverse=True):
            self.by_first.setdefault(words[0], []).append(words)
            self._by_last.setdefault(words[-1], []).append(words)

    def starting(self, words: Sequence[str], start: int) -> Words:
        """The longest phrase that starts at `start`, or an empty one."""
        for phrase in self.by_first.get(words[start], ()) if start < len(words) else ():
            if tuple(words[start : start + len(phrase)]) == phrase:
                return phrase
        return ()

    def ending(self, words: Sequence[str], end: int) -> Words:
        """The longest phrase that ends just before `end`, or an empty one."""
        for phrase in self._by_last.get(words[end - 1], ()) if end > 0 else ():
            if tuple(words[max(end - len(phrase), 0) : end]) == phrase:
                return phrase
        return ()

    def has(self, word: str) -> bool:
        return word in self.single


@cache
def classes(name: str) -> dict[str, WordClass]:
    entries = cached_yaml(Path(__file__).with_name(name))
    return {key: WordClass(entry) for key, entry in entries.items()}


@cache
def words_of(name: str) -> WordClass:
    return (classes("words.yml") | classes("context.yml"))[name]


class Hints:
    """The built-in hints and holidays, with those that a lexicon's rule files add."""

    def __init__(
        self, patterns: Sequence[str], holidays: Table, holidays_before_year: Table
    ) -> None:
        self._patterns = patterns
        # By their category in the grammar.
        self.holidays = {
            "HOLIDAY": WordClass(holidays),
            "HOLIDAY_NAME": WordClass(holidays_before_year),
        }
        self.words = {word for listed in self.holidays.values() for word in listed.vocabulary}

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        listed = [*words_of("HOLIDAY"), *words_of("NUMBERED_DAY"), *words_of("hints")]
        listed += self.holidays["HOLIDAY"]
        forms = [r"\s?".join(map(re.escape, words)) + r"(?![a-z])" for words in listed]
        forms = sorted([*forms, *_HINTS])
        # Forms are grouped by their first letter, so that it is tested only once.
        groups = groupby((form for form in forms if form[0].isalpha()), lambda form: form[0])
        choices = [f"{first}(?:{'|'.join(form[1:] for form in group)})" for first, group in groups]
        choices += [form for form in forms if not form[0].isalpha()]
        return re.compile(rf"(?<![a-z])(?:{'|'.join([*choices, *self._patterns])})")


DEFAULT_HINTS = Hints((), {}, {})
