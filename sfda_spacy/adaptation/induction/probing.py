"""Short questions for a model, which show whether a word is a cue or only keeps one company."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from random import Random

import numpy as np
from scipy.special import logit

from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.rules.induced.context import Context

from .selection import PUNCTUATION

_NEAR, _SMALL_WORDS = 3, 20
_MENTIONS, _LONGEST_MENTION = 6, 25
# In log odds. A model to which no word means this much cannot be asked in so short a text.
_SMALLEST_REACTION = 2.0


def close_up(instance: Instance, context: Context) -> Instance:
    """The mention and the few words before it, where a cue cannot get lost in a long sentence."""
    near = list(
        takewhile(lambda at: context.words[at] not in PUNCTUATION, context.outwards(True)[:_NEAR])
    )
    start, end = instance.focus[0]
    first = context.starts[near[-1]] if near else start
    return Instance(f"{instance.context[first:end]}.", ((start - first, end - first),))


def usual_phrases(contexts: Sequence[Context]) -> dict[str, str]:
    """For the words that mostly have one small word after them, as "absence of": both."""
    texts = list({id(context.words): context.words for context in contexts}.values())
    counts = Counter(word for words in texts for word in words if word.isalpha())
    small = {word for word, _ in counts.most_common(_SMALL_WORDS)}
    pairs = Counter(pair for words in texts for pair in pairwise(words) if pair[1] in small)
    return {a: f"{a} {b}" for (a, b), count in pairs.items() if count > counts[a] / 2}


def probe_mentions(found: Sequence[Instance]) -> list[str]:
    """A few short mentions, of those that the model has been seen to give the label."""
    texts = {item.context[slice(*item.focus[0])] for item in found}
    short = sorted(text for text in texts if len(text) < _LONGEST_MENTION)
    return Random(0).sample(short, min(len(short), _MENTIONS))


def reactions(
    model: Predictor,
    column: int,
    words: Sequence[str],
    mentions: Sequence[str],
    phrases: Mapping[str, str],
) -> dict[str, float]:
    """How far each word alone, on either side of a mention, moves the model towards a label.

    The usual word has 0, and the strongest has 1. The result is empty if none stands out.
    """
    if not words or not mentions:
        return {}
    questions = [
        Instance(f"{before}{mention}{after}.", ((len(before), len(before + mention)),))
        for word in words
        for before, after in ((f"{phrases.get(word, word)} ", ""), ("", f" {word}"))
        for mention in mentions
    ]
    probs = np.array([answer.probs[0, column] for answer in model.predict(questions)], float)
    odds = logit(probs.clip(1e-5, 1 - 1e-5)).reshape(len(words), 2, len(mentions))
    rises = (odds - np.median(odds, axis=0)).mean(axis=2).max(axis=1)
    if rises.max() < _SMALLEST_REACTION:
        return {}
    return dict(zip(words, (rises / rises.max()).clip(0).tolist(), strict=True))
