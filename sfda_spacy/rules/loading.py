"""Find and read rule sets by registered name or from YAML files, and name the built-in ones."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from sfda_spacy.core import registry
from sfda_spacy.core.errors import Place, SfdaError, suggest

RuleSet = tuple[str, dict[str, Any]]


# libyaml is ten times as quick, but words its errors badly, so it reads only the built-in files.
_PACKAGE = Path(__file__).parents[1]
_QUICK_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def load_rule_sets(sources: Sequence[str]) -> list[RuleSet]:
    """Read each source, in order, as (name for errors, data).

    A source is a YAML file, or a name in `registry.rules`. A registered function returns the data,
    the path of a file, or the path of a folder, which gives one rule set for each `*.yml` in it.
    Every scalar in a file is read as a string, so `no` stays a word.
    """
    if isinstance(sources, str):
        raise SfdaError(f'Rule sources must be a list. Write ["{sources}"].')
    return [rule_set for source in sources for rule_set in _load(str(source))]


def place_of(name: str, *keys: str | int) -> Place:
    """Where the entry at these keys and list indexes stands in the rule set `name`."""
    try:
        node = yaml.compose(_text(Path(name)), _Loader)
    except (SfdaError, yaml.YAMLError):
        return Place(name)
    line = None
    for key in keys:
        if isinstance(node, yaml.MappingNode):
            found = [pair for pair in node.value if pair[0].value == key]
        elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
            found = [(item, item) for item in node.value[key : key + 1]]
        else:
            found = []
        if not found:
            break
        line, node = found[0][0].start_mark.line + 1, found[0][1]
    return Place(name, line)


class _Loader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # YAML would keep only the last of two equal keys, and so drop rules without a word.
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f'the key "{key.value}" appears twice', problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _load(source: str) -> list[RuleSet]:
    if source not in registry.rules:
        if not Path(source).suffix.lower().endswith(("yml", "yaml")) and not Path(source).is_file():
            raise SfdaError(
                f'"{source}" is neither a rule file nor a registered rule set. '
                + suggest(source, registry.rules.get_all())
            )
        return [_read(Path(source))]
    found = registry.rules.get(source)()
    if isinstance(found, dict):
        return [(source, found)]
    if not isinstance(found, Path):
        raise SfdaError(
            f'The rule set "{source}" gave a {type(found).__name__}. Return a dict or a Path.'
        )
    return [_read(path) for path in (sorted(found.glob("*.yml")) if found.is_dir() else [found])]


def _read(path: Path) -> RuleSet:
    text = _text(path)
    try:
        data = yaml.load(text, _QUICK_LOADER if path.is_relative_to(_PACKAGE) else _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = Place(str(path), mark.line + 1 if mark else None)
        raise SfdaError(
            f"{place}: not valid YAML: {error.problem}. "
            "Check the indentation, and put phrases with punctuation in quotes."
        ) from None
    except yaml.reader.ReaderError as error:
        place = Place(str(path), text.count("\n", 0, error.position) + 1)
        raise SfdaError(f"{place}: holds a control character. Remove it.") from None
    except RecursionError:
        raise SfdaError(f"{path}: nested too deeply to be a rule file.") from None
    if not isinstance(data, dict):
        raise SfdaError(
            f"{Place(str(path), 1)}: holds no sections. "
            'A rule file is made of lines like "section:", each followed by its entries.'
        )
    return str(path), data


def _text(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise SfdaError(
            f"{path}: cannot read this rule file ({error.strerror}). Check the path."
        ) from None
    try:
        return raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(str(path), raw.count(b"\n", 0, error.start) + 1)
        raise SfdaError(f"{place}: not UTF-8. Save the file as UTF-8.") from None


def _register(name: str, folder: Path) -> None:
    """Name `rules/` as `sfda.NAME.v1`, and `packs/PACK.yml` as `sfda.NAME.PACK.v1`."""
    packs = {f"{name}.{path.stem}": path for path in folder.glob("packs/*.yml")}
    for key, path in ({name: folder / "rules"} | packs).items():
        registry.rules.register(f"sfda.{key}.v1", func=lambda path=path: path)


_register("negation", _PACKAGE / "context/negation")
_register("assertion", _PACKAGE / "context/assertion")
_register("time", _PACKAGE / "temporal/lexicon")
_register("nli", _PACKAGE / "quantities")


@registry.rules("sfda.negation.grammar.v1")
def _grammar() -> dict[str, Any]:
    """The built-in small words and verbs. Without them, a cue reaches across clauses."""
    folder = _PACKAGE / "context/negation/rules"
    files = [str(folder / name) for name in ("grammar.yml", "verbs.yml")]
    return {name: words for _, data in load_rule_sets(files) for name, words in data.items()}
