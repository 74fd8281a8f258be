"""Applies the rules in order. The first rule to claim a token keeps it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any

from sfda_spacy.core.cache import cached
from sfda_spacy.core.records import Offsets

from ..values.vocabulary import Hints
from .patterns import LABELS, VETO, Grammar, Hit, MarkedTokens, within
from .scanner import Part, Rule, Scanner, Shape

DEFAULT_RULES = ("sfda.time.v1",)
# Terms are labelled after dates and seasons, and before the operators that look for them.
_TERMS_ORDER = 50
_PACKS_WITH_HINTS = ("sfda.time.chat.v1", "sfda.time.finance.v1", "sfda.time.holidays.v1")


@dataclass(frozen=True, slots=True)
class TimeMatch:
    """A time entity. A `sure` one should outvote a model."""

    start: int
    end: int
    label: str
    sure: bool
    rule: str


@dataclass(frozen=True, slots=True)
class Findings:
    """Entities, and stretches that only look like time. All are sorted, and none overlap."""

    entities: tuple[TimeMatch, ...]
    vetoes: tuple[Offsets, ...]


@dataclass(frozen=True, slots=True)
class Term:
    """A proposed word, and how many distinct documents use it in an indicative context."""

    text: str
    label: str
    documents: int


class TimeLexicon:
    """Finds SCATE time entities by rule, on character offsets."""

    labels = LABELS

    def __init__(self, data: Mapping[str, Any]) -> None:
        """`data` is the lexicon's own from here on."""
        self._data = dict(data)
        self.hints = Hints(data["hints"], data["holidays"], data["holidays_before_year"])
        self._shapes = {}
        for name, forms in data["shapes"].items():
            with within(f'time shape "{name}"'):
                self._shapes[name] = Shape(forms, data["fields"])
        terms = {f"{label}-term": data["terms"].get(label, []) for label in LABELS}
        self.grammar = Grammar(data["words"] | terms, [*self._shapes, *LABELS, VETO])
        entries = [*data["rules"], *map(_term_rule, data["terms"])]
        self._rules = []
        for entry in sorted(entries, key=lambda entry: entry["order"]):
            with within(f'time rule "{entry["name"]}"'):
                self._rules.append(Rule(entry, self.grammar))
        self._scanner = Scanner(self._rules, self._shapes)

    @classmethod
    def load(cls, sources: Sequence[str] = DEFAULT_RULES) -> TimeLexicon:
        """Read registered rule sets and YAML files."""
        return cls(_read(sources))

    @classmethod
    def built_in(cls) -> TimeLexicon:
        return cls(cached("time", lambda: _read(DEFAULT_RULES)))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> TimeLexicon:
        from .schema import check_version

        check_version(data)
        # Rules that were saved before rule files had hints keep those that were then built in.
        return cls(deepcopy(data if "hints" in data else {**data, **_all_hints()}))

    def to_data(self) -> dict[str, Any]:
        return deepcopy(self._data)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data,)

    def with_terms(self, terms: Iterable[Term]) -> TimeLexicon:
        """A new lexicon that also knows these terms."""
        from .schema import check_label

        data = self.to_data()
        for term in terms:
            check_label(term.label)
            known = data["terms"].setdefault(term.label, [])
            if term.text.strip() and term.text not in known:
                known.append(term.text)
        return type(self)(data)

    def find(
        self,
        text: str,
        sentences: Sequence[Offsets] | None = None,
        stretches: Sequence[Offsets] | None = None,
    ) -> Findings:
        """With `stretches`, only those are read, so what is found at their edges may be wrong."""
        tokens = MarkedTokens(text, sentences, stretches)
        claimed = bytearray(len(tokens.words))
        entities: list[TimeMatch] = []
        vetoes: list[Offsets] = []
        for number, hits in sorted(self._scanner.scan(tokens).items()):
            rule = self._rules[number]
            for start, end, shape in rule.candidates(tokens, hits, claimed):
                if claimed.find(1, start, end) >= 0 or not rule.holds(tokens, start, end):
                    continue
                claimed[start:end] = b"\1" * (end - start)
                for left, right, label in self._parts(rule, tokens, (start, end, shape)):
                    tokens.mark(label, start, end)
                    if label == VETO:
                        vetoes.append((left, right))
                    else:
                        entities.append(TimeMatch(left, right, label, rule.sure, rule.name))
        entities.sort(key=lambda entity: entity.start)
        return Findings(tuple(entities), tuple(sorted(vetoes)))

    def knows(self, text: str) -> bool:
        """Whether the rules list every word of this text, so that no match means it is no time."""
        words = [word for word in MarkedTokens(text).words if word.isalpha() and len(word) > 2]
        return self._scanner.listed.issuperset(words)

    def _parts(self, rule: Rule, tokens: MarkedTokens, hit: Hit) -> Iterator[Part]:
        start, end, shape = tokens.starts[hit[0]], tokens.ends[hit[1] - 1], hit[2]
        if rule.label:
            yield start, end, rule.label
        elif rule.parts:
            for part, label in rule.parts:
                if part and (found := tokens.folded.find(part, start, end)) >= 0:
                    start = found + len(part)
                    yield found, start, label
        elif shape:
            yield from self._shapes[shape].parts(tokens.folded, start)


def hints_for(lexicon: TimeLexicon | None) -> Hints:
    """A pipeline that has no time rules cannot name a pack, so it has the hints of them all."""
    return lexicon.hints if lexicon else _hints_of_packs()


@cache
def _hints_of_packs() -> Hints:
    return Hints(*_all_hints().values())


def _all_hints() -> dict[str, Any]:
    packs = _read(_PACKS_WITH_HINTS)
    return {key: packs[key] for key in ("hints", "holidays", "holidays_before_year")}


def _read(sources: Sequence[str]) -> dict[str, Any]:
    from .schema import read

    return read(sources)


def _term_rule(label: str) -> dict[str, Any]:
    match = [f"<{label}-term>"]
    return {"name": "term", "match": match, "label": label, "sure": True, "order": _TERMS_ORDER}
