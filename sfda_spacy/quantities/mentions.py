"""A record's mentions with their values, in the units of a term list."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record, Term

from .results import Value, converted, unit_named
from .values import mention_values

VALUE_COLUMNS: dict[str, type] = {
    "value_low": float,
    "value_high": float,
    "value_unit": str,
    "value_text": str,
    "value_start": int,
    "value_end": int,
}


def concept_units(terms: Iterable[Term]) -> dict[str, str]:
    """A unit in any row of a concept holds for all of them."""
    units: dict[str, str] = {}
    for term in terms:
        if term.unit and units.setdefault(term.concept, unit := unit_named(term.unit)) != unit:
            raise SfdaError(
                f'The term list gives "{term.concept}" two units, {units[term.concept]} and '
                f"{unit}. Keep the one that its values should be converted to."
            )
    return units


def with_values(record: Record, layer: str, units: Mapping[str, str]) -> Record:
    """A value that cannot be converted to its concept's unit stays as it is written."""

    def valued(mention: Annotation, value: Value | None) -> Annotation:
        # "Return for fever over 101" names a limit, where "will start 5 mg" names a dose.
        if value is None or mention.attributes.get("hypothetical") and not value.is_point:
            return mention.with_extra(dict.fromkeys(VALUE_COLUMNS))
        if unit := units.get(mention.extra.get("concept", "")):
            value = converted(value, unit) or value
        low, high, unit, start, end = value
        cells = low, high, unit or None, record.text[start:end], start, end
        return mention.with_extra(dict(zip(VALUE_COLUMNS, cells, strict=True)))

    mentions = record.layers[layer]
    values = mention_values(record.text, ((one.start, one.end) for one in mentions))
    return record.with_layer(layer, map(valued, mentions, values))
