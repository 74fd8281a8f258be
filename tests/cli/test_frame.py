import subprocess
import sys

import pytest
from typer.testing import CliRunner

from sfda_spacy import __version__
from sfda_spacy.cli import COMMANDS, app
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.formats import ReadOptions

ANNOTATE = ["annotate", "model", "notes.csv", "--output", "out.jsonl"]


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    """A missing or empty input is refused before the job starts."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.csv").write_text("text\nNo fever.\n")


def invoke_with_job(monkeypatch, job, *flags):
    monkeypatch.setattr("sfda_spacy.workflows.annotate.main.annotate", job)
    return CliRunner().invoke(app, [*ANNOTATE, *flags])


def test_help_lists_every_command_and_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "sfda_spacy", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"spacy", "torch", "numpy", "transformers", "pyarrow"}
    assert all(one.__name__ in result.stdout for one in COMMANDS)


@pytest.mark.parametrize("name", [one.__name__ for one in COMMANDS])
def test_every_command_has_help(name):
    assert CliRunner().invoke(app, [name, "--help"]).exit_code == 0


def test_version_is_printed():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"sfda {__version__}\n"


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (SfdaError("a.csv: no [text] column."), 1, "Error: a.csv: no [text] column.\n"),
        (KeyboardInterrupt(), 130, "Interrupted. Run the same command again to resume.\n"),
    ],
)
def test_mistake_or_interrupt_gives_one_line_on_stderr(monkeypatch, error, status, message):
    def job(*args, **kwargs):
        raise error

    result = invoke_with_job(monkeypatch, job)
    assert (result.exit_code, result.stdout, result.stderr) == (status, "", message)


def test_crash_shows_no_local_variables():
    script = (
        "import sys\n"
        "from sfda_spacy.cli import app, main\n"
        "@app.command()\n"
        "def crash():\n"
        "    note = sys.stdin.read()\n"
        "    1 / 0\n"
        "main()"
    )
    command = [sys.executable, "-c", script, "crash"]
    result = subprocess.run(command, input="Zelda Quux", capture_output=True, text=True)
    assert "ZeroDivisionError" in result.stderr
    assert "Zelda" not in result.stderr


def test_reading_flags_arrive_as_one_object(monkeypatch):
    given = {}
    flags = "--input-format jsonl --text-column T --id-column I --label-column L --encoding cp1252"
    invoke_with_job(
        monkeypatch,
        lambda *args, **kwargs: given.update(kwargs),
        *flags.split(),
        "--zero-means=unscored",
    )
    assert given["reading"] == ReadOptions("jsonl", "T", "I", "L", "cp1252", "unscored")


@pytest.mark.parametrize("flag", ["--on-error=ignore", "--n-process=0", "--forse"])
def test_wrong_flag_is_a_usage_error(flag):
    assert CliRunner().invoke(app, [*ANNOTATE, flag]).exit_code == 2
