"""The two ways to a faster model: int8 weights behind a gate, and a student in front of those."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from sfda_spacy.core.console import progress
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.core.task import Task
from sfda_spacy.models.ensemble import Ensemble
from sfda_spacy.models.gate import Gate, Gated
from sfda_spacy.models.quantizing import quantize
from sfda_spacy.models.stored import StoredPredictor
from sfda_spacy.models.student import Student, confidences

from ..training.balancing import background_of
from ..training.loop import Schedule
from .distillation import Distillation, distillation_of
from .distilling import common_pieces, lessons, train_student
from .gating import fit_gate, resting_probs
from .tuning import deferral_limit

# Fewer instances than this say too little about what the model reacts to.
FEWEST_INSTANCES = 200
# The teacher's time goes by the characters that it reads.
OWN_CHARACTERS = 1_200_000
_VARIANT_CHARACTERS = 800_000
_DEFERRED_SHARE = 0.015
_SURE_WITH_LITTLE_TEXT = 0.99
_INSTANCES_IN_STEP = 1024
_DRILLING = Schedule(epochs=3, learn_rate=8e-3, warmup=0.02)
_OBSTACLES = {
    **dict.fromkeys(
        ("int8", "gated", "student"), "is already compressed. Compress the pipeline it came from."
    ),
    "crf": "is a CRF, which has no transformer to make faster. Use it as it is.",
}


def obstacle(model: StoredPredictor) -> str | None:
    """Why a model cannot be compressed, as the rest of a sentence about it."""
    kinds = [member.kind for member in _members(model)]
    if "transformer" in kinds:
        return None
    kind = "int8" if "int8" in kinds else kinds[0]
    unknown = f'has a model of the kind "{kind}", which cannot be compressed. Use it as it is.'
    return _OBSTACLES.get(kind, getattr(model, "obstacle", unknown))


def compress_model(
    task: Task, model: Any, rules: Any, own: Sequence[Instance], method: str, seed: int
) -> StoredPredictor:
    """A faster stand-in for `model`, fitted to its answers on the user's instances, `own`.

    The rules only lend their words and serve as exercises, so built-in ones stand in for none.
    """
    plan = distillation_of(task)
    if gating := plan.gated:
        rules = rules or task.load_rules(task.builtin_rules)
    teacher = _quantized(model)
    enough = len(own) >= FEWEST_INSTANCES
    if method == "int8" and not (enough and gating):
        return teacher
    background = background_of(model.labels)
    random = Random(seed)
    further = plan.further_questions(own, model, random) if method == "student" else ()
    keys, taught = {item.key for item in own}, _labelled(teacher, [*own, *further], "Labelling")
    own = list({item.key: item for item in taught if item.key in keys}.values())
    if method == "student" and (made := plan.student(model, own, seed)):
        return made
    gate = fit_gate(own, partial(plan.gate_words, rules), background) if enough and gating else None
    fast: StoredPredictor = teacher
    if method == "student":
        fast = student = _distil(plan, model, teacher, rules, own, taught, gate, seed)
        asked = [item for item in own if gate is None or gate.opens(item.context)]
        budget = _DEFERRED_SHARE * sum(len(item.context) for item in own)
        limit = deferral_limit(confidences(student.guess(asked)), asked, budget)
        student.sure = limit if enough else _SURE_WITH_LITTLE_TEXT
    return Gated(fast, gate, resting_probs(own, gate, background)) if gate else fast


def within(instances: Iterable[Instance], characters: int) -> list[Instance]:
    """The first distinct instances, until their contexts hold that many characters."""
    taken: dict[object, Instance] = {}
    for item in instances:
        if characters <= 0:
            break
        if taken.setdefault(item.key, item) is item:
            characters -= len(item.context)
    return list(taken.values())


def _members(model: Any) -> list[Any]:
    if isinstance(model, Ensemble):
        return [inner for member in model.members for inner in _members(member)]
    return [model]


def _quantized(model: Any) -> Any:
    if isinstance(model, Ensemble):
        return replace(model, members=list(map(_quantized, model.members)))
    return quantize(model) if model.kind == "transformer" else model


def _distil(
    plan: Distillation,
    model: Any,
    teacher: Predictor,
    rules: Any,
    own: list[Instance],
    taught: list[Instance],
    gate: Gate | None,
    seed: int,
) -> Student:
    """All of an ensemble teaches. Its first transformer lends its pieces and takes hard cases.

    `taught` is `own` with the further questions about its contexts.
    """
    pairs = zip(_members(model), _members(teacher), strict=True)
    original, backing = next(pair for pair in pairs if pair[0].kind == "transformer")
    embeddings = original.module.get_input_embeddings().weight.detach().cpu()
    random = Random(seed)
    words = [*gate.known, *gate.learnt] if gate else []
    variants = plan.variants(own, gate, rules, backing, random)
    drills = plan.drills(variants, len(own), rules)
    courses = [(lessons(backing, drills), _DRILLING)] if drills else []
    made = within(islice(variants, plan.variants_for_each * len(own)), _VARIANT_CHARACTERS)
    made += list(plan.further_questions(made, model, random))
    made = _labelled(teacher, made, "Labelling variants")
    # The user's own sentences are what the student will meet, so they count twice.
    courses.append((2 * lessons(backing, taught) + lessons(backing, made), plan.schedule))
    common = common_pieces(backing, own, words)
    return train_student(backing, embeddings, common, courses, seed, plan.width, plan.temperature)


def _labelled(model: Predictor, instances: Sequence[Instance], title: str) -> list[Instance]:
    labelled: list[Instance] = []
    ordered = sorted(instances, key=lambda item: len(item.context))
    with progress(title, sum(len(item.context) for item in ordered)) as advance:
        for start in range(0, len(ordered), _INSTANCES_IN_STEP):
            some = ordered[start : start + _INSTANCES_IN_STEP]
            answers = zip(some, model.predict(some), strict=True)
            labelled += [replace(item, target=scores) for item, scores in answers]
            advance(sum(len(item.context) for item in some))
    return labelled
