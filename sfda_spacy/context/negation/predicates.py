"""Cues whose scope depends on the word beside them.

They are "not" with its verb or adjective, results such as "negative", and affixes such as "non-".
"""

from __future__ import annotations

import re

from ..matching import Lexicon
from ..scope import cover, cover_item
from ..sentence import LONGEST_ASIDE, Sentence, Verdict
from ..subjects import VERB_GROUP, cover_sought, cover_subject, mark_subject_unsure

_TAKES_VERB = frozenset({"auxiliaries", "links"})


def read_not(sentence: Sentence, cue: int, verdict: Verdict) -> int:
    """Mark the scope of the "not" at `cue`, and return the last unit that belongs to the cue."""
    units = sentence.units
    head = cue + 1 + (units[cue + 1].text == "to" and "finite" in units[cue + 2].roles)
    head = sentence.skip(sentence.past_aside(sentence.skip(head, VERB_GROUP)), VERB_GROUP)
    names = units[head].roles
    if _is_cue(sentence, head):
        _cancel(sentence, cue, head)
        return head
    group = units[sentence.skip(cue - 1, VERB_GROUP, -1) + 1 : head]
    passive = any("be" in unit.roles for unit in group)
    sentence.assign(cue + 1, head, verdict.unsure())
    if passive and _is_elliptic(sentence, cue, head):
        cover_subject(sentence, cue, verdict.of_kind("after").unsure())
        return cue
    has_object = sentence.is_content(head + 1)
    if "giving_verbs" in names and has_object and _takes_object(sentence, cue, head, passive):
        mark_subject_unsure(sentence, cue, verdict.not_negated(True))
        sentence.assign(head, head + 1, verdict)
        cover(sentence, cue, head + 1, verdict)
        return head
    if "seen_verbs" in names and (passive or not has_object or "finding_verbs" not in names):
        after = verdict.of_kind("after")._replace(cue=sentence.span(cue, head))
        if units[head + 1].text in ("for", "to", "as"):
            after = after.unsure()
        cover_subject(sentence, cue, after.not_negated() if _is_new(sentence, cue, head) else after)
        cover(sentence, cue, head, verdict, tight=True, verbs=True)
        sentence.assign(head, head + 1, verdict)
        return head
    mark_subject_unsure(
        sentence, cue, verdict.not_negated(not names.isdisjoint(("other_verbs", "finding_verbs")))
    )
    if "finding_verbs" in names or "carriers" in names:
        sentence.assign(head, head + 1, verdict)
        has_list = "joiner" not in units[head + 1].roles
        known = units[head + 1].text == "the"
        if units[head + 1].text in ("any", "one") and "function" in units[head + 2].roles:
            cover_sought(sentence, cue, verdict.of_kind("after"))
        cover(
            sentence,
            cue,
            head + has_list,
            verdict.unsure() if known else verdict,
            tight=not has_list,
        )
    elif "have" in units[head - 1].roles and head > cue + 1 or units[head].text == "any":
        cover(sentence, cue, head, verdict)
    elif units[head].text in ("in", "on", "with"):
        cover(sentence, cue, head + 1, verdict, tight=True)
    elif "scope_ends" in names or "preposition" in names:
        sentence.assign_undecided(
            head, sentence.find(head + 1, {"boundary", "joiner"}), verdict.not_negated()
        )
    else:
        _cover_other(sentence, cue, head, verdict, passive)
    return cue


def _cover_other(sentence: Sentence, cue: int, head: int, verdict: Verdict, passive: bool) -> None:
    units = sentence.units
    word = units[head]
    verb = (
        "other_verbs" in word.roles
        or word.text.endswith(("ed", "ing"))
        or (not passive and any(unit.roles & _TAKES_VERB for unit in units[max(0, cue - 1) : head]))
    )
    if "finite" in word.roles:
        word.roles = word.roles - {"finite"}
    cover(sentence, cue, head, verdict, tight=True, verbs=verb)
    # "Any" is used only under negation, so it shows that the object is negated too.
    for index in (head + 1, head + 2):
        if units[index].text == "any" and "other_verbs" not in word.roles:
            cover(sentence, cue, index, verdict.unsure())


def _takes_object(sentence: Sentence, cue: int, verb: int, passive: bool) -> bool:
    """Tell "he was not given heparin" from "heparin was not given twice"."""
    units = sentence.units
    subject = sentence.skip(cue - 1, VERB_GROUP, -1)
    # Notes leave out a subject that is the patient.
    is_person = subject < 0 or not units[subject].roles.isdisjoint(("subjects", "joiner"))
    return (is_person or not passive) and not units[verb + 1].text.endswith("ly")


def _is_elliptic(sentence: Sentence, cue: int, head: int) -> bool:
    """As in "fever was present but rash was not", where the first clause lends its verb."""
    if "stop" not in sentence.units[head].roles:
        return False
    turn = sentence.find(cue - 1, {"scope_ends", "stop", "joiner"}, -1)
    lent = sentence.skip(turn, {"scope_ends", "stop", "joiner", "adverbs"}, -1)
    return "seen_verbs" in sentence.units[lent].roles


def _is_new(sentence: Sentence, cue: int, verb: int) -> bool:
    """What was "not seen on the prior study" is there now."""
    end = sentence.find(verb + 1, {"boundary", "joiner"})
    return any("earlier" in unit.roles for unit in sentence.units[cue:end])


