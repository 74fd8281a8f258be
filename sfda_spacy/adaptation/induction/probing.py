"""Short questions for a model, which separate a cue from a phrase that merely occurs near one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

import numpy as np

from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.rules.induced.context import Context, is_unspaced
from sfda_spacy.rules.induced.cues import log_odds_of

from .selection import PUNCTUATION, Cue, Floats, Neighbours

_NEAR, _SMALL_WORDS = 3, 20
_MENTIONS, _LONGEST_MENTION, _FORMS = 4, 25, 3
# In log odds. A model to which no phrase means this much cannot be asked in so short a text.
_SMALLEST_REACTION = 2.0


def close_up(instance: Instance, context: Context) -> Instance:
    """The mention and the few words before it, where a cue cannot get lost in a long sentence."""
    near = list(
        takewhile(lambda at: context.words[at] not in PUNCTUATION, context.outwards(True)[:_NEAR])
    )
    start, end = instance.focus[0]
    first = context.starts[near[-1]] if near else start
    return Instance(f"{instance.context[first:end]}.", ((start - first, end - first),))


def probe_mentions(found: Sequence[Instance]) -> list[str]:
    """A few short and common mentions, of those that the model has been seen to flag."""
    counts = Counter(item.context[slice(*item.focus[0])].lower() for item in found)
    return [text for text, _ in counts.most_common() if len(text) < _LONGEST_MENTION][:_MENTIONS]


def reactions(
    model: Predictor, cues: Sequence[Cue], mentions: Sequence[str], near: Neighbours
) -> dict[Cue, Floats]:
    """How far each cue, alone beside a mention, moves the model towards each label.

    The bare mention has 0, and the strongest cue of any label 1. A stem or ending has the mean of
    its commonest words. The result is empty if no cue stands out.
    """
    if not cues or not mentions:
        return {}

    def log_odds(sides: Sequence[tuple[str, str]]) -> Floats:
        questions = [
            Instance(f"{before}{mention}{after}.", ((len(before), len(before + mention)),))
            for before, after in sides
            for mention in mentions
        ]
        table = log_odds_of(model.predict(questions))
        return table.reshape(len(sides), len(mentions), -1).mean(axis=1)

    def beside(words: str, forward: bool) -> tuple[str, str]:
        space = "" if is_unspaced(words) else " "
        return (longer.get(words, words) + space, "") if forward else ("", space + words)

    longer, bare = _usual_phrases(near.contexts), log_odds([("", "")])[0]
    forms = [(near.forms.get(cue[0]) or Counter(cue[:1])).most_common(_FORMS) for cue in cues]
    sides = [beside(w, cue[1]) for cue, own in zip(cues, forms, strict=True) for w, _ in own]
    tables = np.split(log_odds(sides), np.cumsum(list(map(len, forms)))[:-1])
    rises = np.array([table.mean(axis=0) for table in tables]) - bare
    if rises.max() < _SMALLEST_REACTION:
        return {}
    return dict(zip(cues, (rises / rises.max()).clip(0), strict=True))


def _usual_phrases(contexts: Sequence[Context]) -> dict[str, str]:
    """For the words that mostly have one small word after them, as "absence of": both."""
    texts = list({id(context.words): context.words for context in contexts}.values())
    counts = Counter(
        word for words in texts for word in words if word.isalpha() and not is_unspaced(word)
    )
    small = {word for word, _ in counts.most_common(_SMALL_WORDS)}
    pairs = Counter(pair for words in texts for pair in pairwise(words) if pair[1] in small)
    return {a: f"{a} {b}" for (a, b), count in pairs.items() if count > counts[a] / 2}
