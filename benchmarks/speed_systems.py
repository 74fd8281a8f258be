"""The systems of the speed benchmark. Each goes from rows of text to the findings of each row.

Imports stay inside the functions, because the peers run where this package is not installed.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from speed_inputs import NEGATED, Row, marked

Findings = list[set[tuple[int, int, str]]]
System = Callable[[Sequence[Row]], Findings]


def load(system: str, task: str, path: str) -> System:
    if system == "transformers":
        return TransformersPipeline(task, Path(path))
    import spacy

    if system == "sfda":
        return _ours(spacy.load(path))
    if system == "medspacy":
        import medspacy
        from loguru import logger

        logger.disable("PyRuSH")  # It logs every token, which is not what is being timed.
        return _peer(medspacy.load(medspacy_disable=["medspacy_target_matcher"]), "is_negated")
    nlp = spacy.blank("en")
    if system == "negspacy":
        import negspacy.negation  # noqa: F401

        nlp.add_pipe("sentencizer")
        nlp.add_pipe("negex")
        return _peer(nlp, "negex")
    nlp.add_pipe({"negation": "sfda_negation_cues", "time": "sfda_time_lexicon"}[task])
    return _peer(nlp, "is_negated") if system == "rules-on-docs" else _ours(nlp)


def record_of(row: Row) -> Any:
    from sfda_spacy.core.records import Annotation, Record

    return Record(row["text"], spans=tuple(Annotation(**span) for span in row["spans"]))


class TransformersPipeline:
    """`transformers.pipeline` on the same weights, and on the passages that ours reads."""

    def __init__(self, task: str, checkpoint: Path) -> None:
        from transformers import pipeline

        from sfda_spacy.tasks import get_task

        self.task, self.batch_size = get_task(task), 1
        layout = json.loads((checkpoint / "layout.json").read_text())
        if task == "negation":
            self.pipe = pipeline("text-classification", str(checkpoint), device="cpu")
            self.negated = self.pipe.model.config.id2label[layout["columns"][1]]
        else:
            self.pipe = pipeline(
                "token-classification", str(checkpoint), device="cpu", aggregation_strategy="simple"
            )
        self.pipe.tokenizer.model_max_length = layout["max_length"]

    def __call__(self, rows: Sequence[Row]) -> Findings:
        asked = [i for n, row in enumerate(rows) for i in self.task.instances(record_of(row), n)]
        found: Findings = [set() for _ in rows]
        if self.task.name == "negation":
            texts = [marked(item.context, *item.focus[0]) for item in asked]
            answers = self.pipe(texts, batch_size=self.batch_size, truncation=True)
            for item, answer in zip(asked, answers, strict=True):
                if answer["label"] == self.negated:
                    start, end = item.focus[0]
                    found[item.document].add((item.offset + start, item.offset + end, NEGATED))
        else:
            answers = self.pipe([item.context for item in asked], batch_size=self.batch_size)
            for item, entities in zip(asked, answers, strict=True):
                found[item.document] |= {
                    (item.offset + one["start"], item.offset + one["end"], one["entity_group"])
                    for one in entities
                }
        return found


def _ours(nlp: Any) -> System:
    from sfda_spacy.api import annotate_records

    return lambda rows: [
        {(span.start, span.end, NEGATED) for span in record.spans or () if span.negated}
        | {(time.start, time.end, time.label) for time in record.times or ()}
        for record in annotate_records(nlp, map(record_of, rows))
    ]


def _peer(nlp: Any, extension: str) -> System:
    from spacy.util import filter_spans

    def prepared(row: Row) -> tuple[Any, Any]:
        doc = nlp.make_doc(row["text"])
        places = [(span["start"], span["end"]) for span in row["spans"]]
        spans = [doc.char_span(*place, "PROBLEM", alignment_mode="expand") for place in places]
        doc.ents = filter_spans(spans)
        return doc, zip(places, spans, strict=True)

    return lambda rows: [
        {(*place, NEGATED) for place, span in mentions if span._.get(extension)}
        for _, mentions in nlp.pipe(map(prepared, rows), as_tuples=True)
    ]
