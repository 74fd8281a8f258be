"""Tell a relative who has a condition from one who only reports the patient's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from ..sentence import Sentence
from .reach import statement_before

_OBJECTS = frozenset({"him", "her", "them", "patient", "the patient"})
_PERSONAL = frozenset({"he", "she", "i", "we"})
_TURNS = frozenset({"but", "while", "whereas", "so", "now", "then", "today"})
_PRONOUN_OF = {"her": "she", "his": "he", "him": "he", "he": "he", "she": "she"}
_LONGEST_TITLE, _LONGEST_PLACE = 4, 6

_OWNER = r"(?:\b(?:his|her|their|my|whose|to an?)|'s)\s+"
_MOTHER = re.compile(r"(?i)(?:mother|mom|mum)(?:'s)?|maternal")
_OWNED = re.compile(rf"(?i){_OWNER}(?:[\w-]+\s+)?\Z")
_IN_CHILDBIRTH = re.compile(
    r"(?i)\b(?:mother|mom|mum)\b[^.]{0,80}?\b(?:G\d+\s*P\d|gravida|primi|multip|in\s+labou?r"
    r"|post-?\s*(?:partum|natal)|weeks'?\s+(?:pregnant|(?:of\s+)?gestation))"
    r"|\bpost-?\s*(?:partum|natal)\s+(?:day|check|visit|note|progress|review)"
)
_CHILD_IS_PATIENT = re.compile(
    r"(?i)\b(?:born\s+(?:to|at|via|by)|(?:birth|maternal|prenatal|perinatal)\s+history|NICU"
    r"|(?:day|week|month)[\s-]+old"
    r"|(?:this|is\s+an?)\s+(?:\S+\s+){0,4}(?:infant|newborn|neonate|baby))\b"
)


def people(sentence: Sentence, person: int, flag: str) -> Iterable[int]:
    """What is said of the person at this index: "her father has gout", "gout in two uncles"."""
    units = sentence.units
    lead = _lead(sentence, person, flag)
    head = _head(sentence, person, flag)
    if (
        f"{flag}.found_in" in units[lead].roles
        or units[lead].text == "("
        and units[head].text in (")", ",")
    ):
        before = statement_before(sentence, lead)
        return [*before, *_onward(sentence, head, flag)] if units[head].text == "with" else before
    is_speaker = units[person + 1].text == ":" and units[person + 2].text in ("yes", "no", "nope")
    if _describes_patient(sentence, person) or (is_speaker and units[person + 3].text == ","):
        return ()
    if sentence.text[units[person].end - 2] == "'":
        return _owned(sentence, person, flag)
    if not _has_condition(sentence, lead, head, flag):
        return ()
    scope = _onward(sentence, person + 1, flag)
    return takewhile(lambda index: not _is_patient(sentence, index, person, flag), scope)


def names_mother(text: str, start: int, end: int) -> bool:
    """Whether a cue is a bare "mother", and not "her mother" or "the baby's mother"."""
    is_mother = _MOTHER.fullmatch(text, start, end)
    return bool(is_mother) and not _OWNED.search(text, max(0, start - 30), start)


def mother_is_patient(text: str) -> bool:
    """Notes on childbirth call the patient "mother", but so do notes on a newborn its mother."""
    starts = (match.start() for match in _IN_CHILDBIRTH.finditer(text))
    has_mother = any(not _OWNED.search(text, max(0, start - 30), start) for start in starts)
    return has_mother and not _CHILD_IS_PATIENT.search(text)


def _describes_patient(sentence: Sentence, person: int) -> bool:
    """As in "she is a 30-year-old mother with asthma". Nobody calls their own one "a mother"."""
    units = sentence.units
    article = sentence.find(person - 1, {"articles", "possessives", "function"}, -1)
    if units[person].text not in ("mother", "mom", "mum", "father", "dad"):
        return False
    opens = article == 0 or (
        "be" in units[article - 1].roles and units[article - 2].text != "there"
    )
    return units[article].text in ("a", "an") and opens


def _is_patient(sentence: Sentence, index: int, person: int, flag: str) -> bool:
    """In "her brother died, which has worsened her asthma", the second "her" is not the brother."""
    units = sentence.units
    pronoun = _PRONOUN_OF.get(units[index].text)
    # "Her father died when she was ten, of cancer" goes on about him.
    if pronoun is None or "preposition" in units[index - 1].roles or units[index + 1].text == "was":
        return False
    return f"{flag}.{'he' if pronoun == 'she' else 'she'}" in units[person].roles


def pronoun_for(sentence: Sentence, person: int, flag: str) -> str | None:
    """The pronoun that can only mean this person: "he" after "her father"."""
    owner = sentence.units[sentence.find(person - 1, {"possessives", "function"}, -1)].text
    pronoun = {"her": "he", "his": "she"}.get(owner)
    return pronoun if f"{flag}.{pronoun}" in sentence.units[person].roles else None


def continuation(sentence: Sentence, pronoun: str, flag: str) -> Iterable[int]:
    """What a sentence that opens with this pronoun says of its person."""
    verb = sentence.units[sentence.skip(1, {"be", "have", "adverbs"})]
    if sentence.units[0].text != pronoun or f"{flag}.tells" in verb.roles:
        return ()
    return _onward(sentence, 1, flag)


def _lead(sentence: Sentence, person: int, flag: str) -> int:
    """The word before "her two older brothers"."""
    for index in range(person - 1, max(-2, person - 1 - _LONGEST_TITLE), -1):
        unit = sentence.units[index]
        if unit.roles & {"carriers", f"{flag}.found_in"} or not (
            sentence.is_content(index) or unit.text == "both"
        ):
            return index
    return person - 1


def _head(sentence: Sentence, person: int, flag: str) -> int:
    """The word that says what the person does, past further subjects and auxiliaries."""
    units = sentence.units
    index = person + 1
    while "joiner" in units[index].roles:
        other = sentence.skip(index + 1, {"joiner", "possessives", "articles"})
        if f"{flag}.people" not in units[other].roles:
            break
        index = other + 1
    if units[index].text == ",":
        # "Dad, age 70, has gout"
        end = sentence.find(index + 1, {"comma", "boundary", "finite"})
        is_aside = units[end].text == "," and "finite" in units[end + 1].roles
        if units[index + 1].text == "who":
            # "Her sister, who is a nurse, noticed it"
            end = sentence.find(index + 1, {"comma", "stop"})
            is_aside = units[end].text == "," and f"{flag}.tells" in units[end + 1].roles
        index = end + 1 if is_aside else index + (units[index + 1].text in ("who", "both", "each"))
    if "prepositions" in units[index].roles and f"{flag}.has" not in units[index].roles:
        # "Two children at the nursery have measles"
        verb = sentence.find(index, {"finite", "boundary", "joiner", f"{flag}.tells"})
        if units[verb].roles & {"be", "have"} and verb - index <= _LONGEST_PLACE:
            index = verb
        elif units[index + 1].text == "home":
            index += 2
    index += units[index].text in ("who", "first")
    return sentence.skip(index, {"be", "have", "adverbs"})


def _has_condition(sentence: Sentence, lead: int, head: int, flag: str) -> bool:
    units = sentence.units
    word, before = units[head], units[head - 1]
    if f"{flag}.tells" in word.roles:
        return "be" in before.roles and units[head + 1].text == "to" and word.text != "here"
    if units[lead].text in ("around", "near") and word.text == "with":
        return True
    if "preposition" in units[lead].roles and units[lead].text not in ("for", "that", "of"):
        # "Lives with her son, who has asthma", but not "came with her son for asthma".
        between = units[lead:head]
        return any(unit.text == "who" for unit in between)
    if f"{flag}.has" in word.roles:
        return units[head + 1].text not in _OBJECTS
    if word.text == "her" and "have" in before.roles:
        return f"{flag}.she" in units[head - 2].roles  # "His sister had her tumor removed"
    if word.text.endswith(("ed", "ing")) or word.text in _OBJECTS or "clause_verbs" in word.roles:
        return False
    return "finite" in before.roles or word.roles.isdisjoint(("joiner", "preposition", "subjects"))


def _owned(sentence: Sentence, person: int, flag: str) -> Iterable[int]:
    """After "her husband's", the phrase and its prepositions."""
    if f"{flag}.tells" in sentence.units[person + 1].roles:
        return ()
    return range(person + 1, sentence.find(person + 1, {"boundary", "comma", "finite"}))


def _onward(sentence: Sentence, first: int, flag: str) -> Iterator[int]:
    """Up to where the sentence turns to the patient."""
    units = sentence.units
    for index in range(first, sentence.size):
        unit, before = units[index], units[index - 1]
        is_new_clause = "joiner" in before.roles or before.text in _TURNS
        if "stop" in unit.roles or f"{flag}.ends" in unit.roles:
            return
        if unit.text in _PERSONAL and (is_new_clause or before.text == "that"):
            return
        yield index
