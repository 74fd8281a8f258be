"""The words that are common enough to leave the site in a pipeline."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.records import Instance
from sfda_spacy.rules.induced.context import cut


def common_words(instances: Iterable[Instance], min_documents: int) -> set[str]:
    """Those in that many documents and as many distinct passages, as rows can repeat a sentence."""
    documents, passages = defaultdict(set), defaultdict(set)
    for text, document in {(item.context, item.document) for item in instances}:
        key = dedup_key(text)
        for word in set(cut(text)[0]):
            documents[word].add(key if document is None else document)
            passages[word].add(key)
    return {w for w in documents if min(len(documents[w]), len(passages[w])) >= min_documents}
