"""Runs a copy of the project whose assets are tiny, and lie in a local git repository."""

import io
import json
import re
import runpy
import shutil
import subprocess
import sys
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import replace
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import pytest
import tiny
import torch
import yaml
from tiny_events import event_notes
from weasel.cli.assets import project_assets
from weasel.cli.run import project_run
from weasel.util.commands import split_command

from sfda_spacy import evaluate

ROOT = Path(__file__).parents[1]
RECIPES = ["source-only", "rules-only", "default"]
ADAPT = ["adapt-food-security", "adapt-hospital-notes", "adapt-case-reports"]


def anafora(note):
    entities = "".join(
        f"<entity><id>{number}@e</id><span>{time['start']},{time['end']}</span>"
        f"<type>{time['label']}</type></entity>"
        for number, time in enumerate(note["times"])
    )
    return f"<data><annotations>{entities}</annotations></data>"


def published_files():
    """For each asset, its files as their makers would have published them."""
    files = {}
    notes = tiny.time_notes(30)
    gold = "{0}/{0}.TimeNorm.gold.completed.xml".format
    files["news-labels"] = {f"wire/{gold(note['id'])}": anafora(note) for note in notes}
    files["news-text"] = {
        f"wire/{note['id']}.tml": f"<TimeML><TEXT>{note['text']}</TEXT></TimeML>" for note in notes
    }
    files["food-security-text"] = {f"{note['id']}/{note['id']}": note["text"] for note in notes}
    files["food-security-labels"] = {gold(note["id"]): anafora(note) for note in notes[:5]}
    files["e3c"], table = {}, "Report No.\tConcept\tSentence\tNegation\n"
    for number, (label, marked) in enumerate(tiny.marked_rows(40), start=1):
        before, mention, after = re.split("<e> | </e>", marked)
        text, verdict = before + mention + after, "Negated" if label == "1" else "Affirmed"
        table += f"{number}\t{mention}\t{before}{mention.upper()}{after}\t{verdict}\n"
        files["e3c"][f"EN{number}.xml"] = (
            f'<XMI><Sofa sofaString="{text}"/><Sentence begin="0" end="{len(text)}"/>'
            f'<EVENT begin="{len(before)}" end="{len(before + mention)}" '
            f'polarity="{verdict[:3].upper()}"/></XMI>'
        )
    files["negex"] = {"Annotations-1-60.txt": table}
    files["bionlp"] = {}
    for name in ("Cells", "Roots"):
        files["bionlp"][f"{name}.txt"] = f"{name} grow.\n"
        files["bionlp"][f"{name}.a2"] = "T1\tGrowth 6 10\tgrow\nE1\tGrowth:T1\n"
    files["timebank"], files["litbank"] = {}, {}
    files["timebank-dense"] = {"TimebankDense.T3.txt": "wsj\te1\te2\tb\n"}
    files["tddiscourse"] = {"TDDMan/TDDManTest.tsv": "wsj\te1\te2\tb\n"}
    for note in event_notes(12):
        starts = {event["start"] for event in note["events"]}
        tokens = [(m[0], m.start() in starts) for m in re.finditer(r"\w+|\.", note["text"])]
        tagged = " ".join(
            f'<EVENT eid="e{number}">{word}</EVENT>' if is_event else word
            for number, (word, is_event) in enumerate(tokens)
        )
        files["timebank"][f"{note['id']}.tml"] = f"<TimeML><TEXT>{tagged}</TEXT></TimeML>"
        files["litbank"][f"{note['id']}.tsv"] = "".join(
            f"{word}\t{'EVENT' if is_event else 'O'}\n" + "\n" * (word == ".")
            for word, is_event in tokens
        )
    return files


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def commit(folder):
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email="]
    for step in (
        ["init", "--initial-branch", "trunk"],
        ["add", "."],
        ["commit", "--no-gpg-sign", "-m", "Test"],
    ):
        subprocess.run([*git, *step], check=True, capture_output=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def copy_project(folder):
    for name in ("assets", "benchmarks", "configs", "scripts"):
        shutil.copytree(ROOT / name, folder / name)
    for path in ROOT.glob("sfda_spacy/tasks/**/*.cfg"):
        write(folder / path.relative_to(ROOT), path.read_text())
    shutil.copy(ROOT / "project.yml", folder)
    return folder


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """The project, pinned to a tiny repository. Its folder `copy` is a local copy of that."""
    project = copy_project(tmp_path_factory.mktemp("project"))
    repository = tmp_path_factory.mktemp("corpora")
    config, files = yaml.safe_load((project / "project.yml").read_text()), published_files()
    for asset in config["assets"]:
        lines = []
        for name, text in files[Path(asset["dest"]).name].items():
            lines.append(f"{sha256(text.encode()).hexdigest()}  {name}\n")
            write(project / "copy" / asset["local"] / name, text)
            if "last_report" in asset:
                write(repository / asset["git"]["path"], text + "61\trash\tNo RASH.\tNegated\n")
            else:
                write(repository / asset["git"]["path"] / "nested" / name, text)
        write(project / asset["checksums"], "".join(lines))
    write(repository / "test_text" / "time" / "unlisted", "Not in the list.")
    pinned = commit(repository)
    write(repository / "negex.python" / "Annotations-1-120.txt", "A later version.")
    commit(repository)
    for asset in config["assets"]:
        asset["git"].update(repo=repository.as_uri(), branch="trunk")
        asset["commit"] = pinned
    (project / "project.yml").write_text(yaml.safe_dump(config))
    return project


@pytest.fixture
def project(template, tmp_path):
    return shutil.copytree(template, tmp_path / "my project")


def run(project, name, **variables):
    """`spacy project run`, with its scripts in this process. Returns the status and the output."""

    def run_script(command, capture):
        if command[1:3] == ["-m", "sfda_spacy"]:
            return import_module("scripts.common").sfda(*command[3:])
        if command[2].startswith("benchmarks."):
            patch.setattr(sys, "argv", command[2:])
            return runpy.run_module(command[2], run_name="__main__")
        assert command[1:3] == ["-m", "scripts"]
        if command[3] == "source":
            command += ["--training.min_steps", "5"]
        try:
            import_module("scripts.__main__").main(command[3:])
        except SystemExit as stop:
            if stop.code:
                raise

    output, status = io.StringIO(), 0
    overrides = {f"vars.{key}": v if isinstance(v, int) else str(v) for key, v in variables.items()}
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(output), redirect_stderr(output):
        patch.syspath_prepend(ROOT)
        patch.setattr("weasel.cli.run.run_command", run_script)
        try:
            with chdir(project):
                project_run(project, name, overrides=overrides)
        except SystemExit as stop:
            status = stop.code
    return status, output.getvalue()


def succeed(project, name, **variables):
    status, output = run(project, name, **variables)
    assert status == 0, output
    return output


def skipped(output):
    return re.findall("Skipping '(.+)'", output)


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_all_scores_and_packages_every_pair_then_skips_what_is_unchanged(
    project, tmp_path, encoder, negation_checkpoint
):
    work = tmp_path / "my work"
    output = succeed(project, "all", work=work, base=encoder, seed=3)
    rows = json.loads((work / "scores.json").read_text())["scores"]
    targets = ["food-security", "hospital-notes", "case-reports"]
    assert [(row["target"], row["recipe"], row["seed"]) for row in rows] == [
        (target, recipe, 3) for target in targets for recipe in RECIPES
    ]
    assert [row["f1"] for row in rows if row["recipe"] == "rules-only"] == [1, 1, 1]
    assert re.search(r"hospital-notes +\| rules-only +\| 1.000", output)
    wheels = sorted((work / "packages").glob("*.whl"))
    assert [wheel.name.split("-")[0] for wheel in wheels] == sorted(
        f"en_sfda_{target.replace('-', '_')}" for target in targets
    )
    assert any(name.endswith(".safetensors") for name in zipfile.ZipFile(wheels[0]).namelist())
    assert not (project / "work").exists()

    again = succeed(project, "all", work=work, base=encoder, seed=3)
    steps = yaml.safe_load((project / "project.yml").read_text())["workflows"]["all"]
    assert skipped(again) == steps[:-1]
    assert "rules-only" in again

    changed = {"work": work, "base": encoder, "seed": 3, "case_reports_model": negation_checkpoint}
    assert not skipped(succeed(project, "train-case-reports", **changed))
    reruns = [step for step in ADAPT if not skipped(succeed(project, step, **changed))]
    assert reruns == ["adapt-hospital-notes"]


def test_offline_prints_scores_before_and_after_and_says_that_they_are_synthetic(project, encoder):
    output = succeed(project, "offline", demo_base=encoder)
    for task in ("negation", "time"):
        assert re.search(rf"{task} +\| source-only \(before\) +\| \d\.\d{{3}}", output)
        assert re.search(rf"{task} +\| default \(after\) +\| \d\.\d{{3}}", output)
        unlabelled = (project / "work/offline/corpus" / f"{task}-unlabelled.jsonl").read_text()
        assert not re.search(r'"negated"|"times"|\|', unlabelled)
    assert "synthetic" in output
    assert "other_person" in (project / "work/offline/find/patients.csv").read_text()


def test_entities_compares_the_adapted_recogniser_with_its_source(project, entities_checkpoint):
    output = succeed(project, "entities", entities_model=entities_checkpoint)
    assert "PER" in output and "gain" in output.lower()
    assert (project / "work/entities/default/gazetteer.yml").is_file()


def test_leaderboard_runs_on_the_public_pairs_and_scores_other_documents_than_it_reads(
    project, negation_checkpoint, time_checkpoint, events_checkpoint
):
    models = {"news_model": time_checkpoint, "timebank_model": events_checkpoint}
    models |= dict.fromkeys(["case_reports_model", "hospital_notes_model"], negation_checkpoint)
    models["abstracts_model"] = negation_checkpoint
    scale = "assets/leaderboard/two-cores.yml"
    succeed(project, "leaderboard", corpora="copy", recipes="source-only", scale=scale, **models)
    board = project / "work" / "leaderboard"
    assert len(list(board.glob("*/results/source-only.0.json"))) == 7
    assert (board / "leaderboard.md").read_text().count("| `source-only` |") == 7
    assert len(list(board.glob("*.svg"))) == 7
    text, labels, test = (
        {json.loads(line)["id"] for line in path.read_text().splitlines()}
        for name in ("text", "labels", "test")
        for path in [board / "timebank-to-litbank" / "split" / f"{name}.jsonl"]
    )
    assert text == labels and test == set(sorted(text | test)[2::5]) and not text & test
    for path in board.glob("*/split/text.jsonl"):
        assert not re.search('"negated"|"times"|"events"', path.read_text())


def test_official_writes_a_submission_that_the_tasks_scorers_accept(
    project, tmp_path, negation_checkpoint, time_checkpoint
):
    from anafora.evaluate import score_dirs

    rows, notes, data = tiny.marked_rows(30), tiny.time_notes(4), tmp_path / "test text"
    write(data / "negation" / "test.tsv", "".join(f"{text}\n" for _, text in rows))
    notes.append({"id": "timeless", "text": "The rash is mild.", "times": []})
    names = [f"{'wire/' * (n % 2)}{note['id']}/{note['id']}" for n, note in enumerate(notes)]
    for name, note in zip(names, notes, strict=True):
        write(data / "time" / name, note["text"])
        write(tmp_path / "gold" / f"{name}.TimeNorm.gold.completed.xml", anafora(note))
    given = {"negation_checkpoint": negation_checkpoint, "time_checkpoint": time_checkpoint}
    succeed(project, "official", official_data=data, recipe="source-only", **given)

    with zipfile.ZipFile(project / "work" / "official" / "submission.zip") as archive:
        xml = {f"time/{name}.TimeNorm.system.completed.xml" for name in names}
        assert set(archive.namelist()) == {"negation/system.tsv", *xml}
        archive.extractall(tmp_path / "submitted")
    answers = (tmp_path / "submitted" / "negation" / "system.tsv").read_text()
    assert answers.splitlines() == [label for label, _ in rows]
    scored = score_dirs(str(tmp_path / "gold"), str(tmp_path / "submitted" / "time"))
    totals = [scores["*"] for _, scores in scored]
    theirs = [sum(getattr(t, n) for t in totals) for n in ("reference", "predicted", "correct")]
    gold = tiny.write_jsonl(tmp_path / "gold.jsonl", notes)
    ours = evaluate(project / "work" / "official" / "runs" / "time" / "model", gold)
    assert theirs == [ours["gold"], ours["predicted"], ours["correct"]]
    assert ours["correct"] == 8


def test_official_runs_one_task_and_passes_development_labels_on(
    project, tmp_path, negation_checkpoint, negation_data
):
    write(tmp_path / "negation" / "dev.tsv", "She denies <e> fever </e> .\n")
    given = {"negation_checkpoint": negation_checkpoint, "negation_labels": negation_data}
    given |= {"tasks": "negation", "negation_recipe": "source-only"}
    succeed(project, "official", official_data=tmp_path, **given)
    output = project / "work" / "official"
    assert zipfile.ZipFile(output / "submission.zip").namelist() == ["negation/system.tsv"]
    metrics = json.loads((output / "runs" / "negation" / "metrics.json").read_text())
    assert (metrics["recipe"], metrics["labelled"]) == ("source-only", 120)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"official_data": ""}, "No test data was named"),
        ({}, "lacks time/NAME/NAME"),
        ({"tasks": "tiem"}, 'Did you mean "time"'),
        ({"tasks": "negation", "recipe": "defualt"}, 'Did you mean "default"'),
        ({"tasks": "negation", "recipe": "taught.cfg"}, "--vars.negation_labels"),
        ({"tasks": "negation"}, "line 2: marks no mention"),
    ],
)
def test_official_refuses_a_mistake_before_any_work(tmp_path, variables, message):
    shutil.copy(ROOT / "project.yml", tmp_path)
    write(tmp_path / "taught.cfg", '[meta]\nneeds = ["labels"]\n\n[recipe]\n')
    write(tmp_path / "data" / "negation" / "test.tsv", "No <e> rash </e>\n\nA <e> cough </e>\n")
    status, output = run(tmp_path, "official", **{"official_data": "data"} | variables)
    assert (status, output.count("Error:"), message in output) == (1, 1, True), output
    assert not (tmp_path / "work").exists()


