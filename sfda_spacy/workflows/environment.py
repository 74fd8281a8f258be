"""What a job needs before it starts: the user's code, and a device."""

from __future__ import annotations

import sys
import traceback
from pathlib import Path

from sfda_spacy.core.errors import Place, SfdaError


def prepare(gpu_id: int = -1, code: Path | None = None) -> None:
    """Import the file given as `--code`, and choose the device."""
    if code is not None:
        _import_code(Path(code))
    # Importing torch takes seconds, and until then no GPU can have been chosen.
    if gpu_id >= 0 or "torch" in sys.modules:
        from sfda_spacy.models.device import use_device

        use_device(gpu_id)


def _import_code(path: Path) -> None:
    from spacy.util import import_file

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
