"""Runs the examples of each page, in order, in a folder of tiny pipelines.

A `python` block is run, and so is each `sfda` line of a `bash` block. Any block whose first line is
a comment with just a file name, such as `# mine.cfg`, is first saved under that name.
"""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from urllib.parse import urlsplit

import pytest
import spacy
import tiny
from typer.testing import CliRunner

from sfda_spacy.cli import app
from sfda_spacy.tasks.negation.task import NegationTask
from sfda_spacy.tasks.time.task import TimeTask

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.\w+)\n")
# Made only for the pages that name them.
CHECKPOINTS = {
    "events-model": "events_checkpoint",
    "ordering-model": "ordering_checkpoint",
    "entities-model": "entities_checkpoint",
}


def blocks(page):
    """(language, number of the first line, text) for each fenced block."""
    text = page.read_text(encoding="utf-8")
    return [
        (found[1], text.count("\n", 0, found.start(2)) + 1, dedent(found[2]))
        for found in BLOCK.finditer(text)
    ]


def commands(language, text):
    lines = text.replace("\\\n", " ").splitlines() if language == "bash" else []
    return [line for line in lines if line.startswith("sfda ")]


def has_examples(page):
    return any(kind == "python" or commands(kind, text) for kind, _, text in blocks(page))


def notes():
    """Notes with mentions, time entities and the labels of both."""
    for (label, marked), dated in zip(tiny.marked_rows(40), tiny.time_notes(40), strict=True):
        before, mention, after = re.split("<e> | </e>", marked)
        start = len(dated["text"]) + 1 + len(before)
        span = {"start": start, "end": start + len(mention), "label": "PROBLEM"}
        text = f"{dated['text']} {before}{mention}{after}"
        yield dated | {"text": text, "spans": [span | {"negated": label == "1"}]}


@pytest.fixture(scope="module")
def furnished(tmp_path_factory, negation_pipeline, time_pipeline, negation_checkpoint, encoder):
    folder = tmp_path_factory.mktemp("furnished")
    shutil.copytree(negation_pipeline.parent, folder / "out")
    shutil.copytree(time_pipeline.parent, folder / "time-out")
    shutil.copytree(negation_checkpoint, folder / "source-model")
    shutil.copytree(encoder, folder / "encoder")
    for name in ("example", "italian"):
        shutil.copytree(ROOT / "assets" / name, folder / "assets" / name)
    tiny.write_jsonl(folder / "notes.jsonl", notes())
    tiny.write_tsv(folder / "gold.tsv", tiny.marked_rows(40, seed=1))
    (folder / "terms.txt").write_text("\n".join(tiny.FINDINGS))
    recogniser = spacy.blank("en")
    patterns = [{"label": "PROBLEM", "pattern": finding} for finding in tiny.FINDINGS]
    recogniser.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"}).add_patterns(
        patterns
    )
    recogniser.to_disk(folder / "my_ner")
    return folder


@pytest.fixture
def folder(furnished, tmp_path, monkeypatch, negation_checkpoint, time_checkpoint):
    monkeypatch.chdir(shutil.copytree(furnished, tmp_path / "page"))
    # An example may leave out --model, but a test may download nothing.
    monkeypatch.setattr(NegationTask, "checkpoint", str(negation_checkpoint))
    monkeypatch.setattr(TimeTask, "checkpoint", str(time_checkpoint))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


def run_command(line, place, furniture):
    words = shlex.split(line, comments=True)[1:]
    target = None
    if words[-2:-1] == [">"]:
        *words, _, target = words
    # A page may show how the furniture is made.
    if "--output" in words and (output := words[words.index("--output") + 1]) in furniture:
        furniture.remove(output)
        shutil.rmtree(output)
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, f"{place}: {line}\n{result.output}"
    if target:
        Path(target).write_text(result.stdout, encoding="utf-8")


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, folder, monkeypatch, request):
    for name, fixture in CHECKPOINTS.items():
        if name in page.read_text(encoding="utf-8"):
            shutil.copytree(request.getfixturevalue(fixture), name)
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    furniture = {"out", "time-out", "source-model", *filter(os.path.exists, CHECKPOINTS)}
    for language, line, text in blocks(page):
        if named := FILE_NAME.match(text):
            Path(named[1]).write_text(text, encoding="utf-8")
        if language == "python":
            # The padding makes a traceback point at the page's own line.
            exec(compile("\n" * (line - 1) + text, page, "exec"), vars(module))
        for command in commands(language, text):
            run_command(command, f"{page.name}, line {line}", furniture)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    prose = re.sub("`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    links = map(urlsplit, re.findall(r"\]\(([^)\s]+)\)", prose))
    paths = [link.path for link in links if not link.scheme]
    assert [path for path in paths if not (page.parent / path).exists()] == []
