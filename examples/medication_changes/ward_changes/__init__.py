"""A task for sfda_spacy: was this medication started, stopped or continued?"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from spacy.language import Language

from sfda_spacy import Layer, Wording
from sfda_spacy.evaluation.stress import Example, Mark, StressTest
from sfda_spacy.tasks.kinds.attribute.task import AttributeTask
from sfda_spacy.tasks.kinds.factories import factory


class ChangeTask(AttributeTask):
    name = "changes"
    factory = "ward_changes"
    attribute = "change"
    # The first label is the one that is not worth reporting.
    choices = ("continued", "started", "stopped")
    layer = Layer(
        "spans",
        "sfda_mentions",
        "mention",
        attributes={"change": str},
        given=True,
        extensions={"change": "change", "score": "change_score"},
        hint='Give each span a "change".',
    )
    wording = Wording("mentions", "changed medication", "changed medications")


@factory(
    "ward_changes",
    {"rules": [], "threshold": 0.5, "checkpoint": {}},
    assigns=["span._.change", "span._.change_score"],
    requires=["doc.ents"],
)
def make_changes(
    nlp: Language, name: str, rules: list[str], threshold: float, checkpoint: dict[str, Any]
) -> Any:
    from .component import Changes

    return Changes(name, rules, threshold, checkpoint)


def orders() -> StressTest:
    """The user's own medications, in plain orders."""
    verbs = {"continued": "Continue", "started": "Start", "stopped": "Stop"}

    def make(examples: Sequence[Example], random: Random) -> Iterator[Example]:
        for example in examples:
            start, end, _ = example.marks[0]
            label, verb = random.choice(list(verbs.items()))
            order = f"{verb} {example.text[start:end]}"
            yield Example(f"{order} today.", (Mark(len(verb) + 1, len(order), label),))

    return StressTest("Plain orders", "competence", ["changes"], make)
