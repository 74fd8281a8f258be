"""The assertion rules as one object."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from sfda_spacy.core.cache import cached
from sfda_spacy.core.records import Offsets

from ..flags import FLAGS
from ..matching import Note, PhraseFinder, PhraseIndex, phrase_index
from ..negation import NegationRules
from ..outcomes import search_outcome
from ..sections import Category, Section, Sections
from ..sentence import Verdict
from . import treatments
from .evidence import NO_EVIDENCE, Assertion, Evidence
from .lexicon import AssertionLexicon
from .people import mother_is_patient, names_mother
from .plans import Reports, is_plan
from .reading import Reading, past_dates

DEFAULT_RULES = ("sfda.negation.v1", "sfda.assertion.v1")
# A longer sentence is read in pieces, which keeps time linear.
LONGEST_SENTENCE = 2000

_PRONOUN = re.compile(r"[\s,]*([Ss]?[Hh][Ee])\b")
# "He" can go on about "her father", but after "his father" it may be the patient.
_OWNERS = {"he": "her", "she": "his"}

_UNKNOWN = Category(())


class AssertionRules:
    """Decides each mention's flags, and names the cue or heading behind each.

    >>> AssertionRules.load().decide("Her father has gout.", [(15, 19)])[0].status
    'other_person'
    """

    def __init__(
        self,
        lexicon: AssertionLexicon,
        index: PhraseIndex | None = None,
        negation_index: PhraseIndex | None = None,
    ) -> None:
        self._lexicon = lexicon
        self._finder = PhraseFinder(index or lexicon.index())
        self.negation = NegationRules(lexicon.negation, negation_index)
        self.sections = Sections(lexicon.sections)

    @classmethod
    def load(cls, sources: Sequence[str] = DEFAULT_RULES) -> AssertionRules:
        """Merge registered rule sets and YAML files, in order."""
        from .schema import read

        return cls(read(sources))

    @classmethod
    def built_in(cls) -> AssertionRules:
        """The default rules, from the cache."""
        negation, own, *indexes = cached("assertion", _built_in_data)
        sections = {name: Category(**fields) for name, fields in own["sections"].items()}
        lexicon = AssertionLexicon(negation, own["flags"], sections, own["treatments"])
        return cls(lexicon, *(PhraseIndex(*index) for index in indexes))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> AssertionRules:
        from .schema import merge

        return cls(merge([("The saved assertion rules", dict(data))]))

    def to_data(self) -> dict[str, Any]:
        """The merged rules as plain JSON data."""
        return self.negation.to_data() | self._lexicon.to_data()

    def __reduce__(self) -> tuple[Callable[..., AssertionRules], tuple[AssertionLexicon]]:
        return type(self), (self._lexicon,)

    def decide(
        self,
        text: str,
        spans: Sequence[Offsets],
        sentences: Sequence[Offsets] | None = None,
        sections: Sequence[Section] | None = None,
        *,
        written: str | None = None,
        day_first: bool = False,
    ) -> list[Assertion]:
        """One assertion for each (start, end) of characters. Pass a document's mentions together.

        `sentences` and `sections` replace the rules' own. `written` is the note's date, in ISO
        8601, and with `day_first` the text's 3/4/2019 is 3 April.
        """
        if not spans:
            return []
        note = Note(text, sentences)
        text = note.text
        sections = self.sections.find(text) if sections is None else sections
        judge = partial(self._judge, note, sections, written, day_first)
        assertions, reports = judge(spans), None
        for span, assertion in zip(spans, assertions, strict=True):
            flags = assertion.flags
            if not (flags["hypothetical"].value or flags["uncertain"].value):
                continue
            if outcome := search_outcome(text, *span):
                for flag in ("hypothetical", "uncertain"):
                    if flags[flag].value and flags[flag].kind not in ("clause", "section"):
                        flags[flag] = Evidence(False, "outcome", outcome.cue, False)
            elif is_plan(text, assertion):
                reports = reports or Reports(text, sections, judge)
                if cue := reports.carried_out(*span):
                    flags["hypothetical"] = Evidence(False, "outcome", cue, False)
                    flags["uncertain"] = NO_EVIDENCE
        return assertions

    def _judge(
        self,
        note: Note,
        sections: Sequence[Section],
        written: str | None,
        day_first: bool,
        spans: Sequence[Offsets],
    ) -> list[Assertion]:
        """What each mention's own sentence and section say."""
        text = note.text
        edges = sorted(edge for section in sections for edge in (*section.heading, section.end))
        # In the order of the text, so that only one sentence is held at a time.
        order = sorted(range(len(spans)), key=spans.__getitem__)
        verdicts = self.negation.verdicts(note, map(spans.__getitem__, order))
        is_mothers_note = None
        found = {}
        current, reading = None, None
        for position, verdict in zip(order, verdicts, strict=True):
            start, end = spans[position]
            section = _section_at(sections, start)
            if (piece := _piece(note.sentence(start), edges, start)) != current:
                current, reading = piece, self._read(note, edges, piece, written, day_first)
            if not reading and section and self.sections.categories.get(section[0], _UNKNOWN).only:
                reading = Reading(self._finder, note, *piece)
            flags = self._flags(reading, section, verdict, (start, end))
            category, person = section.category if section else None, flags["other_person"].cue
            is_mother = person and category != "family_history" and names_mother(text, *person)
            if is_mother and is_mothers_note is None:
                is_mothers_note = mother_is_patient(text)
            if is_mother and is_mothers_note:
                flags["other_person"] = Evidence(False, "patient", person, False)
            found[position] = Assertion(flags, category)
        return [found[position] for position in range(len(spans))]

    def _read(
        self, note: Note, edges: Sequence[int], piece: Offsets, written: str | None, day_first: bool
    ) -> Reading | None:
        """None for a sentence that holds nothing to read."""
        text, (start, end) = note.text, piece
        dates = list(past_dates(text, start, end, written, day_first))
        earlier = None
        if start and (pronoun := _PRONOUN.match(text, start)):
            earlier = _piece(note.sentence_before(start), edges, start - 1)
            before = text[slice(*earlier)]
            has_relative = _OWNERS[
                pronoun[1].lower()
            ] in before.lower() and self._finder.may_hold_cue(before)
            earlier = earlier if has_relative else None
        if not (dates or earlier or self._finder.may_hold_cue(text[start:end])):
            return None
        reading = Reading(self._finder, note, start, end, dates)
        if earlier:
            reading.follow(Reading(self._finder, note, *earlier))
        return reading

    def _flags(
        self, reading: Reading | None, section: Section | None, verdict: Verdict, span: Offsets
    ) -> dict[str, Evidence]:
        flags = dict.fromkeys(FLAGS, NO_EVIDENCE)
        flags["negated"] = Evidence(*verdict)
        if section and span[0] >= section.heading[1]:
            category = self.sections.categories.get(section.category, _UNKNOWN)
            flag = category.flag
            if category.only and not (reading and reading.lists(category.only, *span)):
                flag = None
            if flag := (verdict.negated and category.denials) or flag:
                against = reading.overruling(flag, *span) if reading else None
                flags[flag] = Evidence(not against, "section", against or section.heading, False)
        if verdict.kind == "resolved" and not verdict.sure:
            flags["historical"] = Evidence(True, "subject", verdict.cue, False)
        for flag, mark in reading.marks(*span).items() if reading else ():
            flags[flag] = Evidence(True, mark.kind, mark.cue, mark.sure)
        if verdict.negated and flags["hypothetical"].kind in treatments.KINDS:
            # "No need for dialysis" is no plan.
            flags["hypothetical"] = Evidence(False, "negated", verdict.cue, True)
        if verdict.negated and flags["uncertain"].value:
            # "No opacity suggestive of pneumonia" leaves no doubt.
            flags["uncertain"] = Evidence(False, "negated", verdict.cue, True)
        return flags


def _built_in_data() -> tuple[Any, ...]:
    from .schema import read

    lexicon = read(DEFAULT_RULES)
    indexes = lexicon.index(), phrase_index(lexicon.negation)
    return lexicon.negation, lexicon.to_data(), *map(tuple, indexes)


def _piece(sentence: Offsets, edges: Sequence[int], position: int) -> Offsets:
    """The part of a sentence that holds this character, between the edges of sections."""
    start, end = sentence
    after = bisect_right(edges, position)
    start = max(start, edges[after - 1]) if after else start
    end = min(end, edges[after]) if after < len(edges) else end
    start = position - (position - start) % LONGEST_SENTENCE
    return start, min(end, start + LONGEST_SENTENCE)


def _section_at(sections: Sequence[Section], position: int) -> Section | None:
    index = bisect_right(sections, position, key=lambda section: section.heading[0]) - 1
    return sections[index] if index >= 0 and position < sections[index].end else None
