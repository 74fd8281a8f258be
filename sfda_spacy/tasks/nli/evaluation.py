"""The scorer and report of nli, and the six stress tests of Naik (2022), section 5.3.3."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.scoring import Comparison, Outcome
from sfda_spacy.evaluation.stress.examples import Example, Mark
from sfda_spacy.evaluation.stress.shared import builtin
from sfda_spacy.quantities.lexicon import default_lexicon, tokenize
from sfda_spacy.tasks.kinds.base import texts_of
from sfda_spacy.tasks.kinds.text_pair.evaluation import TextPairScorer, TextPairSubject

from .parts import Pair, numerical_pairs
from .verdict import CONTRADICTION, ENTAILMENT, NEUTRAL


class NliScorer(TextPairScorer):
    """Gold data with entailment and one other label has no way to tell the other two apart."""

    def comparable(
        self, gold: Sequence[Record], predicted: Sequence[Record], options: Comparison
    ) -> tuple[Sequence[Record], Sequence[Record]]:
        gold, predicted = super().comparable(gold, predicted, options)
        if (rest := _rest(map(self.task.label_of, gold))) is None:
            return gold, predicted
        return gold, [_merged(record, rest) for record in predicted]

    def details(self, items: Sequence[Outcome], answers: Sequence[Record]) -> dict[str, Any]:
        two_way = _rest(item.span.label for item in items if item.gold) is not None
        return super().details(items, answers) | {"two_way": two_way}

    def remarks(self, result: Mapping[str, Any]) -> Iterable[str]:
        yield from super().remarks(result)
        if result.get("two_way"):
            yield "The gold data has two labels, so this is entailment against the rest"


def _rest(labels: Iterable[str | None]) -> str | None:
    seen = {label for label in labels if label}
    return (seen - {ENTAILMENT}).pop() if len(seen) == 2 and ENTAILMENT in seen else None


def _merged(record: Record, rest: str) -> Record:
    if record.attributes["label"] == ENTAILMENT:
        return record
    scores = {rest: 1 - record.attributes["scores"][ENTAILMENT]}
    return replace(record, attributes={**record.attributes, "label": rest, "scores": scores})


class NliSubject(TextPairSubject):
    idea = "entailment"
    # The thesis's six tests stand in their place.
    skipped_tests = (
        "sfda.LongTail.v1",
        "sfda.TypingSlip.v1",
        "sfda.LetterCase.v1",
        "sfda.LineBreaks.v1",
    )

    def reference_rules(self, run: Run) -> Any:
        """Q-REAS is another method, and no faulty edit of the built-in rules."""
        is_other = run.rules is not None and run.rules.reasoner != "default"
        return run.rules if is_other else super().reference_rules(run)


Change = Callable[[Pair, Random], Iterable[Pair]]

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def _test(name: str, title: str, kind: str) -> Callable[[Change], Change]:
    def register(change: Change) -> Change:
        def make(examples: Sequence[Example], random: Random) -> Iterator[Example]:
            for example in examples:
                [(start, end, label)] = example.marks
                for pair in change(Pair(*texts_of(example.text, (start, end)), label), random):
                    text = f"{pair.premise}\n{pair.hypothesis}"
                    yield Example(
                        text, (Mark(len(pair.premise) + 1, len(text), pair.label),), NEUTRAL
                    )

        builtin(name, title, kind, "nli")(make)
        return change

    return register


@_test("Antonymy", "Antonymy", "competence")
def antonymy(pair: Pair, random: Random) -> Iterator[Pair]:
    """A sentence contradicts itself with one word turned into its opposite."""
    lexicon = default_lexicon()
    for sentence in pair[:2]:
        tokens = tokenize(sentence)
        words = {token.text for token in tokens}
        # A capital inside a sentence marks a name, and "men and women" survives a swap.
        choices = [
            token
            for token in tokens
            if lexicon.antonyms.get(token.text, token.text) not in words
            and sentence[token.start : token.end].islower()
        ]
        if choices and not words & lexicon.negations:
            word, start, end = random.choice(choices)
            changed = sentence[:start] + lexicon.antonyms[word] + sentence[end:]
            yield Pair(sentence, changed, CONTRADICTION)


@_test("NumericalReasoning", "Numerical reasoning", "competence")
def numerical_reasoning(pair: Pair, random: Random) -> Iterator[Pair]:
    yield from numerical_pairs(pair.premise, default_lexicon(), random)


@_test("WordOverlap", "Word overlap", "distraction")
def word_overlap(pair: Pair, random: Random) -> Iterator[Pair]:
    yield pair._replace(hypothesis=conjoined(pair.hypothesis, " and true is true"))


@_test("NegationWord", "Negation", "distraction")
def negation(pair: Pair, random: Random) -> Iterator[Pair]:
    yield pair._replace(hypothesis=conjoined(pair.hypothesis, " and false is not true"))


@_test("LengthMismatch", "Length mismatch", "distraction")
def length_mismatch(pair: Pair, random: Random) -> Iterator[Pair]:
    yield pair._replace(premise=conjoined(pair.premise, " and true is true" * 5))


@_test("SpellingError", "Spelling error", "noise")
def spelling_error(pair: Pair, random: Random) -> Iterator[Pair]:
    """In one word, two neighbouring letters swap, or one gives way to the key beside it."""
    text = pair.hypothesis
    if words := list(re.finditer(r"\b[A-Za-z][a-z]{2,}\b", text)):
        word = random.choice(words)
        at = random.randrange(word.start() + 1, word.end() - 1)
        if random.random() < 0.5 and text[at] != text[at + 1]:
            slip = text[at + 1] + text[at]
        else:
            row = next(row for row in _KEYBOARD if text[at] in row)
            key = row.index(text[at])
            slip = random.choice(row[max(0, key - 1) : key] + row[key + 1 : key + 2]) + text[at + 1]
        yield pair._replace(hypothesis=text[:at] + slip + text[at + 2 :])


def conjoined(sentence: str, tautology: str) -> str:
    body = sentence.rstrip(" .!?\n")
    return body + tautology + sentence[len(body) :]
