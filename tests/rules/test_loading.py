import pytest

from sfda_spacy import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.rules.loading import load_rule_sets, place_of


def write(tmp_path, content, name="mine.yml"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(path)


def test_every_scalar_stays_a_string(tmp_path):
    path = write(tmp_path, "no: [no, on, yes, 007, 1.50, null]\n")
    assert load_rule_sets([path]) == [(path, {"no": ["no", "on", "yes", "007", "1.50", "null"]})]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_on_windows_are_read(tmp_path, encoding):
    path = write(tmp_path, "before:\r\n  - ø\r\n".encode(encoding))
    assert load_rule_sets([path])[0][1] == {"before": ["ø"]}


def test_sources_keep_their_order(tmp_path):
    path = write(tmp_path, "before: [kein]\n")
    names = [name for name, _ in load_rule_sets(["sfda.negation.v1", path])]
    assert names[0].endswith("cues.yml")
    assert names[-1] == path


def test_registered_function_may_give_data_a_file_or_a_folder(tmp_path):
    second, first = write(tmp_path, "b: [x]\n", "b.yml"), write(tmp_path, "a: [x]\n", "a.yml")
    registry.rules.register("test.data.v1", func=lambda: {"c": ["x"]})
    registry.rules.register("test.file.v1", func=lambda: tmp_path / "b.yml")
    registry.rules.register("test.folder.v1", func=lambda: tmp_path)
    found = load_rule_sets(["test.data.v1", "test.file.v1", "test.folder.v1"])
    assert [name for name, _ in found] == ["test.data.v1", second, first, second]


def test_registered_function_of_another_type_is_refused():
    registry.rules.register("test.list.v1", func=list)
    with pytest.raises(SfdaError, match="Return a dict or a Path"):
        load_rule_sets(["test.list.v1"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("before:\n  - a\n - b\n", "line 3: not valid YAML"),
        ("before: [a]\nafter: [b]\nbefore: [c]\n", 'line 3: .*"before" appears twice'),
        ("- a\n", "line 1: holds no sections"),
        ("", "line 1: holds no sections"),
        (b"before:\n  - caf\xe9\n", "line 2: not UTF-8"),
        ("before:\n  - a\x00\n", "line 2: holds a control character"),
        pytest.param("a: " + "[" * 600, "nested too deeply", id="nested"),
    ],
)
def test_bad_file_is_refused_with_its_place(tmp_path, content, message):
    with pytest.raises(SfdaError, match=f"mine.yml.*{message}"):
        load_rule_sets([write(tmp_path, content)])


def test_missing_file_is_named(tmp_path):
    with pytest.raises(SfdaError, match="gone.yml: cannot read"):
        load_rule_sets([str(tmp_path / "gone.yml")])


def test_misspelt_name_gets_a_suggestion():
    with pytest.raises(SfdaError, match='Did you mean "sfda.negation.v1"'):
        load_rule_sets(["sfda.negaton.v1"])


def test_one_name_without_a_list_is_refused():
    with pytest.raises(SfdaError, match="must be a list"):
        load_rule_sets("sfda.negation.v1")


def test_place_of_finds_the_line_of_an_entry(tmp_path):
    path = write(tmp_path, "# note\nbefore:\n  - a\n  - b\n")
    assert [place_of(path, *keys).line for keys in (["before"], ["before", 1])] == [2, 4]
    assert str(place_of("test.data.v1", "before")) == "test.data.v1"
