"""From a model's answers about mentions to cues that a person can read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import compress, pairwise, takewhile
from random import Random

import numpy as np
from scipy.special import logit

from sfda_spacy.core.records import Instance, Predictor, Scores
from sfda_spacy.rules.induced.context import Context, contexts
from sfda_spacy.rules.induced.cues import InducedCues
from sfda_spacy.rules.induced.schema import CueEntry, CueFile, StopEntry

from .scope import fit_scope
from .selection import PUNCTUATION, Floats, select_cues

# A cue to which the model reacts this strongly is kept. With much evidence, a faint one is too.
_STRONG, _FAINT, _MUCH_EVIDENCE = 0.5, 0.2, 12.0
# So is one to which it reacts this clearly when the word stands alone.
_CLEAR = 0.8
_SMALLEST_COST = 0.15
# A model that misses what the cues find gets the least weight.
_MODEL_WEIGHTS, _MODEL_RECALLS = (0.3, 0.75), (0.8, 0.95)


def induce_cues(
    instances: Sequence[Instance],
    models: Sequence[Predictor],
    allowed: Collection[str],
) -> InducedCues:
    """From the answers of `models`, the source model last. An instance's own target overrules them.

    A model that crosses to another language half knows some cues: it scores the mentions after
    them well above others, yet mostly under a half. Those cues are given their full force here.
    """
    around, labels = list(contexts(instances)), models[0].labels
    sizes = Counter(item.context for item in instances)
    # The mentions of one sentence are not independent evidence.
    weights = np.array([sizes[item.context] ** -0.5 for item in instances])
    tables = np.array([[a.probs[0] for a in model.predict(instances)] for model in models], float)
    close_ups = models[-1].predict(list(map(close_up, instances, around)))
    nearby, phrases = np.array([answer.probs[0] for answer in close_ups]), usual_phrases(around)
    cues: list[CueEntry] = []
    costs: dict[str, float] = {}
    for column, label in enumerate(labels[1:], start=1):
        targets = np.mean([_stretched(table[:, column]) for table in tables], axis=0)
        targets = np.maximum(targets, nearby[:, column])
        for row, item in enumerate(instances):
            if item.target is not None:
                targets[row] = item.target.probs[0, column]
        mentions = probe_mentions(list(compress(instances, tables[-1][:, column] > 0.5)))
        probe = partial(reactions, models[-1], column, mentions=mentions, phrases=phrases)
        chosen = select_cues(around, targets, weights, allowed, probe)
        strengths = {cue: evidence.strength for cue, evidence in chosen.items()}
        scope = fit_scope(around, targets, strengths, allowed)
        for (word, forward), reach in scope.reaches.items():
            _, gain, reaction = chosen[word, forward]
            needed = _FAINT if gain >= _MUCH_EVIDENCE or reaction >= _CLEAR else _STRONG
            if scope.strengths[word, forward] >= needed:
                direction = "forward" if forward else "backward"
                cues.append(CueEntry(words=word, label=label, direction=direction, reach=reach))
        costs |= {w: c for w, c in scope.costs.items() if c > costs.get(w, _SMALLEST_COST)}
    signs = sorted({word for context in around for word in context.words} & PUNCTUATION.keys())
    stops = [
        StopEntry(word=word, cost=round(min(20, PUNCTUATION.get(word, 0) + costs.get(word, 0)), 1))
        for word in dict.fromkeys([*",.;:()", *signs, *costs])
    ]
    stops.sort(key=lambda stop: -stop.cost)
    induced = InducedCues(labels, CueFile(cues=cues, stops=stops))
    return induced.changed(model_weight=_model_weight(induced, instances, tables[0]))


def confirmed_cues(
    induced: InducedCues, instances: Sequence[Instance], answers: Sequence[Scores]
) -> InducedCues:
    """Only the cues that the model bears out in these instances: in 8 sentences, and 4 of 5."""
    reached: Counter[tuple[str, str]] = Counter()
    agreed: dict[tuple[str, str], list[str]] = {}
    for item, readings, answer in zip(instances, induced.read(instances), answers, strict=True):
        for label, reading in readings.items():
            if reading.log_odds > 0:
                reached[reading.cue.words, label] += 1
                if answer.probs[0, induced.labels.index(label)] > 0.5:
                    agreed.setdefault((reading.cue.words, label), []).append(item.context)
    kept = {k for k, v in agreed.items() if len(set(v)) >= 8 and len(v) >= 0.8 * reached[k]}
    return induced.changed(cues=[c for c in induced.file.cues if (c.words, c.label) in kept])


def _stretched(probs: Floats) -> Floats:
    """0 for the model's usual "no", rising in log odds to 1 at a mild "yes"."""
    odds = logit(probs.clip(1e-5, 1 - 1e-5))
    usual = odds[odds < 0] if (odds < 0).any() else np.array([-1.0])
    middle = np.median(usual)
    floor = min(-0.5, middle + max(0.7, 3 * float(np.median(abs(usual - middle)))))
    return ((odds - floor) / (1 - floor)).clip(0, 1)


def _model_weight(induced: InducedCues, instances: Sequence[Instance], probs: Floats) -> float:
    cued = np.array([answer.probs[0] for answer in induced.predict(instances)])
    sure = cued[:, 0] < 0.2
    agreed = (cued.argmax(axis=1) == probs.argmax(axis=1))[sure]
    return round(
        float(np.interp(agreed.mean() if sure.any() else 1, _MODEL_RECALLS, _MODEL_WEIGHTS)), 2
    )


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
