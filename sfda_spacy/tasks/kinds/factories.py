"""Declaring factories, with their scorer and corpus reader.

Every `spacy.blank` imports this module, so it imports the rest on demand.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

Make = Callable[..., Any]
Scorer = Callable[..., dict[str, Any]]


def factory(
    name: str,
    config: dict[str, Any],
    *,
    assigns: Sequence[str],
    requires: Sequence[str] = (),
    scorer: str = "sfda.scorer.v1",
) -> Callable[[Make], Make]:
    """Like `Language.factory`, and adds a `scorer` setting whose keys start with `name`."""

    def register(make: Make) -> Make:
        @wraps(make)
        def make_scored(
            nlp: Language, *args: Any, scorer: Scorer | None = None, **settings: Any
        ) -> Any:
            component = make(nlp, *args, **settings)
            component.factory_name, component.scorer = name, scorer
            task = getattr(component, "task", None)
            if task and not nlp.component_names and nlp.meta["name"] == f"sfda_{task.name}":
                component.on_load = partial(_add_twin, nlp, name, task.factory)
            return component

        added = Parameter("scorer", Parameter.KEYWORD_ONLY, default=None, annotation=Scorer | None)
        own = signature(make, eval_str=True).parameters.values()
        make_scored.__signature__ = signature(make).replace(parameters=[*own, added])  # type: ignore[attr-defined]
        del make_scored.__wrapped__
        return Language.factory(
            name,
            default_config=config | {"scorer": {"@scorers": scorer}},
            assigns=assigns,
            requires=requires,
            default_score_weights={f"{name}_f": 1.0, f"{name}_p": 0.0, f"{name}_r": 0.0},
            func=make_scored,
        )

    return register


def _add_twin(nlp: Language, name: str, twin: str, folder: Path) -> None:
    """Give a rules-only pipeline of release 0.1 the disabled twin that `build_pipeline` adds."""
    if nlp.component_names == [name] != [twin]:
        settings = {k: v for k, v in nlp.get_pipe_config(name).items() if k != "factory"}
        component: Any = nlp.add_pipe(name, twin, config=settings)
        component.from_disk(folder)
        nlp.disable_pipe(twin)


@registry.scorers("sfda.scorer.v1")
def make_scorer() -> Scorer:
    return _score


@registry.readers("sfda.Corpus.v1")
def make_corpus(path: Path | None, task: str) -> Callable[[Language], Iterator[Example]]:
    """Labelled data in any format that `sfda evaluate` reads."""
    from .component import read_examples

    return partial(read_examples, path, task)


def _score(examples: Iterable[Example], *, component: Any) -> dict[str, Any]:
    from .component import score_examples

    return score_examples(examples, component)
