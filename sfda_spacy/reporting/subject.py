"""How the report and the stress tests see a task. Scoring loads this too, so torch waits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.console import say
from sfda_spacy.core.records import Annotation, Instance, Offsets, Record
from sfda_spacy.core.task import Task
from sfda_spacy.evaluation.stress.examples import Example, Mark

if TYPE_CHECKING:
    from .findings import Verdict


class Subject:
    """As it stands, for a task that tags spans."""

    # The labels of the one mention that an example asks about, the background first.
    choices: Sequence[str] = ()
    skipped_tests: Sequence[str] = ()
    # A pipeline is broken if it finds this many times more or fewer than its witnesses,
    max_drift = 2.5
    # or adds a find to this share of the settled units. A passage has many places for a new one.
    max_added = 0.25
    # Wording. `idea` completes "the rules' idea of", and `caveat` replaces that sentence.
    idea = "the task"
    caveat = ""
    changes = "entities added or dropped"
    legend = "The entities that differ are in blue."
    shows_labels = True
    lists_terms = False

    def __init__(self, task: Task) -> None:
        self.task = task

    @property
    def rate_title(self) -> str:
        return f"Text tagged as {self.task.name}"

    def example(self, record: Record) -> Example:
        """A labelled record as a text with marks."""
        spans = record.layers.get(self.task.layer.name, ())
        return Example(record.text, tuple(Mark(s.start, s.end, s.label) for s in spans))

    def question(self, instance: Instance) -> Example:
        return Example(instance.context)

    def record(self, example: Example) -> Record:
        """What a labeller is shown of an example."""
        return Record(example.text)

    def labelled(self, example: Example) -> Record:
        """The inverse of `example`."""
        spans = (Annotation(*mark) for mark in example.marks)
        return Record(example.text).with_layer(self.task.layer.name, spans)

    def cue(self, rules: Any, instance: Instance) -> Offsets | None:
        """The words that the rules went by."""
        return None

    def reference_rules(self, run: Run) -> Any:
        return self.task.load_rules(self.task.builtin_rules)

    def faults(self, model: Any, run: Run) -> list[str]:
        """Why the run's pipeline is worse than the source model, if the verdict would say so."""
        from .findings import judge
        from .gathering import gather

        verdict = judge(gather(model, run))
        # A model that fails alone is the inner guard's to undo.
        own = [item for item in verdict.findings if not item.check.startswith("model_")]
        faults = [item.text for item in own if item.lean in ("against", "broken")]
        return faults if verdict.outcome in ("worse", "broken") else []

    def report(
        self, model: Any, run: Run, metrics: Mapping[str, Any]
    ) -> tuple[str, Verdict, dict[str, Any]]:
        """The page, its verdict, and its figures for `metrics.json`."""
        from .findings import judge
        from .gathering import gather, stress_figures
        from .page import render

        say("Running the checks for the report.")
        evidence = gather(model, run, metrics)
        verdict = judge(evidence)
        return render(evidence, verdict), verdict, {"stress": stress_figures(evidence)}
