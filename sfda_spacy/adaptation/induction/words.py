"""From a tagger's answers to a list of words that a person can read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.models import bio
from sfda_spacy.rules.induced.context import cut
from sfda_spacy.rules.induced.schema import WordEntry, WordFile
from sfda_spacy.rules.induced.words import InducedWords, by_word

from .selection import phrases

_SMALLEST_SHARE = 0.2


def induce_words(
    instances: Sequence[Instance], models: Sequence[Predictor], allowed: Collection[str]
) -> InducedWords:
    """From the answers of `models`. An instance's own target overrules them."""
    labels = models[0].labels
    sums: dict[str, Any] = defaultdict(float)
    counts: Counter[str] = Counter()
    for model in models:
        for instance, answer in zip(instances, model.predict(instances), strict=True):
            words, scores = by_word(instance.context, answer)
            if instance.target is not None:
                scores = bio.align(instance.target, scores.units, labels)
            for word, probs, counted in zip(words, scores.probs, scores.mask, strict=True):
                if counted and word in allowed and word.isalpha():
                    sums[word] += probs
                    counts[word] += 1
    entries = []
    for word in sorted(counts):
        shares = sums[word] / counts[word]
        shares[labels.index(bio.OUTSIDE)] = 0
        if shares.max() >= _SMALLEST_SHARE:
            share = min(0.99, round(float(shares.max()), 2))
            entries.append(WordEntry(word=word, label=labels[shares.argmax()], share=share))
    return InducedWords(labels, WordFile(words=sorted(entries, key=lambda entry: entry.label)))


def common_words(instances: Iterable[Instance], min_documents: int) -> set[str]:
    """The tokens and phrases of that many documents and passages, as rows can repeat a sentence."""
    documents, passages = defaultdict(set), defaultdict(set)
    for text, document in {(item.context, item.document) for item in instances}:
        key = dedup_key(text)
        for word in {phrase for _, _, phrase in phrases(cut(text)[0])}:
            documents[word].add(key if document is None else document)
            passages[word].add(key)
    return {w for w in documents if min(len(documents[w]), len(passages[w])) >= min_documents}
