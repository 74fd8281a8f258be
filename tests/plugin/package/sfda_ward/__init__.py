"""Someone else's package, which adds cue rules and a Feed by entry point."""

from dataclasses import replace
from pathlib import Path

from sfda_spacy import Feed


def cues() -> Path:
    return Path(__file__).with_name("cues.yml")


def shortest(feed: Feed, size: int) -> Feed:
    def choose(model, run):
        instances = sorted(feed(model, run), key=lambda instance: len(instance.context))
        return [replace(instance, origin="ward") for instance in instances[:size]]

    return choose
