"""A tiny corpus of events."""

import random
import re

SUBJECTS = ["She", "He", "The patient"]
SYMPTOMS = ["fever", "cough", "rash", "nausea", "edema", "headache"]
SENTENCES = [
    "{who} [reports] [{what}] at night.",
    "{who} [denies] [{what}] today.",
    "{who} [walked] and the [{what}] [began].",
    "There is no [{what}] today.",
    "{who} is in the ward.",
]


def event_notes(count=60, seed=0):
    """JSONL objects with gold events."""
    rng = random.Random(seed)
    notes = []
    for number in range(count):
        text = " ".join(
            sentence.format(who=rng.choice(SUBJECTS), what=rng.choice(SYMPTOMS))
            for sentence in rng.sample(SENTENCES, 2)
        )
        events = []
        while match := re.search(r"\[(\w+)\]", text):
            events.append({"start": match.start(), "end": match.end() - 2, "label": "EVENT"})
            text = text[: match.start()] + match[1] + text[match.end() :]
        notes.append({"id": f"e{number}", "text": text, "events": events})
    return notes
