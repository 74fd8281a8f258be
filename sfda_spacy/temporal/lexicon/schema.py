"""The format of time rule files, and the plain data that a saved pipeline stores."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import BeforeValidator, NonNegativeInt

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.rules.loading import RuleSet
from sfda_spacy.rules.schema import VERSION, Entry, RuleFile, Text, Texts, as_list, one_of, validate

VETO = "not-time"
LABELS = (
    "Period", "Year", "Calendar-Interval", "Month-Of-Year", "Day-Of-Month", "Day-Of-Week",
    "Hour-Of-Day", "Minute-Of-Hour", "Number", "Second-Of-Minute", "Time-Zone", "Part-Of-Day",
    "Season-Of-Year", "AMPM-Of-Day", "Part-Of-Week", "Week-Of-Year", "Two-Digit-Year", "Sum",
    "Difference", "Union", "Intersection", "Every-Nth", "This", "Last", "Next", "Before", "After",
    "Between", "NthFromStart", "NthFromEnd", "Frequency", "Modifier",
)  # fmt: skip
CONTEXTS = ("after", "before", "not_after", "not_before")

Label = Annotated[str, one_of("label", LABELS)]
Case = Annotated[str, one_of("case", ("lower", "capital", "upper"))]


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


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put a place in front of any error."""
    try:
        yield
    except SfdaError as error:
        raise SfdaError(f"{place}: {error}") from None


def merge(rule_sets: Iterable[RuleSet]) -> dict[str, Any]:
    """Lists of one name are joined. Rules are sorted by their file's `order`."""
    data: dict[str, Any] = {"version": VERSION, "rules": []}
    data |= {section: {} for section in ("terms", "words", "fields", "shapes", "learn")}
    for name, content in rule_sets:
        file = validate(TimeRuleFile, name, content)
        for section in ("terms", "words", "shapes"):
            _extend(data[section], getattr(file, section))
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