def _is_cue(sentence: Sentence, index: int) -> bool:
    names = sentence.units[index].roles
    return ("cue" in names and "not" not in names) or "affixed_words" in names


def _cancel(sentence: Sentence, first: int, second: int) -> None:
    verdict = Verdict(False, "double", sentence.span(first, second), True)
    sentence.cues[first] = verdict
    sentence.assign(first, second + 1, verdict)
    cover_subject(sentence, first, verdict)
    cover(sentence, second, second + 1, verdict)


def read_result(sentence: Sentence, index: int, verdict: Verdict) -> None:
    """A result stands before or after its finding, or leads to it with "for"."""
    units = sentence.units
    follows_word = sentence.is_content(index - 1)
    after = verdict.of_kind("after")
    if (link := _link(sentence, index)) is not None:
        cover(sentence, index, link + 1, verdict.of_kind("around"))
    elif units[index + 1].text == ":" and not follows_word:
        cover(sentence, index, index + 1, verdict)
    elif follows_word and "-" in sentence.gap(index):
        sentence.assign(index - 1, index, after.unsure())
    elif not _describes_next(sentence, index):
        cover_subject(sentence, index, after if units[index].text == "absent" else after.unsure())
        _exempt_tests(sentence, sentence.find(index - 1, {"cue", "stop"}, -1) + 1, index, verdict)
    elif follows_word and units[index - 1].roles.isdisjoint(("articles", "possessives")):
        sentence.assign(index - 1, index, after.unsure())
    else:
        end, _ = cover_item(sentence, index + 1, verdict.unsure())
        _exempt_tests(sentence, index + 1, end, verdict)


def _describes_next(sentence: Sentence, index: int) -> bool:
    units = sentence.units
    verb = sentence.skip(index - 1, {"adverbs"}, -1)
    is_predicate = "be" in units[verb].roles and units[verb - 1].text != "there"
    is_count = "states" in units[index + 1].roles or units[index + 1].text.endswith(("ly", "ice"))
    return sentence.is_content(index + 1) and not is_predicate and not is_count


def _link(sentence: Sentence, index: int) -> int | None:
    """The "for" of "negative on two occasions for"."""
    if _describes_next(sentence, index):
        return None
    first = sentence.past_aside(index + 1)
    stop = min(sentence.find(first, {"boundary", "joiner", "finite"}), first + LONGEST_ASIDE + 1)
    return next((i for i in range(first, stop) if sentence.units[i].text.endswith("for")), None)


def _exempt_tests(sentence: Sentence, first: int, stop: int, verdict: Verdict) -> None:
    """A negative test was still done. What it looked for is absent."""
    for index in range(first, stop):
        assigned = sentence.verdicts[index]
        if assigned and assigned.cue == verdict.cue and "tests" in sentence.units[index].roles:
            sentence.verdicts[index] = verdict.not_negated()


LONGEST_AFFIX = 12

_WORD_START = re.compile(r"(?<![^\W\d_])[^\W\d_]+\Z")
_WORD_END = re.compile(rf"[^\W\d_]{{1,{LONGEST_AFFIX}}}")


class Affixes:
    """Decides mentions that are only a part of a word."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._prefixes = set(lexicon.get("prefixes", ()))
        self._suffixes = set(lexicon.get("suffixes", ()))
        self._words = set(lexicon.get("affixed_words", ()))

    def decide(self, text: str, start: int, end: int) -> Verdict | None:
        head = tail = None
        if start and text[start - 1].isalpha():
            head = _WORD_START.search(text, max(0, start - LONGEST_AFFIX), start)
        if text[end : end + 1].isalpha():
            tail = _WORD_END.match(text, end)
        if head:
            word = text[head.start() : tail.end() if tail else end].lower()
            if head.group().lower() in self._prefixes or (word in self._words and not tail):
                return Verdict(True, "affix", head.span(), True)
        if tail and tail.group().lower() in self._suffixes:
            return Verdict(True, "affix", tail.span(), True)
        return None


def read_prefix(sentence: Sentence, index: int) -> None:
    verdict = Verdict(True, "affix", sentence.span(index), True)
    sentence.cues[index] = verdict
    word = index + 1 + ("colon" in sentence.units[index + 1].roles)
    outer = sentence.verdicts[word]
    if outer and outer.negated:
        after_not = "not" in sentence.units[sentence.find(index, {"boundary"}, -1)].roles
        verdict = verdict.not_negated(False, "double") if after_not else verdict.unsure()
    sentence.verdicts[word] = verdict


def read_suffix(sentence: Sentence, index: int) -> None:
    """Tell "pain free" and "seizure-free period" from "free fluid"."""
    units = sentence.units
    hyphen = "-" in sentence.gap(index)
    if not units[index - 1].roles.isdisjoint(("function", "affirming", "articles")):
        return
    ends_phrase = not sentence.is_content(index + 1) or "states" in units[index + 1].roles
    is_predicate = "be" in units[sentence.skip(index - 2, {"adverbs"}, -1)].roles
    if not hyphen and (units[index].text == "less" or not (ends_phrase or is_predicate)):
        return
    first = index - 1
    if "joiner" in units[first - 1].roles and "-" in sentence.gap(first - 1):
        first -= 2
    outer = sentence.verdicts[index - 1]
    verdict = Verdict(True, "affix", sentence.span(index), True)
    if outer and outer.negated:
        verdict = verdict.not_negated(True, "double")
    sentence.cues[index] = verdict
    sentence.assign(first, index, verdict)
