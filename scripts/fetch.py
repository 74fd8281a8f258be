"""Get the assets of project.yml, and keep only files whose checksums are right."""

import os
import subprocess
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from sfda_spacy import SfdaError
from sfda_spacy.core.console import say

from .common import replacing, write

Asset = dict[str, Any]


def fetch(output: Path, local: str = "") -> None:
    """Download the corpora, or take them from the folder `local`."""
    assets = yaml.safe_load(Path("project.yml").read_text(encoding="utf-8"))["assets"]
    with replacing(output) as partial:
        for asset in assets:
            name = Path(asset["dest"]).name
            with TemporaryDirectory() as clone:
                if local:
                    found = Path(local).expanduser() / asset["local"]
                    origin = str(found)
                else:
                    found = _check_out(asset, Path(clone))
                    origin = f"{asset['repo']}, {asset['path']}"
                files = dict(_verified(asset, found, origin))
            for file, content in files.items():
                write(partial / name / file, content)
            say(f"{name}: verified {len(files)} file{'s' * (len(files) != 1)}.")


def _check_out(asset: Asset, clone: Path) -> Path:
    """Download one path of one commit, without the history or the other files."""
    say(f"Downloading {asset['path']} from {asset['repo']}")
    way_out = "Pass a copy of the corpora as --vars.corpora FOLDER."
    for step in (
        ["init"],
        # Some of the task's paths have 235 characters, and git on Windows stops at 260 in all.
        ["config", "core.longpaths", "true"],
        ["remote", "add", "origin", asset["repo"]],
        ["sparse-checkout", "set", "--no-cone", f"/{asset['path']}"],
        ["fetch", "--depth=1", "--filter=blob:none", "origin", asset["commit"]],
        # Changed line ends would change the checksums, and the gold offsets with them.
        ["-c", "core.autocrlf=false", "checkout", asset["commit"]],
    ):
        try:
            done = subprocess.run(
                ["git", "-C", str(clone), *step],
                capture_output=True,
                text=True,
                env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
            )
        except FileNotFoundError:
            raise SfdaError(f"Downloading needs git, which is not installed. {way_out}") from None
        if done.returncode:
            cause = " ".join(done.stderr.split())
            raise SfdaError(f"{asset['repo']}: cannot get {asset['commit']} ({cause}). {way_out}")
    return clone / asset["path"]


def _verified(asset: Asset, found: Path, origin: str) -> Iterator[tuple[str, bytes]]:
    """Each listed file, found by name and checksum at any depth, since copies nest differently."""
    present = [found] if found.is_file() else [p for p in found.rglob("*") if p.is_file()]
    for line in Path(asset["checksums"]).read_text(encoding="utf-8").splitlines():
        checksum, name = line.split(maxsplit=1)
        if "last_report" in asset:
            versions = [_first_reports(path, asset["last_report"]) for path in present]
        else:
            versions = [path.read_bytes() for path in present if path.name == Path(name).name]
        right = [content for content in versions if sha256(content).hexdigest() == checksum]
        if not right:
            fault = f"differs from its checksum in {asset['checksums']}"
            raise SfdaError(
                f"{origin}: {name} {fault if versions else 'is missing'}. "
                f"Pass an unchanged copy of commit {asset['commit']} within --vars.corpora."
            )
        yield name, right[0]


def _first_reports(path: Path, last: int) -> bytes:
    """The header of NegEx's table, and the rows of the reports up to number `last`."""
    rows = path.read_bytes().splitlines()
    numbers = {str(number).encode() for number in range(1, last + 1)}
    kept = rows[:1] + [row for row in rows[1:] if row.split(b"\t")[0] in numbers]
    return b"".join(row + b"\n" for row in kept)
