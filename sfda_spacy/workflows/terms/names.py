"""The long names of each concept, by which its other wordings are looked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sfda_spacy.core.records import Term
from sfda_spacy.terms.matching import TermMatcher
from sfda_spacy.terms.names import abbreviates, other_wordings

from .encoder import Encoder
from .phrases import Site, concept_of
from .proposals import Proposal
from .short_forms import is_abbreviation, senses_of
from .words import words_of

# The cosine with one of its terms from which a concept's label is a name, and no code or category.
_NAMES_THE_SAME = 0.7


def names_of(site: Site, encoder: Encoder) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for term in site.matcher.terms:
        if not term.excluded and words_of(term.text):
            texts[concept_of(term)].append(term.text)
    return {concept: _names(concept, own, site, encoder) for concept, own in texts.items()}


def unlisted_names(site: Site, names: Mapping[str, list[str]]) -> Iterator[Proposal]:
    """The names that are no term yet, such as "multiple sclerosis" for a list with only "MS"."""
    listed = {term.text for term in site.matcher.terms}
    terms = [Term(name, one) for one, own in names.items() for name in own if name not in listed]
    for term, uses in site.new_uses(terms).items():
        yield Proposal(term.text, term.concept, 0.95, "is a name of the concept", uses)


def _names(concept: str, texts: Sequence[str], site: Site, encoder: Encoder) -> list[str]:
    shorts = [text for text in texts if is_abbreviation(text)]
    names = [_as_in_notes(text) for text in texts if text not in shorts]
    label = _as_in_notes(concept.replace("_", " "))
    if concept not in texts and words_of(label) and not is_abbreviation(label):
        spells_out = len(words_of(label)) > 1 and any(abbreviates(one, label) for one in shorts)
        longs = [long for one in shorts for sense in senses_of(one, site) for long in sense]
        vectors = encoder([text.lower() for text in (label, *names, *longs)])
        # A label may be wider than its terms, as "diabetes" is for "type 2 diabetes".
        is_wider = any(set(words_of(label)) < set(words_of(name)) for name in names)
        if spells_out or (any(vectors[1:] @ vectors[0] >= _NAMES_THE_SAME) and not is_wider):
            names.append(label)
    for short in shorts:
        senses = senses_of(short, site)
        if len(senses) > 1:
            matcher = TermMatcher(map(Term, names))
            senses = [sense for sense in senses if any(map(matcher.find, sense))]
        elif names:
            # "CHF" may be listed for heart failure, or "NSAID" for a class of drugs.
            senses = [sense for sense in senses if not any(map(site.matcher.find, sense))]
        names += senses[0] if len(senses) == 1 else []
    return list(dict.fromkeys(names))


def _as_in_notes(name: str) -> str:
    """A vocabulary's name without its tags, such as "(disorder)" and "unspecified"."""
    short = [text for text, kind in other_wordings(name) if kind == "short_name"]
    return short[0] if len(short) == 1 and len(short[0]) > 5 and "'s" not in name else name
