"""Test results: "HIV negative", "absent reflexes", "negative twice for chlamydia"."""

from __future__ import annotations

from .items import cover_item
from .scope import cover
from .sentence import LONGEST_ASIDE, Sentence
from .subjects import cover_subject
from .verdict import Verdict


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
        sentence.paint(index - 1, index, after.doubted())
    elif not _describes_next(sentence, index):
        cover_subject(sentence, index, after if units[index].text == "absent" else after.doubted())
        _spare_tests(sentence, sentence.find(index - 1, {"cue", "stop"}, -1) + 1, index, verdict)
    elif follows_word and units[index - 1].roles.isdisjoint(("articles", "possessives")):
        sentence.paint(index - 1, index, after.doubted())
    else:
        end, _ = cover_item(sentence, index + 1, verdict.doubted())
        _spare_tests(sentence, index + 1, end, verdict)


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


def _spare_tests(sentence: Sentence, first: int, stop: int, verdict: Verdict) -> None:
    """A negative test was still done. What it looked for is absent."""
    for index in range(first, stop):
        painted = sentence.verdicts[index]
        if painted and painted.cue == verdict.cue and "tests" in sentence.units[index].roles:
            sentence.verdicts[index] = verdict.spared()
