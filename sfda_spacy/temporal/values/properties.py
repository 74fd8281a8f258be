"""The SCATE properties that an entity has by its own words, such as Type=March or Value=22."""

from __future__ import annotations

from typing import Any

from .numerals import SHARES, numerals
from .tokens import Entity, Tokens
from .vocabulary import TOKENIZER, words_of

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_NAMES: dict[str | int, str] = {
    **{"SP": "Spring", "SU": "Summer", "FA": "Fall", "WI": "Winter"},
    **{"MO": "Morning", "AF": "Afternoon", "EV": "Evening", "NI": "Night", "DT": "Day"},
    **{"MI": "Noon", 12: "Noon", 24: "Midnight", "am": "AM", "pm": "PM"},
    **{"approximate": "Approx", "more": "More-Than", "less": "Less-Than", "FY": "Fiscal"},
    **{"start": "Start", "mid": "Mid", "end": "End"},
}
# The word classes in which each kind of entity finds its Type.
_CLASSES = {
    "Season-Of-Year": ("SEASON",),
    "Part-Of-Day": ("PART", "PARTS", "NAMED_HOUR"),
    "AMPM-Of-Day": ("MERIDIEM", "MERIDIEM_LETTER"),
    "Modifier": ("EDGE", "BOUNDARY", "ROUGHLY", "OTHER_YEAR"),
}
_NUMBERED = (
    *("Year", "Two-Digit-Year", "Week-Of-Year", "Day-Of-Month", "Hour-Of-Day", "Minute-Of-Hour"),
    *("Second-Of-Minute", "Number", "NthFromStart", "NthFromEnd"),
)
_UNIT_CLASSES = ("UNIT", "UNITS", "SHORT_UNIT", "LONG_UNIT", "FREQUENCY")
_OTHER_UNITS: dict[tuple[str, ...], str] = {(str(parts),): unit for parts, unit in SHARES.items()}
_OTHER_UNITS |= {("annual",): "year", ("eve",): "day"}
_OTHER_MODIFIERS: dict[tuple[str, ...], str] = {("over",): "More-Than", ("or", "so"): "Approx"}
_OPERATOR = {"Semantics": "Interval-Not-Included"}
_DEFAULTS = {
    **dict.fromkeys(["Last", "Next"], _OPERATOR | {"Interval-Type": "DocTime"}),
    **dict.fromkeys(["Before", "After"], _OPERATOR | {"Interval-Type": "Unknown"}),
    **dict.fromkeys(["This", "Two-Digit-Year"], {"Interval-Type": "DocTime"}),
    **dict.fromkeys(["NthFromStart", "NthFromEnd"], {"Interval-Type": "Unknown"}),
    "Between": {
        **{"Start-Interval-Type": "Unknown", "Start-Included": "Included"},
        **{"End-Interval-Type": "DocTime", "End-Included": "Included"},
    },
    "Frequency": {"Type": "Other"},
}


def own_properties(tokens: Tokens, entity: Entity) -> dict[str, str]:
    words, label = tuple(TOKENIZER.words(tokens.folded[entity.start : entity.end])), entity.label
    found = dict(_DEFAULTS.get(label, {}))
    if not words:
        return found
    if label in _NUMBERED:
        found["Value"] = _value(tokens, entity, words)
    elif kind := _type(label, words):
        found["Type"] = kind
    return found


def _value(tokens: Tokens, entity: Entity, words: tuple[str, ...]) -> str:
    """A question mark stands for what is not known, as in "several" and the 199? of "1990s"."""
    if words[0].isdecimal() and words[-1] == "s":
        return words[0][:-1] + "?"
    if words[0].isdecimal() and words[1:] in ((), ("st",), ("nd",), ("rd",), ("th",)):
        return words[0] if entity.label == "Two-Digit-Year" else words[0].lstrip("0") or "0"
    if quarters := words_of("QUARTERS").get(words):
        return str(quarters * 15) if entity.label == "Minute-Of-Hour" else str(quarters / 4)
    places = tokens.between(entity.start, entity.end)
    for item in numerals(tokens, places.start, False) if places else ():
        if item.symbol in ("NUMBER", "ORDINAL") and item.stop == places.stop:
            return f"{item.value.value:.10g}"
    return "1" if words in (("a",), ("an",)) else "?"


def _type(label: str, words: tuple[str, ...]) -> str | None:
    if label == "Month-Of-Year":
        month = int(words[0][:2]) if words[0].isdecimal() else _meaning(words, "MONTH")
        return _MONTHS[month - 1] if month and month <= len(_MONTHS) else None
    if label == "Day-Of-Week":
        day = _meaning(words, "WEEKDAY", "WEEKDAYS")
        return _WEEKDAYS[day - 1] if day else None
    if label == "Part-Of-Week":
        return "Weekend" if words[0].startswith("weekend") else "Weekdays"
    if label in ("Period", "Calendar-Interval"):
        return _unit(words, plural=label == "Period")
    if label == "Part-Of-Day" and words_of("TONIGHT").has(words[0]):
        return "Night"
    if label == "Modifier" and words in _OTHER_MODIFIERS:
        return _OTHER_MODIFIERS[words]
    if label in _CLASSES:
        meaning = _meaning(words, *_CLASSES[label]) or _meaning((*words, "of"), *_CLASSES[label])
        return _NAMES.get(
            meaning, "Unknown" if label in ("Season-Of-Year", "Part-Of-Day") else None
        )
    return None


def _unit(words: tuple[str, ...], plural: bool) -> str:
    days = any(words in words_of(name) for name in ("DAY", "NUMBERED_DAY"))
    meaning = "day" if days else _meaning(words, *_UNIT_CLASSES) or _OTHER_UNITS.get(words)
    unit = next((word for word in (meaning or "").split() if word.isalpha()), "unknown").title()
    unit = "Quarter-Year" if unit == "Quarter" or words[0] == "q" else unit
    if unit == "Fortnight":
        return "Unknown" if plural else "Week"
    if not plural or unit == "Unknown":
        return unit
    return "Centuries" if unit == "Century" else unit + "s"


def _meaning(words: tuple[str, ...], *names: str) -> Any:
    return next((words_of(name)[words] for name in names if words in words_of(name)), None)
