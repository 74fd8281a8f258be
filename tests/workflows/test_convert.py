import json

import pytest
import typer
from typer.testing import CliRunner

from sfda_spacy.cli.labelling import convert as command
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.workflows.convert import convert


@pytest.fixture
def marked(tmp_path):
    (tmp_path / "a.labels").write_text("1\n-1\n")
    (tmp_path / "a.tsv").write_text("No <e> rash </e>\nHas <e> pain </e>\n")
    return tmp_path / "a.tsv"


def test_labels_survive_a_chain_of_formats(marked, tmp_path):
    path = marked
    for name in ("b.jsonl.gz", "c.csv", "d.xlsx", "e.parquet", "f.tsv"):
        assert convert(path, tmp_path / name) == 2
        path = tmp_path / name
    assert path.read_text() == "1\tNo <e> rash </e>\n-1\tHas <e> pain </e>\n"


def test_input_without_labels_converts_too(marked, tmp_path):
    (tmp_path / "a.labels").unlink()
    convert(marked, tmp_path / "b.tsv")
    assert (tmp_path / "b.tsv").read_text() == marked.read_text()


def test_late_error_leaves_existing_output_untouched(marked, tmp_path):
    (tmp_path / "a.labels").write_text("1\n")
    (tmp_path / "b.jsonl").write_text("earlier")
    with pytest.raises(SfdaError, match="1 labels for the 2 rows"):
        convert(marked, tmp_path / "b.jsonl", force=True)
    assert (tmp_path / "b.jsonl").read_text() == "earlier"


@pytest.mark.parametrize("name", ["a.tsv", "a.labels"])
def test_input_is_never_overwritten(marked, tmp_path, name):
    with pytest.raises(SfdaError, match="overwrite the input"):
        convert(marked, tmp_path / name, force=True)


def test_skipped_records_are_listed(marked, tmp_path):
    marked.write_text("No <e> rash.\nHas <e> pain </e>\n")
    assert convert(marked, tmp_path / "b.csv", on_error="skip") == 1
    assert json.loads((tmp_path / "b.csv.rejects.jsonl").read_text())["line"] == 1


def test_output_inside_the_input_folder_is_not_read_back(tmp_path):
    (tmp_path / "a.txt").write_text("One note")
    assert convert(tmp_path, tmp_path / "all.jsonl") == 1


def test_command_takes_standard_input_and_reading_flags(tmp_path):
    app = typer.Typer()
    app.command()(command)
    flags = ["--format", "anafora", "--task", "time", "--text-column", "remark"]
    table = "id;remark;start;end;label\nn1;In 1999;3;7;Year\n"
    result = CliRunner().invoke(app, ["-", "--output", str(tmp_path / "out"), *flags], input=table)
    assert result.exit_code == 0, result.output
    xml = tmp_path / "out" / "n1" / "n1.TimeNorm.system.completed.xml"
    assert "<span>3,7</span>" in xml.read_text()
