"""The default reasoner: from a pair's quantities and words to a label, and whether it is sure."""

from __future__ import annotations

from collections.abc import Sequence

from sfda_spacy.quantities import find_quantities
from sfda_spacy.quantities.lexicon import Lexicon, tokenize

from ..verdict import (
    CONTRADICTION,
    ENTAILMENT,
    MAX_CHARACTERS,
    MAX_QUANTITIES,
    NEUTRAL,
    TOO_LONG,
    TOO_MANY,
    Verdict,
)
from .arithmetic import equations
from .comparing import comparable, compare, match
from .statement import SAME_CLAIM, SAME_EVENT, SAME_TOPIC, ReadPair, read_pair, respelt

_AUXILIARIES = frozenset(["is", "are", "was", "were", "has", "have", "had"])


def judge(premise: str, hypothesis: str, lexicon: Lexicon) -> Verdict:
    if len(premise) + len(hypothesis) > MAX_CHARACTERS:
        return TOO_LONG
    whole = _judge(premise, hypothesis, lexicon)
    if whole.label == NEUTRAL and (meant := respelt(hypothesis, premise)) != hypothesis:
        guess = _judge(premise, meant, lexicon)
        if guess.label != NEUTRAL:  # Never sure: "ileum" and "ilium" differ by one letter too.
            return guess._replace(reason=f"{guess.reason}, if a word is misspelt", sure=False)
    if whole.label == ENTAILMENT or not whole.has_numbers:
        return whole
    if (first := _before_last_clause(hypothesis, lexicon)) is None:
        return whole
    # What contradicts one half of "A and B" contradicts both. Whether B follows is not for numbers.
    part = _judge(premise, first, lexicon)
    if part.label == ENTAILMENT:
        return Verdict(NEUTRAL, f"{part.reason}; the hypothesis has a further clause")
    return part if part.sure and part.label == CONTRADICTION else whole


def _before_last_clause(text: str, lexicon: Lexicon) -> str | None:
    """The A of "A and B", where B has a subject and a verb, and no number."""
    first, _, last = text.rpartition(" and ")
    words = [token.text for token in tokenize(last)]
    is_clause = any(word in _AUXILIARIES or lexicon.is_verb(word) for word in words[1:])
    return first if first and is_clause and not find_quantities(last, lexicon) else None


def _judge(premise: str, hypothesis: str, lexicon: Lexicon) -> Verdict:
    given, claimed = read_pair(premise, hypothesis, lexicon)
    if len(given.quantities) + len(claimed.quantities) > MAX_QUANTITIES:
        return TOO_MANY
    pair = ReadPair(given, claimed, lexicon)
    if not claimed.quantities:
        return _by_words(pair, [])
    return (_restated(pair) or _by_quantities(pair))._replace(has_numbers=True)


def _restated(pair: ReadPair) -> Verdict | None:
    """The hypothesis repeats the premise's words, so the quantities pair off in order."""
    given, claimed = pair.premise.quantities, pair.hypothesis.quantities
    frame = pair.hypothesis.frame
    if list(pair.premise.frame[: len(frame)]) != frame:
        return None
    if len(given) != len(claimed) or pair.premise.hedges != pair.hypothesis.hedges:
        return None
    if pair.premise.negated != pair.hypothesis.negated:
        return None
    steps = []
    for original, claim, clause in zip(given, claimed, pair.hypothesis.clauses, strict=True):
        both_measured = original.measured and claim.measured
        converted = comparable(original, claim, pair.lexicon) if both_measured else original
        if converted is None or original.measured != claim.measured:
            return None
        step = compare(original, converted, claim)
        # "No EF was below 40" says nothing of "no EF was below 50".
        if converted.stated != claim.stated and pair.reverses(clause):
            return Verdict(NEUTRAL, f"{step.reason}, but under a negation or an alternative")
        steps.append(step)
    return _combined(steps)._replace(sure=True)


