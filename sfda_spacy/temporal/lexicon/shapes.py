"""Digit shapes: regular expressions that are tried where a number starts, and cut it into parts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from sfda_spacy.core.errors import SfdaError, suggest

Part = tuple[int, int, str]

_FIELD = re.compile(r"\{([a-z][a-z-]*)\}")
# A shape neither starts nor ends inside a number such as 3.5 or 12,000.
_INSIDE_NUMBER = re.compile(r"(?<=\d\.)|(?<=\d,)\d{3}(?!\d)")
_NUMBER_ENDS = r"(?!(?<=\d)(?:\d|\.\d|,\d{3}(?!\d)))"
_FIELD_GROUP = re.compile(r"\(\?P<part\d+>")
_BACK_REFERENCE = re.compile(r"\\[1-9]|\(\?P=|\(\?\(")


def starts_number(text: str, offset: int) -> bool:
    return not _INSIDE_NUMBER.match(text, offset)


class Shape:
    """Ways to write one thing, such as `{month}/{day}`. The first that fits is taken."""

    def __init__(self, forms: Sequence[str], fields: Mapping[str, Mapping[str, str]]) -> None:
        self._fields = fields
        self.labels: dict[str, str] = {}
        choices = "|".join(_FIELD.sub(self._group, form.replace(" ", r"\s{0,3}")) for form in forms)
        try:
            self.pattern = re.compile(f"(?:{choices}){_NUMBER_ENDS}")
        except re.error as error:
            raise SfdaError(f"not a valid regular expression ({error.msg}).") from None

    def parts(self, text: str, offset: int) -> list[Part]:
        """The labelled fields of the shape that starts at `offset`."""
        found = self.pattern.match(text, offset)
        if found is None:
            return []
        return [(*found.span(group), label) for group, label in self.labels.items() if found[group]]

    def _group(self, reference: re.Match[str]) -> str:
        name = reference[1]
        if name not in self._fields:
            raise SfdaError(f"no field {{{name}}}. {suggest(name, self._fields)}")
        group = f"part{len(self.labels)}"
        self.labels[group] = self._fields[name]["label"]
        return f"(?P<{group}>{self._fields[name]['form']})"


def sieve(shapes: Iterable[Shape]) -> re.Pattern[str]:
    """One pattern in place of a trial of each shape. A shape's group is empty where it cannot fit.

    A shape with groups of its own cannot be joined to others, so it always passes.
    """
    trials = []
    for shape in shapes:
        form = shape.pattern.pattern
        own_groups = shape.pattern.groups > len(shape.labels) or _BACK_REFERENCE.search(form)
        trials.append("" if own_groups else _FIELD_GROUP.sub("(?:", form))
    return re.compile("".join(f"(?=(?={trial})(.)|)" for trial in trials))
