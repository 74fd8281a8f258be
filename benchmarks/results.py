"""Keeps the measured figures in benchmarks/figures/, and writes the pages that show them.

Each topic has one file there and one page in docs/results/. To add a topic, add a file with a
`title`, a `position` among the others and `tables: {}`. A benchmark calls `record`. After an edit
by hand or a merge, run `python -m benchmarks.results`.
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

FIGURES = "benchmarks/figures"

_NOTICE = "<!-- Written by `python -m benchmarks.results` from {}. -->"
_SEEN = "† marks text on which rules were written or settings chosen, so expect less on yours."
_SUMMARY = f"""\
Each row names its test data, and links to the method and its caveats. No label of the target was
used, except for ordering, which is trained and tested on one corpus.
{_SEEN}

Public corpora stand in for the shared task's clinical data. Their labels were made by the people of
the projects that each table credits, and [the list of corpora](../assets/README.md) gives sources
and terms."""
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
    """Add or replace the table `key`, which is TOPIC/NAME, and write the pages.

    `unseen` is false if rules were written or settings chosen on the scored text. The rows of
    `headline` go to the summary, and have some of the columns `HEADLINE`.
    """
    topics = _read(root)
    topic, _, name = key.partition("/")
    if topic not in topics or not name:
        raise ValueError(f'"{key}" is not TOPIC/NAME with a topic among {", ".join(topics)}.')
    if unknown := {column for row in headline for column in row} - set(HEADLINE):
        raise ValueError(f"A headline has the columns {HEADLINE}, and not {unknown}.")
    section = {"title": title, "unseen": unseen, "command": command, "method": method.strip()}
    section |= {"credits": credits, "table": _cells(rows), "headline": _cells(headline)}
    figures = topics[topic]
    figures["tables"][name] = {k: v for k, v in section.items() if v not in ("", [])}
    text = yaml.dump(figures, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)
    (root / FIGURES / f"{topic}.yml").write_text(text, encoding="utf-8")
    write_pages(root)


def table(rows: Sequence[Row]) -> str:
    """Markdown, with a column for each key that some row has."""
    return _markdown(_cells(rows))


def pages(root: Path = ROOT) -> dict[Path, str]:
    """What each topic's page, the summary and the README should hold."""
    topics = {name: topic for name, topic in _read(root).items() if topic["tables"]}
    contents = "\n".join(f"- [{one['title']}](results/{name}.md)" for name, one in topics.items())
    summary = [f"{_NOTICE.format(FIGURES)}\n# Results", _headlines(topics, "results"), _SUMMARY]
    readme = (root / "README.md").read_text(encoding="utf-8")
    headlines = _headlines(topics, "docs/results")
    return {
        **{root / f"docs/results/{name}.md": _page(name, one) for name, one in topics.items()},
        root / "docs/results.md": "\n\n".join([*summary, "## By topic", contents]) + "\n",
        root / "README.md": _README_TABLE.sub(lambda _: headlines + "\n", readme),
    }


def write_pages(root: Path = ROOT) -> None:
    (root / "docs/results").mkdir(parents=True, exist_ok=True)
    for path, text in pages(root).items():
        path.write_text(text, encoding="utf-8")


def _read(root: Path) -> dict[str, Any]:
    files = sorted((root / FIGURES).glob("*.yml"))
    topics = {file.stem: yaml.safe_load(file.read_text(encoding="utf-8")) for file in files}
    return dict(sorted(topics.items(), key=lambda pair: pair[1]["position"]))


def _page(name: str, topic: Row) -> str:
    """Tables of unseen text come first."""
    sections = sorted(topic["tables"].values(), key=lambda section: not section["unseen"])
    parts = [f"{_NOTICE.format(f'{FIGURES}/{name}.yml')}\n# {topic['title']}"]
    parts.append("Part of the [results](../results.md).")
    if not sections[-1]["unseen"]:
        parts[-1] += f"\n{_SEEN}"
    for section in sections:
        parts += [f"## {section['title']}{_mark(section)}", _markdown(section["table"])]
        parts += _paragraphs(f"{section['method']} {section.get('credits', '')}")
        parts.append(f"```sh\n{section['command']}\n```")
    return "\n\n".join(parts) + "\n"


def _headlines(topics: Mapping[str, Row], folder: str) -> str:
    """The summary table, with links into `folder`. Rows of unseen text come first."""
    job, rows = HEADLINE[0], []
    for name, topic in topics.items():
        for section in topic["tables"].values():
            header, *lines = section.get("headline", [[]])
            for row in (dict(zip(header, line, strict=True)) for line in lines):
                rows.append(row | {job: f"[{row[job]}]({folder}/{name}.md){_mark(section)}"})
    rows.sort(key=lambda row: row[job].endswith("†"))
    columns = [column for column in HEADLINE if any(row.get(column) for row in rows)]
    return table([{column: row.get(column) for column in columns} for row in rows])


def _mark(section: Row) -> str:
    return "" if section["unseen"] else " †"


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
