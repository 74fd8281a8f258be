"""Coarse and fine scores, across two sets of types (Naik 2022, section 2.6.1)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.evaluation.scoring import Comparison, Outcome
from sfda_spacy.tasks.kinds.tagging.scorer import SpanScorer

ANY_TYPE = "ENTITY"


class EntityScorer(SpanScorer):
    def comparable(
        self, gold: Sequence[Record], predicted: Sequence[Record], options: Comparison
    ) -> tuple[Sequence[Record], Sequence[Record]]:
        """A label map renames the types of both sides.

        Not counted are a span whose type maps to nothing, a find inside such a gold span, and a
        find of a type that neither the map's targets nor the gold data have.
        """
        if options == Comparison():
            return gold, predicted
        wanted_types, found_types = (
            {span.label for record in side for span in self._spans(record)}
            for side in (gold, predicted)
        )
        names = _respelt(options.label_map or {}, wanted_types, found_types)

        def renamed(record: Record, spans: Iterable[Annotation]) -> Record:
            if self.layer not in record.layers:
                return record
            named = ((span, names.get(span.label, span.label)) for span in spans)
            kept = (
                replace(s, label=ANY_TYPE if options.coarse else n)
                for s, n in named
                if n is not None
            )
            return record.with_layer(self.layer, kept)

        scored = {*(names.get(name, name) for name in wanted_types), *names.values()}
        answers = []
        for wanted, given in zip(gold, predicted, strict=True):
            blanks = [span for span in self._spans(wanted) if names.get(span.label, "") is None]
            counted = (
                span
                for span in self._spans(given)
                if (not names or names.get(span.label, span.label) in scored)
                and not any(b.start <= span.start and span.end <= b.end for b in blanks)
            )
            answers.append(renamed(given, counted))
        return [renamed(record, self._spans(record)) for record in gold], answers

    def details(self, items: Sequence[Outcome], answers: Sequence[Record]) -> dict[str, Any]:
        found = {item.span.label for item in items if item.predicted}
        wanted = {item.span.label for item in items if item.gold}
        return {"types_never_found": sorted(wanted - found)}

    def remarks(self, result: Mapping[str, Any]) -> Iterable[str]:
        if missed := result.get("types_never_found"):
            yield (
                f"The pipeline found no {', '.join(missed)}. If it has other names for these "
                "types, pass --label-map, or score the spans alone with --coarse."
            )

    def _spans(self, record: Record) -> Sequence[Annotation]:
        return record.layers.get(self.layer, ())


def _respelt(
    names: Mapping[str, str | None], wanted: set[str], found: set[str]
) -> dict[str, str | None]:
    """The map with types as the data spells them. Letter case and outer spaces do not matter."""

    def spelt(name: str, *sides: set[str]) -> str:
        known = [label for side in sides for label in sorted(side)]
        alike = (label for label in known if label.casefold() == name.strip().casefold())
        return name if name in known else next(alike, name.strip())

    return {spelt(old, wanted, found): new and spelt(new, found) for old, new in names.items()}
