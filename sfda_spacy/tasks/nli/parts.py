"""Training pairs made by changing the numbers in the user's own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.quantities.lexicon import Lexicon, default_lexicon
from sfda_spacy.tasks.kinds.text_pair.task import texts_of

from .perturbing import Pair, exact_amounts, numerical_pairs, other_value, rewrite
from .reasoner import judge
from .task import Nli
from .verdict import LABELS


@registry.feeds("sfda.PerturbedNumbers.v1")
@dataclass
class PerturbedNumbers:
    """Up to `size` pairs, in which one number was changed or given a bound.

    A pair is kept if the reasoner is sure of it, and gets the reasoner's label.
    """

    size: int = 300

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if not isinstance(run.task, Nli) or run.rules is None:
            raise SfdaError("sfda.PerturbedNumbers.v1 needs the nli task and its rules.")
        made = _perturbed(run.instances, run.rules, Random(int(run.random.integers(2**32))))
        return [_instance(pair) for pair in islice(made, self.size)]


def probes(run: Run, size: int) -> list[Instance]:
    """Numerical pairs from the end of the user's sample, since training takes from its start."""
    random = Random(run.seed)
    premises = (texts_of(item.context, item.focus[0])[0] for item in reversed(run.instances))
    made = (pair for text in premises for pair in numerical_pairs(text, default_lexicon(), random))
    return [_instance(pair) for pair in islice(made, size)]


def _perturbed(instances: list[Instance], lexicon: Lexicon, random: Random) -> Iterator[Pair]:
    for instance in instances:
        premise, hypothesis = texts_of(instance.context, instance.focus[0])
        changed = [pair[:2] for pair in numerical_pairs(hypothesis, lexicon, random)]
        if amounts := exact_amounts(hypothesis, lexicon):
            amount = random.choice(amounts)
            changed.append((premise, rewrite(hypothesis, amount, other_value(amount, random))))
        for texts in changed:
            if (verdict := judge(*texts, lexicon)).sure:
                yield Pair(*texts, verdict.label)


def _instance(pair: Pair) -> Instance:
    task = Nli()
    return replace(task.gold(task.pair(*pair), LABELS)[0], origin="perturbed")
