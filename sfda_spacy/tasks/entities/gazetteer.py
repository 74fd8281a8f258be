"""Lists of names and patterns by type, which overrule the model, and inducing such a list."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BeforeValidator

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.text import plain
from sfda_spacy.rules.loading import RuleSet, load_rule_sets
from sfda_spacy.rules.schema import RuleFile, Text, Texts, as_list, validate
from sfda_spacy.rules.tokens import Tokenizer
from sfda_spacy.terms.matching import LONGEST_ABBREVIATION

_TOKENIZER = Tokenizer(r"[\w\u0300-\u036f]+")
_NO_ENTITY = ""
_TERM_LISTS = (".csv", ".tsv", ".txt", ".xlsx", ".obo", ".rrf")

Words = tuple[str, ...]


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"this is no regular expression: {error.msg}.") from None
    return pattern


_Patterns = Annotated[list[Annotated[Text, AfterValidator(_compiles)]], BeforeValidator(as_list)]


class GazetteerFile(RuleFile):
    names: dict[Text, Texts] = {}
    patterns: dict[Text, _Patterns] = {}
    never: Texts = []


class Gazetteer:
    """A name with a capital matches as written or in capitals, and any other in every case.

    The longest match wins, and of two rule sets that list a name, the later one.
    """

    def __init__(self, rule_sets: Iterable[RuleSet]) -> None:
        self._listed: dict[str, str] = {}
        self._patterns: list[tuple[re.Pattern[str], str]] = []
        for name, data in rule_sets:
            file = validate(GazetteerFile, name, data)
            for label, names in {**file.names, _NO_ENTITY: file.never}.items():
                self._listed |= dict.fromkeys(names, label)
            self._patterns += [(re.compile(p), k) for k, v in file.patterns.items() for p in v]
        self._labels: dict[Words, str] = {}
        for name, label in self._listed.items():
            self._labels[_words(name)] = label
            self._labels.setdefault(_words(name.upper()), label)
        self._openings = {
            _lower(words[:size]) for words in self._labels for size in range(1, len(words) + 1)
        }

    @classmethod
    def load(cls, sources: Sequence[str]) -> Gazetteer:
        """A source is a rule set, or a term list whose concepts are the types."""
        return cls(rule_set for source in sources for rule_set in _rule_sets(str(source)))

    @property
    def types(self) -> list[str]:
        labels = {*self._listed.values(), *(label for _, label in self._patterns)}
        return sorted(labels - {_NO_ENTITY})

    def to_data(self) -> dict[str, Any]:
        return {
            "names": {t: [n for n, k in self._listed.items() if k == t] for t in self.types},
            "patterns": {t: [p.pattern for p, k in self._patterns if k == t] for t in self.types},
            "never": [name for name, label in self._listed.items() if label == _NO_ENTITY],
        }

    def find(self, text: str) -> list[Annotation]:
        """Matches that do not overlap, in order. Those of `never` have no label."""
        text, taken, kept = plain(text), bytearray(len(text)), []
        matches = [*self._names_in(text)]
        matches += [(*m.span(), k) for p, k in self._patterns for m in p.finditer(text) if m[0]]
        for start, end, label in sorted(matches, key=lambda match: match[0] - match[1]):
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                kept.append(Annotation(start, end, label, score=1.0))
        return sorted(kept, key=lambda match: match.start)

    def join(self, text: str, tagged: Sequence[Annotation]) -> list[Annotation]:
        """A match replaces the entities that it touches, unless it lies inside a longer one."""
        starts, ends = [item.start for item in tagged], [item.end for item in tagged]
        replaced: set[int] = set()
        kept = []
        for match in self.find(text):
            touched = range(bisect_right(ends, match.start), bisect_left(starts, match.end))
            around = [(starts[index], ends[index]) for index in touched]
            is_inside = any(start <= match.start and match.end <= end for start, end in around)
            if not is_inside or around == [(match.start, match.end)]:
                replaced.update(touched)
                kept += [match] if match.label else []
        kept += [item for index, item in enumerate(tagged) if index not in replaced]
        return sorted(kept, key=lambda item: item.start)

    def _names_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        words, starts, ends = _TOKENIZER.cut(text)
        lowered = _lower(words)
        for first in range(len(words)):
            stop = first + 1
            while stop <= len(words) and lowered[first:stop] in self._openings:
                written = tuple(words[first:stop])
                label = self._labels.get(written, self._labels.get(lowered[first:stop]))
                if label is not None:
                    yield starts[first], ends[stop - 1], label
                stop += 1


def _rule_sets(source: str) -> list[RuleSet]:
    if not source.lower().endswith(_TERM_LISTS):
        return load_rule_sets([source])
    from sfda_spacy.formats.terms import read_terms

    names: dict[str, list[str]] = defaultdict(list)
    never: list[str] = []
    for term in read_terms(source):
        # As in `sfda find`, only a short abbreviation must have its own letter case.
        is_abbreviation = term.text.isupper() and len(term.text) <= LONGEST_ABBREVIATION
        held = never if term.excluded else names[term.concept or "TERM"]
        held.append(term.text if is_abbreviation else term.text.lower())
    return [(source, {"names": dict(names), "never": never})]


def _words(name: str) -> Words:
    return tuple(_TOKENIZER.words(plain(name)))


def _lower(words: Sequence[str]) -> Words:
    return tuple(word.lower() for word in words)


_HEADER = """\
# The names that were found repeatedly, and mostly with one type. They come from your text, so keep
# this file as private as the text. The pipeline does not hold them. To make it use them, correct
# the lists, move what is no name to `never`, and adapt with --component.rules '["THIS FILE"]'.
"""


def induce_names(records: Sequence[Record], min_count: int, min_share: float) -> dict[str, str]:
    """The type of each name that has `min_share` of its votes, the commonest names first.

    Each place where the name stands votes once: for the type that was found there, by its score.
    """
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    finds: Counter[str] = Counter()
    for record in records:
        for entity in record.layers["entities"]:
            name = _name(record.text, entity)
            finds[name] += 1
            votes[name][entity.label] += entity.score or 0
    best = {
        name: votes[name].most_common(1)[0][0]
        for name, count in finds.most_common()
        if count >= min_count and len(name) > 1
    }
    places, candidates = Counter(finds), gazetteer_of(best)
    for record in records:
        found = record.layers["entities"]
        for match in candidates.find(record.text):
            if not any(item.start < match.end and match.start < item.end for item in found):
                places[_name(record.text, match)] += 1
    return {n: label for n, label in best.items() if votes[n][label] >= min_share * places[n]}


def gazetteer_of(names: Mapping[str, str]) -> Gazetteer:
    return Gazetteer([("The induced gazetteer", {"names": _by_type(names)})])


def made_consistent(record: Record, gazetteer: Gazetteer) -> Record:
    joined = gazetteer.join(record.text, record.layers["entities"])
    return record.with_layer("entities", (replace(item, score=None) for item in joined))


def gazetteer_file(names: Mapping[str, str]) -> str:
    data = {"version": 1, "names": _by_type(names), "never": []}
    return _HEADER + yaml.safe_dump(data, allow_unicode=True, sort_keys=False)


def _name(text: str, span: Annotation) -> str:
    return " ".join(text[span.start : span.end].split())


def _by_type(names: Mapping[str, str]) -> dict[str, list[str]]:
    labels = sorted(set(names.values()))
    return {label: [name for name, own in names.items() if own == label] for label in labels}
