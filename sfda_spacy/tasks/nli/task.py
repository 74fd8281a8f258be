"""The nli task: does a premise entail a hypothesis, contradict it, or neither?"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Layer, Predictor
from sfda_spacy.core.task import Labeller, ModelOptions, Wording
from sfda_spacy.tasks.kinds.text_pair.task import TextPairTask

from .verdict import CONTRADICTION, ENTAILMENT, LABELS, NEUTRAL

if TYPE_CHECKING:
    from sfda_spacy.adaptation.run import Run
    from sfda_spacy.evaluation.scoring import Scorer
    from sfda_spacy.reporting.subject import Subject

# Two-way corpora and checkpoints have one name for all that is not entailment.
_NAMES = {
    **dict.fromkeys(["entailment", "entails", "entail", "entailed"], ENTAILMENT),
    **dict.fromkeys(["contradiction", "contradicts", "contradict", "contradictory"], CONTRADICTION),
    **dict.fromkeys(["neutral", "notentailment", "nonentailment", "notentailed"], NEUTRAL),
}
_PROBES = 60


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def _gold_label(name: str) -> str:
    # Corpora number the labels in different orders, so a number is not guessed at.
    if _squeezed(name) not in ("", *_NAMES):
        raise ValueError(f"the label is none of {', '.join(LABELS)}. Write it as a word.")
    return name


@registry.tasks.register("nli")
class Nli(TextPairTask):
    name = "nli"
    layer = Layer(
        "inference",
        "",
        "pair",
        {"label": str, "scores": dict, "reason": str},
        given=True,
        extensions={"label": "sfda_nli_label", "reason": "sfda_nli_reason"},
        hint='Give each pair a "label": entailment, neutral or contradiction.',
        texts=("premise", "hypothesis"),
        parsers={"label": _gold_label},
        aliases={"premise": ("sentence1",), "hypothesis": ("sentence2",), "label": ("gold_label",)},
    )
    wording = Wording("pairs", "entailment or contradiction", "entailments and contradictions")
    choices = LABELS
    checkpoint = "cross-encoder/nli-deberta-v3-xsmall"
    factory = "sfda_nli"
    rules_factory = "sfda_nli_reasoner"
    builtin_rules = ("sfda.nli.v1",)
    standalone_rules = True

    def choice(self, name: str) -> str | None:
        return _NAMES.get(_squeezed(name))

    def open_model(self, name: str, options: ModelOptions) -> Any:
        from sfda_spacy.models.checkpoint import open_classifier
        from sfda_spacy.models.transformer import Transformer

        from .labeller import add_contradiction

        checkpoint = open_classifier(name, self.head)
        names = [self.choice(label) for label in checkpoint.labels]
        if names in ([ENTAILMENT, NEUTRAL], [NEUTRAL, ENTAILMENT]):
            add_contradiction(checkpoint.module, names.index(NEUTRAL))
        return Transformer(checkpoint, self.layout(checkpoint, options))

    def load_rules(self, sources: Sequence[str]) -> Any:
        from sfda_spacy.quantities.lexicon import Lexicon

        return Lexicon.load(sources)

    def rules_from_data(self, data: dict[str, Any]) -> Any:
        from sfda_spacy.quantities.lexicon import Lexicon

        return Lexicon.from_data(data)

    def labeller(self, model: Predictor | None, rules: Any) -> Labeller:
        from .labeller import NliLabeller

        return NliLabeller(model, rules, self)

    def probes(self, run: Run, labels: Sequence[str]) -> list[Instance]:
        from .parts import probes

        return probes(run, _PROBES)

    def scorer(self) -> Scorer:
        from .evaluation import NliScorer

        return NliScorer(self)

    def subject(self) -> Subject:
        from .evaluation import NliSubject

        return NliSubject(self)
