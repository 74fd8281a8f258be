"""What the word lists show about each word of a passage."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sfda_spacy.core.text import plain

from .lexicon import FUNCTION_WORDS, TERMS, EventLexicon, is_word, spellings, tokens_in

_FUNCTION = set(FUNCTION_WORDS)
_CLINICAL = {*TERMS, "endings", "general"}
_SKIPPED = {"adverbs", "negators", "habits"}
_NOMINAL = ("tion", "sion", "ment", "ness", "ance", "ence", "ity", "tions", "sions", "ities")
_LISTED = {
    "always": "always",
    "never": "never",
    "carriers": "carrier",
    "states": "state",
    "actions": "action",
    "happenings": "happening",
}
_SCOPES = {
    "modals": "after-modal",
    "negators": "after-negator",
    "conditions": "after-condition",
    "habits": "after-habit",
    "infinitives": "after-to",
    "relatives": "after-relative",
}
_SENTENCE_CUES = {"habits": "with-habit", "moments": "with-moment", "present": "with-present"}
_LONG_SENTENCE = 45


@dataclass(slots=True)
class Word:
    """A token, the sections that list it, and its cues. Punctuation has no cues."""

    text: str
    sections: set[str]
    cues: list[str] = field(default_factory=list)
    ends_item: bool = False


def read(text: str, lexicon: EventLexicon) -> list[Word]:
    """One entry for each of `tokens_in(text)`."""
    text = plain(text)
    tokens = tokens_in(text)
    words = [Word(word, lexicon.sections(word)) for word in spellings(text, tokens)]
    for word, (_, end), (start, _) in zip(words, tokens, tokens[1:], strict=False):
        # A hard-wrapped phrase goes on in lower case, and the next item of a list does not.
        word.ends_item = "\n" in text[end:start] and text[start].isupper()
    for sentence in _sentences(words):
        for find in (_parts_of_speech, _nouns, _scopes, _sentence_cues):
            for word, cue in find(sentence):
                if is_word(word.text):
                    word.cues.append(cue)
    _mark_speech(words)
    return words


def _sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = 0
    for at, word in enumerate(words):
        # The stops of "Mr." and "2.5" end nothing.
        if word.text in "?!" or (word.text == "." and at and len(words[at - 1].text) > 3):
            yield words[start : at + 1]
            start = at + 1
    yield words[start:]


def _parts_of_speech(words: Sequence[Word]) -> Iterator[tuple[Word, str]]:
    """A rough part of speech, from a word's ending and the word before it."""
    before: set[str] = set()
    for word in words:
        yield word, "word"
        yield word, _part_of_speech(word, before)
        yield from ((word, cue) for section, cue in _LISTED.items() if section in word.sections)
        if not (word.sections & _SKIPPED or word.text.endswith("ly")):
            before = word.sections


def _part_of_speech(word: Word, before: set[str]) -> str:
    if word.sections & _FUNCTION or word.text[0].isdigit():
        return "small"
    if "determiners" in before:
        return "noun"
    if "infinitives" in before:
        return "infinitive"
    if "past" in word.sections and "prepositions" not in before:
        return "passive" if "be" in before else "past"
    if word.text.endswith("ing") and "moments" not in word.sections:
        return "ing"
    return "plain-verb" if "pronouns" in before else "other"


def _nouns(words: Sequence[Word]) -> Iterator[tuple[Word, str]]:
    """Of a noun phrase, only the last word is the event."""
    for word, following in zip(words, [*words[1:], Word(".", set())], strict=False):
        last = word.ends_item or _ends_phrase(following)
        if word.sections & _CLINICAL:
            yield word, "modifier" if not last else "drug" if "drugs" in word.sections else "term"
        elif last and not word.sections & {*_FUNCTION, "past"} and not word.text[0].isdigit():
            yield word, "nominal" if word.text.endswith(_NOMINAL) else "last"


def _ends_phrase(following: Word) -> bool:
    if following.sections & _CLINICAL:
        return False
    return (
        not following.text[0].isalpha()
        or following.text.endswith(("ing", "ly"))
        or bool(following.sections & {*_FUNCTION, "past", "carriers"})
    )


def _scopes(words: Sequence[Word]) -> Iterator[tuple[Word, str]]:
    reaching: dict[str, None] = {}
    for word in words:
        is_stop = not is_word(word.text) and word.text != "'"
        if is_stop or word.sections & {"relatives", "clause_ends"}:
            reaching = {}
        # A finding that is denied stays an event, for `sfda_negation` to judge.
        spared = "after-negator" if "term" in word.cues else None
        yield from ((word, cue) for cue in reaching if cue != spared)
        reaching |= {cue: None for section, cue in _SCOPES.items() if section in word.sections}


def _sentence_cues(words: Sequence[Word]) -> Iterator[tuple[Word, str]]:
    """What holds for a whole sentence."""
    sections = {section for word in words for section in word.sections}
    shared = [cue for section, cue in _SENTENCE_CUES.items() if section in sections]
    shared += ["in-question"] * any(word.text == "?" for word in words)
    shared += ["in-long"] * (len(words) > _LONG_SENTENCE)
    acts = [{"actions", "past"} <= word.sections for word in words]
    count = sum(acts)
    for word, own in zip(words, acts, strict=True):
        yield from ((word, cue) for cue in shared + ["with-action"] * (count > own))


def _mark_speech(words: Sequence[Word]) -> None:
    marks = [at for at, word in enumerate(words) if word.text == '"']
    # A lone mark at the end closes speech that an earlier sentence opened.
    quoted = len(marks) == 1 and marks[0] >= len(words) - 2
    for word in words:
        quoted ^= word.text == '"'
        if quoted and word.cues:
            word.cues.append("in-speech")
