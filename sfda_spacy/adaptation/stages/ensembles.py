"""Stages that make other models than the source's: ensembles, and pretrained encoders."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import torch

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.models import ensemble
from sfda_spacy.models.checkpoint import add_markers, open_encoder
from sfda_spacy.models.encoding import CLOSE, OPEN
from sfda_spacy.models.transformer import Transformer

from ..run import Run
from .base import Stage, needed, trainable

T = TypeVar("T")


@registry.stages("sfda.Ensemble.v1")
@dataclass
class Ensemble:
    """Runs `stage` once for each member, and gives them as one model.

    Members start from the current model and differ by chance, or start from one of `encoders`
    each. `with_source` adds the source model as the first member.
    """

    stage: Stage
    members: int = 3
    encoders: list[str] | None = None
    vote: ensemble.Vote = "mean"
    with_source: bool = False

    def __post_init__(self) -> None:
        if self.members < 1:
            raise SfdaError("An ensemble needs at least one member.")

    def __call__(self, model: Any, run: Run) -> Any:
        names = (self.encoders or [""] * self.members)[: run.budget.max_members]
        # All are opened first, so that a missing one stops the run before hours of training.
        starts = [_pretrained(name, run) if name else needed(model) for name in names]
        members, state = [run.source] if self.with_source else [], run.state
        while starts:
            run.state = dict(state)
            members.append(self.stage(starts.pop(0), run))
        run.state = state
        return members[0] if len(members) == 1 else ensemble.Ensemble(members, self.vote)


@registry.stages("sfda.Pretrained.v1")
def pretrained() -> Stage:
    """Goes back to the encoder that the source model was trained from, with a new head."""

    def restart(model: Any, run: Run) -> Transformer:
        if fresh := from_base(run, lambda name: _pretrained(name, run)):
            return fresh
        run.warn(
            "The pretrained encoder is not at hand, so only the head starts anew, and the encoder "
            "keeps what it learnt from the source. Name it with --base."
        )
        fresh = trainable(needed(run.source)).copy()
        torch.manual_seed(int(run.random.integers(2**31)))
        fresh.output_layer.reset_parameters()
        return fresh

    return restart


def from_base(run: Run, load: Callable[[str], T]) -> T | None:
    """Load `--base`, or else the encoder that the checkpoint names, if that can be had."""
    if run.base:
        return load(run.base)
    name = getattr(needed(run.source).module.config, "sfda_base", None)
    try:
        return load(name) if name else None
    except SfdaError:
        return None


def _pretrained(name: str, run: Run) -> Transformer:
    layout = needed(run.source).layout
    torch.manual_seed(int(run.random.integers(2**31)))
    checkpoint = open_encoder(name, layout.head, layout.labels)
    if layout.reads == "mention":
        add_markers(checkpoint)
        layout = replace(layout, markers=(OPEN, CLOSE))
    columns, longest = list(range(len(layout.labels))), checkpoint.max_length
    model = Transformer(
        checkpoint, replace(layout, columns=columns, max_length=min(layout.max_length, longest))
    )
    model.configure(vars(run.source))
    return model
