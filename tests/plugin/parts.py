"""Someone else's file, which adds cue rules and a Feed by --code."""

from dataclasses import replace

from sfda_spacy import Feed, registry


@registry.rules("file.cues.v1")
def cues() -> dict:
    return {"version": 1, "before": ["innocent of"]}


@registry.feeds("file.First.v1")
def first(feed: Feed, size: int) -> Feed:
    return lambda model, run: [replace(item, origin="file") for item in feed(model, run)[:size]]
