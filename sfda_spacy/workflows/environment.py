"""What a job needs before it starts: the user's code, a device and a pipeline."""

from __future__ import annotations

import errno
import traceback
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import import_file, is_package

from sfda_spacy.core.errors import Place, SfdaError

# Inside a memory zone the tokenizer caches nothing, so the commonest words are let in first.
KEPT_STRINGS = 50_000


def prepare(gpu_id: int = -1, code: Path | None = None) -> None:
    """Import the file given as `--code`, and choose the device."""
    from sfda_spacy.models.device import use_device

    if code is not None:
        _import_code(Path(code))
    use_device(gpu_id)


def pipeline_folder(name_or_path: str | Path) -> Path:
    """The folder that holds a pipeline's files, be it saved or installed."""
    name = str(name_or_path)
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    spec = find_spec(name) if name.isidentifier() and is_package(name) else None
    if spec is None or spec.origin is None or not Path(spec.origin).with_name("meta.json").exists():
        raise SfdaError(f"{name}: {_why_not_a_pipeline(Path(name))}")
    return Path(spec.origin).parent


def load_pipeline(name_or_path: str | Path) -> Language:
    """Load a pipeline from its folder or by its package name."""
    name = str(name_or_path)
    folder = pipeline_folder(name)
    try:
        return spacy.load(folder if folder == Path(name) else name)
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


def bounded_vocab(nlp: Language) -> AbstractContextManager[Any]:
    """A block that leaves a large vocabulary no larger. No Doc made in it may outlive it."""
    return nlp.memory_zone() if len(nlp.vocab.strings) > KEPT_STRINGS else nullcontext()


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


def _import_code(path: Path) -> None:
    if not path.is_file() or path.suffix != ".py":
        raise SfdaError(f"{path}: no such Python file. Pass a .py file as --code.")
    try:
        import_file("python_code", path)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename).name == path.name]
        place = Place(str(path), lines[-1] if lines else getattr(error, "lineno", None))
        raise SfdaError(
            f"{place}: {type(error).__name__}: {error}. Correct the file given as --code."
        ) from None
