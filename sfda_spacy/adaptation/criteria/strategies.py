"""Criteria that choose what a person should label. The higher an instance scores, the sooner.

`sfda query` hands them instances in random order, which breaks ties. Those that are already
labelled come with their target, and are never offered.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.rules.induced.conventions import Setting

from ..training.balancing import background_of
from .base import Criterion, Panel, opinions
from .domains import covering, mean_similarity, source_similarity, target_odds
from .wordings import error_weights, most_telling

Values = NDArray[np.floating]

BUILT_IN = {
    "default": "sfda.Coverage.v1",
    "random": "sfda.Random.v1",
    "entropy": "sfda.Entropy.v1",
    "summed-entropy": "sfda.SummedEntropy.v1",
    "disagreement": "sfda.Disagreement.v1",
    "representative": "sfda.Representative.v1",
    "committee": "sfda.Committee.v1",
}
NEED_SOURCE = {"daq-cc": "sfda.DaqClassifier.v1", "daq-cs": "sfda.DaqCosine.v1"}


def get_strategy(name: str) -> Criterion:
    """A built-in strategy by its short name, or any registered criterion."""
    known, short = registry.criteria.get_all(), BUILT_IN | NEED_SOURCE
    if short.get(name, name) not in known:
        own = [item for item in known if not item.startswith("sfda.")]
        raise SfdaError(f'There is no strategy "{name}". {suggest(name, [*short, "audit", *own])}')
    return known[short.get(name, name)]()


@registry.criteria("sfda.Random.v1")
def random() -> Criterion:
    """No preference, so the seeded order of the instances decides."""
    return lambda instances, predictor: np.zeros(len(instances))


@registry.criteria("sfda.Entropy.v1")
class Entropy:
    """The mean entropy of the model's units (Su, Zhao and Bethard 2022)."""

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        return _vote_entropy(Panel.of(predictor).members[:1], instances)


@registry.criteria("sfda.SummedEntropy.v1")
class SummedEntropy:
    """The sum of the entropies of the model's units, which favours long passages (UArizona)."""

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        tables = opinions(Panel.of(predictor).members[:1], instances)
        return np.array([entr(table).sum() for table in tables])


@registry.criteria("sfda.Disagreement.v1")
class Disagreement:
    """The distance between the model's and the rules' probabilities, summed over units."""

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        panel = Panel.of(predictor)
        if panel.model is None or panel.rules is None:
            raise SfdaError(
                "The disagreement strategy needs a pipeline with both a model and rules. "
                "Choose another --strategy."
            )
        tables = opinions([panel.model, panel.rules], instances)
        return np.array([np.abs(model - rules).sum() / 2 for model, rules in tables])


@registry.criteria("sfda.Representative.v1")
@dataclass
class Representative:
    """Entropy, mixed with an instance's mean similarity to the others (Naik 2022, eq. 3.4)."""

    entropy_share: float = 0.5

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        # Cosines between bags of words are far smaller than entropies, and would have no say.
        entropy, typical = (
            values / max(values.max(), 1e-9)
            for values in (Entropy()(instances, predictor), mean_similarity(instances))
        )
        return self.entropy_share * entropy + (1 - self.entropy_share) * typical


@registry.criteria("sfda.Committee.v1")
class Committee:
    """The vote entropy of the model, the rules and any other pipeline (Naik 2022, eq. 3.5)."""

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        members = Panel.of(predictor).members
        if len(members) < 2:
            raise SfdaError(
                "A committee needs two members, and this pipeline has only a model or only rules. "
                "Add another pipeline with --compare."
            )
        return _vote_entropy(members, instances)


@registry.criteria("sfda.DaqClassifier.v1")
@dataclass
class DaqClassifier:
    """`base` times the odds of being from the target and not the source (Naik 2022, eq. 3.7)."""

    base: Criterion = field(default_factory=Representative)

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        source = Panel.of(predictor).source
        if source is None or not source.instances:
            raise SfdaError("daq-cc learns from the source's text. Pass it with --source.")
        return target_odds(source.instances, instances) * self.base(instances, predictor)


@registry.criteria("sfda.DaqCosine.v1")
@dataclass
class DaqCosine:
    """`base` divided by the similarity to the source (Naik 2022, eq. 3.9)."""

    base: Criterion = field(default_factory=Representative)

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        similarity = source_similarity(instances, Panel.of(predictor))
        return self.base(instances, predictor) / similarity


@registry.criteria("sfda.Coverage.v1")
@dataclass
class Coverage:
    """Picks instances one by one, each the closest to the most doubt that is still uncovered.

    Doubt alone misses what rules and model are both sure of and wrong about, as where a site means
    something else by "negated". So `blind_share` of the weight is spread over all instances, which
    gets frequent mentions and wordings asked about once, and `found_share` over those that the
    pipeline marks, where a different meaning shows as false alarms.
    """

    blind_share: float = 0.2
    found_share: float = 0.05

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        panel = Panel.of(predictor)
        background = background_of(panel.members[0].labels)
        doubt, found = np.zeros((2, len(instances)))
        for index, table in enumerate(opinions(panel.members, instances)):
            votes = table.mean(axis=0)
            doubt[index] = min(1.0, (1 - votes.max(axis=1)).sum())
            found[index] = (votes.argmax(axis=1) != background).any()
        weights = (
            (1 - self.blind_share - self.found_share) * doubt / max(doubt.sum(), 1e-9)
            + self.found_share * found / max(found.sum(), 1)
            + self.blind_share / len(instances)
        )
        return covering(instances, weights)


@registry.criteria("sfda.Wordings.v1")
@dataclass
class Wordings:
    """Asks about the wordings that stand at many likely errors, often enough to learn from.

    A mention with no flag and no doubt weighs `blind`, or `blind_without_rules`.
    """

    blind: float = 0.02
    blind_without_rules: float = 0.2

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Values:
        if not all(len(instance.focus) == 1 for instance in instances):
            raise SfdaError("sfda.Wordings.v1 is for tasks that label mentions.")
        panel = Panel.of(predictor)
        votes = np.array([t.mean(axis=0)[0] for t in opinions(panel.members, instances)])
        found = votes.argmax(axis=1)
        is_flagged = found != background_of(panel.members[0].labels)
        blind = self.blind if panel.rules is not None else self.blind_without_rules
        weights = error_weights(1 - votes.max(axis=1), found, is_flagged, blind)
        pipeline: Any = panel.pipeline
        cues = pipeline.cues(instances) if hasattr(pipeline, "cues") else [""] * len(instances)
        labelled = [at for at, instance in enumerate(instances) if instance.target is not None]
        return most_telling(list(map(Setting, instances, cues, repeat(""))), weights, labelled)


def _vote_entropy(members: Sequence[Predictor], instances: Sequence[Instance]) -> Values:
    tables = opinions(members, instances)
    return np.array([entr(t.mean(axis=0)).sum() / max(1, t.shape[1]) for t in tables])
