import json
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from benchmarks.simulation import loop
from benchmarks.simulation.curves import draw, mean_f1, plot
from benchmarks.simulation.gold import split
from sfda_spacy import SfdaError
from sfda_spacy.core.records import Record


def texts(path):
    return [json.loads(line)["text"] for line in path.read_text().splitlines()]


def test_rounds_add_labels_score_on_unoffered_items_and_resume(
    negation_data, negation_checkpoint, negation_pipeline, tmp_path, monkeypatch
):
    settings = {"model": negation_checkpoint, "start": negation_pipeline, "strategies": ["default"]}
    points = loop.simulate("negation", negation_data, tmp_path, budgets=[4, 10], **settings)
    assert [(point["strategy"], point["labels"]) for point in points] == [
        ("source", 0),
        ("label-free", 0),
        ("default", 4),
        ("default", 10),
    ]
    offered = texts(tmp_path / "default-4-10.labels.jsonl")
    assert len(offered) == len(set(offered)) == 10
    assert not set(offered) & set(texts(tmp_path / "held-out.jsonl"))
    assert "negated" not in (tmp_path / "text.jsonl").read_text()

    monkeypatch.delattr(loop, "adapt")
    again = loop.simulate("negation", negation_data, tmp_path, budgets=[4, 10], **settings)
    assert again == points
    with pytest.raises(SfdaError, match="other settings"):
        loop.simulate("negation", negation_data, tmp_path, seed=1, **settings)


def test_time_simulation_makes_its_own_label_free_pipeline(time_data, time_checkpoint, tmp_path):
    settings = {"model": time_checkpoint, "strategies": ["random"], "budgets": [3]}
    points = loop.simulate("time", time_data, tmp_path, **settings)
    assert len(points) == 3 and points[-1]["f1"] > 0.9


def test_curve_rises_from_the_label_free_score_through_the_mean_of_the_seeds():
    rows = [("source", 0, 0.5), ("label-free", 0, 0.5), ("a<b", 96, 0.6), ("a<b", 96, 0.8)]
    points = [{"strategy": name, "labels": labels, "f1": f1} for name, labels, f1 in rows]
    picture = ElementTree.fromstring(plot(points, "one & another"))
    assert {"a<b", "one & another"} <= {text.text for text in picture.findall(".//{*}text")}
    draw(mean_f1(points), "", figure := Figure())
    assert figure.axes[0].lines[-1].get_xydata().tolist() == [[0, 0.5], [96, 0.7]]


def test_no_sentence_is_both_offered_and_scored():
    records = [Record(text.format(n)) for n in range(20) for text in ("{} a, b.", "{} a , b.")]
    offered, scored = ({record.text.split()[0] for record in half} for half in split(records, 0))
    assert len(offered) == len(scored) == 10
