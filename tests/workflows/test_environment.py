import pytest
import spacy

from sfda_spacy.core import pipelines
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import bounded_vocab, load_pipeline
from sfda_spacy.workflows.environment import prepare


def test_absent_gpu_is_refused():
    with pytest.raises(SfdaError, match="--gpu-id 99"):
        prepare(gpu_id=99)


@pytest.mark.parametrize("source", ["x = 1\nimport not_installed_at_all", "x = 1\ndef ("])
def test_broken_code_is_named_with_its_line(tmp_path, source):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(SfdaError, match="mine.py, line 2"):
        prepare(code=tmp_path / "mine.py")


def test_missing_code_is_refused(tmp_path):
    with pytest.raises(SfdaError, match="no such Python file"):
        prepare(code=tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("model/config.cfg", "Pass the pipeline inside it"),
        ("config.json", "Hugging Face checkpoint"),
        ("notes.txt", "not a spaCy pipeline"),
        ("config.cfg", "cannot be loaded"),
    ],
)
def test_folder_that_is_no_pipeline_is_explained(tmp_path, file, message):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).touch()
    with pytest.raises(SfdaError, match=message):
        load_pipeline(tmp_path)


@pytest.mark.parametrize("name", ["no/such/folder", "en_not_installed", "pytest"])
def test_unknown_name_is_explained(name):
    with pytest.raises(SfdaError, match="no such folder or installed pipeline"):
        load_pipeline(name)


def test_unknown_component_points_to_code_option(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path)
    config = tmp_path / "config.cfg"
    config.write_text(config.read_text().replace('factory = "sentencizer"', 'factory = "theirs"'))
    with pytest.raises(SfdaError, match="theirs.*--code"):
        load_pipeline(tmp_path)


def test_vocabulary_stops_growing(monkeypatch):
    nlp = spacy.blank("en")
    limit = len(nlp.vocab.strings) + 100
    monkeypatch.setattr(pipelines, "KEPT_STRINGS", limit)
    for number in range(1000):
        with bounded_vocab(nlp):
            assert nlp(f"mrn{number}").text == f"mrn{number}"
    assert limit < len(nlp.vocab.strings) < limit + 10