def test_download_takes_the_listed_files_of_the_pinned_commit_as_a_local_copy_does(project):
    succeed(project, "fetch", work="downloaded")
    succeed(project, "fetch", work="copied", corpora="copy")
    expected = {
        Path(asset, name): text.encode()
        for asset, files in published_files().items()
        for name, text in files.items()
        if asset not in ("timebank-dense", "tddiscourse")
    }
    assert contents(project / "downloaded" / "published") == expected
    assert contents(project / "copied" / "published") == expected


def test_spacys_assets_are_verified_and_one_that_has_moved_on_gives_way_to_its_commit(project):
    succeed(project, "fetch", work="copied", corpora="copy")
    project_assets(project)
    assert (project / "assets/downloads/negex").read_text() == "A later version."
    output = succeed(project, "fetch")
    assert re.findall(r"Downloading (\S+)", output) == ["negex.python/Annotations-1-120.txt"]
    assert contents(project / "work/published") == contents(project / "copied/published")


def test_corpora_come_from_the_assets_in_the_layout_of_the_benchmarks(project):
    from scripts.corpora import corpora

    with chdir(project):
        corpora(Path("made"), ["ordering/", "negation/case", "assertion/case", "time/news"])
    made = {path.as_posix() for path in contents(project / "made")}
    files = {"ordering/TimebankDense.T3.txt", "ordering/tddiscourse/TDDMan/TDDManTest.tsv"}
    assert made > files | {"negation/case-reports.tsv", "assertion/case-reports.jsonl"}
    assert {path.split("/")[0] for path in made} == {"ordering", "negation", "assertion", "time"}


