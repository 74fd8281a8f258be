"""What tasks share whose model is a Hugging Face classifier."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sfda_spacy.core.task import ModelOptions, Task

if TYPE_CHECKING:
    from sfda_spacy.adaptation.compression.distillation import Distillation
    from sfda_spacy.adaptation.training.source import SourceTraining


class ClassifierTask(Task):
    def open_model(self, name: str, options: ModelOptions) -> Any:
        from sfda_spacy.models.checkpoint import open_classifier
        from sfda_spacy.models.transformer import Transformer

        checkpoint = open_classifier(name, self.head)
        return Transformer(checkpoint, self.layout(checkpoint, options))

    def source_training(self) -> SourceTraining:
        from sfda_spacy.adaptation.training.source import SourceTraining

        return SourceTraining(self)

    def distillation(self) -> Distillation:
        from sfda_spacy.adaptation.compression.distillation import Distillation

        return Distillation()
