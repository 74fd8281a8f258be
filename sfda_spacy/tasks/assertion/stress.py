"""Stress tests for assertion: one for each flag, and one of cues that are about something else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from random import Random

from sfda_spacy.context.flags import FLAGS
from sfda_spacy.evaluation.stress.examples import Example, fill, with_clause, wording
from sfda_spacy.evaluation.stress.shared import builtin

from .generated import fits_template

_FEWEST_MENTIONS = 5


def _pairs(flag: str, examples: Sequence[Example], random: Random) -> Iterator[Example]:
    own = {e.text[e.marks[0].start : e.marks[0].end] for e in examples if not e.found}
    mentions = sorted(filter(fits_template, own))
    mentions += wording()["assertion"]["mentions"] if len(mentions) < _FEWEST_MENTIONS else []
    for pair in cycle(wording()["assertion"]["pairs"][flag]):
        mention = random.choice(mentions)
        yield from (fill(template, random, mention) for template in pair)


for _flag in FLAGS:
    _name, _title = _flag.title().replace("_", ""), _flag.replace("_", " ").capitalize()
    builtin(f"{_name}Flag", f"{_title}, or not", "competence", "assertion")(partial(_pairs, _flag))


@builtin("OtherCue", "An unrelated clause with a cue", "distraction", "assertion")
def other_cue(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in examples:
        yield with_clause(example, random.choice(wording()["assertion"]["clauses"]), random)
