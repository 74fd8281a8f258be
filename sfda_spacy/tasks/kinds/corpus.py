"""spaCy's `Example`s: made from labelled records, and scored as `sfda evaluate` would."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from sfda_spacy.core.docs import bare_record, doc_of
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.task import declared_layers
from sfda_spacy.evaluation import scoring
from sfda_spacy.formats import read_records


def read_examples(path: Path | None, task: str, nlp: Language) -> Iterator[Example]:
    if path is None:
        raise SfdaError("sfda.Corpus.v1 has no path. Pass --paths.train and --paths.dev.")
    if (component := components_of(nlp).get(task)) is None:
        raise SfdaError(f"sfda.Corpus.v1 reads {task} labels, but the pipeline does not do {task}.")
    layers = declared_layers()
    for record in read_records(path, labels=True, task=task):
        reference = doc_of(nlp, record, layers)
        component.set_annotations([reference], [record])
        yield Example(doc_of(nlp, component.task.without_labels(record), layers), reference)


def score_examples(examples: Iterable[Example], component: Any) -> dict[str, Any]:
    task, examples = component.task, list(examples)
    gold = [component.collect(item.reference, bare_record(item.reference)) for item in examples]
    if task.layer.given or task.layer.links:
        # `spacy evaluate` starts from bare text, so the gold spans are asked about here.
        predicted = component.label([task.without_labels(record) for record in gold])
    else:
        predicted = [component.collect(e.predicted, bare_record(e.predicted)) for e in examples]
    labelled = any(map(task.scorer().is_labelled, gold))
    found = scoring.score(task.name, gold, predicted)
    return {
        f"{component.factory_name}_{metric[0]}": found[metric] if labelled else None
        for metric in scoring.METRICS
    }
