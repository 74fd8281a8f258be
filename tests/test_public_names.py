import re
from pathlib import Path

from scripts.public_names import PAGE, PUBLIC, updated

ROOT = Path(__file__).parents[1]


def test_reference_has_todays_signatures():
    page = PAGE.read_text(encoding="utf-8")
    assert page == updated(page), "Run python scripts/public_names.py."


def test_every_name_that_the_manual_uses_is_listed():
    examples = (path for path in ROOT.glob("examples/**/*") if path.suffix in (".py", ".ipynb"))
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *examples]
    text = "\n".join(path.read_text(encoding="utf-8") for path in pages)
    imports = re.findall(r"from (sfda_spacy[\w.]*) import (\w+(?:, \w+)*)", text)
    used = {f"{module}.{name}" for module, names in imports for name in names.split(", ")}
    used |= set(re.findall(r"\bsfda_spacy(?:\.\w+)+(?=[(`])", text))
    listed = {f"{module}.{name}" for module, names in PUBLIC.items() for name in names}
    assert "sfda_spacy.find" in used
    assert used - listed - PUBLIC.keys() == set()
