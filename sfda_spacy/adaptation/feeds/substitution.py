"""Augmentation: the same sentence with another mention, or another entity of the same type."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random

from sfda_spacy.core import registry
from sfda_spacy.core.records import Annotation, Instance, Predictor, Scores
from sfda_spacy.models import bio

from ..run import Run
from ..training.balancing import is_positive
from .base import Feed

_ORIGIN = "substitution"


@registry.feeds("sfda.Substitute.v1")
@dataclass
class Substitute:
    """A feed's instances, and `variants` more of each.

    A mention is swapped for one of the user's, or with `same_class` for one that the feed labels
    alike. `equalize` makes as many variants of the negated instances as it takes to match the rest.
    An entity is swapped for one of its type in the feed: all at once, or one at a time with
    `per_entity`, which makes `variants` for each.
    """

    feed: Feed
    variants: int = 5
    same_class: bool = False
    equalize: bool = False
    per_entity: bool = False

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        instances = list(self.feed(model, run))
        labelled = [instance for instance in instances if instance.target is not None]
        if self.variants <= 0 or not labelled:
            return instances
        random = Random(int(run.random.integers(2**31)))
        if labelled[0].focus:
            return [*instances, *self._other_mentions(labelled, run.instances, random)]
        return [*instances, *self._other_entities(labelled, model.labels, random)]

    def _other_mentions(
        self, instances: list[Instance], unlabelled: list[Instance], random: Random
    ) -> Iterator[Instance]:
        rest = [item for item in instances if not is_positive(item.target)]
        negated = [item for item in instances if is_positive(item.target)]
        matching = len(rest) * (self.variants + 1) - len(negated)
        for side in (rest, negated):
            count = matching if self.equalize and side is negated else len(side) * self.variants
            donors = side if self.same_class else unlabelled or instances
            mentions = [item.context[slice(*item.focus[0])] for item in donors]
            for instance in islice(cycle(side), max(0, count)):
                yield _with_mention(instance, random.choice(mentions))

    def _other_entities(
        self, instances: list[Instance], labels: Sequence[str], random: Random
    ) -> Iterator[Instance]:
        tagged = [(item, bio.decode(item.target, labels)) for item in instances if item.target]
        seen: dict[str, dict[str, None]] = defaultdict(dict)
        for instance, entities in tagged:
            for entity in entities:
                seen[entity.label][instance.context[entity.start : entity.end]] = None
        wordings = {label: list(texts) for label, texts in seen.items()}
        for instance, entities in tagged:
            # A variant would turn units without a label into background.
            if not entities or not (instance.target and instance.target.mask.all()):
                continue
            for swapped in [[entity] for entity in entities] if self.per_entity else [entities]:
                for _ in range(self.variants):
                    texts = {e.start: random.choice(wordings[e.label]) for e in swapped}
                    yield _with_entities(instance, entities, texts, labels)


def _with_mention(instance: Instance, mention: str) -> Instance:
    assert instance.target is not None
    start, end = instance.focus[0]
    focus = ((start, start + len(mention)),)
    context = instance.context[:start] + mention + instance.context[end:]
    return _variant(
        replace(instance, focus=focus), context, Scores.of(focus, instance.target.probs)
    )


def _with_entities(
    instance: Instance, entities: list[Annotation], texts: dict[int, str], labels: Sequence[str]
) -> Instance:
    context, reached, moved = "", 0, []
    for entity in entities:
        context += instance.context[reached : entity.start]
        text = texts.get(entity.start, instance.context[entity.start : entity.end])
        moved.append(Annotation(len(context), len(context + text), entity.label))
        context, reached = context + text, entity.end
    context += instance.context[reached:]
    return _variant(instance, context, bio.encode(moved, len(context), labels))


def _variant(instance: Instance, context: str, target: Scores) -> Instance:
    return replace(
        instance, context=context, target=target, origin=_ORIGIN, document=None, offset=0
    )
