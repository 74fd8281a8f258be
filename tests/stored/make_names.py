"""Lists a release's public names, each with its parameters. Run it with that release installed:

python -P tests/stored/make_names.py > tests/stored/names-282dfca.txt
"""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import sfda_spacy


def parameters(thing):
    """`a b= *c` is a required, an optional and a keyword-only parameter."""
    own = str(getattr(thing, "__module__", "")).startswith("sfda_spacy")
    try:
        found = inspect.signature(thing).parameters.values() if own else []
    except (TypeError, ValueError):
        found = []
    return [
        "*" * (p.kind is p.KEYWORD_ONLY) + p.name + "=" * (p.default is not p.empty)
        for p in found
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def defined(path):
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from (name.id for name in ast.walk(target) if isinstance(name, ast.Name))


def main():
    root = Path(sfda_spacy.__file__).parent
    for path in sorted(set(root.rglob("*.py")) - {root / "__main__.py"}):
        short = ".".join(part for part in path.relative_to(root).with_suffix("").parts)
        short = short.removesuffix("__init__").rstrip(".")
        module = import_module(f"sfda_spacy.{short}".rstrip("."))
        names = {*defined(path), *vars(module).get("__all__", ())}
        for name in sorted(name for name in names if name[0] != "_"):
            thing = getattr(module, name)
            print(f"{short}:{name}", *parameters(thing))
            if inspect.isclass(thing) and thing.__module__.startswith("sfda_spacy"):
                for member in sorted(key for key in vars(thing) if key[0] != "_"):
                    print(f"{short}:{name}.{member}", *parameters(getattr(thing, member)))


if __name__ == "__main__":
    main()