def test_time_values_go_from_a_repository_to_the_figure(project, tmp_path, monkeypatch):
    from scripts import corpora

    def test(number):
        value = {"timex": "2019-05-04", "type": "date", "value": "2019-05-04"}
        result = {"Start": 5, "End": 12, "TypeName": "datetimeV2.date"}
        return {
            "Input": f"Come tomorrow{' again' * number}",
            "Context": {"ReferenceDateTime": "2019-05-03T00:00:00"},
            "Results": [result | {"Resolution": {"values": [value]}}],
        }

    name = "time-values/recognizers.jsonl"
    origin, repository = corpora.CORPORA[name], tmp_path / "microsoft" / "Recognizers-Text"
    write(repository / origin.patterns[0], json.dumps([*map(test, range(30))]))
    monkeypatch.setitem(corpora.CORPORA, name, replace(origin, commit=commit(repository)[:7]))
    monkeypatch.setattr(corpora, "GITHUB", tmp_path.as_uri())
    output = succeed(project, "results-time-values")
    assert "| All | 30 | 1.000 |" in output and "30 rows for 470" in " ".join(output.split())


def test_manual_lists_every_workflow_with_its_job():
    from scripts.run import workflows
    from scripts.workflows import PAGE, updated

    assert list(workflows()) == list(
        yaml.safe_load((ROOT / "project.yml").read_text())["workflows"]
    )
    assert all(workflows().values())
    assert updated(PAGE.read_text()) == PAGE.read_text(), "Run python -m scripts.workflows"


