"""Building and loading spaCy pipelines, and finding our components in them."""

from __future__ import annotations

import errno
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from sfda_spacy.about import __version__

from .console import warn
from .errors import SfdaError
from .task import Labeller, Task, all_tasks
from .text import LONG_RUN

# `find` asks about pipelines without loading one, so spaCy and the registries are imported late.
if TYPE_CHECKING:
    from spacy.language import Language

# The key in a pipeline's meta for the codes of the languages that it reads. An empty list is any.
LANGUAGES = "sfda_languages"
# The key that marks a pipeline which was saved in spite of its verdict.
BROKEN = "sfda_broken"
# The flags that a pipeline never set in the text that it was adapted to.
UNLEARNT = "sfda_unlearnt_flags"
# Inside a memory zone the tokenizer caches nothing, so the commonest words are let in first.
KEPT_STRINGS = 50_000


@runtime_checkable
class Customising(Protocol):
    """A task that changes a blank pipeline before its component is added."""

    def customise(self, nlp: Language) -> None: ...


def build_pipeline(task: Task, labeller: Labeller, settings: Mapping[str, Any]) -> Language:
    """A new pipeline around a labeller. Its vocabulary has seen none of the user's words."""
    import spacy

    nlp = spacy.blank("en")
    _bound_tokenizer(nlp)
    if isinstance(task, Customising):
        task.customise(nlp)
    factory = task.rules_factory if labeller.model is None else task.factory
    # A disabled twin lets `add_pipe(task.factory, source=...)` find the rules under that name too.
    for name in dict.fromkeys([factory, task.factory]):
        component: Any = nlp.add_pipe(factory, name, config=dict(settings))
        component.labeller = labeller
        if name != factory:
            nlp.disable_pipe(name)
    nlp.meta.update(
        name=f"sfda_{task.name}",
        version="1.0.0",
        description=f"A {task.name} pipeline made by sfda_spacy.",
        requirements=[f"sfda_spacy>={__version__}"],
    )
    return nlp


def task_of(component: object) -> Task | None:
    task = getattr(component, "task", None)
    return task if isinstance(task, Task) else None


def components_of(nlp: Language) -> dict[str, Any]:
    """The pipeline's last component for each task that it has one for, by the task's name."""
    return {task.name: pipe for _, pipe in nlp.pipeline if (task := task_of(pipe))}


def tasks_of(nlp: Language, name: object = "The pipeline", *, or_layer: bool = False) -> list[Task]:
    """Refuses a pipeline that does no task, or with `or_layer` one that writes nothing at all."""
    tasks = [component.task for component in components_of(nlp).values()]
    if tasks or (or_layer and any(hasattr(pipe, "collect") for _, pipe in nlp.pipeline)):
        return tasks
    known = dict.fromkeys(
        f for task in all_tasks() for f in (task.factory, task.rules_factory) if f
    )
    raise SfdaError(
        f"{name} has none of these components: {', '.join(known)}. "
        'Pass the "model" folder that `sfda adapt` wrote.'
    )


def is_builtin(name: str | Path) -> bool:
    """Whether this names a registered pipeline, such as "clinical", and no saved one."""
    from . import registry

    return not (Path(name) / "config.cfg").is_file() and str(name) in registry.pipelines


def pipeline_files(name_or_path: str | Path) -> list[Path]:
    """What a job's output depends on, and must not overwrite."""
    return [] if is_builtin(name_or_path) else [pipeline_folder(name_or_path)]


def pipeline_folder(name_or_path: str | Path) -> Path:
    """The folder that holds a pipeline's files, be it saved or installed."""
    name = str(name_or_path)
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    from spacy.util import is_package

    spec = find_spec(name) if name.isidentifier() and is_package(name) else None
    if spec is None or spec.origin is None or not Path(spec.origin).with_name("meta.json").exists():
        raise SfdaError(f"{name}: {_why_not_a_pipeline(Path(name))}")
    return Path(spec.origin).parent


def load_pipeline(name_or_path: str | Path) -> Language:
    """Load a pipeline from its folder, or by the name of a package or a built-in pipeline."""
    import spacy

    from . import registry

    name = str(name_or_path)
    if is_builtin(name):
        return _bound_tokenizer(registry.pipelines.get(name)())
    folder = pipeline_folder(name)
    try:
        nlp = spacy.load(folder if folder == Path(name) else name)
    except SfdaError as error:
        raise SfdaError(str(error) if name in str(error) else f"{name}: {error}") from None
    except MemoryError:
        raise
    except Exception as error:
        lines = str(error).strip().splitlines() or [type(error).__name__]
        cause = lines[0].split(". ")[0].rstrip(".")
        if getattr(error, "errno", None) == errno.EACCES:
            remedy = "Change the permissions."
        elif "[E002]" in cause or "[E893]" in cause:
            remedy = "Install the package that provides it, or pass its Python file as --code."
        else:
            remedy = "If the folder is damaged, copy or make it again."
        raise SfdaError(f"{name}: the pipeline cannot be loaded: {cause}. {remedy}") from None
    if nlp._meta.get(BROKEN):
        warn(f"{name}: `sfda adapt` found this pipeline broken. Do not rely on its answers.")
    return _bound_tokenizer(nlp)


def bounded_vocab(nlp: Language) -> AbstractContextManager[Any]:
    """A block that leaves a large vocabulary no larger. No Doc made in it may outlive it."""
    return nlp.memory_zone() if len(nlp.vocab.strings) > KEPT_STRINGS else nullcontext()


@contextmanager
def without_transformers(name_or_path: str | Path) -> Iterator[None]:
    """A block in which a pipeline of our own components loads seconds sooner.

    spaCy imports every installed factory for each pipeline, and spacy-transformers' brings all
    of transformers. A model that needs that imports it itself.
    """
    from importlib.metadata import entry_points

    import spacy

    factories = spacy.util.registry._entry_point_factories
    if is_builtin(str(name_or_path)) or _has_only_our_factories(Path(name_or_path)):
        for point in entry_points(group="spacy_factories"):
            if not point.module.startswith("spacy_transformers"):
                point.load()
        factories.entry_points = False
    try:
        yield
    finally:
        factories.entry_points = True


def _has_only_our_factories(folder: Path) -> bool:
    try:
        config = (folder / "config.cfg").read_bytes()
    except OSError:
        return False
    return not re.search(rb'^factory = "(?!sfda_)', config, re.MULTILINE)


def _bound_tokenizer(nlp: Language) -> Language:
    if getattr(nlp.tokenizer, "token_match", False) is None:
        nlp.tokenizer.token_match = LONG_RUN.match  # type: ignore[union-attr]
    return nlp


def _why_not_a_pipeline(path: Path) -> str:
    if (path / "model" / "config.cfg").is_file():
        return f"this is a run's folder. Pass the pipeline inside it, {path / 'model'}."
    if (path / "config.json").is_file():
        return (
            "this is a Hugging Face checkpoint, not a spaCy pipeline. Make a pipeline from it "
            f"with `sfda adapt --model {path}`; `--recipe source-only` trains nothing."
        )
    problem = "not a spaCy pipeline" if path.exists() else "no such folder or installed pipeline"
    return (
        f'{problem}. Pass a folder with a config.cfg, such as the "model" that `sfda adapt` wrote.'
    )


load = load_pipeline
