"""From the shared task's checkpoints and test data to its submission.zip."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sfda_spacy import SfdaError
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import suggest
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.storage import atomic

from .common import listed, sfda

_LAYOUT = {"negation": "negation/test.tsv", "time": "time/NAME/NAME"}
_FORMATS = {"negation": ("marked", "semeval"), "time": ("anafora", "anafora-spans")}
_SYSTEM = ".TimeNorm.system.completed.xml"


@dataclass(frozen=True)
class _Entry:
    task: str
    text: Path
    recipe: str
    checkpoint: str
    labels: str


def official(
    output: Path,
    data: str = "",
    tasks: str = "negation,time",
    recipe: str = "default",
    negation_recipe: str = "",
    time_recipe: str = "",
    negation_checkpoint: str = "",
    time_checkpoint: str = "",
    negation_labels: str = "",
    time_labels: str = "",
    seed: int = 0,
    gpu_id: int = -1,
) -> None:
    """Run a recipe on the task's test data, and write submission.zip."""
    settings = {
        "negation": (negation_recipe or recipe, negation_checkpoint, negation_labels),
        "time": (time_recipe or recipe, time_checkpoint, time_labels),
    }
    chosen = listed(tasks) or list(settings)
    for task in chosen:
        if task not in settings:
            raise SfdaError(f'The shared task has no track "{task}". {suggest(task, settings)}')
    texts = _find_texts(data, chosen)
    entries = [_Entry(task, texts[task], *settings[task]) for task in chosen]
    # A mistake in the second task should not wait for hours of work on the first.
    for entry in entries:
        _check(entry)
    files: dict[str, Path] = {}
    for entry in entries:
        files |= _answer(entry, output, seed, gpu_id)
    with atomic(output / "submission.zip") as path, ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.write(file, name)
    say(f"Wrote {output / 'submission.zip'}, for {' and '.join(chosen)}.")


def _find_texts(data: str, tasks: list[str]) -> dict[str, Path]:
    folder, found = Path(data).expanduser(), {}
    tables = sorted(folder.glob("negation/*.tsv")) if data else []
    if len(tables) == 1 or folder / _LAYOUT["negation"] in tables:
        found["negation"] = tables[0] if len(tables) == 1 else folder / _LAYOUT["negation"]
    if data and _documents(folder / "time"):
        found["time"] = folder / "time"
    if missing := " and ".join(_LAYOUT[task] for task in tasks if task not in found):
        fault = f"{folder}: lacks {missing}" if data else "No test data was named"
        other = f", or pass --vars.tasks {next(iter(found))}" if found else ""
        raise SfdaError(
            f"{fault}. The task's data is licensed, and is not downloaded. Pass the folder that "
            f"holds {' and '.join(_LAYOUT[task] for task in tasks)} as --vars.official_data{other}."
        )
    return found


def _documents(folder: Path) -> list[Path]:
    texts = (path for path in folder.rglob("[!.]*") if path.name == path.parent.name)
    return sorted(path.relative_to(folder) for path in texts if path.is_file())


def _check(entry: _Entry) -> None:
    from sfda_spacy.adaptation.configs import find_recipe, meta_of

    needs = meta_of(find_recipe(entry.task, entry.recipe))["needs"]
    if "source" in needs:
        raise SfdaError(f"{entry.recipe} reads source data, which the task forbids. Name another.")
    if "labels" in needs and not entry.labels:
        raise SfdaError(
            f"{entry.recipe} trains on labels. Pass them as --vars.{entry.task}_labels."
        )
    if entry.labels and not Path(entry.labels).exists():
        raise SfdaError(
            f"{entry.labels}: no such file or folder. Check --vars.{entry.task}_labels."
        )
    reading = ReadOptions(format=_FORMATS[entry.task][0])
    for number, record in enumerate(read_records(entry.text, reading, task=entry.task), start=1):
        if entry.task == "negation" and record.place and record.place.line != number:
            raise SfdaError(
                f"{entry.text}, line {number}: marks no mention, so the labels after it would be "
                "one line out. Use the file as the task's script wrote it."
            )


def _answer(entry: _Entry, output: Path, seed: int, gpu_id: int) -> dict[str, Path]:
    """Adapt and annotate. Returns the submission's files, by their names within it."""
    reads, writes = _FORMATS[entry.task]
    run = output / "runs" / entry.task
    answers = output / "answers" / ("system.tsv" if entry.task == "negation" else "time")
    shared = ["--input-format", reads, "--gpu-id", gpu_id, "--force"]
    settings = ["--recipe", entry.recipe, "--seed", seed]
    settings += ["--model", entry.checkpoint] if entry.checkpoint else []
    settings += ["--labelled", entry.labels] if entry.labels else []
    sfda("adapt", entry.task, entry.text, *settings, "--output", run, *shared)
    sfda("annotate", run / "model", entry.text, "--format", writes, "--output", answers, *shared)
    if entry.task == "negation":
        return {"negation/system.tsv": answers}
    # Only the annotations: the texts beside them may be licensed.
    files = {f"{name.as_posix()}{_SYSTEM}": name for name in _documents(entry.text)}
    for name, document in files.items():
        if not (answers / name).is_file():
            raise SfdaError(
                f"{entry.text / document}: its answers were not written under its own name. "
                "Name the documents as the task does."
            )
    return {f"time/{name}": answers / name for name in files}
