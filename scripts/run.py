"""Install the project into .venv, then run a workflow or the tests. Needs only Python 3.11."""

import argparse
import os
import re
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
TESTED_TORCH = "torch==2.13.0"

# A file stays with one worker, so that its fixtures are built once.
TEST = ".[dev,serve,sql,ray]", ["pytest", "--numprocesses", "2", "--dist", "loadfile"]


def workflows() -> dict[str, str]:
    """Those of project.yml, each with the comment above it. No YAML parser is installed yet."""
    project = (ROOT / "project.yml").read_text(encoding="utf-8")
    section = re.split(r"\n(?=\S)", project.partition("\nworkflows:")[2])[0]
    found = re.findall(r"^((?:  # .*\n)*)  ([\w-]+):", section, re.MULTILINE)
    return {name: " ".join(comment.replace("  # ", "").split()) for comment, name in found}


def main() -> int:
    jobs = workflows() | {"test": "Runs the tests"}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="jobs:\n" + "\n".join(f"  {name:20}{job}" for name, job in jobs.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--install-only", action="store_true", help="stop before the job itself")
    parser.add_argument("job", choices=jobs, metavar="job", help="one of those below")
    parser.add_argument("rest", nargs=argparse.REMAINDER, help="passed on to spaCy or pytest")
    arguments = parser.parse_args()
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Error: sfda_spacy needs Python 3.11 or newer. Run this with such a Python.")
    is_test = arguments.job == "test"
    requirement, command = (
        TEST if is_test else (".", ["spacy", "project", "run", arguments.job, "."])
    )
    make_venv()
    install("test" if is_test else "workflows", requirement)
    if arguments.install_only:
        return 0
    if is_test:
        # With more threads than cores, torch's threads spend their time waiting for each other.
        os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    return subprocess.call([PYTHON, "-m", *command, *arguments.rest], cwd=ROOT)


def make_venv() -> None:
    if succeeds(PYTHON, "-m", "pip", "--version"):
        return
    print(f"Creating {VENV}", flush=True)
    venv = [sys.executable, "-m", "venv", "--clear", str(VENV)]
    if succeeds(*venv):
        return
    # Debian's Python comes without ensurepip, but its pip can install one into a bare venv.
    pip = [sys.executable, "-m", "pip", "--python", PYTHON, "install", "pip"]
    if not (succeeds(*venv, "--without-pip") and succeeds(*pip)):
        sys.exit(
            f"Error: {sys.executable} cannot create {VENV} with pip in it. "
            "On Debian and Ubuntu, install the package python3-venv."
        )


def install(job: str, requirement: str) -> None:
    """Run pip, unless it has already installed these requirements from this folder."""
    stamp = VENV / f"installed-for-{job}"
    digest = sha256(f"{ROOT}{requirement}".encode() + (ROOT / "setup.cfg").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    if not sys.dont_write_bytecode:
        # Most modules of torch and transformers are never imported, so Python compiles on demand.
        pip.append("--no-compile")
    if not succeeds(PYTHON, "-m", "pip", "show", "torch"):
        # Where this release has no build, the next step picks another within the declared range.
        subprocess.call([*pip, TESTED_TORCH])
    if subprocess.call([*pip, "--editable", requirement], cwd=ROOT):
        sys.exit("Error: the installation failed, as pip says above. Run this again to retry.")
    stamp.write_text(digest)


def succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


if __name__ == "__main__":
    sys.exit(main())
