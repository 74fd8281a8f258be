"""Joins the components of several pipelines: events, status, time, cues and then order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import spacy
from spacy.language import Language

from sfda_spacy.context.flags import FLAGS
from sfda_spacy.core.docs import EVENTS, TIME_CUES, doc_of
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.pipelines import bounded_vocab, components_of, is_builtin, load_pipeline
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import Labeller, declared_layers, get_task
from sfda_spacy.tasks.ordering.labeller import MOST_EVENTS
from sfda_spacy.temporal.anchors import dated_relations
from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.lexicon import hints_for
from sfda_spacy.terms.matching import TermMatcher
from sfda_spacy.terms.mentions import term_mentions

from .rows import without_noise

_BUILT_IN = {"negation": "sfda_negation_cues", "time": "sfda_time_lexicon"}


class Steps:
    """`built_in` names the tasks for which rules stand in, because no pipeline was given."""

    reads_for = "ordering"

    def __init__(
        self,
        names: Sequence[str],
        day_first: bool,
        narrative_weight: float,
        terms: TermMatcher | None = None,
    ) -> None:
        self.terms = terms
        self.components: dict[str, Any] = {}
        self.finders: list[Language] = []
        self.day_first = day_first
        owners: dict[str, str] = {}
        for name in dict.fromkeys(names):
            nlp = load_pipeline(name)
            for task, component in components_of(nlp).items():
                if task in owners:
                    raise SfdaError(
                        f"{owners[task]} and {name} both have a component for {task}. "
                        "Pass only one of them."
                    )
                owners[task], self.components[task] = name, component
            if len(_own_pipes(nlp)) < len(nlp.pipe_names):
                self.finders.append(nlp)
            configs = map(nlp.get_pipe_config, _own_pipes(nlp))
            self.day_first |= any(config.get("day_first") for config in configs)
        if terms and "events" in self.components:
            raise SfdaError(f"{owners['events']} finds events, and so does --terms. Pass only one.")
        judged = {"negation"} if "assertion" in self.components else set()
        self.built_in = [task for task in _BUILT_IN if task not in {*self.components, *judged}]
        blank = spacy.blank("en")
        self.components |= {task: blank.add_pipe(_BUILT_IN[task]) for task in self.built_in}
        if "assertion" not in self.components:
            self.components["assertion"] = blank.add_pipe("sfda_assertion_cues")
        # `clinical` makes a timeline of bare notes, so it has to find their events.
        self.event_rules: Labeller | None = None
        if any(map(is_builtin, names)) and not (terms or self.finders or "events" in owners):
            events = get_task("events")
            self.event_rules = events.labeller(None, events.load_rules(events.builtin_rules))
        if order := self.components.get("ordering"):
            # A timeline must not contradict itself, or the dates that it shows.
            wanted = {"solver": True, "cues": "all", "day_first": self.day_first}
            order.settings = replace(order.settings, **wanted, narrative_weight=narrative_weight)

    @property
    def has_model(self) -> bool:
        return "ordering" in self.components

    def label(self, records: Sequence[Record]) -> list[Record]:
        """Time entities, and events with their status. `events` is None where nothing says."""
        records = self._label("time", [record.with_layer("relations", None) for record in records])
        records = [
            record.with_layer("events", found)
            for record, found in zip(records, self._events(records), strict=True)
        ]
        asked = [record.with_layer("spans", record.events or ()) for record in records]
        judges = [task for task in ("assertion", "negation") if task in self.components]
        answers = zip(*(self._label(task, asked) for task in judges), strict=True)
        return [
            record.with_layer(
                "events",
                record.events
                and map(self._judged, record.events, *(one.spans for one in answered)),
            )
            for record, answered in zip(records, answers, strict=True)
        ]

    def order(self, record: Record) -> Record:
        """Add the time cues and the relations to a labelled record."""
        events, times = record.events or (), record.times or ()
        if len(events) > MOST_EVENTS:
            raise RecordError(
                record.place or Place("input"),
                f"it has {len(events):,} events, and a timeline holds at most {MOST_EVENTS:,}. "
                "Cut it into parts.",
            )
        hints = hints_for(self.components["time"].labeller.rules)
        cues = Cues.of(record, self.day_first, hints)
        extra = {**record.extra, TIME_CUES: cues.to_dicts(events, record.spans or ())}
        record = replace(record.with_layer("events", events), extra=extra)
        if self.has_model:
            return self._label("ordering", [record])[0]
        relations = dated_relations(
            record.text, events, times, record.written, self.day_first, doubtful=True, hints=hints
        )
        return record.with_layer("relations", relations)

    def _label(self, task: str, records: Sequence[Record]) -> list[Record]:
        return list(self.components[task].labeller.label(records))

    def _judged(self, event: Annotation, status: Annotation, *negation: Annotation) -> Annotation:
        """A negation component has the last word on negation. Other flags are kept where set."""
        flags = {flag: status.attributes.get(flag) or None for flag in FLAGS}
        event = event.with_attributes(
            **flags | {"negated": bool(status.negated), "cue": status.cue}
        )
        return self.components["negation"].with_answer(event, *negation) if negation else event

    def _events(self, records: Sequence[Record]) -> list[tuple[Annotation, ...] | None]:
        if "events" in self.components:
            return list(map(without_noise, self._label("events", records)))
        return list(map(self._given_events, records))

    def _given_events(self, record: Record) -> tuple[Annotation, ...] | None:
        """The terms, or else the input's own events or mentions, or else what components find."""
        if self.terms:
            return term_mentions(self.terms, record.text)
        if record.events is not None:
            return record.events
        if record.spans is None and not self.finders:
            rules = self.event_rules
            return without_noise(rules.label([record])[0], rules.rules) if rules else None
        found = record.spans
        if found is None:
            found = tuple(item for nlp in self.finders for item in _found_by(nlp, record))
        places = {(item.start, item.end): item.label for item in found}
        return tuple(Annotation(*place, places[place]) for place in sorted(places))


def _own_pipes(nlp: Language) -> list[str]:
    return [name for name, pipe in nlp.pipeline if hasattr(pipe, "collect")]


def _found_by(nlp: Language, record: Record) -> list[Annotation]:
    with bounded_vocab(nlp):
        doc = nlp(doc_of(nlp, record, declared_layers()), disable=_own_pipes(nlp))
        spans = doc.spans.get(EVENTS, doc.ents)
        return [
            Annotation(span.start_char, span.end_char, span.label_)
            for span in spans
            if span.label_ not in ("DATE", "TIME")
        ]
