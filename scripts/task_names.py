"""Refuses a comparison with a task's name outside `sfda_spacy/tasks/`. CI runs it."""

import ast
import sys
from collections.abc import Iterator, Set
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "sfda_spacy"


def comparisons(source: str, names: Set[str]) -> Iterator[int]:
    """The lines that test for one of the names: by `==`, `in`, `match` or a table keyed by them."""

    def named(*nodes: ast.AST | None) -> int:
        items = [item for node in nodes for item in getattr(node, "elts", [node])]
        return sum(isinstance(item, ast.Constant) and item.value in names for item in items)

    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Compare() if named(node.left, *node.comparators):
                yield node.lineno
            case ast.MatchValue() if named(node.value):
                yield node.lineno
            # One name alone can be a layer's: "events" is both.
            case ast.Dict() if named(*node.keys) > 1:
                yield node.lineno
            case ast.Tuple() | ast.List() | ast.Set() if named(node) > 1:
                yield node.lineno


def main() -> int:
    names = {path.parent.name for path in PACKAGE.glob("tasks/*/task.py")}
    found = [
        f"{path}:{line}: compares with the name of a task. Ask the Task instead."
        for path in sorted(PACKAGE.rglob("*.py"))
        if not path.is_relative_to(PACKAGE / "tasks")
        for line in sorted(set(comparisons(path.read_text(encoding="utf-8"), names)))
    ]
    print("\n".join(found) or "No task's name is compared outside tasks/.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
