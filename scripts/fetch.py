"""Get the assets of project.yml, and keep only files whose checksums are right."""

import os
import subprocess
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from sfda_spacy import SfdaError
from sfda_spacy.core.console import say, warn

from .common import replacing, write

Asset = dict[str, Any]
_FULL_NAME = 40


def fetch(output: Path, local: str = "") -> None:
    """Verify the corpora in the folder `local`, or else the downloaded ones, and copy them."""
    names = [name for name, asset in _assets().items() if not asset.get("extra")]
    with replacing(output) as partial:
        gather(names, partial, Path(local).expanduser() if local else None)


def gather(names: Sequence[str], output: Path, local: Path | None) -> None:
    """Write each asset's verified files into a folder of its name."""
    for name in names:
        asset = _assets()[name]
        files = _verified(asset, local / asset["local"]) if local else _downloaded(asset)
        for file, content in files.items():
            write(output / name / file, content)
        say(f"{name}: verified {len(files)} file{'s' * (len(files) != 1)}.")


def _assets() -> dict[str, Asset]:
    assets = yaml.safe_load(Path("project.yml").read_text(encoding="utf-8"))["assets"]
    return {Path(asset["dest"]).name: asset for asset in assets}


def _downloaded(asset: Asset) -> dict[str, bytes]:
    """`spacy project assets` takes the head of a branch, which may have left the pinned commit."""
    if Path(asset["dest"]).exists():
        try:
            return _verified(asset, Path(asset["dest"]))
        except SfdaError as error:
            warn(f"{str(error).partition('. Pass')[0]}. Taking the pinned commit in its place.")
    repo, path = asset["git"]["repo"], asset["git"]["path"]
    with TemporaryDirectory() as clone:
        check_out(repo, asset["commit"], [path or "*"], Path(clone))
        return _verified(asset, Path(clone, path), f"{repo}, {path}")


def check_out(repo: str, commit: str, patterns: Sequence[str], clone: Path) -> None:
    """Download the files of one commit that match `patterns`, and no others."""
    say(f"Downloading {', '.join(patterns)} from {repo}")
    # Only the history can say which commit a short name means.
    wanted = ["--depth=1", "origin", commit] if len(commit) == _FULL_NAME else ["origin"]
    way_out = "Pass a copy of the corpora as --vars.corpora FOLDER."
    for step in (
        ["init"],
        # Some of the task's paths have 235 characters, and git on Windows stops at 260 in all.
        ["config", "core.longpaths", "true"],
        ["remote", "add", "origin", repo],
        ["sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in patterns)],
        ["fetch", "--filter=blob:none", *wanted],
        # Changed line ends would change the checksums, and the gold offsets with them.
        ["-c", "core.autocrlf=false", "checkout", commit],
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
            raise SfdaError(f"{repo}: cannot get {commit} ({cause}). {way_out}")


def _verified(asset: Asset, found: Path, origin: str = "") -> dict[str, bytes]:
    """Each listed file, found by name and checksum at any depth, since copies nest differently."""
    present = [found] if found.is_file() else [p for p in found.rglob("*") if p.is_file()]
    files = {}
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
                f"{origin or found}: {name} {fault if versions else 'is missing'}. "
                f"Pass an unchanged copy of commit {asset['commit']} within --vars.corpora."
            )
        files[name] = right[0]
    return files


def _first_reports(path: Path, last: int) -> bytes:
    """The header of NegEx's table, and the rows of the reports up to number `last`."""
    rows = path.read_bytes().splitlines()
    numbers = {str(number).encode() for number in range(1, last + 1)}
    kept = rows[:1] + [row for row in rows[1:] if row.split(b"\t")[0] in numbers]
    return b"".join(row + b"\n" for row in kept)
