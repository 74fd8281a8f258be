"""Check assertion rule sets, and merge them. Keys that are not ours go to the negation rules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from pydantic import PlainValidator, create_model

from sfda_spacy.rules.loading import RuleSet
from sfda_spacy.rules.schema import Entry, RuleFile, one_of, validate

from ..flags import FLAGS
from ..negation import lexicon as negation
from ..negation.matching import PhraseFinder
from .reach import GAPPED, KINDS
from .sections import Category

CUE_KINDS = (*KINDS, *GAPPED, "people")
_LISTS = (
    *CUE_KINDS,
    "dated",
    "pseudo",
    "ends",
    "spares",
    "overrules",
    "operations",
    "has",
    "tells",
    "found_in",
    "he",
    "she",
)
# What the negation rules know about English, apart from their cues.
_GRAMMAR = (
    *(
        "before",
        "not",
        "scope_ends",
        "carriers",
        "shields",
        "examples",
        "affirming",
        "describing",
        "states",
    ),
    *("clause_verbs", "be", "have", "auxiliaries", "adverbs", "prepositions", "circumstances"),
    *("subjects", "pronouns", "articles", "possessives", "modifiers"),
)

_Phrases = list[Annotated[Any, PlainValidator(partial(negation.spellings, ""))]]
_Gapped = list[Annotated[Any, PlainValidator(partial(negation.spellings, "around"))]]
_Flag = Annotated[str, one_of("flag", FLAGS[1:])]
_fields: dict[str, Any] = dict.fromkeys(_LISTS, (_Phrases, [])) | dict.fromkeys(
    GAPPED, (_Gapped, [])
)
_FlagRules = create_model("_FlagRules", __base__=Entry, **_fields)


class _SectionRules(Entry):
    headings: _Phrases = []
    parts: _Phrases = []
    flag: Annotated[str, one_of("flag", (*FLAGS[1:], "none"))] | None = None
    denials: _Flag | None = None


class _File(RuleFile):
    flags: dict[_Flag, _FlagRules] = {}  # type: ignore[valid-type]
    sections: dict[str, _SectionRules] = {}


@dataclass(frozen=True)
class AssertionLexicon:
    """`flags` holds the phrases of each flag, by kind."""

    negation: negation.Lexicon
    flags: dict[str, dict[str, list[str]]]
    sections: dict[str, Category]

    def to_data(self) -> dict[str, Any]:
        sections = {name: category._asdict() for name, category in self.sections.items()}
        return {"flags": self.flags, "sections": sections}

    def finder(self) -> PhraseFinder:
        """Gives a flag's phrases roles such as "historical.list", beside their part in grammar."""
        lexicon = {section: list(self.negation.get(section, ())) for section in _GRAMMAR}
        for flag, lists in self.flags.items():
            lexicon |= {f"{flag}.{kind}": phrases for kind, phrases in lists.items()}
            lexicon["clause_verbs"] += [*lists.get("subject", ()), *lists.get("predicate", ())]
        wanted = [f"{flag}.{kind}" for flag in self.flags for kind in (*CUE_KINDS, "overrules")]
        return PhraseFinder(lexicon, wanted)


def merge(rule_sets: Iterable[RuleSet]) -> AssertionLexicon:
    """A later rule set adds phrases, and can move a heading or change a section's flag."""
    others = []
    flags: dict[str, dict[str, list[str]]] = {}
    sections: dict[str, Category] = {}
    for name, data in rule_sets:
        ours = {key: value for key, value in data.items() if key in _File.model_fields}
        others.append((name, {key: data[key] for key in data.keys() - {"flags", "sections"}}))
        rules = validate(_File, name, ours)
        for flag, lists in rules.flags.items():
            held = flags.setdefault(flag, {})
            held |= {
                kind: _added(held.get(kind, ()), new) for kind, new in vars(lists).items() if new
            }
        for category, entry in rules.sections.items():
            _add_section(sections, category, entry)
    return AssertionLexicon(negation.merge(others), flags, sections)


def _add_section(sections: dict[str, Category], name: str, entry: _SectionRules) -> None:
    moved = set(_added((), entry.headings))
    for other, held in sections.items():
        sections[other] = held._replace(headings=[h for h in held.headings if h not in moved])
    old = sections.get(name, Category(()))
    sections[name] = Category(
        _added(old.headings, entry.headings),
        _added(old.parts, entry.parts),
        None if entry.flag == "none" else entry.flag or old.flag,
        entry.denials or old.denials,
    )


def _added(held: Iterable[str], entries: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys([*held, *(phrase for phrases in entries for phrase in phrases)]))
