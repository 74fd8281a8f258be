"""Which of the phrases near a concept's name mean that concept, and how surely."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from math import exp, log
from statistics import fmean
from typing import NamedTuple

from sfda_spacy.core.foreign import dictionary

from .encoder import Encoder, Vectors
from .pairs import Name, Pair, WordSpace, near_pairs
from .phrases import Site, spread
from .proposals import Proposal, doubted
from .words import Words, abbreviations, is_code, words_of

# A logistic model of whether a new match is right. `python -m benchmarks.site_terms.fit` prints it.
WEIGHTS = {
    "bias": -8.44,
    "cosine": 1.4,
    "plain_cosine": 4.99,
    "spelling": 2.15,
    "same_roots": 0.05,
    "name_covered": 0.75,
    "name_coverage": 0.97,
    "phrase_coverage": 1.13,
    "fewer_words": 0.7,
    "rest_nearby": 4.54,
    "same_company": 1.61,
    "common_and_partial": -1.04,
    "holds_other_term": -1.86,
    "inside_other_terms": -0.45,
    "already_found": -0.6,
}

_CONTEXTS, _MARGIN = 12, 30
# Counts of notes: enough to compare contexts, and as many as tell a concept is often found.
_ENOUGH, _MANY = 5, 20
# Cosines of two words: the same, a translation, and one that can stand in for the other.
_SAME_WORD, _SAME_ABROAD, _SUPPLIES = 0.99, 0.8, 0.7
_SAME_ROOTS, _CONFIRMS_ROOTS = 0.7, 0.5
_NEARBY, _RELATED = 0.15, 0.1
_WORD_BEFORE = re.compile(r"([^\W\d]+)[ -]\Z")
_LIKE_IN_SPELLING = 0.85


class Judged(NamedTuple):
    """`doubt` says why the pair is not to be used unread, whatever its evidence."""

    pair: Pair
    evidence: dict[str, float]
    doubt: str


def synonyms(
    site: Site, names: Sequence[Name], encoder: Encoder, *, is_english: bool
) -> Iterator[Proposal]:
    exact = {term.text for term in site.matcher.terms if term.exact}
    for pair, evidence, doubt in judged_pairs(site, names, encoder):
        score = probability(evidence, WEIGHTS)
        # The weights count a common phrase against itself, which is wrong for "joint pain".
        if evidence["same_roots"] and pair.cosine >= _CONFIRMS_ROOTS:
            score = max(score, _SAME_ROOTS)
        # One word for another, such as a drug for its class, has nothing but meaning in its favour.
        if len(pair.phrase) == len(words_of(pair.name.text)) == 1:
            score = max(score, _RELATED * pair.cosine * (1 - evidence["spelling"]))
        # The weights and most guards are for English, and other encoders confuse more words.
        if not (is_english or doubt) and evidence["least_coverage"] < _SAME_ABROAD:
            doubt = "not word for word"
        if pair.name.text in exact:
            doubt = "that term is marked exact"
        reason = _reason(pair, evidence) + (f", but {doubt}" if doubt else "")
        score = doubted(score) if doubt else score
        yield Proposal(_as_term(pair, site), pair.name.concept, score, reason, pair.uses)


def probability(evidence: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return 1 / (1 + exp(-sum(weight * evidence[name] for name, weight in weights.items())))


def judged_pairs(site: Site, names: Sequence[Name], encoder: Encoder) -> Iterator[Judged]:
    if not site.counts or not names:
        return
    space = WordSpace(site, names, encoder)
    company = {concept: space.company(uses) for concept, uses in site.uses_of_concept.items()}
    for pair in near_pairs(site, names, space, encoder):
        phrase, name = map(site.lexicon.content, (pair.phrase, words_of(pair.name.text)))
        if not _is_another_thing(pair, phrase, name, site):
            evidence = _wording(pair, phrase, name, space)
            evidence |= _usage(pair, phrase, name, space, company.get(pair.name.concept))
            yield Judged(pair, evidence, _doubt(pair, phrase, name, evidence, site))


def _is_another_thing(pair: Pair, phrase: Words, name: Words, site: Site) -> bool:
    """Encoders place opposites, siblings and neighbouring organs closer than many synonyms."""
    lexicon = site.lexicon
    ours, theirs = lexicon.meanings(phrase), lexicon.meanings(name)
    added, dropped = ours - theirs, theirs - ours
    is_bare = ours <= lexicon.sites or (not added and ours <= lexicon.sites | lexicon.qualities)
    return bool(
        lexicon.are_opposed(phrase, name)
        or (added & lexicon.sites and dropped & lexicon.sites)
        or (is_bare and dropped)
        # Abbreviations are judged by their contexts, since an encoder knows few of them.
        or (len(phrase) == 1 and _is_short(phrase[0]))
        # The matcher saw the name's own words and refused them: "pulmonary hypertension".
        or f" {' '.join(words_of(pair.name.text))} " in f" {' '.join(pair.phrase)} "
    )


def _is_short(word: str) -> bool:
    is_listed = word.upper() in abbreviations() and word not in dictionary()
    return is_listed or (len(word) < 3 and word.isascii())


def _doubt(
    pair: Pair, phrase: Words, name: Words, evidence: Mapping[str, float], site: Site
) -> str:
    ours, theirs = site.lexicon.meanings(phrase), site.lexicon.meanings(name)
    added, dropped = ours - theirs, theirs - ours
    lacks_kind = any(map(is_code, dropped)) or (not added and dropped & site.lexicon.qualities)
    is_part = evidence["fewer_words"] and not evidence["name_covered"]
    is_broader = is_part and evidence["rest_nearby"] < _NEARBY and _has_other_kinds(pair, site)
    return "may be broader" if lacks_kind or is_broader else ""


def _has_other_kinds(pair: Pair, site: Site) -> bool:
    """Whether a word that names a kind mostly stands first, as in "nuclear sclerosis"."""
    lexicon, uses = site.lexicon, spread(pair.uses, _CONTEXTS)
    harmless = lexicon.links | lexicon.breaks | lexicon.qualifiers
    before = (_WORD_BEFORE.search(site.around(use, _MARGIN)[0].lower()) for use in uses)
    return sum(bool(word and word[1] not in harmless) for word in before) * 2 >= len(uses)


def _wording(pair: Pair, phrase: Words, name: Words, space: WordSpace) -> dict[str, float]:
    """How alike the phrase and the name are, as wholes and word by word."""
    meanings = space.lexicon.meanings
    of_name, of_phrase = space.coverage(name, phrase), space.coverage(phrase, name)
    spelling = SequenceMatcher(None, " ".join(sorted(phrase)), " ".join(sorted(name))).ratio()
    return {
        "bias": 1.0,
        "cosine": pair.cosine,
        "plain_cosine": pair.plain_cosine,
        "spelling": spelling,
        "same_roots": meanings(phrase) == meanings(name) and len(meanings(name)) > 1,
        "name_covered": min(of_name) > _SAME_WORD,
        "name_coverage": fmean(of_name),
        "phrase_coverage": fmean(of_phrase),
        "least_coverage": min(*of_name, *of_phrase),
        "fewer_words": len(phrase) < len(name),
    }


def _usage(
    pair: Pair, phrase: Words, name: Words, space: WordSpace, company: Vectors | None
) -> dict[str, float]:
    """How the notes use the phrase. `company` is that of the concept's present matches."""
    site, concept = space.site, pair.name.concept
    covered = space.coverage(name, phrase)
    lacking = 1 - min(covered)
    inside = site.inside.get(pair.phrase, Counter())
    known = len(site.notes_of_concept.get(concept, ()))
    similarity = 0.0 if company is None else float(space.company(pair.uses) @ company)
    return {
        "rest_nearby": _rest_nearby(pair, name, covered, site, space),
        "same_company": similarity * min(len(pair.uses), known, _ENOUGH) / _ENOUGH,
        # A common phrase that lacks part of the name is a common word, not a rare synonym.
        "common_and_partial": log(len({use.note for use in pair.uses})) * lacking,
        "holds_other_term": (pair.phrase in site.holds) * lacking,
        "inside_other_terms": (inside.total() - inside[concept])
        / (inside.total() + len(pair.uses)),
        "already_found": log(1 + min(known, _MANY)),
    }


