"""Stages that learn readable rules from a model's answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.rules.induced.cues import InducedCues

from ..induction.headings import induce_headings
from ..induction.words import common_words
from ..run import Run, inducible
from .base import needed


@dataclass
class Private:
    """A stage whose rules hold only words that stand in `min_documents` documents."""

    min_documents: int = 5

    def __post_init__(self) -> None:
        if self.min_documents < 2:
            raise SfdaError(
                "min_documents must be at least 2: a word from one document may identify a patient."
            )

    def allowed(self, run: Run) -> set[str]:
        # Labelled text that is also in the input must not count twice.
        known = {item.context for item in run.instances}
        others = [item for item in run.labelled if item.context not in known]
        return common_words([*run.instances, *others], self.min_documents)


@registry.stages("sfda.Induce.v1")
@dataclass
class Induce(Private):
    """Learns rules from the answers of the model, and of the source model, on `sample` instances.

    Their words stand in `min_documents` documents. Rules passed with `--induced` stay as they are.
    Without `beside_rules`, it does nothing in a run that has written rules. Without `with_source`,
    the source model is not asked, as it may lack labels that the model has since been taught.
    `log_odds_without_cue` overrules the estimate: at 0 the model alone decides where no cue is.
    """

    sample: int = 4000
    beside_rules: bool = True
    with_source: bool = True
    log_odds_without_cue: float | None = None

    def __call__(self, model: Any, run: Run) -> Any:
        if run.induced_given or (run.rules is not None and not self.beside_rules):
            return model
        run.check_takes_induced()
        labelled = {item.key: item for item in run.labelled[: self.sample]}
        pool = {item.key: item for item in run.instances[: self.sample - len(labelled)]} | labelled
        instances = list(pool.values())
        members = [needed(model), run.source] if self.with_source else [needed(model)]
        models = [run.cached(member) for member in dict.fromkeys(members)]
        induced = inducible(run.task).induce(instances, models, self.allowed(run))
        if isinstance(induced, InducedCues) and run.texts:
            found = induce_headings(
                run.instances, run.texts, models[0], induced.flags, self.min_documents
            )
            induced = induced.changed(headings=list(found), language=run.languages[0])
            if self.log_odds_without_cue is not None:
                induced = induced.changed(log_odds_without_cue=self.log_odds_without_cue)
        run.induced = induced.after(run.induced)
        return model
