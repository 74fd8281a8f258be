"""Keeps every measured figure in results.yml, and writes the pages that show them.

A benchmark calls `record`. After an edit by hand or a merge, run `python -m benchmarks.results`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

import yaml

ROOT = Path(__file__).parents[1]
HEADLINE = ("Job and test data", "Source model", "Other", "Rules alone", "sfda_spacy")
Row = Mapping[str, Any]

_INTRODUCTION = """\
<!-- Written by `python -m benchmarks.results` from benchmarks/results.yml. -->
# Results

Public corpora stand in for the shared task's clinical data. The people of each project named below
made its labels, and [the list of corpora](../assets/README.md) gives sources and terms. Tables
marked † are from text on which rules were written or settings chosen, so expect less on yours."""
_README_TABLE = re.compile(r"(?<=<!-- results -->\n).*?(?=<!-- /results -->)", re.DOTALL)


def record(
    key: str,
    title: str,
    rows: Sequence[Row],
    *,
    method: str,
    command: str,
    credits: str = "",
    unseen: bool = True,
    headline: Sequence[Row] = (),
    root: Path = ROOT,
) -> None:
    """Add or replace the table `key`, which is AREA/NAME, and write the pages.

    `unseen` is false if rules were written or settings chosen on the scored text. The rows of
    `headline` go to the README, and have some of the columns `HEADLINE`.
    """
    areas = _read(root)
    area, _, name = key.partition("/")
    if area not in areas or not name:
        raise ValueError(f'"{key}" is not AREA/NAME with an area among {", ".join(areas)}.')
    if unknown := {column for row in headline for column in row} - set(HEADLINE):
        raise ValueError(f"A headline has the columns {HEADLINE}, and not {unknown}.")
    section = {"title": title, "unseen": unseen, "command": command, "method": method.strip()}
    section |= {"credits": credits, "table": _cells(rows), "headline": _cells(headline)}
    areas[area]["tables"][name] = {k: v for k, v in section.items() if v not in ("", [])}
    text = yaml.dump(areas, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)
    (root / "benchmarks/results.yml").write_text(text, encoding="utf-8")
    write_pages(root)


def table(rows: Sequence[Row]) -> str:
    """Markdown, with a column for each key that some row has."""
    return _markdown(_cells(rows))


def pages(root: Path = ROOT) -> dict[Path, str]:
    """What docs/results.md and the README should hold. Unseen text comes first in both."""
    parts, headlines = [_INTRODUCTION], []
    for area in _read(root).values():
        sections = sorted(area["tables"].values(), key=lambda section: not section["unseen"])
        parts += [f"## {area['title']}"] * bool(sections)
        for section in sections:
            mark = "" if section["unseen"] else " †"
            parts += [f"### {section['title']}{mark}", _markdown(section["table"])]
            parts += _paragraphs(f"{section['method']} {section.get('credits', '')}")
            parts.append(f"```sh\n{section['command']}\n```")
            header, *lines = section.get("headline", [[]])
            for row in (dict(zip(header, line, strict=True)) for line in lines):
                headlines.append((mark, row | {HEADLINE[0]: row[HEADLINE[0]] + mark}))
    rows = [row for _, row in sorted(headlines, key=lambda pair: pair[0])]
    columns = [column for column in HEADLINE if any(row.get(column) for row in rows)]
    summary = table([{column: row.get(column) for column in columns} for row in rows])
    readme = (root / "README.md").read_text(encoding="utf-8")
    return {
        root / "docs/results.md": "\n\n".join(parts) + "\n",
        root / "README.md": _README_TABLE.sub(lambda _: summary + "\n", readme),
    }


def write_pages(root: Path = ROOT) -> None:
    for path, text in pages(root).items():
        path.write_text(text, encoding="utf-8")


def _read(root: Path) -> dict[str, Any]:
    return yaml.safe_load((root / "benchmarks/results.yml").read_text(encoding="utf-8"))


def _cells(rows: Sequence[Row]) -> list[list[str]]:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return [columns, *([_cell(row.get(c)) for c in columns] for row in rows)] if rows else []


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.{3 if abs(value) <= 1 else 1 if abs(value) < 100 else 0}f}"
    return f"{value:,}" if type(value) is int else "" if value is None else str(value)


def _markdown(cells: Sequence[Sequence[str]]) -> str:
    lines = [*cells[:1], *(["---"] * len(header) for header in cells[:1]), *cells[1:]]
    return "\n".join(
        "| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines
    )


def _paragraphs(text: str) -> Iterable[str]:
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        yield fill(" ".join(paragraph.split()), 100, break_long_words=False, break_on_hyphens=False)


class _Dumper(yaml.SafeDumper):
    """A line for each row of a table, so that changes are easy to read and to merge."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: Any = None) -> Any:
        return super().represent_sequence(tag, sequence, isinstance(sequence[0], str))

    def represent_scalar(self, tag: str, value: str, style: Any = None) -> Any:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


if __name__ == "__main__":
    write_pages()
