"""The format of time rule files, and the plain data that a saved pipeline stores."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, NonNegativeInt

from sfda_spacy.rules import VERSION
from sfda_spacy.rules.loading import load_rule_sets
from sfda_spacy.rules.schema import Entry, RuleFile, Text, Texts, as_list, one_of, validate

from ..values.placing import holiday
from .patterns import LABELS, VETO

_LEAP_YEAR = 2024

Label = Annotated[str, one_of("label", LABELS)]
Case = Annotated[str, one_of("case", ("lower", "capital", "upper"))]


def _hint(pattern: str) -> str:
    try:
        # Hints are joined into one expression, in which groups would change their numbers.
        if re.compile(f"x|{pattern}").groups:
            raise ValueError("a hint cannot capture. Write its groups as (?:...).")
    except re.error as error:
        raise ValueError(f"not a valid regular expression ({error.msg}).") from None
    return pattern


def _holidays(table: dict[str, list[str]]) -> dict[str, list[str]]:
    for key in table:
        try:
            if re.fullmatch(r"\d\d-\d\d", key):
                date.fromisoformat(f"{_LEAP_YEAR}-{key}")
            else:
                holiday(key, _LEAP_YEAR)
        except (ValueError, NotImplementedError):
            raise ValueError(
                f'"{key}" names no day. Write a month and a day, as in 10-03, or a country, one of '
                "its holidays and the days to add, as in US/Thanksgiving/1."
            ) from None
    return table


Holidays = Annotated[dict[str, Texts], AfterValidator(_holidays)]


class RuleEntry(Entry):
    name: Text
    match: Texts
    sure: bool = False
    label: Annotated[str, one_of("label", (*LABELS, VETO))] = ""
    parts: dict[str, Label] = {}
    case: Annotated[list[Case], BeforeValidator(as_list)] = []
    after: Texts = []
    before: Texts = []
    not_after: Texts = []
    not_before: Texts = []


class FieldEntry(Entry):
    label: Label
    form: Text


class TermContexts(Entry):
    before: Texts = []
    also_before: Texts = []
    never: Texts = []
    never_after: Texts = []
    never_before: Texts = []
    never_ending: Texts = []


class TimeRuleFile(RuleFile):
    order: NonNegativeInt = 0
    terms: dict[Label, Texts] = {}
    words: dict[str, Texts] = {}
    shapes: dict[str, Texts] = {}
    fields: dict[str, FieldEntry] = {}
    rules: list[RuleEntry] = []
    learn: dict[Label, TermContexts] = {}
    hints: Annotated[list[Annotated[Text, AfterValidator(_hint)]], BeforeValidator(as_list)] = []
    holidays: Holidays = {}
    holidays_before_year: Holidays = {}


def check_version(data: Mapping[str, Any]) -> None:
    validate(RuleFile, "The saved time rules", {"version": data.get("version", 0)})


def check_label(label: str) -> None:
    validate(TimeRuleFile, "The new terms", {"terms": {label: []}})


def read(sources: Sequence[str]) -> dict[str, Any]:
    """Lists of one name are joined. Rules are sorted by their file's `order`."""
    lists = ("terms", "words", "shapes", "holidays", "holidays_before_year")
    data: dict[str, Any] = {"version": VERSION, "rules": [], "hints": []}
    data |= {section: {} for section in (*lists, "fields", "learn")}
    for name, content in load_rule_sets(sources):
        file = validate(TimeRuleFile, name, content)
        for section in lists:
            _extend(data[section], getattr(file, section))
        data["hints"] += file.hints
        for label, contexts in file.learn.items():
            _extend(data["learn"].setdefault(label, {}), dict(contexts))
        data["fields"] |= {field: dict(entry) for field, entry in file.fields.items()}
        for rule in file.rules:
            entry = rule.model_dump(exclude_defaults=True)
            if rule.parts:
                entry["parts"] = [[part.lower(), label] for part, label in rule.parts.items()]
            data["rules"].append(entry | {"sure": rule.sure, "order": file.order})
    data["rules"].sort(key=lambda rule: rule["order"])
    return data


def _extend(lists: dict[str, list[str]], more: dict[str, list[str]]) -> None:
    for name, entries in more.items():
        lists.setdefault(name, []).extend(entries)
