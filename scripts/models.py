"""The steps that make models: the source checkpoint, the pipelines and their wheels."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from typer import Context

from sfda_spacy import SfdaError
from sfda_spacy.core.console import say

from .common import RECIPES, replacing, sfda

_CHECKPOINT_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors", "pytorch_model*.bin"]


def source(
    context: Context,
    task: str,
    data: Path,
    output: Path,
    base: str = "",
    model: str = "",
    seed: int = 0,
    gpu_id: int = -1,
) -> None:
    """Train a source model from `base`, unless `model` names a finished one."""
    if model:
        _link(output, _checkpoint_folder(model))
        return
    # Otherwise training would replace the user's own checkpoint, behind the link.
    if output.is_symlink():
        output.unlink()
    settings = ["--seed", seed, "--gpu-id", gpu_id, *context.args]
    sfda("train", task, data, "--base", base, "--output", output, "--force", *settings)


def adapt(
    task: str, text: Path, model: Path, output: Path, seed: int = 0, gpu_id: int = -1
) -> None:
    """Run each recipe, into a folder of its name."""
    for recipe in RECIPES:
        settings = ["--model", model, "--recipe", recipe, "--seed", seed, "--gpu-id", gpu_id]
        sfda("adapt", task, text, *settings, "--output", output / recipe, "--force")


def package(runs: Path, output: Path) -> None:
    """Build a wheel of each run's adapted pipeline, as `spacy package` lays it out."""
    from spacy.cli.package import package as lay_out

    with replacing(output) as wheels:
        for pipeline in sorted(runs.glob("*/default/model")):
            name = "sfda_" + pipeline.parents[1].name.replace("-", "_")
            with TemporaryDirectory(dir=wheels) as scratch:
                lay_out(pipeline, Path(scratch), name=name, create_sdist=False)
                (project,) = Path(scratch).resolve().iterdir()
                # spaCy's own build downloads setuptools, which a server may be unable to do.
                pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-index"]
                command = [*pip, "--no-build-isolation", "--wheel-dir", str(wheels), str(project)]
                if subprocess.run(command).returncode:
                    raise SfdaError(f"{pipeline}: pip could not build its wheel, as it says above.")
    for wheel in sorted(output.glob("*.whl")):
        say(f"Built {wheel}.")


def _checkpoint_folder(model: str) -> Path:
    folder = Path(model).expanduser()
    if (folder / "config.json").is_file():
        return folder.resolve()
    if folder.exists() or folder.is_absolute() or model.startswith(".") or model.count("/") > 1:
        raise SfdaError(f"{model}: not a checkpoint. Pass a hub name or a folder with config.json.")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=_CHECKPOINT_FILES))
    except Exception as error:  # The hub's client passes on the errors of its HTTP library.
        raise SfdaError(
            f"{model}: the download failed ({type(error).__name__}). "
            "Check the name, or copy the checkpoint to this machine and pass its folder."
        ) from None


def _link(path: Path, checkpoint: Path) -> None:
    """A link, unlike a copy, lets the later steps see when the checkpoint changes."""
    if path.is_symlink():
        path.unlink()
    elif checkpoint == path.resolve():
        return
    elif path.exists():
        if checkpoint.is_relative_to(path.resolve()) or not (path / "config.json").is_file():
            raise SfdaError(f"{path} holds more than a trained model. Choose another --vars.work.")
        shutil.rmtree(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.symlink_to(checkpoint, target_is_directory=True)
    except OSError:  # Windows lets few users make links.
        shutil.copytree(checkpoint, path)
    say(f"Using the source model in {checkpoint}.")
