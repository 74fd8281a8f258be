"""Abbreviations that the notes use for a concept, and the long forms of the list's own."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from sfda_spacy.core.foreign import dictionary
from sfda_spacy.core.records import Term
from sfda_spacy.terms.matching import TermMatcher
from sfda_spacy.terms.names import abbreviates

from .phrases import Site, Use, concept_of
from .proposals import Proposal, doubted
from .senses import Sense, Senses
from .words import abbreviations, words_of

_CAPITALS = re.compile(r"\b[A-Z][A-Z\d]{1,5}\b")
# The share of its contexts that must fit before an ambiguous abbreviation is kept unread.
MOSTLY = 0.6


class ShortForm(NamedTuple):
    """`is_attested` unless only the initials speak for it. `rivals` are its other senses."""

    text: str
    concept: str
    long: str
    reason: str
    is_attested: bool
    rivals: Sequence[str] = ()


def is_abbreviation(text: str) -> bool:
    is_listed = text in abbreviations()
    return is_listed or (len(text) <= 5 and text.isalnum() and text.isupper() and text.isascii())


def senses_of(text: str, site: Site) -> list[list[str]]:
    return abbreviations().get(text, []) if site.lexicon.is_english else []


def rivals_of(text: str, names: Sequence[str], site: Site) -> list[str]:
    """The listed senses of these letters that are not the concept with these names."""
    matcher = TermMatcher(map(Term, names))
    return [sense[0] for sense in senses_of(text, site) if not any(map(matcher.find, sense))]


def long_uses(site: Site, concept: str) -> list[Use]:
    uses = site.uses_of_concept.get(concept, [])
    return [use for use in uses if not is_abbreviation(site.written(use))]


def short_forms(site: Site, names: Mapping[str, list[str]], senses: Senses) -> Iterator[Proposal]:
    """`names` are each concept's long ones."""
    listed = {term.text.upper() for term in site.matcher.terms}
    forms: dict[Term, ShortForm] = {}
    for form in (
        *_defined(site),
        *_common(site, names),
        *_partly(site, names),
        *_initials(site, names),
    ):
        if form.text.upper() not in listed:
            forms.setdefault(Term(form.text, form.concept), form)
    for term, uses in site.new_uses(list(forms)).items():
        form = forms[term]
        is_word = form.text.lower() in dictionary()
        if form.is_attested and not form.rivals and not is_word and len(form.text) > 2:
            yield Proposal(form.text, form.concept, 0.95, form.reason, uses)
            continue
        spelt_out = long_uses(site, form.concept)
        sense = senses.of(uses, form.long, spelt_out, form.rivals)
        if sense.uses:
            yield _weighed(form, sense, {use.note for use in spelt_out})


def other_long_forms(site: Site, names: Mapping[str, list[str]]) -> Iterator[Proposal]:
    """For review: "heart attack" for "myocardial infarction", since MI stands for both."""
    concepts = defaultdict(list)
    for concept, own in names.items():
        for name in own:
            concepts[name.lower()].append(concept)
    reasons = {
        Term(other, concept): f'shares the abbreviation {short} with "{long}"'
        for short in abbreviations()
        for sense in senses_of(short, site)
        for long, other in permutations(sense, 2)
        for concept in concepts.get(long.lower(), ())
        if not set(words_of(other)) < set(words_of(long))
    }
    for term, uses in site.new_uses(list(reasons)).items():
        yield Proposal(term.text, term.concept, doubted(1.0), reasons[term], uses)


def _weighed(form: ShortForm, sense: Sense, spelt_out: set[int]) -> Proposal:
    notes = {use.note for use in sense.uses}
    is_backed = form.is_attested or (len(form.text) > 2 and len(notes & spelt_out) > 1)
    score = 0.1 + 0.8 * sense.share
    reason = form.reason
    if sense.share < MOSTLY:
        reason += ", but its contexts often suggest another sense"
    if not is_backed or sense.share < MOSTLY:
        score = doubted(score if form.is_attested else score**2)
    return Proposal(form.text, form.concept, score, reason, sense.uses, sense.unless)


def _defined(site: Site) -> Iterator[ShortForm]:
    """One note's "obstructive sleep apnea (OSA)" explains the letters in all the others."""
    for short, term in site.definitions:
        reason = f'a note defines it as "{term.text}"'
        rivals = rivals_of(short, [term.text], site)
        yield ShortForm(short, concept_of(term), term.text, reason, True, rivals)


def _common(site: Site, names: Mapping[str, list[str]]) -> Iterator[ShortForm]:
    """A listed abbreviation gets the concepts that its long form would get in a note."""
    spelt = (Term(name, concept) for concept, own in names.items() for name in own)
    matcher = TermMatcher([*spelt, *(term for term in site.matcher.terms if term.excluded)])
    for short in abbreviations():
        senses = senses_of(short, site)
        longs: dict[str, list[str]] = defaultdict(list)
        for long in (long for sense in senses for long in sense):
            for match in matcher.find(long):
                longs[match.term.concept].append(long)
        for concept, own in longs.items():
            rivals = [sense[0] for sense in senses if set(sense).isdisjoint(own)]
            yield ShortForm(short, concept, own[0], f'is short for "{own[0]}"', True, rivals)


def _partly(site: Site, names: Mapping[str, list[str]]) -> Iterator[ShortForm]:
    """A name with an abbreviation in it, as in "type 2 DM". Its other words settle the sense."""
    longs = [
        (f" {' '.join(words_of(long))} ", short)
        for short in abbreviations()
        for sense in senses_of(short, site)
        for long in sense
        if short.lower() not in site.lexicon.links | site.lexicon.breaks
    ]
    for concept, own in names.items():
        for name in own:
            words = f" {' '.join(words_of(name))} "
            for long, short in longs:
                if long in words and long != words:
                    text = words.replace(long, f" {short} ").strip()
                    yield ShortForm(text, concept, name, f'is short for "{name}"', True)


def _initials(site: Site, names: Mapping[str, list[str]]) -> Iterator[ShortForm]:
    written = Counter(short for text in site.texts for short in _CAPITALS.findall(text))
    by_letter = defaultdict(list)
    for short, count in written.items():
        # An ordinary word is in capitals only now and then.
        is_word = site.counts[(short.lower(),)] > 2 * count or short.lower() in site.lexicon.links
        is_word |= site.lexicon.is_english and short.lower() in dictionary()
        if not senses_of(short, site) and not is_word:
            by_letter[short[0].lower()].append(short)
    for concept, own in names.items():
        for name in own:
            words = site.lexicon.content(words_of(name))
            for short in by_letter[words[0][0]] if len(words) > 1 else ():
                if 0 <= len(short) - len(words) <= 1 and abbreviates(short, " ".join(words)):
                    yield ShortForm(short, concept, name, f'has the initials of "{name}"', False)