def test_wrong_checksum_fails_the_real_command_and_keeps_the_earlier_files(project):
    succeed(project, "fetch")
    before = contents(project / "work")
    write(project / "copy" / "upstream" / "e3c" / "EN7.xml", "<XMI/>")
    # A real command imports the package that lies in the project's folder.
    shutil.copytree(ROOT / "sfda_spacy", project / "sfda_spacy", dirs_exist_ok=True)
    command = ["-m", "weasel", "run", "fetch", ".", "--vars.corpora", "copy"]
    done = subprocess.run([sys.executable, *command], cwd=project, capture_output=True, text=True)
    assert done.returncode == 1
    assert "EN7.xml differs from its checksum" in done.stderr
    assert "Traceback" not in done.stderr
    assert contents(project / "work") == before


def test_missing_file_is_named(project):
    (project / "copy" / "upstream" / "e3c" / "EN7.xml").unlink()
    status, output = run(project, "fetch", corpora="copy")
    assert (status, "EN7.xml is missing" in output) == (1, True)


def test_failed_download_points_to_the_local_copy(project, tmp_path):
    config = project / "project.yml"
    config.write_text(re.sub(r"file://\S+", (tmp_path / "gone").as_uri(), config.read_text()))
    status, output = run(project, "fetch")
    assert (status, "Pass a copy of the corpora as --vars.corpora" in output) == (1, True)


