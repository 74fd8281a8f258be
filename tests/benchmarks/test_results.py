import shutil

import pytest

from benchmarks.results import FIGURES, ROOT, pages, record, write_pages


@pytest.fixture
def root(tmp_path):
    shutil.copy(ROOT / "README.md", tmp_path)
    shutil.copytree(ROOT / FIGURES, tmp_path / FIGURES)
    return tmp_path


def test_results_page_and_readme_are_current():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run python -m benchmarks.results."
    assert set((ROOT / "docs/results").iterdir()) <= set(pages()), "A page has no figures."


def test_a_table_changes_only_the_files_of_its_topic(root):
    def contents():
        return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}

    write_pages(root)
    before = contents()
    record("time/new", "New", [{"F1": 0.5}], method="Once.", command="run", root=root)
    changed = {path for path, content in contents().items() if content != before[path]}
    assert changed == {root / FIGURES / "time.yml", root / "docs/results/time.md"}


def test_a_table_replaces_its_earlier_self_and_unseen_text_leads(root):
    def measure(name, f1, unseen):
        headline = [{"Job and test data": f"{name} notes", "sfda_spacy": f1}]
        settings = {"method": "Once.", "command": "run", "unseen": unseen, "headline": headline}
        record(f"time/{name}", name, [{"Items": 1200, "F1": f1}], root=root, **settings)

    measure("Studied", 0.12345, False)
    measure("Studied", 0.54321, False)
    measure("Fresh", 0.5, True)
    page = (root / "docs/results/time.md").read_text("utf-8")
    assert "| 1,200 | 0.543 |" in page and "| 1,200 | 0.123 |" not in page
    assert page.index("## Fresh\n") < page.index("## Studied †")
    for name in ("README.md", "docs/results.md"):
        summary = (root / name).read_text("utf-8")
        assert summary.index("| [Fresh notes](") < summary.index("| [Studied notes](")


def test_unknown_topic_is_refused(root):
    with pytest.raises(ValueError, match="a topic among"):
        record("tyme/a", "A", [{"F1": 1.0}], method="", command="", root=root)
