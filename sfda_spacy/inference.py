"""The one chain of record steps behind `annotate`, `find`, `timeline` and `serve`.

A step takes a batch of records and returns them, in their order, with more said of them. `Sources`
loads what the user named and makes steps of it. Each command lists those that it needs, and a
`Chain` runs them. spaCy is imported only once a pipeline has to be loaded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast, runtime_checkable

from .context.flags import FLAGS, STATUS_OF_FLAG, UNKNOWN, status_of
from .core.docs import batches, doc_of, mention_of
from .core.errors import OnError, RecordError, SfdaError
from .core.language import ENGLISH, other_language
from .core.pipelines import (
    LANGUAGES,
    UNLEARNT,
    bounded_vocab,
    components_of,
    load_pipeline,
    task_of,
    tasks_of,
    without_transformers,
)
from .core.records import Annotation, Layer, Record
from .core.task import Labeller, declared_layers, get_task
from .core.text import sentences
from .formats.terms import TermSource, read_terms
from .quantities.mentions import concept_units, with_values
from .terms.exclusions import EXCLUSIONS, Exclusion, with_exclusions
from .terms.matching import TermMatcher
from .terms.mentions import term_mentions

if TYPE_CHECKING:
    from spacy.language import Language

    from .rules.loading import RuleSet

Step = Callable[[list[Record]], list[Record]]

CHUNK_RECORDS, CHUNK_CHARACTERS = 1000, 200_000
# spaCy's own parser and entity recogniser need about 1 GB for this many characters.
LONGEST_PIECE = 100_000
_CHARACTERS_IN_BATCH = 500_000


@runtime_checkable
class Completing(Protocol):
    """A task with steps that complete the answers of a pipeline that lacks them."""

    def further_steps(self, nlp: Any) -> list[Any]: ...


@dataclass(frozen=True)
class Chain:
    steps: Sequence[Step]

    def label(self, records: Sequence[Record]) -> list[Record]:
        batch = list(records)
        for step in self.steps:
            batch = step(batch)
        return batch

    def attempt(self, records: Sequence[Record]) -> list[Record | RecordError]:
        """Like `label`, with an error in the place of each record that a step refuses."""
        try:
            return list(self.label(records))
        except RecordError as error:
            if len(records) == 1:
                return [RecordError(records[0].place or error.place, error.cause)]
        # A component that is given documents cannot say which record it refused.
        return [answer for record in records for answer in self.attempt([record])]

    def stream(self, records: Iterable[Record], reject: OnError = None) -> Iterator[Record]:
        return accepted((item for chunk in chunks(records) for item in self.attempt(chunk)), reject)


def chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Cut at places that depend on the input alone, so that every run batches alike."""
    return batches(records, CHUNK_RECORDS, CHUNK_CHARACTERS, lambda record: len(record.text))


def accepted(items: Iterable[Record | RecordError], reject: OnError) -> Iterator[Record]:
    for item in items:
        if isinstance(item, Record):
            yield item
        elif reject is None:
            raise item
        else:
            reject(item)


def each(change: Callable[[Record], Record]) -> Step:
    """A step that needs no batch."""
    return lambda records: list(map(change, records))


def where(wanted: Callable[[Record], object], step: Step) -> Step:
    """A step that sees only some records, and passes the others on."""

    def run(records: list[Record]) -> list[Record]:
        chosen = list(map(wanted, records))
        if not any(chosen):
            return records
        pairs = list(zip(records, chosen, strict=True))
        answers = iter(step([record for record, is_chosen in pairs if is_chosen]))
        return [next(answers) if is_chosen else record for record, is_chosen in pairs]

    return run


