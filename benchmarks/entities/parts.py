"""Each part gives one row of its table for one corpus."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, median
from time import process_time
from typing import Any

import spacy
import transformers

from sfda_spacy.adaptation.criteria.base import Panel
from sfda_spacy.adaptation.criteria.strategies import get_strategy
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.evaluation.scoring import score
from sfda_spacy.formats import read_records
from sfda_spacy.tasks.entities.head import fit_head
from sfda_spacy.workflows.query.choosing import choose

from .corpus import SOURCE, Corpus, Row
from .frozen import frozen_encoder

PLAIN = {"training.epochs": 6.0, "training.batch_size": 8, "training.min_steps": 0}
# As in the default recipe with labels.
DECODING = {"link_bonus": 0.0, "edge_cost": 2.0, "inside_weight": 0.5, "whole_addresses": 0.0}
QUERIED = 40
TIMED_SENTENCES = 30
_TURNS = 3


def unlabelled(corpus: Corpus) -> Row:
    with frozen_encoder(corpus.output / "states.pt"):
        source = corpus.run("source", lambda: corpus.adapt("run", "source-only"))["f1"]
        default = corpus.run("default", lambda: corpus.adapt("run"))["f1"]
    return {"Source model": source, "default": default, "Gain": default - source}


def query(corpus: Corpus) -> Row:
    def measure() -> Row:
        task = get_task("entities")
        source = task.open_model(SOURCE, ModelOptions())
        source.mixed_precision = True
        corpus.write("pool", corpus.half(False)[:150])
        pool, test = (
            list(read_records(path, labels=True, task=task.name))
            for path in (corpus.output / "pool.jsonl", corpus.test())
        )
        asked = [item for number, r in enumerate(pool) for item in task.instances(r, number)]
        panel = Panel.of(task.labeller(source, None))

        def f1(strategy: str, seed: int) -> float:
            shuffled = Random(seed).sample(asked, len(asked))
            chosen = choose(get_strategy(strategy), panel, shuffled, [], QUERIED)
            records = [pool[item.document or 0] for item in chosen]
            model, keys = task.fit_labels(source, records), {item.key for item in chosen}
            gold = [i for r in records for i in task.gold(r, model.labels) if i.key in keys]
            fit_head(model, gold, pull=0.001, steps=40)
            pipeline = task.labeller(model, None)
            pipeline.trust = DECODING
            return score(task.name, test, pipeline.label(test))["f1"]

        chosen = {name: f1(name, 0) for name in ("sfda.Coverage.v1", "sfda.WordCover.v1")}
        return {"Random": mean(f1("random", seed) for seed in range(3))} | chosen

    with frozen_encoder(corpus.output / "states.pt"):
        return corpus.once("query", measure)


def labelled(corpus: Corpus) -> Row:
    ours = corpus.run("labelled", lambda: corpus.adapt("run", labelled=corpus.labels()), False)
    return {"default": ours["f1"], "CPU minutes": ours["seconds"] / 60}


def plain(corpus: Corpus) -> Row:
    def fine_tuned() -> Path:
        from sfda_spacy.workflows.train import train

        checkpoint = corpus.output / "checkpoint"
        train(
            "entities", corpus.labels(), base=SOURCE, output=checkpoint, overrides=PLAIN, force=True
        )
        pipeline = corpus.adapt("run", "source-only", model=checkpoint)
        shutil.rmtree(checkpoint)
        return pipeline

    baseline, ours = corpus.run("plain", fine_tuned, False)["f1"], labelled(corpus)["default"]
    return {"Plain fine-tuning": baseline, "default": ours, "Gain": ours - baseline}


def peer(corpus: Corpus) -> Row:
    def measure() -> Row:
        texts = [row["text"] for row in corpus.half(True)[:TIMED_SENTENCES]]
        pipeline = transformers.pipeline(
            "token-classification", SOURCE, aggregation_strategy="first"
        )
        ours = spacy.load(corpus.adapt("run", "source-only"))
        shutil.rmtree(corpus.output / "run")
        runs = [_timed(partial(pipeline, batch_size=size), texts) for size in (1, 8)]
        speed, docs = _timed(ours.pipe, texts)
        same = sum(
            [(e["start"], e["end"], e["entity_group"]) for e in found]
            == [(s.start_char, s.end_char, s.label_) for s in doc.spans["sfda_entities"]]
            for found, doc in zip(runs[0][1], docs, strict=True)
        )
        return {"peer": max(run[0] for run in runs), "ours": speed, "same": same}

    result = corpus.once("peer", measure)
    return {
        "Sentences with the same entities": f"{result['same']} of {TIMED_SENTENCES}",
        "Times as fast": f"{result['ours'] / result['peer']:.1f}",
    }


def student(corpus: Corpus) -> Row:
    folder = corpus.output / "student"

    def distil() -> Row:
        from sfda_spacy.workflows.compress import compress

        with frozen_encoder(corpus.output / "states.pt"):
            teacher = corpus.adapt("run")
        compress(teacher, corpus.text(400), folder, method="student", force=True)
        shutil.rmtree(teacher.parent)
        return {"f1": corpus.score(folder, mapped=True)}

    def time() -> Row:
        texts = [row["text"] for row in corpus.half(True)]
        pipeline = transformers.pipeline(
            "token-classification", SOURCE, aggregation_strategy="first"
        )
        ours, ratios = spacy.load(folder), []
        for turn in range(_TURNS):
            some = texts[turn::_TURNS]
            few = some[: TIMED_SENTENCES // _TURNS]
            peer = max(_timed(partial(pipeline, batch_size=n), few)[0] for n in (1, 8))
            ratios.append(_timed(ours.pipe, some)[0] / peer)
        return {"ratios": ratios}

    f1, speeds = corpus.once("student", distil)["f1"], corpus.once("student-speed", time)
    scores = unlabelled(corpus)
    return {
        "Source F1": scores["Source model"],
        "Teacher F1": scores["default"],
        "Student F1": f1,
        "Times as fast": f"{median(speeds['ratios']):.0f}",
    }


def _timed(run: Callable[[list[str]], Any], texts: list[str]) -> tuple[float, list[Any]]:
    """Characters a CPU second after a warm-up, and the results."""
    list(run(texts[:2]))
    start, results = process_time(), list(run(texts))
    return sum(map(len, texts)) / (process_time() - start), results
