import pytest

from sfda_spacy import SfdaError
from sfda_spacy.adaptation.configs import find_recipe, load_recipe


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("recipe.epochs", "many", "input should be a valid number."),
        ("recipe.batch_size", "2", "input should be a valid integer."),
        ("recipe.batch_size", True, "input should be a valid integer."),
        ("recipe.freeze", "tail", "input should be 'nothing', 'head' or 'encoder'."),
        ("recipe.feed", 3, "it must be a section that names a part."),
        ("recipe.epoch", 3, 'there is no such setting. Did you mean "epochs"?'),
        ("report.write", 1, "input should be a valid boolean."),
        ("component.rules", [1], "input should be a valid string."),
        ("meta.needs", ["gold"], "input should be 'labels' or 'source'."),
        ("budget.max_rounds", 0, "input should be greater than 0."),
    ],
)
def test_wrong_setting_is_named_with_its_cause(setting, value, cause):
    with pytest.raises(SfdaError) as error:
        load_recipe(find_recipe("negation", "dev-tuned"), False, {setting: value})
    assert str(error.value) == f"--{setting}: {cause}"


def test_right_settings_pass():
    settings = {"budget.max_rounds": 2, "recipe.epochs": 1, "recipe.batch_size": None}
    assert (
        load_recipe(find_recipe("negation", "dev-tuned"), False, settings)["recipe"]["epochs"] == 1
    )


def test_missing_setting_is_named_with_its_line(tmp_path):
    (path := tmp_path / "mine.cfg").write_text('\n[recipe]\n@sfda_stages = "sfda.Fit.v1"\n')
    with pytest.raises(SfdaError, match='line 2: recipe: the setting "feed" is missing'):
        load_recipe(path, False, {})