class Sources:
    """The pipelines, terms and rules that a run was given, and the steps that they make.

    Built-in rules do any task that no pipeline has a component for. `clinical` holds nothing else,
    so `pipelines` leaves it out, and only `whole_pipeline` loads it.
    """

    def __init__(
        self,
        *pipelines: str | Path | Language,
        terms: TermSource = None,
        mentions: str | Path | None = None,
        rules: Sequence[str | Path] = (),
    ) -> None:
        if terms is not None and mentions:
            raise SfdaError("--terms and --mentions are two sources of mentions. Pass only one.")
        self.has_clinical = any(map(is_clinical, pipelines))
        if rules and not self.has_clinical:
            raise SfdaError(
                "--rules adds to the built-in clinical pipeline. A saved pipeline holds its own "
                "rules: pass yours to `sfda adapt` as --component.rules."
            )
        listed = None if terms is None else read_terms(terms)
        self.site_rules, self.induced = _written_and_induced(list(map(str, rules)))
        self.recogniser = load_pipeline(mentions) if mentions else None
        self.pipelines = dict(_opened(one) for one in pipelines if not is_clinical(one))
        # What a pipeline has learnt of a term's senses holds for a list that is passed beside it.
        learnt = (nlp.meta.get(EXCLUSIONS, ()) for nlp in self.pipelines.values())
        self.exclusions = [Exclusion(*one) for some in learnt for one in some]
        self.matcher = TermMatcher(with_exclusions(listed, self.exclusions)) if listed else None
        self.components: dict[str, Any] = {}
        self.owners: dict[str, str] = {}
        for name, nlp in self.pipelines.items():
            for task, component in components_of(nlp).items():
                if task in self.owners:
                    raise SfdaError(
                        f"{self.owners[task]} and {name} both have a component for {task}. "
                        "Pass only one of them."
                    )
                self.owners[task], self.components[task] = name, component

    @property
    def finds_mentions(self) -> bool:
        return self.matcher is not None or self.recogniser is not None

    @property
    def term_matcher(self) -> TermMatcher | None:
        """That of the terms that were given, or else of those that a pipeline holds."""
        pipelines = () if self.finds_mentions else self.pipelines.values()
        held = (getattr(pipe, "matcher", None) for nlp in pipelines for _, pipe in nlp.pipeline)
        return self.matcher or next((one for one in held if isinstance(one, TermMatcher)), None)

    @cached_property
    def whole_pipeline(self) -> tuple[str, Language]:
        """The first pipeline with its name, for a command that runs every component."""
        return _opened("clinical") if self.has_clinical else next(iter(self.pipelines.items()))

    def labeller(self, name: str) -> Labeller:
        """The given component's for this task, or else the built-in rules'."""
        if name in self.components:
            return self.components[name].labeller
        task = get_task(name)
        if not task.layer.attributes.keys() >= set(FLAGS):
            return task.labeller(None, task.load_rules(task.builtin_rules))
        is_replaced = self._induced_language and not self.site_rules
        rules = None if is_replaced else task.load_rules([*task.builtin_rules, *self.site_rules])
        labeller: Any = task.labeller(None, rules)
        if self.induced:
            file, data = self.induced
            labeller.induced = cast(Any, task).induced_from_data(data, labeller.labels, file)
            if is_replaced and not labeller.induced.cued_labels:
                raise SfdaError(f"{file}: holds no cue, so every mention would be present.")
        return labeller

    @property
    def _induced_language(self) -> str:
        """That of the induced rules, if it is not English."""
        language = str(self.induced[1].get("language", "")).lower() if self.induced else ""
        return "" if language == ENGLISH else language

    @cached_property
    def silent_flags(self) -> list[str]:
        """Those that are never set, so that their mentions pass for present."""
        if self.has_clinical:
            if self.site_rules or not self._induced_language:
                return []
            cued = cast(Any, self.labeller("assertion")).induced.cued_labels
            return [flag for flag in FLAGS if STATUS_OF_FLAG[flag] not in cued]
        nlp = self.whole_pipeline[1]
        has_stand_ins = not self.languages or ENGLISH in self.languages
        unlearnt = nlp.meta.get(UNLEARNT, ())
        return [f for f in FLAGS if f in unlearnt or not (f in self._attributes or has_stand_ins)]

    def mentions(self, *, named: bool = False) -> Step:
        """Mentions for records that bring none. With `named`, a term is its own concept."""
        if (matcher := self.matcher) is not None:
            find = partial(term_mentions, matcher, named=named)
            step = each(lambda record: record.with_layer("spans", find(record.text)))
        elif self.recogniser is not None:
            step = partial(_with_entities, self.recogniser)
        else:
            return list
        return where(lambda record: record.spans is None, step)

    def answers(self) -> Step:
        """Whatever the pipeline's components say."""
        return partial(_run, self.whole_pipeline[1])

    def flags(self) -> Step:
        """All five flags of each mention."""
        if self.has_clinical and (self.site_rules or self.induced or self.components):
            return self.labeller("assertion").label
        if self.has_clinical:
            # They hold no mistake to report, and a process that meets no mention never needs them.
            built_in = cache(_built_in_flags)
            return lambda records: built_in()(records)
        nlp = self.whole_pipeline[1]
        if not self.judges:
            raise SfdaError(
                "The pipeline has no component for assertion or negation. Leave out --pipeline, "
                "or pass one that `sfda adapt assertion` wrote."
            )
        # The built-in time rules are left out: dating mentions runs them only where it has to.
        is_default = nlp.meta["name"] == "sfda_clinical"
        idle = [name for name in nlp.pipe_names if is_default and name.startswith("sfda_time")]
        step = partial(_run, nlp, idle=idle)
        if self.sets_every_flag:
            return step
        # Negation alone would call a relative's disease present, so the rules add the other flags.
        return Chain([step, partial(_with_other_flags, self.judge("assertion"))]).label

    def judge(self, task: str) -> Step:
        """A task's flags. Standing in beside a pipeline, English rules keep to English notes."""
        label = self.labeller(task).label
        if task in self.components or self.site_rules or self.languages == [ENGLISH]:
            return label
        if self.languages and ENGLISH not in self.languages:
            return list
        return where(lambda record: not other_language(record.text), label)

    @property
    def sets_every_flag(self) -> bool:
        """Whether the given components do."""
        return self._attributes >= set(FLAGS)

    @property
    def _attributes(self) -> set[str]:
        return {name for one in self.components.values() for name in one.task.layer.attributes}

    @property
    def judges(self) -> list[str]:
        """The tasks of the given components that set a flag."""
        tasks = (component.task for component in self.components.values())
        return [task.name for task in tasks if not set(FLAGS).isdisjoint(task.layer.attributes)]

    @cached_property
    def languages(self) -> list[str]:
        """Those in which mentions can be judged. Empty where any may be."""
        stated = [self._languages_of(task) for task in self.judges]
        if self.has_clinical or not stated:
            # Induced rules that name no language may be for any.
            is_open = self.site_rules or (self.induced and not self.induced[1].get("language"))
            stated.append([] if is_open else [self._induced_language or ENGLISH])
        return sorted(set().union(*stated)) if all(stated) else []

    def _languages_of(self, task: str) -> list[str]:
        """Where a pipeline does not say, only the built-in rules are known to read just English."""
        if (stated := self.pipelines[self.owners[task]].meta.get(LANGUAGES)) is not None:
            return stated
        component = self.components[task]
        has_own_rules = not set(component.rule_sources) <= set(component.task.builtin_rules)
        if has_own_rules or component.checkpoint is not None:
            return []
        return [] if getattr(component.labeller, "induced", None) else [ENGLISH]

    @cached_property
    def units(self) -> dict[str, str]:
        """Those that the term list gives its concepts."""
        return concept_units(self.term_matcher.terms if self.term_matcher else ())

    def values(self, layer: str = "spans") -> Step:
        """The value of each mention or event, in its concept's unit. It follows the flags."""
        step = each(partial(with_values, layer=layer, units=self.units))
        return where(lambda record: record.layers.get(layer), step)

    def unknown(self) -> Step:
        """The status `unknown` in the place of all flags, throughout a note in another language.

        A row that a person has labelled keeps its answer.
        """
        known = self.languages
        taught = self.judges or ["assertion"] * bool(self.induced)
        labellers = cache(lambda: [cast(Any, self.labeller(task)) for task in taught])

        def unjudged(record: Record) -> Record:
            return _unjudged(record, [s for one in labellers() for s in one.labelled_spans(record)])

        def is_unread(record: Record) -> object:
            return known and (record.spans or record.events) and other_language(record.text, known)

        return where(is_unread, each(unjudged))


