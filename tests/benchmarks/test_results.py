import shutil

import pytest

from benchmarks.results import ROOT, pages, record


@pytest.fixture
def root(tmp_path):
    for name in ("README.md", "benchmarks/results.yml", "docs/results.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


def test_results_page_and_readme_are_current():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run python -m benchmarks.results."


def test_a_table_replaces_its_earlier_self_and_unseen_text_leads(root):
    def measure(name, f1, unseen):
        headline = [{"Job and test data": f"{name} notes", "sfda_spacy": f1}]
        settings = {"method": "Once.", "command": "run", "unseen": unseen, "headline": headline}
        record(f"time/{name}", name, [{"Items": 1200, "F1": f1}], root=root, **settings)

    measure("Studied", 0.12345, False)
    measure("Studied", 0.54321, False)
    measure("Fresh", 0.5, True)
    page, readme = ((root / name).read_text("utf-8") for name in ("docs/results.md", "README.md"))
    assert "| 1,200 | 0.543 |" in page and "| 1,200 | 0.123 |" not in page
    assert page.index("### Fresh\n") < page.index("### Studied †")
    assert readme.index("| Fresh notes |") < readme.index("| Studied notes † |")


def test_unknown_area_is_refused(root):
    with pytest.raises(ValueError, match="an area among"):
        record("tyme/a", "A", [{"F1": 1.0}], method="", command="", root=root)
