"""SCATE's properties: the value of each entity, and the links that compose them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from ..cues import Cues
from .expressions import Expression
from .operators import DOCUMENT, Between
from .properties import own_properties
from .tokens import Entity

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
