import os
import subprocess
import sys

import pytest

from sfda_spacy.context.assertion import AssertionRules
from sfda_spacy.context.assertion.mentions import with_flags
from sfda_spacy.core import cache
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.inference import Sources


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("SFDA_CACHE", str(tmp_path / "cache"))
    assert cache.cached("rules", lambda: {"first"}) == {"first"}
    [path] = tmp_path.glob("cache/*/*")
    return path


def again():
    return cache.cached("rules", lambda: {"second"})


def test_second_call_builds_nothing(kept):
    assert again() == {"first"}


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:-1] + b"x"])
def test_damaged_copy_is_made_again(kept, damage):
    kept.write_bytes(damage(kept.read_bytes()))
    assert again() == {"second"}


def test_copy_of_other_rules_or_code_is_made_again(kept, monkeypatch):
    monkeypatch.setattr(cache, "_sources", lambda: b"changed")
    assert again() == {"second"}


@pytest.mark.skipif(os.name == "nt", reason="needs file modes")
def test_copy_that_others_can_write_is_not_read(kept):
    kept.chmod(0o666)
    assert again() == {"second"}


def test_cache_that_cannot_be_written_is_done_without(kept, monkeypatch):
    monkeypatch.setenv("SFDA_CACHE", str(kept))
    assert again() == {"second"}


def test_cached_rules_answer_as_the_labeller_with_the_rule_files_does(kept):
    text = "PMH: gout in 2004.\n\nHer father may have gout. No gout. Call if gout. Gout ruled out."
    starts = [at for at in range(len(text)) if text[at : at + 4].lower() == "gout"]
    record = Record(text, spans=tuple(Annotation(start, start + 4) for start in starts))
    labeller = Sources("clinical").labeller("assertion")
    for rules in (AssertionRules.built_in(), AssertionRules.built_in()):
        assert [with_flags(rules, record)] == labeller.label([record])
        assert rules.to_data() == labeller.rules.to_data()


def test_second_find_imports_no_large_library_and_keeps_no_word_of_the_notes(kept, tmp_path):
    (tmp_path / "notes.csv").write_text("id,text\n1,Zyxwv had a fever of 39.1 on 3/4/2019.\n")
    (tmp_path / "terms.txt").write_text("fever")
    command = [sys.executable, "-X", "importtime", "-m", "sfda_spacy", "find", "notes.csv"]
    command += ["--terms", "terms.txt", "--output", "found.csv", "--force"]
    for _ in range(2):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sfda_spacy.temporal.dating" in imported
    assert imported.isdisjoint({"numpy", "pydantic", "rich", "spacy", "yaml"})
    assert not any(b"yxwv" in path.read_bytes() for path in kept.parent.iterdir())
