"""Pairs with known labels, made by changing one number of a sentence (Naik 2022, 5.3.3)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.quantities import NumSet, find_quantities
from sfda_spacy.quantities.lexicon import Lexicon, default_lexicon
from sfda_spacy.tasks.kinds.base import texts_of

from .reasoner import judge
from .reasoner.statement import is_negated
from .verdict import CONTRADICTION, ENTAILMENT, LABELS, NEUTRAL


@registry.feeds("sfda.PerturbedNumbers.v1")
@dataclass
class PerturbedNumbers:
    """Up to `size` pairs, in which one number was changed or given a bound.

    A pair is kept if the reasoner is sure of it, and gets the reasoner's label.
    """

    size: int = 300

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if run.task.name != "nli" or run.rules is None:
            raise SfdaError("sfda.PerturbedNumbers.v1 needs the nli task and its rules.")
        made = _perturbed(run.instances, run.rules, Random(int(run.random.integers(2**32))))
        return [_instance(run.task, pair) for pair in islice(made, self.size)]


def probes(run: Run, size: int) -> list[Instance]:
    """Numerical pairs from the end of the user's sample, since training takes from its start."""
    random = Random(run.seed)
    premises = (texts_of(item.context, item.focus[0])[0] for item in reversed(run.instances))
    made = (pair for text in premises for pair in numerical_pairs(text, default_lexicon(), random))
    return [_instance(run.task, pair) for pair in islice(made, size)]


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


def _instance(task: Any, pair: Pair) -> Instance:
    return replace(task.gold(task.pair(*pair), LABELS)[0], origin="perturbed")


class Pair(NamedTuple):
    premise: str
    hypothesis: str
    label: str


def numerical_pairs(sentence: str, lexicon: Lexicon, random: Random) -> Iterator[Pair]:
    """An entailment, a contradiction and a neutral pair, or none if there is no exact amount.

    The labels follow from the edit, and no reasoner is asked.
    """
    quantities = exact_amounts(sentence, lexicon)
    if not quantities or is_negated(sentence.lower().replace("'", " ").split(), lexicon):
        return
    quantity = random.choice(quantities)
    other = other_value(quantity, random)
    bound = "less than" if other > quantity.stated.low else "more than"
    weaker = rewrite(sentence, quantity, other, bound)
    if random.random() < 0.5:
        wrong = rewrite(sentence, quantity, other_value(quantity, random))
    else:
        wrong = rewrite(sentence, quantity, None, random.choice(("less than", "more than")))
    yield Pair(sentence, weaker, ENTAILMENT)
    yield Pair(sentence, wrong, CONTRADICTION)
    yield Pair(weaker, sentence, NEUTRAL)


def exact_amounts(text: str, lexicon: Lexicon) -> list[NumSet]:
    """Positive amounts with no bound. "One" is left alone, since it is often a pronoun."""
    return [
        quantity
        for quantity in find_quantities(text, lexicon)
        if quantity.kind == "amount"
        and quantity.stated.is_point
        and not quantity.approximate
        and 1 != quantity.stated.low > 0
        and text[quantity.numeral[0] - 1 : quantity.numeral[0]] not in ("-", "/")
        and text[quantity.numeral[1] : quantity.numeral[1] + 1] not in ("-", "/")
    ]


def other_value(quantity: NumSet, random: Random) -> float:
    """A positive value of the same size and precision, at least a fifth away."""
    value = quantity.stated.low
    step = max(quantity.step, 1.0) if value.is_integer() else quantity.step
    change = max(2, round(value * random.uniform(0.25, 0.7) / step)) * step
    lower = random.random() < 0.5 and value - change > step
    return round(value - change if lower else value + change, 10)


def rewrite(text: str, quantity: NumSet, value: float | None, bound: str = "") -> str:
    """Put another value in a quantity's place, or a bound before it, or both."""
    start, end = quantity.numeral
    numeral = text[start:end] if value is None else f"{value:,.10f}".rstrip("0").rstrip(".")
    before = f"{bound} " if bound else ""
    return text[: quantity.start] + before + text[quantity.start : start] + numeral + text[end:]
