"""The scorer, sheet, report and stress tests of assertion.

Each flag is scored by itself, on the mentions that the gold data gives it for.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from math import prod
from random import Random
from typing import Any

from sfda_spacy.context.flags import AFFIRMED, FLAGS, MEANINGS, STATUS_OF_FLAG, STATUSES, flags_of
from sfda_spacy.core.records import Annotation, Instance, Offsets, Record
from sfda_spacy.evaluation.scoring import Outcome, Scorer
from sfda_spacy.evaluation.sheets.keys import CLOSE, OPEN
from sfda_spacy.evaluation.stress.examples import Example, fill, with_clause, wording
from sfda_spacy.evaluation.stress.shared import builtin
from sfda_spacy.tasks.kinds.attribute.evaluation import (
    AttributeScorer,
    AttributeSubject,
    ChoiceForm,
)
from sfda_spacy.tasks.kinds.base import MentionTask

from . import NOT_AFFIRMED


class AssertionScorer(AttributeScorer):
    """The headline is micro F1 over the flags."""

    task: Any
    audits_each_label = True
    # A mention has several flags, where the inherited one flips a single label.
    contrary = Scorer.contrary

    def is_labelled(self, record: Record) -> bool:
        return any(map(self.task.known_flags, record.spans or ()))

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        answers = {(span.start, span.end): span for span in predicted.spans or ()}
        for span in gold.spans or ():
            answer = answers.get((span.start, span.end)) or Annotation(span.start, span.end)
            status = self.task.label_of(answer) or "present"
            values: dict[str, Any] = {
                **flags_of(status),
                **answer.attributes,
                NOT_AFFIRMED: status not in AFFIRMED,
            }
            scores: list[Any] = [
                values.get(f"{flag}_score") for flag in FLAGS if flag != "historical"
            ]
            if None not in scores:
                values[f"{NOT_AFFIRMED}_score"] = 1 - prod(1 - score for score in scores)
            for flag, wanted in self.task.known_flags(span).items():
                cue = values.get("cue" if flag == NOT_AFFIRMED else f"{flag}_cue")
                score = values.get(f"{flag}_score")
                scored = Annotation(span.start, span.end, flag, score=score, cue=cue)
                yield Outcome(number, scored, wanted, bool(values.get(flag)))

    def decisions(self, record: Record) -> list[set[Any]]:
        return [{f for f in FLAGS if span.attributes.get(f)} for span in record.spans or ()]


class StatusForm(ChoiceForm):
    def __init__(self, task: MentionTask) -> None:
        super().__init__(task)
        self.choices = STATUSES
        order = [*STATUS_OF_FLAG.values(), "present"]
        self.guide = [
            f"What does the text say of the mention between {OPEN} and {CLOSE}?",
            "In the label column, choose the first of these that applies, or unsure.",
            *(f"{status}: {MEANINGS[status]}." for status in order),
        ]


class AssertionSubject(AttributeSubject):
    shows_labels = True
    rate_title = "Mentions with a flag"

    def __init__(self, task: MentionTask) -> None:
        super().__init__(task)
        self.idea = "each status"
        self.legend = "Each mention has its status beside it. Underlined is the rules' cue."

    def cue(self, rules: Any, instance: Instance) -> Offsets | None:
        [found] = rules.decide(instance.context, instance.focus)
        return found.flags[found.deciding_flag].cue if found.deciding_flag else None


_FEWEST_MENTIONS = 5
_NOUN_PHRASE = re.compile(r"[^\W\d_][\w -]{2,45}(?<!ed)(?<!ly)")
_CUE_LIKE = re.compile(
    r"\b(no|not|non|without|den[iy]\w+|negative|free|absen\w+|normal|history|risks?|prior|previous"
    r"|possib\w+|probab\w+|potential|suspic\w+|suggest\w*|family|prevent\w*|prophyla\w+|if|may)\b",
    re.IGNORECASE,
)


def fits_template(mention: str) -> bool:
    """Verbs, and mentions that bring their own cue, would make a template's answer wrong."""
    return bool(_NOUN_PHRASE.fullmatch(mention)) and not _CUE_LIKE.search(mention)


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
