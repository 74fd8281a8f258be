"""From a model's answers about mentions to cues that a person can read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

import numpy as np

from sfda_spacy.core.records import Instance, Predictor, Scores
from sfda_spacy.rules.induced.context import ANY_LETTERS, LINE_BREAK, contexts
from sfda_spacy.rules.induced.cues import UNREACHED, InducedCues
from sfda_spacy.rules.induced.flags import Flags, log_odds
from sfda_spacy.rules.induced.schema import CueEntry, CueFile, StopEntry

from .probing import close_up, probe_mentions, reactions
from .scope import Scope, fit_scope
from .selection import PUNCTUATION, Cue, Evidence, Floats, Neighbours, Selection

# A cue is kept if the model flags this share of the mentions that it reaches. A faint one is kept
# too if the model reacts clearly when it stands alone. On its other side it must do better.
_STRONG, _FAINT, _CLEAR, _TURNED = 0.5, 0.2, 0.8, 0.7
_FEWEST_TURNED = 1.5
_SMALLEST_COST = 0.3
# A model that misses what the cues find gets the least weight, and cannot set a flag without one.
_MODEL_RECALLS, _MODEL_WEIGHTS, _WITHOUT_CUE = (0.45, 0.75), (0.3, 0.75), (UNREACHED, -1.0)
_SUREST = 11.5


def induce_cues(
    instances: Sequence[Instance],
    models: Sequence[Predictor],
    flags: Flags,
    allowed: Collection[str],
) -> InducedCues:
    """From the answers of `models`. An instance's own target overrules them.

    A model that crosses to another language half knows some cues: it scores the mentions after
    them well above others, yet mostly under a half. Those cues are given their full force here.
    """
    around = list(contexts(instances))
    neighbours = Neighbours(around, allowed)
    sizes = Counter(item.context for item in instances)
    # The mentions of one sentence are not independent evidence.
    weights = np.array([sizes[item.context] ** -0.5 for item in instances])
    tables = [flags.probs(model.predict(instances)) for model in models]
    nearby = flags.probs(models[-1].predict(list(map(close_up, instances, around))))
    targets = np.fmax(np.mean([_stretched(table) for table in tables], axis=0), nearby)
    labelled = [row for row, item in enumerate(instances) if item.target is not None]
    targets[labelled] = np.nan_to_num(flags.probs(item.target for item in instances))
    # Where another flag outranks this one, the model says nothing of it.
    selections = [
        Selection(neighbours, own, weights * ~np.isnan(probs))
        for own, probs in zip(targets.T, tables[0].T, strict=True)
    ]
    asked = dict.fromkeys(cue for one in selections for cue in one.candidates)
    flagged = np.flatnonzero((tables[-1] > 0.5).any(axis=1)).tolist()
    mentions = probe_mentions([instances[row] for row in flagged])
    probed = reactions(models[-1], list(asked), mentions, neighbours)

    cues: list[CueEntry] = []
    signs = {word for context in around for word in context.words} | set(",.;:()")
    stops = [StopEntry(word=w, cost=c) for w, c in PUNCTUATION.items() if w.strip() and w in signs]
    for selection, own, column in zip(selections, targets.T, flags.columns, strict=True):
        chosen = selection.choose({cue: float(row[column]) for cue, row in probed.items()})
        # Many cues work on both sides, so the fit of the scope is offered the other one too.
        turned = {(words, not forward): _FAINT for words, forward in chosen}
        strengths = turned | {cue: evidence.strength for cue, evidence in chosen.items()}
        scope = fit_scope(neighbours, own, strengths, allowed)
        cues += _cues(chosen, scope, flags.labels[column])
        stops += _stops(scope.costs, flags.labels[column])
    cues += _abbreviations(cues, neighbours)
    file = CueFile(cues=cues, stops=stops, line_break_cost=PUNCTUATION[LINE_BREAK])
    return _with_model_weight(InducedCues(flags, file), instances, tables[0])


def _cues(chosen: Mapping[Cue, Evidence], scope: Scope, label: str) -> Iterator[CueEntry]:
    kept = []
    for (words, forward), evidence in chosen.items():
        if scope.strengths[words, forward] >= (_FAINT if evidence.reaction >= _CLEAR else _STRONG):
            kept.append((words, forward))
        turned = words, not forward
        if scope.strengths[turned] >= _TURNED and scope.explained[turned] >= _FEWEST_TURNED:
            kept.append(turned)
    for words, forward in kept:
        stems = (other for other, side in kept if side == forward and ANY_LETTERS in other)
        if not any(other != words and fnmatchcase(words, other) for other in stems):
            direction, reach = "forward" if forward else "backward", scope.reaches[words, forward]
            yield CueEntry(words=words, label=label, direction=direction, reach=reach)


def _abbreviations(cues: Sequence[CueEntry], near: Neighbours) -> list[CueEntry]:
    """No encoder knows a site's shorthand, but its notes may also spell it out.

    Initials with full stops become a cue where the pair of words with those initials that stands
    most often beside a mention holds a cue.
    """
    beside = {cue: sum(far <= 1 for _, far in found) for cue, found in near.places.items()}
    found = []
    for (short, forward), count in sorted(beside.items()):
        initials = short.split(".")[:-1]
        if len(initials) != 2 or count < len(near.places[short, forward]) / 2:
            continue
        pairs = [
            (count, words.split())
            for (words, side), count in beside.items()
            if side == forward
            and " " in words
            and all(map(str.startswith, words.split(), initials))
        ]
        words = max(pairs)[1] if pairs else []
        found += [
            cue.model_copy(update={"words": short})
            for cue in cues
            if (cue.direction == "forward") == forward
            and any(fnmatchcase(part, cue.words) for part in (*words, " ".join(words)))
        ][:1]
    return [cue for cue in found if cue not in cues]


def _stops(costs: Mapping[str, float], label: str) -> list[StopEntry]:
    return [
        StopEntry(word=word, cost=round(min(20, PUNCTUATION.get(word, 0) + cost), 1), label=label)
        for word, cost in sorted(costs.items(), key=lambda pair: -pair[1])
        if cost > _SMALLEST_COST and word != LINE_BREAK
    ]


def confirmed_cues(
    induced: InducedCues, instances: Sequence[Instance], answers: Sequence[Scores]
) -> InducedCues:
    """Only the cues that the model bears out in these instances: in 8 sentences, and 4 of 5."""
    reached: Counter[tuple[str, str]] = Counter()
    agreed: dict[tuple[str, str], list[str]] = {}
    for item, readings, answer in zip(instances, induced.read(instances), answers, strict=True):
        for label, reading in readings.items():
            if reading.log_odds > 0:
                reached[reading.words, label] += 1
                if answer.probs[0, induced.labels.index(label)] > 0.5:
                    agreed.setdefault((reading.words, label), []).append(item.context)
    kept = {k for k, v in agreed.items() if len(set(v)) >= 8 and len(v) >= 0.8 * reached[k]}
    return induced.changed(cues=[c for c in induced.file.cues if (c.words, c.label) in kept])


def _stretched(table: Floats) -> Floats:
    """For each flag, 0 for the model's usual "no", rising in log odds to 1 at a mild "yes"."""
    odds = log_odds(np.nan_to_num(table), _SUREST)
    floors = []
    for own in odds.T:
        usual = own[own < 0] if (own < 0).any() else np.array([-1.0])
        middle = np.median(usual)
        floors.append(min(-0.5, middle + max(0.7, 3 * float(np.median(abs(usual - middle))))))
    return ((odds - floors) / (1 - np.array(floors))).clip(0, 1)


def _with_model_weight(
    induced: InducedCues, instances: Sequence[Instance], probs: Floats
) -> InducedCues:
    sure = (induced.flag_probs(induced.read(instances)) > 0.8) & ~np.isnan(probs)
    recall = (probs[sure] > 0.5).mean() if sure.any() else 1
    weight, uncued = (
        round(float(np.interp(recall, _MODEL_RECALLS, ends)), 2)
        for ends in (_MODEL_WEIGHTS, _WITHOUT_CUE)
    )
    return induced.changed(model_weight=weight, log_odds_without_cue=uncued)