def is_clinical(pipeline: object) -> bool:
    return pipeline == "clinical" and not Path("clinical/config.cfg").is_file()


def _built_in_flags() -> Step:
    from .context.assertion import AssertionRules
    from .context.assertion.mentions import with_flags

    return each(partial(with_flags, AssertionRules.built_in()))


def _written_and_induced(sources: list[str]) -> tuple[list[str], RuleSet | None]:
    if not sources:
        return [], None
    from .rules.induced.schema import holds_cues
    from .rules.loading import load_rule_sets

    read = {source: load_rule_sets([source]) for source in sources}
    induced = {s: sets[0] for s, sets in read.items() if sets and holds_cues(sets[0][1])}
    if len(induced) > 1:
        raise SfdaError(f"{' and '.join(induced)} both hold induced rules. Pass only one of them.")
    return [one for one in sources if one not in induced], next(iter(induced.values()), None)


def _opened(pipeline: str | Path | Language) -> tuple[str, Language]:
    if not isinstance(pipeline, str | Path):
        return "The pipeline", pipeline
    with without_transformers(pipeline):
        return str(pipeline), load_pipeline(pipeline)


def _unjudged(record: Record, kept: Sequence[Annotation]) -> Record:
    def unjudged(span: Annotation) -> Annotation:
        said = [name for name in span.attributes if name.startswith((*FLAGS, "cue"))]
        return span.with_attributes(**dict.fromkeys(said), status=UNKNOWN)

    spans = record.spans and [
        span if span in kept else replace(unjudged(span), score=None) for span in record.spans
    ]
    events = record.events and map(unjudged, record.events)
    return record.with_layer("spans", spans).with_layer("events", events)


