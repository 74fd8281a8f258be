"""Which uses of a short term mean its concept, judged by the contexts of the long form."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np

from sfda_spacy.terms.senses import CONTEXT

from .encoder import Encoder, Vectors, unit
from .phrases import Site, Use, spread
from .words import stem, words_of

_MOST_USES, _MOST_LONG_USES, _BACKGROUND = 120, 30, 200
_MARGIN, _NEAREST_WORDS = 50, 2
# How many contexts of the long form the concept's name counts for.
_PRIOR = 4
_FITS = 0.5
# A word marks another sense if this many uses stand beside it, and their mean fit is this low.
_FEWEST_USES, _MISFITS = 2, 0.35
_MOST_MARKERS = 12
# The share of all passages that may hold such a word.
_CHANCE = 0.02


class Sense(NamedTuple):
    """The words that mark another sense, the uses without them, and the share of those that fit."""

    unless: tuple[str, ...]
    uses: list[Use]
    share: float


class Senses:
    def __init__(self, site: Site, encoder: Encoder) -> None:
        self.site, self.encoder = site, encoder
        self._characters = sum(map(len, site.texts))

    def of(
        self, uses: Sequence[Use], name: str, long_uses: Sequence[Use], rivals: Sequence[str] = ()
    ) -> Sense:
        """`long_uses` are those of the concept's long `name`, and `rivals` name other senses."""
        sample = spread(uses, _MOST_USES)
        contexts = self._contexts(sample)
        fit = self._fit(contexts, name, spread(long_uses, _MOST_LONG_USES))
        for rival in rivals:
            fit = np.where(self._fit(contexts, rival, []) > fit, fit * _FITS * 0.9, fit)
        # A note seldom uses the same letters for two things.
        spelt_out = {use.note for use in long_uses}
        fit = np.where([use.note in spelt_out for use in sample], (fit + 1) / 2, fit)
        unless = self._markers(sample, fit, long_uses)
        is_kept = [self._beside(use).isdisjoint(unless) for use in sample]
        share = float(np.mean(fit[is_kept] >= _FITS)) if any(is_kept) else 0.0
        return Sense(unless, [use for use in uses if self._beside(use).isdisjoint(unless)], share)

    def _fit(self, contexts: Vectors, name: str, long_uses: Sequence[Use]) -> Vectors:
        """For each context, 0 if it is like any passage, and 1 if like those of the long form."""
        centre = self._background.mean(axis=0)
        profile = unit(self.encoder([name.lower()])[0] - centre)
        known = unit(self._contexts(long_uses) - centre) if long_uses else contexts[:0]
        total = _PRIOR * profile + known.sum(axis=0)
        # Each known context is compared with the others. A few say little, so the prior is a
        # passage that is more like the concept than most are.
        own = (unit(total - known) * known).sum()
        usual = unit(self._background - centre) @ unit(total)
        typical = (own + _PRIOR * np.quantile(usual, 0.95)) / (len(known) + _PRIOR)
        return np.clip(unit(contexts - centre) @ unit(total) / max(typical, 0.05), 0, 1)

    def _markers(
        self, uses: Sequence[Use], fit: Vectors, long_uses: Sequence[Use]
    ) -> tuple[str, ...]:
        """Words that stand beside uses that do not fit, and near no use that does."""
        beside = defaultdict(list)
        for number, use in enumerate(uses):
            for word in sorted(self._beside(use)):
                beside[word].append(number)
        # The matcher drops a match for a word anywhere near it, so that is where harm is counted.
        near_long = {word for use in long_uses for word in self._near(use)}
        near_fitting = Counter(
            word for use, x in zip(uses, fit, strict=True) if x >= _FITS for word in self._near(use)
        )
        markers: list[str] = []
        covered: set[int] = set()
        for word, numbers in sorted(beside.items(), key=lambda item: -len(item[1])):
            if (
                len(set(numbers) - covered) >= _FEWEST_USES
                and fit[numbers].mean() < _MISFITS
                and word not in near_long
                and self._is_rare(word, len(numbers))
                and near_fitting[word] * 3 <= len(numbers)
            ):
                markers.append(word)
                covered.update(numbers)
        return tuple(markers[:_MOST_MARKERS])

    def _is_rare(self, word: str, beside: int) -> bool:
        """A word like "normal" would stand near true uses by chance, in notes not yet seen."""
        lexicon, elsewhere = self.site.lexicon, self.site.counts[(word,)] - beside
        is_general = word in lexicon.qualifiers | lexicon.fillers or stem(word) in lexicon.qualities
        return not is_general and elsewhere * 2 * CONTEXT <= _CHANCE * self._characters

    def _beside(self, use: Use) -> set[str]:
        before, after = map(words_of, self.site.in_sentence(use, _MARGIN))
        return self._telling([*before[-_NEAREST_WORDS:], *after[:_NEAREST_WORDS]])

    def _near(self, use: Use) -> set[str]:
        return self._telling(words_of(" ".join(self.site.in_sentence(use, CONTEXT))))

    def _telling(self, words: Collection[str]) -> set[str]:
        lexicon = self.site.lexicon
        plain = (word for word in words if len(word) > 2 and word.isalpha())
        return {word for word in plain if word not in lexicon.links and word not in lexicon.breaks}

    def _contexts(self, uses: Sequence[Use]) -> Vectors:
        """The words around each use, without the use itself."""
        around = (" ".join(self.site.around(use, _MARGIN)) for use in uses)
        return self.encoder([" ".join(text.lower().split()) for text in around])

    @cached_property
    def _background(self) -> Vectors:
        random, lengths = Random(0), list(map(len, self.site.texts))
        notes = random.choices(range(len(lengths)), lengths, k=_BACKGROUND)
        places = ((note, random.randrange(lengths[note])) for note in notes)
        return self._contexts([Use(note, at, at) for note, at in places])
