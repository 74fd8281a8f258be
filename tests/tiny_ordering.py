"""Tiny notes whose events have an order that their words give away."""

import random
from itertools import combinations

# Each event's sentence, and its interval on the timeline.
EVENTS = {
    "fell": ("She {} at home.", (0, 1)),
    "stayed": ("She {} on the ward.", (2, 7)),
    "operated": ("We {} on her hip.", (3, 4)),
    "sedated": ("She was {} for it.", (3, 4)),
    "walked": ("She {} with a frame.", (5, 6)),
    "return": ("She will {} to the clinic.", (8, 9)),
}


def order_of(one, other):
    (start, end), (other_start, other_end) = EVENTS[one][1], EVENTS[other][1]
    if start == other_start:
        return "simultaneous"
    if end < other_start or other_end < start:
        return "before" if end < other_start else "after"
    return "includes" if start < other_start else "is_included"


def ordered_notes(count=40, seed=0):
    """JSONL objects with four gold events each, and the order of all their pairs."""
    rng = random.Random(seed)
    notes = []
    for number in range(count):
        words = rng.sample(list(EVENTS), 4)
        text = " ".join(EVENTS[word][0].format(word) for word in words)
        events = [
            {"start": text.index(word), "end": text.index(word) + len(word), "label": "EVENT"}
            for word in words
        ]
        relations = [
            {"head": head, "tail": tail, "label": order_of(words[head], words[tail])}
            for head, tail in combinations(range(len(words)), 2)
        ]
        notes.append({"id": f"n{number}", "text": text, "events": events, "relations": relations})
    return notes