def _by_quantities(pair: ReadPair) -> Verdict:
    claims = pair.hypothesis.quantities
    steps = [match(pair, *each) for each in zip(claims, pair.hypothesis.topics, strict=True)]
    if calculated := _calculated(pair, steps):
        return calculated
    verdict = _combined(steps)
    if verdict.label == ENTAILMENT:
        return _by_words(pair, steps)
    if any(map(pair.reverses, (*pair.hypothesis.clauses, *pair.premise.clauses))):
        return verdict._replace(label=NEUTRAL, sure=False)
    if verdict.label == CONTRADICTION and pair.new_words:
        # Another number for something else is no contradiction.
        alike = pair.coverage >= SAME_CLAIM
        return Verdict(NEUTRAL, f"{verdict.reason}, and the words differ", not alike)
    return verdict


def _by_words(pair: ReadPair, steps: Sequence[Verdict]) -> Verdict:
    """The numbers, if any, are justified. That is needed for entailment, and not enough."""
    working = "".join(f"{step.reason}; " for step in steps)
    if pair.opposed:
        return Verdict(CONTRADICTION, f"{working}a word is replaced by its opposite")
    if pair.coverage >= SAME_CLAIM and pair.negation_differs():
        label = NEUTRAL if any(step.sure for step in steps) else CONTRADICTION
        return Verdict(label, f"{working}only one of the two is negated")
    words = f"the premise has {pair.coverage:.0%} of the hypothesis's words"
    if pair.coverage < (SAME_EVENT if steps else SAME_CLAIM):
        return Verdict(NEUTRAL, working + words)
    sure = (
        any(step.sure for step in steps)
        and not pair.new_words
        and pair.in_order()
        and pair.premise.hedges <= pair.hypothesis.hedges
        and not any(map(pair.reverses, pair.hypothesis.clauses))
    )
    return Verdict(ENTAILMENT, working[:-2] if sure else working + words, sure)


def _calculated(pair: ReadPair, steps: Sequence[Verdict]) -> Verdict | None:
    """Arithmetic, for claims that no single quantity gives, or that state an outcome."""
    claims, words = pair.hypothesis.quantities, pair.hypothesis.words
    unmet = [c for c, step in zip(claims, steps, strict=True) if step.label != ENTAILMENT]
    cues = (pair.lexicon.remainders, pair.lexicon.totals)
    outcome = any(cue.occur_in(words) and not cue.occur_in(pair.premise.words) for cue in cues)
    # "Her EF is 45%" is read off the premise, and is no sum of its other percentages.
    read_off = not pair.new_words and any(step.label == CONTRADICTION for step in steps)
    if pair.hypothesis.negated or not (unmet or outcome):
        return None
    expected = None
    for claim in reversed(unmet or claims):
        for equation in equations(pair.premise, pair.hypothesis, claim, pair.lexicon):
            used = [claim, *(term.quantity for term in equation.terms)]
            if not all(other in used for other in unmet):
                continue
            # Bare numbers about something else may add up by chance.
            if not pair.coverage and not any(term.quantity.unit for term in equation.terms):
                continue
            first = expected is None and equation.complete
            if equation.gives(claim) and (claim.stated.is_point or outcome and first):
                if equation.complete or (unmet and not read_off):
                    exact = claim.stated.is_point
                    reason = str(equation) if exact else f"{equation}, which is {claim}"
                    alone = all(other in used for other in claims)
                    related = pair.coverage >= (SAME_TOPIC if alone else SAME_CLAIM)
                    return Verdict(ENTAILMENT, reason, related or alone and equation.complete)
            elif first and all(term.quantity.unit or term.change for term in equation.terms):
                expected = f"{equation}, not {claim}"
    if expected is None or len(claims) > 1 and not unmet:
        return None
    if outcome or pair.coverage >= SAME_CLAIM and not read_off:
        return Verdict(CONTRADICTION if pair.coverage else NEUTRAL, expected, True)
    return None


def _combined(steps: Sequence[Verdict]) -> Verdict:
    for label in (CONTRADICTION, NEUTRAL):
        if failed := [step for step in steps if step.label == label]:
            return max(failed, key=lambda step: step.sure)
    return Verdict(ENTAILMENT, "; ".join(step.reason for step in steps))
