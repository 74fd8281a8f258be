"""How far a cue reaches to its left: the subject of "was ruled out"."""

from __future__ import annotations

from .scope import cover_item
from .sentence import REACH, Sentence, Verdict

VERB_GROUP = frozenset({"be", "have", "auxiliaries", "adverbs", "links"})
_ITEM_START = frozenset({"joiner", "boundary", "finite", "open", "close", "pronouns"})
_PLURAL = frozenset({"are", "were", "have", "arent", "werent", "havent", "all", "both", "remain"})
_SINGULAR = frozenset({"is", "was", "has", "isnt", "wasnt", "hasnt"})


def cover_subject(sentence: Sentence, cue: int, verdict: Verdict) -> None:
    """Give `verdict` to the subject of the cue, or to what its pronoun stands for."""
    units = sentence.units
    last = sentence.skip(cue - 1, VERB_GROUP, -1)
    if units[last].text == "," and _is_aside(sentence, last):
        last = sentence.find(last - 1, {"comma"}, -1) - 1
    elif "colon" in units[last].roles or units[last].text == "(":
        last -= 1
    if not units[last].roles.isdisjoint(("pronouns", "scope_ends", "and", "comma", "subjects")):
        cover_antecedent(sentence, last, verdict)
        return
    verbs = {unit.text for unit in units[last + 1 : cue + 1]}
    for first in _items(sentence, last, verbs):
        if "openers" in units[first].roles:
            _cover_phrase(sentence, _past_opening(sentence, last), verdict.unsure())
        else:
            _cover_phrase(sentence, first, verdict)


def cover_antecedent(sentence: Sentence, pronoun: int, verdict: Verdict) -> None:
    """Look back from "..., which was excluded" or "... and none was found"."""
    units = sentence.units
    last = sentence.skip(pronoun, {"pronouns", "scope_ends", "joiner", "subjects", "finite"}, -1)
    if units[last].text == ";":
        last -= 1
    start = sentence.find(last, {"boundary"}, -1) + 1
    clause = range(last, start - 1, -1)
    sought = next((i for i in clause if units[i].text.split()[-1] in ("for", "about")), None)
    verb = next((i for i in reversed(clause) if "finite" in units[i].roles), None)
    # In "a troponin was drawn, which was negative" the pronoun looks past the verb.
    is_passive = verb == last - 1 and "be" in units[last - 1].roles
    is_relative = units[pronoun].text in ("which", "that") and not is_passive
    if sought is not None:
        first = sought + 1
    elif verb is None or is_relative or verb == start:
        first = sentence.find(last, {"function"}, -1) + 1
    else:
        first, last = start, verb - 1
    while first <= last:
        first = _cover_phrase(sentence, first, verdict.unsure()) + 1


def cover_sought(sentence: Sentence, cue: int, verdict: Verdict) -> None:
    """Look back to the clause before "... and found none" or "... but did not find any"."""
    joiner = sentence.find(cue - 1, {"joiner", "scope_ends", "stop"}, -1)
    if joiner >= 0:
        cover_antecedent(sentence, joiner, verdict)


def mark_subject_unsure(sentence: Sentence, cue: int, verdict: Verdict) -> None:
    """Mark the words before a cue of unknown meaning as a guess."""
    sentence.assign_undecided(sentence.find(cue - 1, {"boundary"}, -1) + 1, cue, verdict)


def _cover_phrase(sentence: Sentence, first: int, verdict: Verdict) -> int:
    if "possessives" in sentence.units[first].roles:
        sentence.assign(first, first + 1, verdict)
        first += 1
    return cover_item(sentence, first, verdict)[0]


def _past_opening(sentence: Sentence, last: int) -> int:
    """Where the subject begins in "at the end of the stay deep vein thrombosis"."""
    first = sentence.find(last, {"function"}, -1) + 1
    return min(last, sentence.skip(first, {"articles", "possessives", "affirming"}) + 1)


def _is_aside(sentence: Sentence, comma: int) -> bool:
    """Whether this comma closes the aside of "Sepsis, which we had feared, was excluded"."""
    opening = sentence.find(comma - 1, {"comma", "stop"}, -1)
    return "comma" in sentence.units[opening].roles and "finite" in sentence.units[comma + 1].roles


def _items(sentence: Sentence, last: int, verbs: set[str]) -> list[int]:
    """The starts of the coordinated phrases that end at `last`."""
    units = sentence.units
    starts: list[int] = []
    listed = False
    limit = last - REACH
    singular = not _SINGULAR.isdisjoint(verbs) and not _is_one_test(sentence, last)
    while last >= max(0, limit):
        edge = _item_edge(sentence, last)
        names = units[edge].roles
        if starts and not _is_coordinated_subject(sentence, edge, last):
            break
        starts.append(edge + 1)
        if "joiner" not in names:
            break
        last = sentence.skip(edge, {"joiner"}, -1)
        words = {unit.text for unit in units[last + 1 : edge + 1]}
        plural = not _PLURAL.isdisjoint(verbs)
        if "and" in words:
            long_list = units[_item_edge(sentence, last)].text == ","
            if singular or ("," in words and not long_list):
                break
        elif words == {","} and not listed and not (plural and _is_run(sentence, last)):
            break
        listed = listed or words != {","}
    return starts


def _is_one_test(sentence: Sentence, last: int) -> bool:
    """Whether a list can have a singular verb: "serology for A and B", "A and B testing"."""
    units = sentence.units
    first = _item_edge(sentence, last) + 1
    if not units[first].roles.isdisjoint(("articles", "possessives", "tests")):
        return False
    clause = units[sentence.find(last, {"boundary", "finite"}, -1) + 1 : last + 1]
    return "tests" in units[last].roles or any(
        "carriers" in unit.roles and unit.text.endswith(" for") for unit in clause
    )


def _item_edge(sentence: Sentence, last: int) -> int:
    edge = sentence.find(last, _ITEM_START, -1)
    if sentence.units[edge].text in ("this", "these"):
        edge = sentence.find(edge - 1, _ITEM_START, -1)
    if "close" in sentence.units[edge].roles:
        opening = sentence.find(edge - 1, {"open", "line"}, -1)
        if "open" in sentence.units[opening].roles:
            return sentence.find(opening - 1, _ITEM_START, -1)
    return edge


def _is_run(sentence: Sentence, last: int) -> bool:
    return "comma" in sentence.units[_item_edge(sentence, last)].roles


def _is_coordinated_subject(sentence: Sentence, edge: int, last: int) -> bool:
    """False for the tail of an earlier clause, and for an opening like "On examination,"."""
    units = sentence.units
    if edge >= last or not units[edge].roles.isdisjoint(("finite", "cue")):
        return False
    if "clause_verbs" in units[edge].roles or "preposition" in units[edge + 1].roles:
        return False
    if "scope_ends" in units[edge].roles and "comma" in units[last + 1].roles:
        return "and" in units[sentence.find(last + 2, {"and", "boundary"})].roles
    words = units[edge + 1 : last + 1]
    return not any("states" in unit.roles or "affirming" in unit.roles for unit in words)