def test_folder_that_no_step_wrote_is_not_replaced(project):
    write(project / "work" / "published" / "mine.txt", "Mine.")
    assert run(project, "fetch")[0] == 1
    assert (project / "work" / "published" / "mine.txt").exists()


def test_training_leaves_an_earlier_given_model_alone(project, encoder, negation_checkpoint):
    given = shutil.copytree(negation_checkpoint, project / "given")
    succeed(project, "fetch", corpora="copy")
    succeed(project, "prepare")
    status, output = run(project, "train-case-reports", case_reports_model="./missing")
    assert (status, "./missing: not a checkpoint" in output) == (1, True)
    succeed(project, "train-case-reports", case_reports_model="given")
    assert contents(project / "work/source/case-reports") == contents(given)
    succeed(project, "train-case-reports", base=encoder)
    assert contents(project / "work/source/case-reports") != contents(given)
    assert contents(given) == contents(negation_checkpoint)


def test_source_model_comes_from_the_hubs_cache(project, monkeypatch, negation_checkpoint):
    cached = project / "hub" / "models--site--model"
    shutil.copytree(negation_checkpoint, cached / "snapshots" / ("a" * 40))
    write(cached / "refs" / "main", "a" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cached.parent))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (project / "work" / "corpus").mkdir(parents=True)
    succeed(project, "train-case-reports", case_reports_model="site/model")
    assert contents(project / "work/source/case-reports") == contents(negation_checkpoint)
    status, output = run(project, "train-case-reports", case_reports_model="site/other")
    assert (status, "site/other: the download failed" in output) == (1, True)


def test_asking_for_a_gpu_that_is_not_there_is_a_clear_error(project, encoder):
    status, output = run(project, "offline", demo_base=encoder, gpu_id=torch.cuda.device_count())
    assert (status, "asks for a GPU" in output) == (1, True)


def test_real_corpora_pass_their_checksums_and_convert_exactly(corpora, tmp_path):
    project = copy_project(tmp_path)
    succeed(project, "fetch", corpora=corpora.resolve())
    succeed(project, "prepare")
    corpus = project / "work" / "corpus"
    for name in ("news", "food-security"):
        assert contents(corpus / name) == contents(corpora / "time" / name)
    for name in ("hospital-notes", "case-reports", "abstracts"):
        labels, rows = (
            (corpora / "negation" / f"{name}.{ending}").read_text("utf-8").splitlines()
            for ending in ("labels", "tsv")
        )
        expected = [f"{label}\t{row}" for label, row in zip(labels, rows, strict=True)]
        converted = (corpus / f"{name}.tsv").read_text("utf-8").splitlines()
        assert sorted(converted) == sorted(expected)
    for name, documents in (("timebank", 183), ("litbank", 67), ("e3c", 36)):
        lines = (corpus / f"{name}.jsonl").read_text("utf-8").splitlines()
        assert len({json.loads(line)["id"] for line in lines}) == documents


def test_commands_get_the_same_arguments_on_windows(monkeypatch):
    from scripts.__main__ import unquoted

    for value in ("", "plain", r"C:\Users\Pat O'Brien\work"):
        for command in yaml.safe_load((ROOT / "project.yml").read_text())["commands"]:
            for line in command["script"]:
                line = re.sub(r"(?<= )\$\{.*?\}", "0", line)
                line = re.sub(r"\$\{.*?\}", value.replace("\\", r"\\"), line)
                with monkeypatch.context() as patch:
                    patch.setattr("weasel.util.commands.is_windows", True)
                    on_windows = split_command(line)
                assert list(map(unquoted, on_windows)) == split_command(line), line


def test_source_model_is_copied_where_links_are_not_allowed(
    tmp_path, negation_checkpoint, monkeypatch
):
    from scripts.models import _link

    def refuse(*args, **kwargs):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", refuse)
    _link(tmp_path / "source", negation_checkpoint)
    assert contents(tmp_path / "source") == contents(negation_checkpoint)
