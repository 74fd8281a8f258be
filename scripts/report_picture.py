"""Remake docs/report.png: `python -m scripts.report_picture CHECKPOINT`. It needs Chromium."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from sfda_spacy import adapt

from .demo import demo_prepare

_ROOT = Path(__file__).parents[1]
_OFFLINE = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars"
)


def chromium(page: Path, *options: str) -> str:
    """Open a file in a new profile, and return what Chromium prints."""
    command = [shutil.which("chromium") or "chromium", *_OFFLINE.split(), *options]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command += [f"--user-data-dir={profile}", page.resolve().as_uri()]
        done = subprocess.run(command, capture_output=True, check=True, timeout=300)
    return done.stdout.decode()


def main(checkpoint: str, output: Path = _ROOT / "docs" / "report.png") -> None:
    """Adapt a negation checkpoint to the synthetic ward notes, and photograph the report."""
    with TemporaryDirectory() as name:
        work = Path(name)
        demo_prepare(_ROOT / "assets" / "demo", work / "corpus")
        notes = work / "corpus" / "negation-unlabelled.jsonl"
        adapt("negation", notes, work / "out", model=checkpoint)
        chromium(work / "out" / "report.html", "--window-size=980,940", f"--screenshot={output}")


if __name__ == "__main__":
    typer.run(main)
