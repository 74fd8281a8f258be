"""The scale file: overrides that shrink the leaderboard's runs and leave the configs alone."""

from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from sfda_spacy import SfdaError
from sfda_spacy.core.errors import suggest

from .pairs import TASKS

Overrides = dict[str, Any]


class Scale(BaseModel):
    """`recipes` is keyed by NAME or TASK/NAME, and `max_scored` by task."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    all: Overrides = {}
    tasks: dict[str, Overrides] = {}
    recipes: dict[str, Overrides] = {}
    max_scored: PositiveInt | dict[str, PositiveInt] | None = None

    def overrides(self, task: str, recipe: str) -> Overrides:
        """The more specific entry wins."""
        own = self.recipes.get(recipe, {}) | self.recipes.get(f"{task}/{recipe}", {})
        return self.all | self.tasks.get(task, {}) | own

    def most_scored(self, task: str) -> int | None:
        return self.max_scored.get(task) if isinstance(self.max_scored, dict) else self.max_scored


def read_scale(path: str, recipes: set[str]) -> Scale:
    """`recipes` holds each NAME and TASK/NAME that the file may mention."""
    if not path:
        return Scale()
    try:
        content = yaml.safe_load(Path(path).read_text(encoding="utf-8")) or {}
        if isinstance(content, dict):
            content = {key: value for key, value in content.items() if value is not None}
        scale = Scale.model_validate(content)
    except OSError as error:
        raise SfdaError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise SfdaError(f"{path}: not valid YAML. {' '.join(str(error).split())}") from None
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][:2])) or "the file"
        raise SfdaError(
            f"{path}: {key}: {first['msg'].lower()}. "
            f"A scale file has the keys {', '.join(Scale.model_fields)}."
        ) from None
    capped = scale.max_scored if isinstance(scale.max_scored, dict) else {}
    for kind, names, known in (
        ("task", [*scale.tasks, *capped], set(TASKS)),
        ("recipe", scale.recipes, recipes),
    ):
        for name in names:
            if name not in known:
                raise SfdaError(f'{path}: there is no {kind} "{name}". {suggest(name, known)}')
    return scale
