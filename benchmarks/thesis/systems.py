"""Self-training, Su et al. (2022) and the time student, on the same small source models."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks import published
from benchmarks.leaderboard.pairs import TASKS, read_gold, save
from benchmarks.leaderboard.rows import board
from benchmarks.leaderboard.scale import read_scale
from benchmarks.leaderboard.trials import Trials
from benchmarks.results import ROOT
from benchmarks.speed import students
from sfda_spacy import adapt
from sfda_spacy.adaptation.configs import recipes
from sfda_spacy.formats import read_records

from .bench import SOURCE, SOURCE_STEPS, Bench, recipe_named, result_of
from .findings import Table, counted, difference, finding

NEWS = "news-to-food-security"
SCALE = "assets/leaderboard/two-cores.yml"
SELF_TAUGHT = ("self-training", "su-2022", "su-2022-active")
STUDENT_REPORTS = 12


def self_training(bench: Bench) -> Iterator[Table]:
    tasks, gains = [], {}
    names = {f"{at}{r.name}" for task in TASKS for r in recipes(task) for at in ("", f"{task}/")}
    scale, rows = read_scale(str(ROOT / SCALE), names), []
    for name in bench.among(["abstracts-to-hospital-notes", NEWS]):
        pair = bench.pair(name)
        tasks.append(pair.task)
        trials = Trials(pair, bench.work / "whole" / name, scale, refresh=True)
        source = result_of(trials, recipe_named(pair.task, SOURCE), 0)
        results = [source | {"seed": seed} for seed in bench.seeds]
        results += [
            result_of(trials, recipe_named(pair.task, recipe), seed)
            for recipe in SELF_TAUGHT
            for seed in bench.seeds
        ]
        taught = [run for run in results if run["recipe"] == "self-training"]
        gains[pair.task] = difference(taught, [source], trials.gold)
        lines = published.gains(board(results, trials.gold, SOURCE))
        rows += [{k: v for k, v in line.items() if k != "Published gain"} for line in lines]
    steps = " and ".join(str(SOURCE_STEPS[task]) for task in tasks)
    paragraphs = [
        f"As in the tables of gains, with `{SCALE}`, and {counted(bench.seeds)}. The source models "
        f"are others than there: all-MiniLM-L6-v2 after "
        f"{steps} steps, with two layers frozen. The scale cuts Su et al.'s "
        "schedules to two rounds of a few hundred examples, so these runs are too short "
        "to test that paper's findings. Gold labels stand in for the person in `su-2022-active`.",
        finding(
            "pseudo-labelling is among the methods that gain without labels.",
            "`self-training` less the source",
            gains,
        ),
    ]
    credits = " ".join(published.CREDITS[task] for task in tasks)
    title = "Self-training, and Su, Zhao and Bethard (2022)"
    yield Table("published/self-training", title, rows, paragraphs, credits)


def time_student(bench: Bench) -> Iterator[Table]:
    pair, folder = bench.pair(NEWS), bench.work / "student"
    gold = bench.corpora / published.CORPORA["food-security"]
    scored = {record.id for record in read_gold(gold, "time")}
    reports = [r for r in read_records(pair.text, task="time") if r.id not in scored]
    save(reports[:STUDENT_REPORTS], text := folder / "text.jsonl")
    if not (folder / "teacher").exists():
        settings = {"recipe": SOURCE, "overrides": {"report.write": False}}
        adapt("time", text, folder / "teacher", model=pair.model, **settings)
    row = students.measure("Time", folder / "teacher" / "model", gold, folder, text)
    paragraphs = [
        "`sfda compress --method student` at one seed, with no label. The teacher has no "
        "rules, so that none answers for the student: all-MiniLM-L6-v2, trained on news. The "
        f"student learns from {STUDENT_REPORTS} food-security reports, and both are scored on "
        f"{len(scored)} others. The speed-up is over that small teacher, in CPU seconds."
    ]
    credits = published.CREDITS["time"]
    yield Table("speed/time-student", "The student for time", [row], paragraphs, credits)
