"""The format of the rule files for assertion."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import PlainValidator, create_model

from sfda_spacy.rules.loading import RuleSet, load_rule_sets
from sfda_spacy.rules.schema import Entry, RuleFile, one_of, validate

from .. import schema as negation
from ..flags import FLAGS
from ..sections import Category
from .lexicon import CUE_KINDS, AssertionLexicon
from .reach import GAPPED

_LISTS = (
    *CUE_KINDS,
    *("dated", "pseudo", "ends", "spares", "overrules", "operations", "comparisons", "habits"),
    *("has", "tells", "found_in", "he", "she", "undoes"),
)

_Phrases = list[Annotated[Any, PlainValidator(partial(negation.spellings, ""))]]
_Gapped = list[Annotated[Any, PlainValidator(partial(negation.spellings, "around"))]]
_Flag = Annotated[str, one_of("flag", FLAGS[1:])]
_fields: dict[str, Any] = dict.fromkeys(_LISTS, (_Phrases, [])) | dict.fromkeys(
    GAPPED, (_Gapped, [])
)
_FlagRules = create_model("_FlagRules", __base__=Entry, **_fields)


class _TreatmentWords(Entry):
    gives: _Phrases = []
    keeps: _Phrases = []
    fillers: _Phrases = []
    passes: _Phrases = []
    times: _Phrases = []
    reports: _Phrases = []
    causes: _Phrases = []
    classes: _Phrases = []
    findings: _Phrases = []
    drugs: _Phrases = []


class _SectionRules(Entry):
    headings: _Phrases = []
    parts: _Phrases = []
    flag: Annotated[str, one_of("flag", (*FLAGS[1:], "none"))] | None = None
    denials: _Flag | None = None
    only: Annotated[str, one_of("kind of mention", ("treatments", "procedures"))] | None = None


class _File(RuleFile):
    flags: dict[_Flag, _FlagRules] = {}  # type: ignore[valid-type]
    sections: dict[str, _SectionRules] = {}
    treatments: _TreatmentWords | None = None


def read(sources: Sequence[str]) -> AssertionLexicon:
    return merge(load_rule_sets(sources))


def merge(rule_sets: Iterable[RuleSet]) -> AssertionLexicon:
    """A later rule set adds phrases, and can move a heading or change a section's flag.

    Keys other than `flags`, `sections` and `treatments` go to the negation rules.
    """
    others = []
    flags: dict[str, dict[str, list[str]]] = {}
    sections: dict[str, Category] = {}
    words: dict[str, list[str]] = {}
    for name, data in rule_sets:
        ours = {key: value for key, value in data.items() if key in _File.model_fields}
        others.append(
            (name, {key: data[key] for key in data.keys() - {"flags", "sections", "treatments"}})
        )
        rules = validate(_File, name, ours)
        for flag, lists in rules.flags.items():
            held = flags.setdefault(flag, {})
            held |= {
                kind: _added(held.get(kind, ()), new) for kind, new in vars(lists).items() if new
            }
        for category, entry in rules.sections.items():
            _add_section(sections, category, entry)
        for role, new in rules.treatments or ():
            words[role] = _added(words.get(role, ()), new)
    return AssertionLexicon(negation.merge(others), flags, sections, words)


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
        entry.only or old.only,
    )


def _added(held: Iterable[str], entries: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys([*held, *(phrase for phrases in entries for phrase in phrases)]))
