"""SCATE's properties: each entity's own, such as Type=March, and the links between entities."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from sfda_spacy.core.records import Annotation

from .cues import Cues
from .values.expressions import Expression
from .values.numerals import FRACTION_UNITS, numerals
from .values.operators import DOCUMENT, Between
from .values.tokens import Entity, Tokens
from .values.vocabulary import TOKENIZER, words_of

# A link is the index of another entity.
Properties = dict[str, str | int]
# From coarse to fine. Each has the next one present as its Sub-Interval, if it can hold that.
_CHAIN = (
    *("Year", "Two-Digit-Year", "Season-Of-Year", "Month-Of-Year", "Week-Of-Year", "Day-Of-Month"),
    *("Part-Of-Week", "Day-Of-Week", "Part-Of-Day", "Hour-Of-Day", "Minute-Of-Hour"),
    "Second-Of-Minute",
)
_HOLDS = {
    **dict.fromkeys(
        ["Year", "Two-Digit-Year"], ("Season-Of-Year", "Month-Of-Year", "Week-Of-Year")
    ),
    **dict.fromkeys(["Day-Of-Month", "Day-Of-Week"], ("Part-Of-Day", "Hour-Of-Day")),
    "Month-Of-Year": ("Day-Of-Month",),
    "Week-Of-Year": ("Day-Of-Week", "Part-Of-Week"),
    "Hour-Of-Day": ("Minute-Of-Hour",),
    "Minute-Of-Hour": ("Second-Of-Minute",),
}
_UNITS = ("Period", "Calendar-Interval")
_STEPS = ("Last", "Next", "This", "NthFromStart", "NthFromEnd")
_SHIFTS = ("Before", "After")
# A date that starts with its year has the month first everywhere.
_MONTH_AND_DAY = re.compile(r"(?<!\d{4}[-/.])\d\d? ?[-/.] ?(\d\d?)")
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
_OTHER_UNITS: dict[tuple[str, ...], str] = {
    (str(parts),): unit for parts, unit in FRACTION_UNITS.items()
}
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


def day_first_labels(text: str, entities: Sequence[Annotation]) -> tuple[Annotation, ...]:
    """Swap the month and the day of dates such as 3/4/2019, which taggers read month first."""
    found = list(entities)
    for index, (month, day) in enumerate(pairwise(entities)):
        if (month.label, day.label) == ("Month-Of-Year", "Day-Of-Month"):
            written = _MONTH_AND_DAY.fullmatch(text, month.start, day.end)
            if written and int(written[1]) <= len(_MONTHS):
                found[index] = replace(month, label=day.label)
                found[index + 1] = replace(day, label=month.label)
    return tuple(found)


def scate_properties(cues: Cues, entities: Sequence[Entity]) -> list[Properties]:
    """The properties of each entity that `cues` was made from."""
    linker = _Linker(cues, entities)
    for item, meaning in zip(cues.expressions, cues.meanings, strict=True):
        linker.link(item, meaning.anchor in (DOCUMENT, None))
    return linker.found


class _Linker:
    def __init__(self, cues: Cues, entities: Sequence[Entity]) -> None:
        self.tokens = cues.tokens
        self.labels = [entity.label for entity in entities]
        self.found: list[Properties] = [{**own_properties(cues.tokens, e)} for e in entities]
        self.order = sorted(range(len(entities)), key=lambda index: entities[index].start)
        self.starts = [entities[index].start for index in self.order]

    def link(self, item: Expression, from_document: bool) -> None:
        entities = self._inside(item.first, item.stop)
        ranges = [index for index in entities if self.labels[index] == "Between"]
        cores = item.cores()
        if isinstance(item.node, Between) and len(cores) > 1:
            sides = [
                self._inside(item.first, cores[-2].stop),
                self._inside(cores[-2].stop, item.stop),
            ]
            start, end = (self._compose(side, from_document) for side in sides)
        else:
            head = self._compose(entities, from_document)
            start, end = (None, head) if item.function in ("until", "by") else (head, None)
        for index in ranges:
            for side, target in (("Start", start), ("End", end)):
                self._anchor(index, f"{side}-Interval", target, True)

    def _inside(self, first: int, stop: int) -> list[int]:
        edges = (self.tokens.starts[first], self.tokens.ends[stop - 1])
        return self.order[slice(*(bisect_left(self.starts, edge) for edge in edges))]

    def _compose(self, entities: list[int], from_document: bool) -> int | None:
        """Links the entities of one time, and returns the one that stands for them all."""
        labels = self.labels
        entities = self._attach(entities)
        for place, index in enumerate(entities):
            before, after = entities[:place], entities[place + 1 :]
            if labels[index] in _SHIFTS:
                # The period of "in 3 days" follows its operator.
                if not before and after and labels[after[0]] in _UNITS:
                    before, after = after[:1], after[1:]
                self._take(index, self._compose(before, from_document))
                self._anchor(index, "Interval", self._compose(after, True), from_document)
                return index
        for place, index in enumerate(entities):
            if labels[index] in _STEPS:
                return self._step(index, entities[:place], entities[place + 1 :], from_document)
        return self._chain(entities)

    def _step(self, index: int, before: list[int], after: list[int], from_document: bool) -> int:
        nth = self.labels[index].startswith("Nth")
        if nth and not after:
            before, after = before[:-1], before[-1:]  # As in "day 3".
        # "The last week of May" is counted inside May, and "last Friday at 9" is one thing.
        inside = nth or bool(after and self.labels[after[0]] in _UNITS)
        self._take(index, self._chain(after[:1] if inside else after))
        outer = self._compose(after[1:], from_document) if inside else None
        is_outer = outer is not None and (nth or self.labels[outer] in _CHAIN[:4])
        self._anchor(index, "Interval", outer if is_outer else None, from_document and not nth)
        self._compose(before, from_document)
        return index

    def _attach(self, entities: list[int]) -> list[int]:
        """Gives numbers, modifiers, zones and AM or PM to their owners. Returns the rest."""
        rest = []
        for place, index in enumerate(entities):
            label, others = self.labels[index], entities[place + 1 :] + entities[:place][::-1]
            if label in ("Number", "Modifier"):
                kinds: tuple[str, ...] = (*_UNITS, *_CHAIN, *["Frequency"] * (label == "Number"))
            elif label in ("AMPM-Of-Day", "Time-Zone"):
                kinds, others = ("Hour-Of-Day",), entities[:place][::-1]
            elif label == "Frequency":
                unit = next((other for other in others if self.labels[other] in _UNITS), None)
                self.found[index] |= {} if unit is None else {"Every": unit}
                continue
            else:
                rest += [index] * (label != "Between")
                continue
            owner = next((other for other in others if self.labels[other] in kinds), None)
            if owner is not None:
                self.found[owner].setdefault(label, index)
            elif label == "AMPM-Of-Day":
                rest.append(index)
        return rest

    def _chain(self, entities: list[int]) -> int | None:
        fields = {self.labels[index]: index for index in entities if self.labels[index] in _CHAIN}
        # A weekday beside a full date adds nothing to it.
        if "Day-Of-Month" in fields:
            fields.pop("Day-Of-Week", None)
        if "Hour-Of-Day" in fields:
            fields.pop("Part-Of-Day", None)
        chain = [fields[label] for label in _CHAIN if label in fields]
        for coarse, fine in pairwise(chain):
            if self.labels[fine] in _HOLDS.get(self.labels[coarse], ()):
                self.found[coarse]["Sub-Interval"] = fine
        return next(iter(chain or entities), None)

    def _take(self, operator: int, target: int | None) -> None:
        if target is not None and self.labels[target] not in ("Year", "Two-Digit-Year"):
            kind = "Period" if self.labels[target] == "Period" else "Repeating-Interval"
            self.found[operator][kind] = target

    def _anchor(self, operator: int, name: str, target: int | None, from_document: bool) -> None:
        if target is not None:
            self.found[operator] |= {f"{name}-Type": "Link", name: target}
        else:
            self.found[operator][f"{name}-Type"] = "DocTime" if from_document else "Unknown"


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
