"""Installs outside the checkout, offline: the dependencies are borrowed from this environment."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
import spacy
from spacy.cli.package import package

ROOT = Path(__file__).parents[1]
LOAD = """
import json, spacy
nlp = spacy.load("en_ward_times")
import sfda_spacy
doc = nlp("The rash began in March 2004.")
times = doc.spans["sfda_times"]
print(json.dumps([sfda_spacy.__file__, [[span.text, span.label_] for span in times]]))
"""


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(environment, requirement):
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin" / "python", "install"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(*pip, *offline, "--no-compile", requirement, cwd=environment)


def environment_with(requirement, folder):
    venv.create(folder, symlinks=True)
    # Python ignores the .pth files of a borrowed folder, and so an editable install in it.
    own = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (own / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    install(folder, requirement)
    return folder


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as git would hold it."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("setup.cfg", "pyproject.toml", "MANIFEST.in", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for name in ("sfda_spacy", "configs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"], ["clean", "-fdx"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of the sdist, so that a file missing there is missed here."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "-o", folder, repository, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return environment_with(wheel, tmp_path_factory.mktemp("from-wheel"))


def test_wheel_holds_every_module_rule_template_and_config_and_nothing_else(wheel):
    expected = {
        (inside / path.relative_to(ROOT / folder)).as_posix()
        for folder, inside in (
            ("sfda_spacy", Path("sfda_spacy")),
            ("configs", Path("sfda_spacy/configs")),
        )
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_adapt_runs_from_a_wheel(from_wheel, negation_checkpoint, negation_data, tmp_path):
    arguments = ["negation", negation_data, "--model", negation_checkpoint, "--output", "out"]
    run(from_wheel / "bin" / "sfda", "adapt", *arguments, cwd=tmp_path)
    assert spacy.load(tmp_path / "out" / "model").pipe_names == ["sfda_negation"]
    assert "<html" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_adapt_runs_from_a_git_url(repository, time_checkpoint, time_data, tmp_path):
    environment = environment_with(f"git+{repository.as_uri()}", tmp_path / "venv")
    where = "import sfda_spacy; print(sfda_spacy.__file__)"
    assert run(environment / "bin" / "python", "-c", where, cwd=tmp_path).startswith(str(tmp_path))
    arguments = ["time", time_data, "--model", time_checkpoint, "--output", "out"]
    run(environment / "bin" / "sfda", "adapt", *arguments, cwd=tmp_path)
    assert spacy.load(tmp_path / "out" / "model").pipe_names == ["sfda_time"]


def test_spacy_package_pipeline_installs_and_loads_by_name(from_wheel, time_pipeline, tmp_path):
    package(time_pipeline, tmp_path, name="ward_times", create_sdist=False)
    (project,) = tmp_path.iterdir()
    requirements = json.loads((project / "meta.json").read_text())["requirements"]
    assert any(requirement.startswith("sfda_spacy") for requirement in requirements)
    install(from_wheel, project)
    shutil.rmtree(project)
    module, times = json.loads(run(from_wheel / "bin" / "python", "-c", LOAD, cwd=tmp_path))
    assert Path(module).is_relative_to(from_wheel)
    assert times == [["March", "Month-Of-Year"], ["2004", "Year"]]
