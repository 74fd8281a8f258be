"""Learns new terms, such as a region's season names, from the contexts of words in target text."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from sfda_spacy.rules import VERSION

from .lexicon import Term, TimeLexicon
from .patterns import Context, Grammar, MarkedTokens, within

# A term has an indicative context in at least this share of its uses. Place names do not.
_LEAST_IN_CONTEXT = 0.5
_LEAST_CAPITALISED = 0.3
_HEADER = """\
# Time terms learnt from your text. Delete any that is wrong, add your own, and pass this file
# as a rule source after "sfda.time.v1". Letter case does not matter.
"""


@dataclass(slots=True)
class _Evidence:
    documents: int = 0
    last_document: int = -1
    in_context: int = 0
    capitalised: int = 0
    after_name: int = 0
    indicative_words: set[str] = field(default_factory=set)


class _TermFinder:
    """The evidence for the terms of one label."""

    def __init__(self, entry: Mapping[str, Sequence[str]], grammar: Grammar) -> None:
        from spacy.lang.en.stop_words import STOP_WORDS

        def context(key: str) -> Context:
            return Context(map(grammar.parse, entry[key]), left=key.endswith("after"))

        self._indicative, self._compatible = context("before"), context("also_before")
        self._never_after, self._never_before = context("never_after"), context("never_before")
        self._endings = tuple(entry["never_ending"])
        listed = {phrase[0] for each in grammar.lists.values() for phrase in each if not phrase[1:]}
        self._excluded = listed | STOP_WORDS | {word.lower() for word in entry["never"]}
        self._uses: Counter[str] = Counter()
        self._evidence: dict[str, _Evidence] = defaultdict(_Evidence)

    def read(self, tokens: MarkedTokens, document: int) -> None:
        for index, word in enumerate(tokens.words):
            if len(word) < 2 or not word.isalpha() or word in self._excluded:
                continue
            self._uses[word] += 1
            indicative = self._indicative.holds(tokens, index + 1)
            if self._never_after.holds(tokens, index) or self._never_before.holds(
                tokens, index + 1
            ):
                self._excluded.add(word)
            elif indicative or self._compatible.holds(tokens, index + 1):
                self._note(tokens, index, document, indicative)

    def _note(self, tokens: MarkedTokens, index: int, document: int, indicative: bool) -> None:
        evidence = self._evidence[tokens.words[index]]
        evidence.in_context += 1
        evidence.capitalised += tokens.is_name(index)
        previous = tokens.words[index - 1]
        if previous not in self._excluded and previous.isalpha():
            evidence.after_name += tokens.written(index - 1).istitle()
        if indicative:
            evidence.indicative_words.add(tokens.words[index + 1].removesuffix("s"))
        if evidence.last_document != document:
            evidence.documents += 1
            evidence.last_document = document

    def terms(self) -> Iterable[tuple[str, int]]:
        for word, seen in self._evidence.items():
            if word in self._excluded or word.endswith(self._endings) or not seen.indicative_words:
                continue
            # A lower-case word must occur before both "season" and "rains", unlike an adjective.
            distinct = (
                seen.capitalised >= _LEAST_CAPITALISED * seen.in_context
                or seen.indicative_words >= {"season", "rain"}
            )
            surname = 2 * seen.after_name > seen.in_context
            if distinct and not surname and seen.in_context >= _LEAST_IN_CONTEXT * self._uses[word]:
                yield word, seen.documents


def propose_terms(
    texts: Iterable[str], lexicon: TimeLexicon, *, min_documents: int = 3
) -> list[Term]:
    """Words that the lexicon lacks, the most widespread first. Copies of a text count once."""
    finders = {}
    for label, entry in lexicon.to_data()["learn"].items():
        with within(f'time rules, "learn" for {label}'):
            finders[label] = _TermFinder(entry, lexicon.grammar)
    read: set[bytes] = set()
    for text in texts:
        digest = sha256(" ".join(text.lower().split()).encode(errors="replace")).digest()
        if digest not in read:
            read.add(digest)
            tokens = MarkedTokens(text)
            for finder in finders.values():
                finder.read(tokens, len(read))
    terms = [
        Term(word, label, documents)
        for label, finder in finders.items()
        for word, documents in finder.terms()
        if documents >= min_documents
    ]
    return sorted(terms, key=lambda term: (-term.documents, term.text))


def terms_file(terms: Iterable[Term]) -> str:
    """The text of a rule file that holds these terms."""
    by_label = defaultdict(list)
    for term in terms:
        quoted = json.dumps(term.text, ensure_ascii=False)
        by_label[term.label].append(f"    - {quoted}  # in {term.documents} documents\n")
    sections = "".join(f"  {label}:\n{''.join(lines)}" for label, lines in by_label.items())
    return f"{_HEADER}version: {VERSION}\nterms:\n{sections}"
