"""Checks rule files, and merges them into the plain data that a saved pipeline stores."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.rules.loading import place_of

VERSION = 1
VETO = "not-time"
LABELS = (
    "Period", "Year", "Calendar-Interval", "Month-Of-Year", "Day-Of-Month", "Day-Of-Week",
    "Hour-Of-Day", "Minute-Of-Hour", "Number", "Second-Of-Minute", "Time-Zone", "Part-Of-Day",
    "Season-Of-Year", "AMPM-Of-Day", "Part-Of-Week", "Week-Of-Year", "Two-Digit-Year", "Sum",
    "Difference", "Union", "Intersection", "Every-Nth", "This", "Last", "Next", "Before", "After",
    "Between", "NthFromStart", "NthFromEnd", "Frequency", "Modifier",
)  # fmt: skip
CONTEXTS = ("after", "before", "not_after", "not_before")
CASES = ("lower", "capital", "upper")

_SECTIONS = ("version", "order", "terms", "words", "fields", "shapes", "rules", "learn")
_RULE_KEYS = ("name", "match", "label", "parts", "sure", "case", *CONTEXTS)
_LEARN_KEYS = ("before", "also_before", "never", "never_after", "never_before", "never_ending")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put a place in front of any error."""
    try:
        yield
    except SfdaError as error:
        raise SfdaError(f"{place}: {error}") from None


def check_version(version: object) -> None:
    if str(version) != str(VERSION):
        raise SfdaError(
            f"these time rules are of version {version}, and this release reads version {VERSION}. "
            "Upgrade sfda_spacy."
        )


def check_label(label: Any) -> str:
    return _choice(label, LABELS, "label")


def merge(rule_sets: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Lists of one name are joined. Rules are sorted by their file's `order`."""
    data: dict[str, Any] = {"version": VERSION, "rules": []}
    data |= {section: {} for section in ("terms", "words", "fields", "shapes", "learn")}
    for source, content in rule_sets:
        with within(source):
            order, rules = _add(data, _mapping(content, _SECTIONS))
        for index, rule in enumerate(rules):
            try:
                data["rules"].append(_rule(_mapping(rule, _RULE_KEYS)) | {"order": order})
            except SfdaError as error:
                raise SfdaError(f"{place_of(source, 'rules', index)}: {error}") from None
    data["rules"].sort(key=lambda rule: rule["order"])
    return data


def _add(data: dict[str, Any], content: dict[str, Any]) -> tuple[int, list[Any]]:
    """Add all but the rules, which come back with their order."""
    check_version(content.get("version", VERSION))
    for section in ("terms", "words", "shapes"):
        with within(section):
            for name, entries in _mapping(content.get(section)).items():
                if section == "terms":
                    check_label(name)
                with within(name):
                    data[section].setdefault(name, []).extend(_texts(entries))
    with within("fields"):
        for name, entry in _mapping(content.get("fields")).items():
            with within(name):
                data["fields"][name] = _field(_mapping(entry, ("label", "form")))
    with within("learn"):
        for label, entry in _mapping(content.get("learn"), LABELS).items():
            lesson = data["learn"].setdefault(label, {key: [] for key in _LEARN_KEYS})
            for key, entries in _mapping(entry, _LEARN_KEYS).items():
                lesson[key].extend(_texts(entries))
    order, rules = str(content.get("order", 0)), content.get("rules") or []
    if not order.isdecimal():
        raise SfdaError('"order" must be a whole number from 0 up.')
    if not isinstance(rules, list):
        raise SfdaError('"rules" must be a list. Start each rule with "- name:".')
    return int(order), rules


def _field(entry: dict[str, Any]) -> dict[str, str]:
    return {"label": check_label(entry.get("label")), "form": _text(entry, "form")}


def _rule(entry: dict[str, Any]) -> dict[str, Any]:
    rule: dict[str, Any] = {"name": _text(entry, "name"), "match": _texts(entry.get("match"))}
    if not rule["match"]:
        raise SfdaError('"match" is missing. Give it the words to find.')
    sure = str(entry.get("sure", "no")).lower()
    rule["sure"] = _choice(sure, ("yes", "no", "true", "false"), '"sure" value') in ("yes", "true")
    if "label" in entry:
        rule["label"] = _choice(entry["label"], (*LABELS, VETO), "label")
    if "parts" in entry:
        parts = _mapping(entry["parts"])
        rule["parts"] = [[part.lower(), check_label(label)] for part, label in parts.items()]
    if "case" in entry:
        rule["case"] = [_choice(case, CASES, "case") for case in _texts(entry["case"])]
    return rule | {key: _texts(entry[key]) for key in CONTEXTS if entry.get(key)}


def _mapping(value: Any, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not value:
        return {}
    if not isinstance(value, dict):
        raise SfdaError('expected lines of the form "key: value".')
    if keys is not None:
        for key in value:
            _choice(key, keys, "key")
    return value


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    if not isinstance(value, str) or not value.strip():
        raise SfdaError(f'"{key}" is missing, or is not one piece of text.')
    return value


def _texts(value: Any) -> list[str]:
    entries = value if isinstance(value, list) else [value] if value else []
    if not all(isinstance(entry, str) and entry.strip() for entry in entries):
        raise SfdaError(
            "expected text, or a list of texts with none empty. Put quotes round marks."
        )
    return entries


def _choice(value: Any, known: Collection[str], kind: str) -> str:
    if not isinstance(value, str) or value not in known:
        raise SfdaError(f'unknown {kind} "{value}". {suggest(str(value), known)}')
    return value
