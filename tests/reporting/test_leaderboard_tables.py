from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.reporting.leaderboard import board
from sfda_spacy.reporting.leaderboard_labels import Box, place_labels
from sfda_spacy.reporting.leaderboard_plot import FRAME, Point, plot
from sfda_spacy.reporting.leaderboard_tables import pages

GOLD = [Record("rash", f"d{n}", (Annotation(0, 4, negated=True),)) for n in range(40)]
SVG = "{http://www.w3.org/2000/svg}"


def run(recipe, found, seed=0, **more):
    """A result that finds the first `found` of the 40 negations, and nothing else."""
    return {
        **{"pair": "ward", "task": "negation", "recipe": recipe, "seed": seed, "needs": []},
        **{"precision": 1, "recall": found / 40, "f1": 2 * found / (40 + found)},
        **dict.fromkeys(["published", "vocabulary", "peak_gigabytes"]),
        **{"labels_used": 0, "minutes": 1, "cpu_minutes": 2, "shrunk": {}},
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


def test_tables_keep_source_data_and_published_scores_apart_and_say_what_was_shrunk():
    shrunk = {"budget.max_rounds": {"config": None, "used": 2}}
    results = [run("default", 24), run("medai", 30, published=0.822, shrunk=shrunk)]
    files = pages([board([*results, run("ada", 20, needs=["source"])], GOLD)])
    free, with_source = files["leaderboard.md"].split("## With source data")
    assert "`ada`" not in free and "`medai`" not in with_source and "| `default`" in with_source
    assert "Published F1 (other data) |\n" in free and "| 0.822 |\n" in free
    assert "- `budget.max_rounds` = 2 (config: null): `medai`" in free
    assert files.keys() == {"leaderboard.md", "ward.svg", "ward.with-source.svg"}


def test_points_of_one_f1_lie_on_its_contour():
    points = [Point("a<b", 0.8, 0.8), Point("b", 1, 2 / 3), Point("c", 2 / 3, 1), Point("d", 0, 0)]
    root = ElementTree.fromstring(plot("Title", points))
    line = root.find(f"{SVG}polyline[@data-f1='0.80']").get("points")
    curve = [complex(*map(float, pair.split(","))) for pair in line.split()]
    shifts = [path.get("transform") for path in root.iter(f"{SVG}path") if path.get("transform")]
    spots = [complex(*map(float, shift[10:-1].split())) for shift in shifts[-3:]]
    assert all(min(abs(spot - step) for step in curve) < 6 for spot in spots)
    assert spots[1].real < spots[2].real and spots[1].imag < spots[2].imag
    assert {"a<b", "Below the plot: d (F1 0.00)"} <= {text.text for text in root.iter(f"{SVG}text")}


def test_fifteen_crowded_names_cover_nothing():
    random = Random(0)
    spots = [(random.gauss(560, 25), random.gauss(150, 25)) for _ in range(12)] + [(560, 150)] * 3
    boxes = place_labels(spots, ["blcufight-negation-1"] * 15, FRAME)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert not any(box.overlaps(Box(x - 5, y - 5, x + 5, y + 5)) for box in boxes for x, y in spots)
