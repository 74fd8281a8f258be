"""How answers are compared with gold labels that follow another scheme."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sfda_spacy.core.errors import SfdaError, suggest

_FORM = 'Write {"person": "PER", "protein": null}, with null for a type that is not scored.'


@dataclass(frozen=True)
class Comparison:
    """`label_map` renames types, and None leaves one out. `coarse` compares spans alone."""

    label_map: Mapping[str, str | None] | None = None
    coarse: bool = False


def read_label_map(path: str | Path, corpus: str) -> dict[str, str | None]:
    """A JSON object of types. A file can also hold one such object for each corpus, by its name."""
    try:
        data = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise SfdaError(f"{path}: cannot read this label map ({error.strerror}).") from None
    except ValueError as error:
        raise SfdaError(f"{path}: not valid JSON ({error}). {_FORM}") from None
    if isinstance(data, dict) and data and all(isinstance(part, dict) for part in data.values()):
        if corpus not in data:
            raise SfdaError(f'{path}: has no map for "{corpus}". {suggest(corpus, data)}')
        data = data[corpus]
    targets = list(data.values()) if isinstance(data, dict) else []
    if not any(targets) or not all(isinstance(target, str | None) for target in targets):
        raise SfdaError(f"{path}: this is no label map. {_FORM}")
    return {name: target or None for name, target in data.items()}
