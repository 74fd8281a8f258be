"""Names for the rule sets that ship with the engines."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from sfda_spacy.core import registry

from .loading import load_rule_sets

_PACKAGE = Path(__file__).parents[1]
_FOLDERS = {
    "negation": _PACKAGE / "context/negation",
    "assertion": _PACKAGE / "context/assertion",
    "time": _PACKAGE / "temporal/lexicon",
    "nli": _PACKAGE / "quantities",
}


def _register(name: str, folder: Path) -> None:
    """Name `rules/` as `sfda.NAME.v1`, and `packs/PACK.yml` as `sfda.NAME.PACK.v1`."""
    packs = {f"{name}.{path.stem}": path for path in folder.glob("packs/*.yml")}
    for key, path in ({name: folder / "rules"} | packs).items():
        registry.rules.register(f"sfda.{key}.v1", func=lambda path=path: path)


for _name, _folder in _FOLDERS.items():
    _register(_name, _folder)


@registry.rules("sfda.negation.grammar.v1")
def _grammar() -> dict[str, Any]:
    """The built-in small words and verbs. Without them, a cue reaches across clauses."""
    files = [str(_FOLDERS["negation"] / "rules" / name) for name in ("grammar.yml", "verbs.yml")]
    return {name: words for _, data in load_rule_sets(files) for name, words in data.items()}
