"""What "not" negates, which depends on the verb or adjective after it."""

from __future__ import annotations

from .scope import cover
from .sentence import Sentence
from .subjects import VERB_GROUP, cover_sought, cover_subject, doubt_subject
from .verdict import Verdict

_TAKES_VERB = frozenset({"auxiliaries", "links"})


def read_not(sentence: Sentence, cue: int, verdict: Verdict) -> int:
    """Paint the scope of the "not" at `cue`, and give the last unit that it uses up."""
    units = sentence.units
    head = cue + 1 + (units[cue + 1].text == "to" and "finite" in units[cue + 2].roles)
    head = sentence.skip(sentence.past_aside(sentence.skip(head, VERB_GROUP)), VERB_GROUP)
    names = units[head].roles
    if _is_cue(sentence, head):
        _cancel(sentence, cue, head)
        return head
    group = units[sentence.skip(cue - 1, VERB_GROUP, -1) + 1 : head]
    passive = any("be" in unit.roles for unit in group)
    sentence.paint(cue + 1, head, verdict.doubted())
    if passive and _is_elliptic(sentence, cue, head):
        cover_subject(sentence, cue, verdict.of_kind("after").doubted())
        return cue
    has_object = sentence.is_content(head + 1)
    if "giving_verbs" in names and has_object and _takes_object(sentence, cue, head, passive):
        doubt_subject(sentence, cue, verdict.spared(True))
        sentence.paint(head, head + 1, verdict)
        cover(sentence, cue, head + 1, verdict)
        return head
    if "seen_verbs" in names and (passive or not has_object or "finding_verbs" not in names):
        after = verdict.of_kind("after")._replace(cue=sentence.span(cue, head))
        if units[head + 1].text in ("for", "to", "as"):
            after = after.doubted()
        cover_subject(sentence, cue, after.spared() if _is_new(sentence, cue, head) else after)
        cover(sentence, cue, head, verdict, tight=True, verbs=True)
        sentence.paint(head, head + 1, verdict)
        return head
    doubt_subject(
        sentence, cue, verdict.spared(not names.isdisjoint(("other_verbs", "finding_verbs")))
    )
    if "finding_verbs" in names or "carriers" in names:
        sentence.paint(head, head + 1, verdict)
        has_list = "joiner" not in units[head + 1].roles
        known = units[head + 1].text == "the"
        if units[head + 1].text in ("any", "one") and "function" in units[head + 2].roles:
            cover_sought(sentence, cue, verdict.of_kind("after"))
        cover(
            sentence,
            cue,
            head + has_list,
            verdict.doubted() if known else verdict,
            tight=not has_list,
        )
    elif "have" in units[head - 1].roles and head > cue + 1 or units[head].text == "any":
        cover(sentence, cue, head, verdict)
    elif units[head].text in ("in", "on", "with"):
        cover(sentence, cue, head + 1, verdict, tight=True)
    elif "scope_ends" in names or "preposition" in names:
        sentence.fill(head, sentence.find(head + 1, {"boundary", "joiner"}), verdict.spared())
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
            cover(sentence, cue, index, verdict.doubted())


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
    sentence.paint(first, second + 1, verdict)
    cover_subject(sentence, first, verdict)
    cover(sentence, second, second + 1, verdict)
