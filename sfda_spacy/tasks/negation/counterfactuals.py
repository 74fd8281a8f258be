"""Generated sentences whose answers are known: to train on, and to probe a model with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import yaml

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.training.balancing import background_of
from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Instance, Predictor
from sfda_spacy.models import bio
from sfda_spacy.tasks.events.tags import event_target

from .labeller import negation_scores

_PROBES = 96
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_ENTITY = re.compile(r"\[(\S+) ([^\]]+)\]")
# Verbs, and mentions that bring their own cue, would make a template's answer wrong.
_UNFIT = re.compile(r"ed\b|\b(no|not|non|without|den\w+|negative|free|absen\w+|normal)\b", re.I)


@registry.feeds("sfda.Counterfactual.v1")
@dataclass
class Counterfactual:
    """Puts each of the user's mentions in a negated sentence and in one that is not."""

    size: int = 400

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if run.task.name != "negation":
            raise SfdaError("sfda.Counterfactual.v1 makes sentences for the negation task only.")
        random = Random(int(run.random.integers(2**31)))
        return mention_pairs(run.instances, "train", self.size, random)


def mention_pairs(pool: Sequence[Instance], use: str, size: int, random: Random) -> list[Instance]:
    found = [item.context[slice(*item.focus[0])] for item in pool]
    mentions = [text for text in found if len(text) < 50 and not _UNFIT.search(text)]
    instances = []
    for mention in random.choices(mentions, k=size // 2) if mentions else ():
        for side, templates in _templates()["negation"][use].items():
            left, right = (
                re.sub(r"\{x\}", lambda _: random.choice(mentions), part)
                for part in _choose(random.choice(templates), random).split("{m}")
            )
            question = Instance(left + mention + right, ((len(left), len(left + mention)),))
            target = negation_scores(question, side == "negated")
            instances.append(Instance(*question.key, target, origin="counterfactual"))
    return instances


def probes(run: Run, labels: Sequence[str]) -> list[Instance]:
    """The same probes at every call in one run, and none for a task without templates."""
    random = Random(run.seed)
    if run.task.name == "negation":
        return mention_pairs(run.instances, "probes", _PROBES, random)
    templates = _templates().get(run.task.name, {}).get("probes", [])
    encode = event_target if run.task.name == "events" else bio.encode
    marked = (_unmarked(_choose(text, random)) for text in templates * 8)
    return [
        Instance(text, target=encode(entities, len(text), labels), origin="probe")
        for text, entities in marked
    ]


def probe_score(model: Predictor, questions: Sequence[Instance]) -> float:
    """The share of right answers: for each mention, or each piece that is or should be tagged."""
    if not questions:
        return 1.0
    background = background_of(model.labels)
    right = total = 0
    for question, scores in zip(questions, model.predict(questions), strict=True):
        assert question.target is not None
        target = bio.align(question.target, scores.units, model.labels)
        wanted, given = target.probs.argmax(axis=1), scores.probs.argmax(axis=1)
        counted = target.mask & (bool(question.focus) | (wanted != background) | (given != wanted))
        right += int((target.probs[range(len(given)), given] > 0)[counted].sum())
        total += int(counted.sum())
    return right / total if total else 1.0


@cache
def _templates() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name("templates.yml").read_text(encoding="utf-8"))


def _choose(template: str, random: Random) -> str:
    return _CHOICE.sub(lambda match: random.choice(match[1].split("|")), template)


def _unmarked(marked: str) -> tuple[str, list[Annotation]]:
    entities = []
    while match := _ENTITY.search(marked):
        entities.append(Annotation(match.start(), match.start() + len(match[2]), match[1]))
        marked = marked[: match.start()] + match[2] + marked[match.end() :]
    return marked, entities
