import pytest

from sfda_spacy import SfdaError, registry
from sfda_spacy.models.stored import load_predictor, save_predictor


class Own:
    kind = "tests.Own.v1"

    def to_disk(self, folder):
        (folder / "state").write_text("saved")


def test_own_kind_of_predictor_loads_once_it_is_registered(tmp_path):
    save_predictor(Own(), tmp_path)
    with pytest.raises(SfdaError, match="unknown kind"):
        load_predictor(tmp_path)
    registry.predictors.register(Own.kind, func=lambda folder: (folder / "state").read_text())
    assert load_predictor(tmp_path) == "saved"
