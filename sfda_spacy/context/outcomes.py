"""What a later sentence says came of a search or of a plan.

"We looked for PE. None was found." and "A biopsy was advised. She underwent the biopsy in May."
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from sfda_spacy.core.records import Offsets

LONGEST_LEAD = 120

_ADVERB = r"(?:(?:\w+ly|also|all|both|then|later|again|ever)\s+){0,2}"
_WAS = rf"(?:was|were|is|are|has\s+been|have\s+been|could\s+be)\s+{_ADVERB}"
_SEEN = (
    r"(?:found|seen|noted|identified|detected|present|evident|apparent|appreciated|observed|heard"
    r"|felt|palpated|palpable|elicited|visible|visuali[sz]ed|demonstrated|encountered|reported)"
)
_PERSON = r"(?:i|we|s?he|they|(?:the\s+)?(?:patient|pt))"
_IT = r"(?:it|this|these|they|both|all|that)"
_END = r"(?=\s*(?:[.,;]|\Z|\n|and\b|so\b|but\b|as\s+well\b|(?:on|by|at|with)\s))"
_WITNESS = rf"(?:{_PERSON}|it|this|the\s+\w+)"
_ANY = rf"(?:any|one|it|either|this|these|them|both){_END}"
_RESULT = (
    rf"(?:(?:{_IT}|(?:(?:the|this|his|her|all|both)\s+)?(?P<test>[\w-]+)(?:\s+results?)?)\s+"
    rf"(?:{_WAS}|(?:came|come|comes)\s+back\s+|returned\s+|proved\s+|resulted\s+)(?:as\s+)?"
    rf"|results?:\s*|{_PERSON}\s+tested\s+)?"
)
# The rest of the mention's statement, and a next one that names no finding of its own.
_OUTCOME = re.compile(
    r"(?i)(?P<rest>[^.;:?\n]{0,100}?)(?:[.;]\s*+|\sand\s|\sbut\s)"
    r"(?:(?:however|fortunately|thankfully),?\s+)?(?:"
    rf"(?P<none>(?:none|neither)(?:\s+of\s+(?:these|them))?(?:\s+(?:{_WAS})?{_SEEN}\b|(?=\.))"
    rf"|(?:there\s+{_WAS}|{_WITNESS}\s+(?:{_SEEN}|saw|showed|revealed|ha[sd]|reports)\s+)"
    rf"(?:none\b|no\s+(?:evidence|signs?)\s+of\s+{_ANY})|no\s+such\b"
    rf"|{_WITNESS}\s+(?:did|could|do|does)(?:\s*not|n't)\s+"
    rf"(?:find|see|hear|feel|identify|have|show|reveal)\s+{_ANY}|{_PERSON}\s+denie[sd]\s+{_ANY}"
    rf"|{_IT}\s+{_WAS}(?:not\s+{_SEEN}\b|absent\b))"
    rf"|(?P<nothing>nothing\s+(?:{_WAS})?{_SEEN}\b)"
    rf"|(?P<excluded>{_IT}\s+{_WAS}(?:ruled\s+out|excluded|disproved|refuted){_END})"
    rf"|(?P<confirmed>{_IT}\s+{_WAS}(?:confirmed|proven){_END}|one\s+{_WAS}{_SEEN}\b)"
    rf"|{_RESULT}(?:(?P<negative>negative|non-?reactive)|(?P<positive>positive)"
    r"|(?P<normal>normal|unremarkable|unrevealing))"
    r"(?=\s*(?:[.;]|\Z|\n|,?\s(?:and|so|but|as\s+well|x\s?\d)\b)))"
)
_ANY_TEST = re.compile(
    r"(?i)(?:result|test|screen|scan|assay|culture|swab|panel)s?|testing|screening|study|studies"
    r"|imaging|work-?up|serolog(?:y|ies)|pcr"
)
# Only the names in a list may follow the cue. "The cause of her fever" takes the fever for granted.
_NAMES = (
    r"\s+(?:(?:any\s+)?(?:signs?|evidence|presence)\s+of\s+|the\s+presence\s+of\s+)?"
    r"(?:(?!\b(?:of|for|in|on|at|to|with|from|as|after|given|since|because|due|the|his|her|their"
    r"|known|s?he|we|was|were|is|are|ha[sd]|causing)\b)[^.;:?\n])*\Z"
)
_HOW = r"(?:\s+(?:\w+ly|again|him|her|(?:the\s+)?\w+(?=\s+for)))?"
_TESTED = (
    rf"(?:test(?:s|ed|ing)?|screen(?:ed|ing)?|check(?:ed|ing)?|look(?:ed|ing)?|search(?:ed|ing)?"
    rf"|swab(?:s|bed)?|cultured|stained|serology|pcr|evaluate|assess|eval){_HOW}\s+for"
    r"|(?:stool|blood|urine|serum|sputum|fluid|csf|swabs?|samples?|specimens?)\s+(?:\w+\s+)?sent\s+for"
    r"|rule\s+out|r/o|to\s+exclude|for\s+(?:a\s+)?(?:possible|suspected)"
    r"|search\s+was\s+made\s+for"
)
# "He was evaluated for chest pain" may name the complaint, which a negative test leaves standing.
_EXAMINED = (
    r"(?:examined|inspected|evaluated|assessed|listened|palpated|explored|monitored|observed"
    rf"|watched|scanned|probed|reviewed){_HOW}\s+for|(?:asked|[ei]nquired|questioned){_HOW}\s+about"
)
_SUSPECTED = (
    r"(?:concern(?:s|ed)?|worried|suspicio(?:n|us)|question|possibility)\s+(?:for|about|of)"
    r"|suspected|considered|possible"
)
_LEAD = re.compile(
    rf"(?i)\b(?:(?P<tested>{_TESTED})|(?P<examined>{_EXAMINED})|(?P<suspected>{_SUSPECTED})){_NAMES}"
)
_FOLLOWS = re.compile(
    r"(?i)\s+(?:(?P<tested>(?:test(?:s|ing)?|pcr|serolog(?:y|ies)|screen(?:ing)?|swab|antigen)\s+"
    rf"(?:{_WAS})?(?:sent|done|ordered|obtained|performed|drawn|run|taken)"
    rf"|{_WAS}(?:sought|(?:looked|tested)\s+for))|(?P<suspected>{_WAS}(?:suspected|considered)))\b"
)
# After one of these, the next sentence may speak of something else.
_NEW_CLAUSE = re.compile(
    r"(?i)\b(?:was|were|is|are|ha[sd]|s?he|we|i|which|found|showed|revealed|saw|noted)\b"
)
# The kinds of question that each kind of outcome can answer.
_ANSWERS = {
    "none": ("tested", "examined"),
    "nothing": ("tested",),
    "excluded": ("tested", "examined", "suspected"),
    "confirmed": ("tested", "suspected"),
    "negative": ("tested",),
    "normal": ("tested",),
    "positive": ("tested",),
}


class Outcome(NamedTuple):
    found: bool
    cue: Offsets


def may_be_all_clear(text: str) -> bool:
    """A short text without a cue of negation may still hold such an outcome."""
    return "normal" in text or "unre" in text or "NORMAL" in text or "UNRE" in text


def search_outcome(text: str, start: int, end: int) -> Outcome | None:
    """Whether a mention that was looked for was found, if the next statement says so."""
    outcome = _OUTCOME.match(text, end)
    if not outcome or not (kind := outcome.lastgroup):
        return None
    first = max(0, start - LONGEST_LEAD)
    question = _FOLLOWS.match(text, end, outcome.end("rest"))
    rest = text[question.end() if question else end : outcome.end("rest")]
    question = question or _LEAD.search(text, first, start)
    if not question or question.lastgroup not in _ANSWERS[kind] or _NEW_CLAUSE.search(rest):
        return None
    test = outcome["test"]
    if kind == "normal" and not test and question[0].split()[0].lower().endswith("ed"):
        return None  # "We checked for pulses. They were normal."
    if test and not _ANY_TEST.fullmatch(test):
        # In "CT to rule out PE. Urinalysis was negative.", the result is of another test.
        statement = text[first : outcome.end("rest")].rpartition(". ")[2]
        if test.lower() not in re.findall(r"[\w-]+", statement.lower()):
            return None
    return Outcome(kind in ("confirmed", "positive"), outcome.span(kind))


_DONE = (
    rf"(?:(?:was|were|has\s+been|have\s+been)\s+{_ADVERB}(?:performed|done|completed|obtained"
    r"|undertaken|carried\s+out|placed|inserted|started|begun|initiated|given|administered)"
    r"|showed|revealed|demonstrated|confirmed)\b"
)
_WENT_WELL = rf"{_PERSON}\s+(?:tolerated|underwent)\s+(?:it|this|the\s+(?:procedure|operation))\b"
_DONE_NEXT = re.compile(
    r"(?i)(?P<rest>[^.;:?\n]{0,100}+)[.;]\s*+"
    rf"(?P<done>(?:it|this|the\s+(?:procedure|operation|study))\s+{_DONE}|{_WENT_WELL})"
)
_NOT_TAKEN_UP = re.compile(r"(?i)\b(?:but|instead|or|versus|vs|declined|refused|chose|opted)\b")
_DONE_AFTER = re.compile(
    rf"(?i)(?:\s+(?!(?:and|or|but|which|that|will|to)\b)[\w/-]+){{0,5}}?\s+(?P<done>{_DONE})"
)
_DONE_BEFORE = re.compile(
    r"(?i)\b(?P<done>underwent|(?:has|have)\s+undergone|(?:i|we)\s+performed|received|tolerated"
    r"|(?:was|were)\s+(?:started\s+on|(?:taken|brought)\s+to\s+(?:\w+\s+){1,3}for)|had(?=\s+the\b))"
    r"\s+(?:(?!(?:for|to|of|about|before)\b)[\w-]+\s+){0,4}\Z"
)
_EARLIER = re.compile(r"(?i)\b(?:last|previous|previously|prior|earlier|ago|past)\b")
_AGAIN = re.compile(r"(?i)\b(?:repeat|another|further|second|follow-?\s?up|next)\s+(?:\w+\s+)?\Z")


def done_next(text: str, end: int) -> Offsets | None:
    """The words after a plan that say, without naming it again, that it was carried out."""
    found = _DONE_NEXT.match(text, end)
    if not found or _NOT_TAKEN_UP.search(found["rest"]) or _NEW_CLAUSE.search(found["rest"], 8):
        return None
    return found.span("done")


def repetitions(text: str, start: int, end: int) -> Iterator[Offsets]:
    """Everywhere that the text has a mention's words."""
    words = r"\s+".join(map(re.escape, text[start:end].split()))
    return (found.span() for found in re.finditer(rf"(?i)(?<!\w){words}(?!\w)", text))


def reported_done(text: str, start: int, end: int) -> Offsets | None:
    """The words beside a mention that say that it was done, and not on an earlier occasion."""
    first = max(0, start - LONGEST_LEAD)
    found = _DONE_AFTER.match(text, end) or _DONE_BEFORE.search(text, first, start)
    around = text[first:start].rpartition(".")[2] + text[end : end + LONGEST_LEAD].partition(".")[0]
    return found.span("done") if found and not _EARLIER.search(around) else None


def is_repeat(text: str, start: int) -> bool:
    """Whether a mention is one more of its kind, as in "a repeat biopsy"."""
    return bool(_AGAIN.search(text, max(0, start - LONGEST_LEAD), start))
