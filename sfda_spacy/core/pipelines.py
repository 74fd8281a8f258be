"""Building the pipelines that jobs write."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import compile_infix_regex

from sfda_spacy.about import __version__

from .task import Labeller, Task

# Dates and doses hold several entities in what spaCy would keep as one token.
_TIME_INFIXES = [r"(?<=\d)[/:\-.](?=\d)", r"(?<=\d)(?=[^\W\d])", r"(?<=[^\W\d])(?=\d)"]


def build_pipeline(task: Task, labeller: Labeller, settings: Mapping[str, Any]) -> Language:
    """A new pipeline around a labeller. Its vocabulary has seen none of the user's words."""
    nlp = spacy.blank("en")
    if task.name == "time":
        infixes = [*(nlp.Defaults.infixes or ()), *_TIME_INFIXES]
        tokenizer: Any = nlp.tokenizer
        tokenizer.infix_finditer = compile_infix_regex(infixes).finditer
    factory = task.rules_factory if labeller.model is None else task.factory
    component: Any = nlp.add_pipe(factory, config=dict(settings))
    component.labeller = labeller
    nlp.meta.update(
        name=f"sfda_{task.name}",
        version="1.0.0",
        description=f"A {task.name} pipeline made by sfda_spacy.",
        requirements=[f"sfda_spacy>={__version__}"],
    )
    return nlp
