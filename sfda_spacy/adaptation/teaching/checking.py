"""Whether an encoder can read the language of the notes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.rules.induced.context import cut

from ..run import Run
from . import WIDER_ENCODER

_FEWEST_PASSAGES, _MOST_PASSAGES, _MOST_MENTIONS = 30, 400, 1000
# A word negates if the model takes its neighbour for negated at this share of its places.
_SURE, _FEWEST_PLACES = 0.6, 3
# The share of mentions that must be negated, or else of passages that hold a word that negates.
_LEAST_MENTIONS, _LEAST_PASSAGES = 0.03, 0.05


def check_reads(run: Run, encoder: str) -> None:
    """Refuse an encoder that finds next to no negation, which notes in every language are full of.

    The terms asked about may happen to be affirmed, so the words around them are tried too.
    """
    task: Any = run.task
    column = list(task.choices).index(task.denial)
    passages = list(dict.fromkeys(item.context for item in run.instances))[:_MOST_PASSAGES]
    if len(passages) < _FEWEST_PASSAGES:
        return
    answers = run.cached(run.source).predict(run.instances[:_MOST_MENTIONS])
    if (
        sum(one.probs[0, column] > 0.5 for one in answers) >= _LEAST_MENTIONS * len(answers)
        or negating_share(run.source, passages, column) >= _LEAST_PASSAGES
    ):
        return
    other = "an encoder" if encoder == WIDER_ENCODER else f"{WIDER_ENCODER}, or another encoder"
    raise SfdaError(
        f'{encoder} cannot read the language of these notes ("{run.languages[0]}"): it finds '
        f"next to no negation in them. As --model, pass {other} that was pretrained on it."
    )


def negating_share(model: Predictor, passages: Sequence[str], column: int) -> float:
    """The share of the passages with a word that negates. Any word stands in for a mention."""
    places: dict[tuple[str, int], list[tuple[int, bool]]] = defaultdict(list)
    tokens = list(map(cut, passages))
    questions = [
        Instance(text, (span,))
        for text, (_, starts, ends) in zip(passages, tokens, strict=True)
        for span in zip(starts, ends, strict=True)
    ]
    answers = iter(model.predict(questions))
    for number, (words, _, _) in enumerate(tokens):
        negated = [next(answers).probs[0, column] > 0.5 for _ in words]
        for at, word in enumerate(words):
            if word[0].isalpha():
                places[word, 1].append((number, any(negated[at + 1 : at + 3])))
                places[word, -1].append((number, any(negated[max(0, at - 2) : at])))
    found: set[int] = set()
    for own in places.values():
        hits = [number for number, is_negated in own if is_negated]
        if len(hits) >= max(_FEWEST_PLACES, _SURE * len(own)):
            found.update(hits)
    return len(found) / len(passages)
