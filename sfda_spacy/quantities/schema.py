"""The format of the rule files for quantities and reasoning."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.rules.loading import load_rule_sets, place_of
from sfda_spacy.rules.schema import RuleFile, validate

from .numset import measure_of

RULES_FOLDER = Path(__file__).parent / "rules"
Bound = Literal["<", "<=", ">", ">="]


class _Sections(RuleFile):
    reasoner: Literal["default", "q-reas"] = "default"
    bounds: dict[Bound, list[str]] = {}
    trailing_bounds: dict[Bound, list[str]] = {}
    units: dict[str, list[str]] = {}
    currencies: dict[str, list[str]] = {}
    recurrences: dict[str, list[str]] = {}
    schedules: dict[str, list[str]] = {}
    synonyms: dict[str, list[str]] = {}
    kinds: dict[str, list[str]] = {}
    irregular: dict[str, str] = {}
    antonyms: dict[str, str] = {}
    approximators: list[str] = []
    increases: list[str] = []
    decreases: list[str] = []
    months: list[str] = []
    function_words: list[str] = []
    negations: list[str] = []
    hedges: list[str] = []
    fillers: list[str] = []
    verbs: list[str] = []
    gains: list[str] = []
    losses: list[str] = []
    remainders: list[str] = []
    totals: list[str] = []
    differences: list[str] = []
    margins: list[str] = []
    rate_words: list[str] = []


def checked(data: Mapping[str, Any]) -> dict[str, Any]:
    """With every section."""
    return validate(_Sections, "the saved rules", data).model_dump()


def read(sources: Sequence[str]) -> dict[str, Any]:
    """Later rule sets add to the lists of earlier ones."""
    merged: dict[str, Any] = {}
    for name, data in load_rule_sets(sources):
        sections = validate(_Sections, name, data)
        if Path(name).parent != RULES_FOLDER:  # Asking Pint takes half a second.
            for unit in (*sections.units, *sections.currencies):
                if measure_of(unit) is None:
                    raise SfdaError(
                        f'{place_of(name, "units", unit)}: Pint knows no unit "{unit}". '
                        "Name it as Pint does, or leave it out to have it read as a noun."
                    )
        merged = _merge(merged, sections.model_dump(exclude_unset=True))
    return checked(merged)


def _merge(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        return old | {key: _merge(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) else new
