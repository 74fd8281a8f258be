"""What a release stored gives the answers that it gave. `stored/make_outputs.py` packed it."""

import contextlib
import json
import tarfile
from pathlib import Path

import openpyxl
import pytest
import spacy
from stored.make_outputs import CHECKS, sfda

from sfda_spacy.adaptation.configs import build, load_recipe, meta_of

ARCHIVE = Path(__file__).parent / "stored/release-282dfca.tar.xz"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(autouse=True)
def inside(unpacked):
    with contextlib.chdir(unpacked):
        yield


def approximately(text):
    """int8 products differ a little between processors."""
    return json.loads(text, parse_float=lambda number: pytest.approx(float(number), abs=0.02))


@pytest.mark.parametrize("name", CHECKS)
def test_output_is_the_releases(name):
    sfda(f"{CHECKS[name]} --output {name}.now.jsonl")
    then, now = (Path(f"{name}.{when}.jsonl").read_text() for when in ("expected", "now"))
    assert then
    for old, new in zip(then.splitlines(), now.splitlines(), strict=True):
        # A record may gain keys, as time entities have gained their values.
        expected, found = approximately(old), json.loads(new)
        for span in found.get("spans") or ():
            # So have mentions gained the term that found them.
            span.pop("term", None)
            span.pop("match", None)
        assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize("task", ["negation", "time"])
def test_rules_only_pipeline_lends_its_component_under_the_models_name(task, tmp_path):
    saved = spacy.load(f"{task}-rules/model")
    assert len(saved.pipe_names) == 1
    saved.to_disk(tmp_path)
    for source in (saved, spacy.load(tmp_path)):
        nlp = spacy.blank("en")
        nlp.add_pipe("entity_ruler").add_patterns([{"label": "SIGN", "pattern": "fever"}])
        nlp.add_pipe(f"sfda_{task}", source=source)
        doc = nlp("No fever in 2019.")
        assert doc.ents[0]._.is_negated if task == "negation" else doc.spans["sfda_times"]


def test_source_profile_gives_the_same_divergence():
    now = json.loads(sfda("divergence sfda_profile.json time.jsonl --json"))
    assert now == approximately(Path("divergence.json").read_text())


def test_every_recipe_file_still_builds():
    paths = sorted(Path("recipes").rglob("*.cfg"))
    assert len(paths) > 40
    for path in paths:
        own = [path.parent.name] if path.parent.parent.name == "source_free" else None
        task, *_ = own or meta_of(path)["tasks"] or ["negation"]
        assert callable(build(load_recipe(path, False, {}, task)["recipe"])), path


def test_workbook_that_was_filled_in_since_is_read(negation_checkpoint):
    book = openpyxl.load_workbook("sheet.xlsx")
    header, *rows = book.worksheets[0].iter_rows()
    column = [cell.value for cell in header].index("label")
    for row in rows:
        row[column].value = "negated"
    book.save("filled.xlsx")
    sfda(
        f"adapt negation negation.tsv --model {negation_checkpoint} --labelled filled.xlsx "
        "--recipe recipes/source_free/negation/dev-tuned.cfg --report.write false --output taught"
    )
    assert json.loads(Path("taught/metrics.json").read_text())["labelled"] == 4