def _rest_nearby(
    pair: Pair, name: Words, covered: Sequence[float], site: Site, space: WordSpace
) -> float:
    """How far the words around the phrase supply what it lacks of the name.

    Where "effusion" always stands near "pleural", it is the site's short way to say both. Nothing
    supplies a quality such as "pain" or "small": without it, the phrase is another finding.
    """
    lexicon = site.lexicon
    qualities = (lexicon.qualities.intersection(lexicon.keys(word)) for word in name)
    ceiling = min((x for x, held in zip(covered, qualities, strict=True) if held), default=1.0)
    uses = spread(pair.uses, _CONTEXTS)
    passages = (words_of(site.written(use).join(site.around(use, _MARGIN))) for use in uses)
    reached = (min(ceiling, *space.coverage(name, words)) for words in passages)
    gains = (x - min(covered) for x in reached if x >= _SUPPLIES)
    # One more use that gains nothing, so that a single lucky one counts for half.
    return sum(gains) / (len(uses) + 1)


def _reason(pair: Pair, evidence: Mapping[str, float]) -> str:
    if evidence["same_roots"]:
        relation = "says in other words"
    elif evidence["rest_nearby"] >= _NEARBY and evidence["fewer_words"]:
        relation = "is used as short for"
    elif evidence["spelling"] >= _LIKE_IN_SPELLING:
        relation = "is spelt like"
    else:
        relation = "is near in meaning to"
    return f'{relation} "{pair.name.text}"'


def _as_term(pair: Pair, site: Site) -> str:
    """The commonest spelling, with capitals only where they mark an abbreviation."""
    written = Counter(map(site.written, pair.uses)).most_common(1)[0][0]
    return " ".join(
        word.lower() if word.istitle() or len(word) > 5 or word.lower() in dictionary() else word
        for word in written.split()
    )