def _with_entities(nlp: Language, records: list[Record]) -> list[Record]:
    found: list[list[Annotation]] = [[] for _ in records]
    pieces = (
        (record.text[start:end], (index, start))
        for index, record in enumerate(records)
        for start, end in _pieces(record.text, min(LONGEST_PIECE, nlp.max_length))
    )
    with bounded_vocab(nlp):
        for doc, (index, start) in nlp.pipe(pieces, as_tuples=True):
            found[index].extend(mention_of(ent, start) for ent in doc.ents)
    return [record.with_layer("spans", own) for record, own in zip(records, found, strict=True)]


def _pieces(text: str, limit: int) -> Iterator[tuple[int, int]]:
    start = 0
    for first, last in sentences(text) if len(text) > limit else ():
        if last - start > limit:
            yield start, min(first, start + limit)
            start = first
    yield start, min(len(text), start + limit)


def _with_other_flags(rules: Step, records: list[Record]) -> list[Record]:
    def joined(own: Annotation, span: Annotation) -> Annotation:
        span = span.with_attributes(negated=own.negated, negated_cue=own.cue)
        if status_of(span.attributes) in ("absent", "present") and own.score is not None:
            return replace(span, score=own.score if own.negated else round(1 - own.score, 6))
        return span

    return [
        own.with_layer("spans", map(joined, own.spans or (), more.spans or ()))
        for own, more in zip(records, rules(records), strict=True)
    ]


def _run(nlp: Language, records: list[Record], idle: Sequence[str] = ()) -> list[Record]:
    with (
        nlp.select_pipes(disable=[*nlp.disabled, *idle]) if idle else nullcontext(),
        bounded_vocab(nlp),
    ):
        return list(annotate_records(nlp, records))


def annotate_records(
    nlp: Language, records: Iterable[Record], *, batch_size: int = 1000
) -> Iterator[Record]:
    """Run a pipeline over records, lazily and in order, and put its answers in them.

    A component that finds spans replaces a record's own, unless their relations are asked about.
    """
    own = [task.layer for task in tasks_of(nlp, or_layer=True)]
    further = [
        step
        for pipe in components_of(nlp).values()
        if isinstance(pipe.task, Completing)
        for step in pipe.task.further_steps(nlp)
    ]
    declared, needs_docs = declared_layers(), _needs_docs(nlp)
    for asked, run in groupby(records, lambda record: _related(record, own)):
        found = _found_layers(own) - asked
        stale = found | {layer.name for layer in declared if layer.links in found}
        given = (_without(record, stale) for record in run)
        idle = [name for name, pipe in nlp.pipeline if _layer_name(pipe) in asked]
        steps: list[Any] = [pipe for name, pipe in nlp.pipeline if name not in idle]
        if needs_docs:
            pairs = ((doc_of(nlp, record, declared), record) for record in given)
            for doc, record in nlp.pipe(pairs, as_tuples=True, batch_size=batch_size, disable=idle):
                for step in filter(_is_ours, steps):
                    record = step.collect(doc, record)
                for step in further:
                    (record,) = step.label([record])
                yield record
        else:
            for batch in batches(given, batch_size, _CHARACTERS_IN_BATCH, lambda r: len(r.text)):
                for step in steps + further:
                    batch = step.label(batch)
                yield from batch


def _is_ours(component: object) -> bool:
    return hasattr(component, "label") and hasattr(component, "collect")


def _needs_docs(nlp: Language) -> bool:
    """Documents double the rules' time, and only other components and `doc.ents` need them."""
    passes_ents = any("doc.ents" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names[:-1])
    return passes_ents or not all(_is_ours(pipe) for _, pipe in nlp.pipeline)


def _layer_name(component: object) -> str | None:
    task = task_of(component)
    return task.layer.name if task else None


def _found_layers(layers: Sequence[Layer]) -> set[str]:
    return {layer.name for layer in layers if not (layer.given or layer.links)}


def _related(record: Record, layers: Sequence[Layer]) -> set[str]:
    """The layers between whose spans the record asks about relations."""
    return {layer.links for layer in layers if layer.links and layer.name in record.layers}


def _without(record: Record, names: set[str]) -> Record:
    for name in names & record.layers.keys():
        record = record.with_layer(name, None)
    return record
