"""Assertion: is a mention negated, uncertain, hypothetical, historical or someone else's?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any

from sfda_spacy.about import __version__
from sfda_spacy.adaptation.teaching import ENCODER, is_built_in
from sfda_spacy.context.flags import AFFIRMED, FLAGS, STATUSES, flags_of, status_of
from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Instance, Layer, Predictor, Record, Scores
from sfda_spacy.core.task import Labeller, ModelOptions, Wording
from sfda_spacy.tasks.kinds.attribute.task import (
    AttributeTask,
)

from . import NOT_AFFIRMED

if TYPE_CHECKING:
    from spacy.language import Language

    from sfda_spacy.adaptation.run import Run
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.evaluation.sheets.form import Form
    from sfda_spacy.reporting.subject import Subject
    from sfda_spacy.rules.induced.flags import Flags


_OPEN = 0.01
_PROBES = 100

_DETAILS = {f"{flag}_{n}": kind for flag in FLAGS for n, kind in (("score", float), ("cue", str))}
_MEDSPACY = {flag: f"is_{flag}" for flag in FLAGS} | {"other_person": "is_family"}


@registry.tasks.register("assertion")
class AssertionTask(AttributeTask):
    """A span's score is the probability of its status, and its cue the one behind that status."""

    name = "assertion"
    layer = Layer(
        "spans",
        "sfda_mentions",
        "mention",
        {"status": str, **dict.fromkeys(FLAGS, bool), "section": str, "cue": str, **_DETAILS}
        | {NOT_AFFIRMED: bool},
        given=True,
        extensions=_MEDSPACY
        | {name: f"sfda_{name}" for name in ("status", "section", *_DETAILS)}
        | {"score": "sfda_status_score", "cue": "sfda_status_cue"},
        hint=f'Give each span a "status", or any of {", ".join(FLAGS)}.',
    )
    wording = Wording(
        "mentions",
        "flagged mention",
        "flagged mentions",
        "no mention was found. Check --terms or --mentions.",
        "A mention is affirmed when its status is present or historical: the text says that the "
        "patient has it or has had it. Past medical history is historical, be it cured or chronic. "
        "Absent, possible, hypothetical and other_person mentions are not affirmed.",
    )
    attribute = "status"
    choices = STATUSES
    denial = "absent"
    factory = "sfda_assertion"
    rules_factory = "sfda_assertion_cues"
    builtin_rules = ("sfda.negation.v1", "sfda.assertion.v1")
    standalone_rules = True
    query_criterion = "sfda.Wordings.v1"
    rank = 25

    def label_of(self, span: Annotation) -> str | None:
        if status := super().label_of(span):
            return status
        return status_of(span.attributes) if span.attributes.keys() & set(FLAGS) else None

    def with_label(
        self, span: Annotation, label: str, confidence: float | None = None
    ) -> Annotation:
        return super().with_label(span, label, confidence).with_attributes(**flags_of(label))

    def known_flags(self, span: Annotation) -> dict[str, bool]:
        """The flags that a gold span gives, itself or through its status."""
        status = super().label_of(span)
        given = {f: span.attributes[f] for f in (*FLAGS, NOT_AFFIRMED) if f in span.attributes}
        known = (flags_of(status) if status else {}) | given
        if not any(_allows(known, name) for name in STATUSES):
            raise SfdaError(f'A span\'s flags contradict its "{NOT_AFFIRMED}". Keep one of them.')
        return known

    def gold(self, record: Record, labels: Sequence[str]) -> list[Instance]:
        """A status that the known flags leave open keeps a little of the target."""
        found = []
        for item, span in zip(self.instances(record), record.spans or (), strict=True):
            if known := self.known_flags(span):
                weights = [_allows(known, n) * (1 if n == "present" else _OPEN) for n in labels]
                target = Scores.of(item.focus, [[weight / sum(weights) for weight in weights]])
                found.append(replace(item, target=target, origin="gold"))
        return found

    def open_model(self, name: str, options: ModelOptions) -> Any:
        from .checkpoints import open_source

        return open_source(name, options)

    def load_rules(self, sources: Sequence[str]) -> Any:
        from sfda_spacy.context.assertion import AssertionRules

        return AssertionRules.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> Any:
        from sfda_spacy.context.assertion import AssertionRules

        return AssertionRules.from_data(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        from .labeller import AssertionLabeller

        return AssertionLabeller(model, rules)

    def default_source(self, english: bool) -> str:
        return ENCODER

    def flags(self, labels: Sequence[str]) -> Flags:
        from .labeller import AssertionLabeller

        return AssertionLabeller.flags

    def scorer(self) -> Scorer:
        from .evaluation import AssertionScorer

        return AssertionScorer(self)

    def probes(self, run: Run, labels: Sequence[str]) -> list[Instance]:
        from .parts import template_sentences

        return template_sentences(run.instances, "probes", _PROBES, Random(run.seed))

    def estimate_trust(self, model: Any, run: Run, per_group: int) -> Mapping[str, float]:
        from sfda_spacy.tasks.kinds.attribute import trust

        if is_built_in(model):
            # It knows no more English than the rules do, and asking it would only cost time.
            return {}
        return trust.estimate(model, run, per_group, [trust.add_where_no_cue])

    def subject(self) -> Subject:
        from .evaluation import AssertionSubject

        return AssertionSubject(self)

    def form(self) -> Form:
        from .evaluation import StatusForm

        return StatusForm(self)


def _allows(known: dict[str, bool], status: str) -> bool:
    if known.get(NOT_AFFIRMED) == (status in AFFIRMED):
        return False
    implied = flags_of(status)
    return all(known.get(flag, value) == value for flag, value in implied.items())


@registry.pipelines.register("clinical")
def clinical() -> Language:
    """Sections, assertion and time, by rules. It needs no checkpoint."""
    import spacy

    nlp = spacy.blank("en")
    # Set first, since reading `meta` makes every component load its rules.
    nlp.meta.update(
        name="sfda_clinical",
        version=__version__,
        description="Sections, assertion and time expressions in English notes, by rules.",
        requirements=[f"sfda_spacy>={__version__}"],
    )
    nlp.add_pipe("sfda_sections")
    nlp.add_pipe("sfda_assertion_cues")
    nlp.add_pipe("sfda_time_lexicon")
    nlp.add_pipe("sfda_time_cues")
    return nlp
