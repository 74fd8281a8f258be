"""The scorer, sheet, report and stress tests of negation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from random import Random
from typing import Any

from sfda_spacy.core.records import Instance, Offsets, Record
from sfda_spacy.evaluation.scoring import Outcome
from sfda_spacy.evaluation.sheets.keys import CLOSE, OPEN, SheetRow
from sfda_spacy.evaluation.stress.examples import (
    AFFIRMED,
    NEGATED,
    Example,
    fill,
    with_clause,
    wording,
)
from sfda_spacy.evaluation.stress.shared import builtin
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.tasks.kinds.attribute.evaluation import (
    AttributeScorer,
    AttributeSubject,
    ChoiceForm,
)
from sfda_spacy.tasks.kinds.base import MentionTask

from . import LABELS


class NegationScorer(AttributeScorer):
    """The shared task's score: F1 of the negated class."""

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        for label, span in self.answers(gold, predicted):
            yield Outcome(number, span, label == LABELS[1], bool(span.negated))

    def by_label(self, items: Sequence[Outcome]) -> dict[str, list[Outcome]]:
        flipped = [Outcome(i.record, i.span, not i.gold, not i.predicted) for i in items]
        return {"negated": list(items), "affirmed": flipped}


class NegationForm(ChoiceForm):
    """Takes every spelling that a file of labels may have. An audit stores booleans."""

    def __init__(self, task: MentionTask) -> None:
        super().__init__(task)
        self.guide = [
            f"Is the mention between {OPEN} and {CLOSE} negated in its text?",
            self.guide[1],
        ]

    def choice(self, label: Any, row: SheetRow, column: LabelColumn) -> str | None:
        negated = column.read(label, row.place)
        return None if negated is None else LABELS[negated]

    def answer(self, item: Record) -> Any:
        return any(span.negated for span in item.spans or ())

    def with_answer(self, item: Record, answer: Any) -> Record:
        return super().with_answer(item, LABELS[answer])


class NegationSubject(AttributeSubject):
    def __init__(self, task: MentionTask) -> None:
        super().__init__(task)
        self.legend = (
            "A mention is orange if now negated, and blue if not. Underlined is the cue that the "
            "rules saw, whether or not it reaches the mention."
        )

    def cue(self, rules: Any, instance: Instance) -> Offsets | None:
        return rules.decide(instance.context, instance.focus)[0].cue


_CUE_LIKE = re.compile(
    r"\b(no|not|non|nor|n?either|never|none|without|den[iy]\w+|negative|free|absen\w+|lack\w*"
    r"|fail\w*|rul\w+ out|exclud\w+|resolved|normal|unremarkable|any)\b|n't",
    re.IGNORECASE,
)
_NOUN_PHRASE = re.compile(r"[^\W\d_][\w -]{2,40}(?<!ed)(?<!ly)")
_FEWEST_MENTIONS = 5


@builtin("NewSentence", "Your mentions in new sentences", "competence", "negation")
def new_sentence(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    return _filled(wording()["negation"]["pairs"], examples, random)


@builtin("Scope", "How far a cue reaches", "competence", "negation")
def scope(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    return _filled(wording()["negation"]["scopes"], examples, random)


@builtin("AddCue", "A cue added", "competence", "negation")
def add_cue(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    swaps = wording()["negation"]["add_cue"]
    for example in examples:
        start, end, _ = example.marks[0]
        # "Without" does not negate a verb that follows its noun.
        is_noun = _is_plain(example.text[start:end])
        if is_noun and not example.found and not _CUE_LIKE.search(example.text):
            yield from _turned(example, swaps, r"(?: an?)?(?= (?:[a-z]+(?<!ed) )?\Z)", NEGATED)


@builtin("RemoveCue", "The cue removed", "competence", "negation")
def remove_cue(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    swaps = wording()["negation"]["remove_cue"]
    for example in examples:
        if example.found:
            for turned in _turned(example, swaps, r"(?: any)?(?= (?!longer))", AFFIRMED):
                if not _CUE_LIKE.search(turned.text):
                    yield turned


@builtin("SwapMention", "Another mention in its place", "competence", "negation")
def swap_mention(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    mentions = _plain_mentions(examples)
    for example in examples:
        start, end, _ = example.marks[0]
        # A negated mention may hold its own cue, as "afebrile" does.
        cue_stays = not example.found or _CUE_LIKE.search(example.text[:start])
        if cue_stays and _is_plain(example.text[start:end]):
            others = [mention for mention in mentions if mention != example.text[start:end]]
            yield example.edit(start, end, random.choice(others))


@builtin("OtherClause", "An unrelated clause that says the opposite", "distraction", "negation")
def other_clause(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    clauses = wording()["negation"]["clauses"]
    for example in examples:
        yield with_clause(example, random.choice(clauses[example.marks[0].label]), random)


def _filled(
    pairs: Sequence[Sequence[str]], examples: Sequence[Example], random: Random
) -> Iterator[Example]:
    mentions = _plain_mentions(examples)
    for pair in cycle(pairs):
        mention = random.choice(mentions)
        yield from (fill(template, random, mention) for template in pair)


def _turned(
    example: Example, swaps: Mapping[str, str], followed_by: str, label: str
) -> Iterator[Example]:
    """The example with one of `swaps` made before its mention, if there is a place for one."""
    pattern = rf"\b({'|'.join(swaps)}){followed_by}"
    before = example.text[: example.marks[0].start]
    if match := re.search(pattern, before, re.IGNORECASE | re.ASCII):
        new = swaps[match[1].lower()]
        edited = example.edit(*match.span(), new.capitalize() if match[1][0].isupper() else new)
        yield Example(edited.text, (edited.marks[0]._replace(label=label),))


def _plain_mentions(examples: Sequence[Example]) -> list[str]:
    found = {e.text[e.marks[0].start : e.marks[0].end] for e in examples if not e.found}
    mentions = sorted(filter(_is_plain, found))
    spare = wording()["negation"]["mentions"] if len(mentions) < _FEWEST_MENTIONS else []
    return mentions + spare


def _is_plain(mention: str) -> bool:
    return bool(_NOUN_PHRASE.fullmatch(mention)) and not _CUE_LIKE.search(mention)
