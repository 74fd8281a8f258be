"""Training examples for negation: generated sentences, and the user's own text near a cue."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from random import Random
from statistics import fmean

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core import registry
from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Offsets, Predictor
from sfda_spacy.core.text import plain
from sfda_spacy.evaluation.stress.examples import choose, read_wording

from .labeller import negation_scores

# Verbs, and mentions that bring their own cue, would make a template's answer wrong.
_UNFIT = re.compile(r"ed\b|\b(no|not|non|without|den\w+|negative|free|absen\w+|normal)\b", re.I)


@registry.feeds("sfda.Counterfactual.v1")
@dataclass
class Counterfactual:
    """Puts each of the user's mentions in a negated sentence and in one that is not.

    The sentences are English, so other text gets none.
    """

    size: int = 400

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if run.task.name != "negation":
            raise SfdaError("sfda.Counterfactual.v1 makes sentences for the negation task only.")
        if not run.english:
            return []
        random = Random(int(run.random.integers(2**31)))
        return mention_pairs(run.instances, "train", self.size, random)


def mention_pairs(pool: Sequence[Instance], use: str, size: int, random: Random) -> list[Instance]:
    found = [item.context[slice(*item.focus[0])] for item in pool]
    mentions = [text for text in found if len(text) < 50 and not _UNFIT.search(text)]
    instances = []
    for mention in random.choices(mentions, k=size // 2) if mentions else ():
        for side, templates in read_wording(Path(__file__).with_name("templates.yml"))[use].items():
            left, right = (
                re.sub(r"\{x\}", lambda _: random.choice(mentions), part)
                for part in choose(random.choice(templates), random).split("{m}")
            )
            question = Instance(left + mention + right, ((len(left), len(left + mention)),))
            target = negation_scores(question, side == "negated")
            instances.append(Instance(*question.key, target, origin="counterfactual"))
    return instances


_TOKEN = re.compile(r"\w+|[^\w\s]")
_SCOPE_END = re.compile(r"[.;:()]|\b(?:but|however|although|except)\b", re.IGNORECASE)


@registry.feeds("sfda.NearCue.v1")
@dataclass
class NearCue:
    """Content words at most `reach` tokens from a cue are negated.

    As many from sentences with no cue are not.
    """

    cues: list[str]
    reach: int = 3

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        pattern = _pattern(self.cues, run, "sfda.NearCue.v1")
        negated, affirmed = [], []
        for sentence in {instance.context: instance for instance in run.instances}.values():
            text = plain(sentence.context)
            cues = [match.span() for match in pattern.finditer(text)]
            for focus in _candidates(text, pattern):
                if not cues:
                    affirmed.append(_example(sentence, focus, False))
                elif any(_distance(text, cue, focus) <= self.reach for cue in cues):
                    negated.append(_example(sentence, focus, True))
        drawn = run.random.permutation(len(affirmed))[: len(negated)]
        return negated + [affirmed[index] for index in drawn]


@registry.feeds("sfda.NearCue.v2")
@dataclass
class AfterCue:
    """Mentions and content words at most `reach` tokens after a cue, in its clause, are negated.

    Those that no cue governs are affirmed, unless the model disagrees. Up to half of them come from
    sentences with a cue, so that the place of the mention matters. Negated examples make up the
    model's predicted rate, or `min_share`. With `ask_model`, it labels those beyond `reach`.
    """

    cues: list[str]
    reach: int = 3
    min_share: float = 0.1
    ask_model: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.min_share < 1:
            raise SfdaError(f"min_share is {self.min_share}, but must lie between 0 and 1.")

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        def negates(instances: list[Instance]) -> list[bool]:
            return [bool(s.probs.argmax()) for s in run.cached(model).predict(instances)]

        def sample(pool: list[Instance], count: int) -> list[Instance]:
            return [pool[index] for index in run.random.permutation(len(pool))[:count]]

        def affirmed(pool: list[Instance], count: int) -> list[Instance]:
            drawn = sample(pool, count)
            return [item for item, no in zip(drawn, negates(drawn), strict=True) if not no]

        near, far, outside, cueless = self._by_place(run)
        if self.ask_model:
            for item, negated in zip(far, negates(far), strict=True):
                (near if negated else outside).append(_example(item, item.focus[0], negated))
        share = max(self.min_share, fmean(negates(run.monitor_sample)))
        if most := run.budget.max_examples:
            # The model checks each affirmed example, which is wasted on those that no step reaches.
            near = sample(near, ceil(most * share))
        wanted = round(len(near) * (1 - share) / share)
        hard = affirmed(outside, wanted // 2)
        return near + hard + affirmed(cueless, wanted - len(hard))

    def _by_place(self, run: Run) -> tuple[list[Instance], ...]:
        pattern = _pattern(self.cues, run, "sfda.NearCue.v2")
        sentences: dict[str, list[Instance]] = {}
        for instance in run.instances:
            sentences.setdefault(instance.context, []).append(instance)
        near, far, outside, cueless = groups = tuple[list[Instance], ...]([] for _ in range(4))
        for context, own in sentences.items():
            text = plain(context)
            cues = [match.span() for match in pattern.finditer(text)]
            for focus in sorted({*_candidates(text, pattern), *(item.focus[0] for item in own)}):
                if any(start < focus[1] and focus[0] < end for start, end in cues):
                    continue
                before = [cue for cue in cues if cue[1] <= focus[0]]
                if not before or _SCOPE_END.search(text, before[-1][1], focus[0]):
                    group = outside if cues else cueless
                else:
                    group = near if _distance(text, before[-1], focus) <= self.reach else far
                group.append(_example(own[0], focus, group is near))
        return groups


def _pattern(cues: list[str], run: Run, name: str) -> re.Pattern[str]:
    if run.task.name != "negation" or not cues:
        raise SfdaError(f"{name} needs the negation task and at least one cue.")
    longest_first = sorted(map(re.escape, cues), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)", re.IGNORECASE)


def _candidates(text: str, cues: re.Pattern[str]) -> list[Offsets]:
    """Cues are blanked, so that no candidate holds one."""
    spans = candidate_mentions(cues.sub(lambda match: "." * len(match[0]), text))
    return [(span.start, span.end) for span in spans]


def _distance(text: str, one: Offsets, other: Offsets) -> int:
    """In tokens, and 1 for neighbours."""
    first, second = sorted((one, other))
    return 1 + len(_TOKEN.findall(text, first[1], second[0]))


def _example(sentence: Instance, focus: Offsets, negated: bool) -> Instance:
    question = replace(sentence, focus=(focus,), origin="cues")
    return replace(question, target=negation_scores(question, negated))
