"""The source profile, a summary of the training data that may travel with a checkpoint.

It also splits scores by whether the source data had the words of a mention.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt, PositiveInt, ValidationError

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.text import plain
from sfda_spacy.storage import check_version

from .scoring import Outcome, summary

# Letters and digits apart, because a time entity can be the "2019" of "May2019".
_WORD = re.compile(r"[^\W\d_]+|\d+")


def words(text: str) -> list[str]:
    return _WORD.findall(plain(text).casefold())


def known_words(path: str | Path) -> set[str] | None:
    """The words of the profile that `path` is or holds. None if `path` may be data instead."""
    profile = find_profile(path)
    if profile and not profile.words:
        raise SfdaError(f"{path}: the profile lists no words. Pass the source data instead.")
    return None if profile is None else set(profile.words)


def by_vocabulary(
    task: str, records: Sequence[Record], items: Sequence[Outcome], known: Set[str]
) -> dict[str, dict[str, Any]]:
    """A span is out of the vocabulary if any of its words is (Naik 2022, section 2.7.1)."""
    sides: dict[str, list[Outcome]] = {"in": [], "out": []}
    for item in items:
        text, span = records[item.record].text, item.span
        pieces = span.fragments or [(span.start, span.end)]
        inside = all(word in known for start, end in pieces for word in words(text[start:end]))
        sides["in" if inside else "out"].append(item)
    return {name: summary(task, side) | {"items": len(side)} for name, side in sides.items()}


FILE = "sfda_profile.json"
_VERSION_KEY = "sfda_profile"
_OPENING = re.compile(rb'\s*\{\s*"%s"' % _VERSION_KEY.encode())
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_REMEDY = "Copy it again, or make it with `sfda train --profile`."


class Embedding(BaseModel):
    """The `mean` of so many unit-length embeddings, from the weights with that digest.

    A profile that names no `layer` has the last one's.
    """

    instances: PositiveInt
    weights: str
    layer: PositiveInt | Literal[-1] = -1
    mean: Annotated[list[FiniteFloat], Field(min_length=1)]


class Profile(BaseModel):
    """`words` counts those in `min_documents` or more, and `other_words` all other content words.

    `label_rates` are per `rates_per`: a mention, a word or a link.
    """

    task: str
    documents: NonNegativeInt
    min_documents: PositiveInt
    rates_per: str
    label_rates: dict[str, FiniteFloat]
    other_words: NonNegativeInt
    words: dict[str, PositiveInt]
    embedding: Embedding | None

    def to_disk(self, folder: Path) -> None:
        fields = {_VERSION_KEY: FORMAT_VERSIONS["profile"], **self.model_dump()}
        text = json.dumps(fields, indent=1, ensure_ascii=False)
        (folder / FILE).write_text(text + "\n", encoding="utf-8")


def find_profile(path: str | Path) -> Profile | None:
    """The profile that `path` is or holds. None if `path` may be data instead."""
    path = Path(path)
    try:
        file = _file_at(path)
        fields = file and json.loads(file.read_bytes())
    except OSError as error:
        raise SfdaError(f"{path}: cannot be read ({error.strerror}).") from None
    except (ValueError, RecursionError):
        raise SfdaError(f"{path}: the profile is not valid JSON. {_REMEDY}") from None
    if file is None:
        return None
    check_version("profile", fields.get(_VERSION_KEY) if isinstance(fields, dict) else None, file)
    try:
        return Profile.model_validate(fields)
    except ValidationError as error:
        name = error.errors()[0]["loc"][0]
        raise SfdaError(f'{file}: the profile\'s "{name}" is damaged. {_REMEDY}') from None


def is_checkpoint(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any((folder / n).is_file() for n in _WEIGHTS)


def _file_at(path: Path) -> Path | None:
    if path.is_file():
        with path.open("rb") as file:
            return path if path.name == FILE or _OPENING.match(file.read(100)) else None
    if (path / FILE).is_file():
        return path / FILE
    if is_checkpoint(path):
        raise SfdaError(
            f"{path}: this checkpoint has no source profile. Its makers can save one with "
            "`sfda train --profile`. Otherwise, pass the source data."
        )
    if any((folder / "config.cfg").is_file() for folder in (path, path / "model")):
        raise SfdaError(
            f"{path}: a pipeline holds no source profile. Pass the checkpoint that "
            "`sfda train --profile` wrote, or the source data."
        )
    return None
