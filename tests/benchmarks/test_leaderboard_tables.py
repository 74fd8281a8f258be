from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from benchmarks.leaderboard.plot import Point, draw, plot
from benchmarks.leaderboard.rows import board
from benchmarks.leaderboard.tables import pages
from benchmarks.published import gains
from sfda_spacy.core.records import Annotation, Record

GOLD = [Record("rash", f"d{n}", spans=(Annotation(0, 4, negated=True),)) for n in range(40)]
SVG = "{http://www.w3.org/2000/svg}"


def run(recipe, found, seed=0, **more):
    """A result that finds the first `found` of the 40 negations, and nothing else."""
    return {
        **{"pair": "ward", "task": "negation", "recipe": recipe, "seed": seed, "needs": []},
        **{"precision": 1, "recall": found / 40, "f1": 2 * found / (40 + found)},
        **dict.fromkeys(["published", "vocabulary", "peak_gigabytes"]),
        **{"labels_used": 0, "minutes": 1, "cpu_minutes": 2, "steps": 0, "shrunk": {}},
        "items": {"scored": 40, "of": 40},
        "outcomes": [[n, 0, 4, 1, int(n < found)] for n in range(40)],
    } | more


def test_difference_is_paired_and_uses_only_shared_seeds():
    results = [run("default", 24), run("default", 40, 1), run("same", 24), run("worse", 18)]
    default, same, worse = board(results, GOLD).rows
    assert default.mean("f1") == (0.75 + 1) / 2
    assert default.interval[0] < 0.875 < default.interval[1]
    assert (same.gain, same.gain_interval) == (0, [0, 0])
    assert worse.gain == pytest.approx(36 / 58 - 0.75)
    # The two recipes' own intervals overlap, and only pairing tells them apart.
    assert worse.interval[1] > same.interval[0]
    assert worse.gain_interval[1] < 0


def test_a_published_system_is_set_against_the_source_of_its_own_seed():
    sources = [run("source-only", n, seed, published=0.66) for seed, n in enumerate((24, 40, 10))]
    systems = [run("medai", 40, 0, published=0.822), run("medai", 24, 1, published=0.822)]
    source, medai = gains(board([*systems, *sources], GOLD, "source-only"))
    assert (source["By seed"], source["Gain here"]) == ("0.75 1.00 0.40", "")
    assert (medai["By seed"], medai["Published gain"]) == ("+0.25 -0.25", "+0.162")
    assert medai["Gain here"].startswith("+0.000")


def test_tables_keep_source_data_and_published_scores_apart_and_say_what_was_shrunk():
    shrunk = {"budget.max_rounds": {"config": None, "used": 2}}
    results = [run("default", 24), run("medai", 30, published=0.822, shrunk=shrunk)]
    files = pages([board([*results, run("ada", 20, needs=["source"])], GOLD)])
    free, with_source = files["leaderboard.md"].split("## With source data")
    assert "`ada`" not in free and "`medai`" not in with_source and "| `default`" in with_source
    assert "Published F1 (other data) |\n" in free and "| 0.822 |\n" in free
    assert "- `budget.max_rounds` = 2 (config: null): `medai`" in free
    assert files.keys() == {"leaderboard.md", "ward.svg", "ward.with-source.svg"}


def test_plot_has_recall_across_and_only_lists_a_collapsed_run():
    points = [Point("a<b", 0.9, 0.8), Point("b", 1, 0.5), Point("d", 0, 0)]
    draw("Title", points, figure := Figure())
    assert [line.get_xydata().tolist() for line in figure.axes[0].lines] == [
        [[0.8, 0.9]],
        [[0.5, 1]],
        [],
    ]
    texts = {text.text for text in ElementTree.fromstring(plot("Title", points)).iter(f"{SVG}text")}
    assert {"1 a<b (F1 0.85)", "3 d (F1 0.00), below the plot"} <= texts
