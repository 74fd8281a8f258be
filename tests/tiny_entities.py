"""A tiny corpus of named entities."""

import random
import re

NAMES = {
    "PER": ["Ann Lee", "Tom Reed", "Mira", "Joe Park"],
    "LOC": ["Leeds", "New Bern", "Oslo"],
}
FRAMES = ["{PER} walked in {LOC} with {}.", "There is {} in {LOC} today.", "{PER} reports {}."]
WORDS = ["fever", "cough", "rash", "nausea", "edema"]


def entity_notes(count=90, seed=0, types=None):
    """JSONL objects with gold entities. `types` renames PER and LOC, and can name "" (the rest)."""
    rng, notes = random.Random(seed), []
    types = types or {"PER": "PER", "LOC": "LOC"}
    for number in range(count):
        text, *rest = re.split(r"\{(\w*)\}", rng.choice(FRAMES))
        entities = []
        for slot, after in zip(rest[::2], rest[1::2], strict=True):
            name = rng.choice(NAMES.get(slot, WORDS))
            if slot in types:
                span = {"start": len(text), "end": len(text + name), "label": types[slot]}
                entities.append(span)
            text += name + after
        notes.append({"id": f"n{number}", "text": text, "entities": entities})
    return notes
