import errno
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.storage import atomic, check_version, fingerprint, output_path, resumable


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fill(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)


def write(path, content="new", force=False, **options):
    with output_path(Path(path), force=force, **options) as temporary:
        if isinstance(content, dict):
            fill(temporary, content)
        else:
            temporary.write_text(content)


def tree():
    return {str(p): p.is_file() and p.read_text() for p in Path().rglob("*")}


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def python(script):
    prelude = "import os, resource\nfrom pathlib import Path\nfrom sfda_spacy.storage import *\n"
    return subprocess.run([sys.executable, "-c", prelude + script], capture_output=True, text=True)


def interrupt(settings=None, inputs=(), force=False):
    with (
        pytest.raises(KeyboardInterrupt),
        resumable("out", settings=settings or {}, inputs=inputs, force=force) as work,
    ):
        with atomic(work.folder / "round-1") as temporary:
            temporary.write_text("saved")
        fill(work.result, {"half": ""})
        raise KeyboardInterrupt
    return work


def test_output_appears_only_at_the_end_and_alone():
    with output_path(Path("deep/out.jsonl"), force=False) as temporary:
        temporary.write_text("new")
        assert temporary.name == "out.jsonl"
        assert not Path("deep/out.jsonl").exists()
    assert tree() == {"deep": False, "deep/out.jsonl": "new"}


def test_finished_output_is_replaced_only_with_force():
    write("out", "old")
    with pytest.raises(SfdaError, match="--force"), output_path(Path("out"), force=False):
        pytest.fail("the refusal must come before the work")
    assert tree() == {"out": "old"}
    write("out", force=True)
    assert tree() == {"out": "new"}


def test_force_replaces_our_folder_whole():
    write("out", {"a.txt": "old", "a.ann": "old"})
    write("out", {"b.txt": "new"}, force=True)
    assert [path.name for path in Path("out").glob("[!.]*")] == ["b.txt"]


def test_empty_folder_needs_no_force():
    Path("out").mkdir()
    write("out", {"a": "new"})
    assert Path("out/a").read_text() == "new"


@pytest.mark.parametrize(
    "names",
    [
        ["thesis.docx"],
        ["a.txt", "a.ann"],
        ["a/a", "a/a.TimeNorm.gold.completed.xml"],
        [".git/HEAD", "config.json", "model.safetensors"],
    ],
)
def test_force_never_wipes_a_foreign_folder(names):
    fill("out", dict.fromkeys(names, "precious"))
    before = tree()
    with pytest.raises(SfdaError, match="did not write"):
        write("out", force=True)
    assert tree() == before


def test_anafora_output_holds_nothing_but_documents_and_can_be_replaced():
    documents = {"a/a": "text", "a/a.TimeNorm.system.completed.xml": ""}
    write("out", documents)
    write("out", documents, force=True)
    assert list(Path("out").iterdir()) == [Path("out/a")]


@pytest.mark.parametrize(
    ("output", "input"),
    [
        ("data/a.txt", "data/a.txt"),
        ("data/../data/a.txt", "data/a.txt"),
        ("link", "data/a.txt"),
        ("data/a.txt", "link"),
        ("data", "data/a.txt"),
        ("data/a.txt", "data"),
    ],
)
def test_input_is_never_overwritten(output, input):
    write("data", {"a.txt": "note"})
    Path("link").symlink_to("data/a.txt")
    with pytest.raises(SfdaError, match="overwrite the input"):
        write(output, force=True, inputs=[Path(input)])
    assert Path("data/a.txt").read_text() == "note"


def test_working_folder_streams_and_paths_below_a_file_are_refused():
    with pytest.raises(SfdaError, match="working folder"):
        write(".", force=True)
    os.mkfifo("pipe")
    for name in ("pipe", "-"):
        with pytest.raises(SfdaError, match="stream"):
            write(name, force=True)
    write("file")
    for name in ("file/out", "file/deep/out", "x" * 300):
        with pytest.raises(SfdaError, match="Correct the path"):
            write(name)


def test_second_writer_is_refused_and_harms_nothing():
    with output_path(Path("out"), force=False) as temporary:
        temporary.write_text("first")
        second = python("with resumable('out', settings={}, force=True): pass")
        assert "another run is writing" in second.stderr
    assert tree() == {"out": "first"}


def test_output_that_appears_meanwhile_is_not_replaced():
    with pytest.raises(SfdaError, match="--force"), output_path(Path("out"), force=False) as path:
        path.write_text("ours")
        Path("out").write_text("theirs")
    assert tree() == {"out": "theirs"}


@pytest.mark.parametrize("output", ["out", "new/folder/out"])
def test_failure_leaves_everything_as_it_was(output):
    write("out", "old")
    with pytest.raises(ValueError), output_path(Path(output), force=True) as temporary:
        temporary.write_text("half")
        raise ValueError
    assert tree() == {"out": "old"}


def test_output_is_owner_only_unless_it_is_a_model():
    previous = os.umask(0o022)
    try:
        write("notes", {"deep/a": ""})
        write("model", {"a": ""}, private=False)
    finally:
        os.umask(previous)
    assert [mode("notes"), mode("notes/deep"), mode("notes/deep/a")] == [0o700, 0o700, 0o600]
    assert [mode("model"), mode("model/a")] == [0o755, 0o644]


def test_full_disk_is_explained_and_keeps_old_output():
    write("out", "old")
    result = python(
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "with output_path('out', force=True) as path: path.write_text('x' * 5000)"
    )
    assert "SfdaError: out: File too large. Free some space" in result.stderr
    assert tree() == {"out": "old"}


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (PermissionError(errno.EACCES, "denied"), "^out: Permission denied"),
        (PermissionError(errno.EACCES, "denied", "notes.csv"), "^notes.csv: Permission denied"),
        (RuntimeError("I/O error: No space left on device (os error 28)"), "Free some space"),
    ],
)
def test_system_errors_name_place_and_way_out(error, message):
    with pytest.raises(SfdaError, match=message), output_path(Path("out"), force=False):
        raise error


def test_old_folder_returns_after_a_kill_in_mid_swap():
    write("out", {"a": "old"})
    python(
        "rename = Path.rename\n"
        "Path.rename = lambda *paths: (rename(*paths), os.kill(os.getpid(), 9))\n"
        "with output_path('out', force=True) as path: path.mkdir()"
    )
    assert not Path("out").exists()
    with pytest.raises(SfdaError, match="--force"):
        write("out")
    assert Path("out/a").read_text() == "old"


def test_whole_checkpoints_survive_a_kill_and_go_on_success():
    result = python(
        "with resumable('out', settings={'seed': 1}, force=False) as work:\n"
        "    with atomic(work.folder / 'one') as path: path.write_text('whole')\n"
        "    with atomic(work.folder / 'two') as path:\n"
        "        path.write_text('half')\n"
        "        os.kill(os.getpid(), 9)"
    )
    assert result.returncode == -9
    with resumable("out", settings={"seed": 1}, force=False) as work:
        assert (work.folder / "one").read_text() == "whole"
        assert not (work.folder / "two").exists()
        work.result.write_text("done")
    assert tree() == {"out": "done"}


def test_interrupted_work_is_owner_only_and_holds_no_half_result():
    work = interrupt()
    assert mode(work.folder.parent) == 0o700
    assert not work.result.exists()
    assert not work.scratch.exists()
    assert (work.folder / "round-1").exists()


@pytest.mark.parametrize(("seed", "text", "word"), [(2, "note", "settings"), (1, "nose", "inputs")])
def test_changed_job_starts_afresh_and_says_so(seed, text, word, capsys):
    fill("notes", {"a.txt": "note"})
    interrupt({"seed": 1}, [Path("notes")])
    fill("notes", {"a.txt": text})
    with resumable("out", settings={"seed": seed}, inputs=[Path("notes")], force=False) as work:
        assert not any(work.folder.iterdir())
        work.result.touch()
    assert f"The {word} changed" in capsys.readouterr().err


def test_mistake_before_any_saved_work_leaves_nothing():
    with pytest.raises(SfdaError), resumable("out", settings={}, force=False):
        raise SfdaError("bad record")
    assert tree() == {}


def test_work_of_a_newer_release_is_refused_and_kept():
    work = interrupt()
    (work.folder.parent / "job.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(SfdaError, match="newer"), resumable("out", settings={}, force=False):
        pass
    assert (work.folder / "round-1").exists()


def test_work_with_a_damaged_record_is_not_trusted():
    (interrupt().folder.parent / "job.json").write_text("{")
    with resumable("out", settings={}, force=False) as work:
        assert not any(work.folder.iterdir())
        work.result.touch()


@pytest.mark.parametrize("output", ["out", "out/notes.csv"])
def test_file_that_is_read_as_standard_input_is_not_replaced(output, monkeypatch):
    write("out", {"notes.csv": "notes"})
    with Path("out/notes.csv").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        with pytest.raises(SfdaError, match="standard input"):
            write(output, force=True, inputs=[Path("-")])
        for _ in range(2):
            write("other", force=True, inputs=[Path("-")])
    assert Path("out/notes.csv").read_text() == "notes"


def test_fingerprint_follows_content_and_names_only():
    fill("a", {"x/1.txt": "note"})
    fill("b", {"x/1.txt": "note", ".DS_Store": "litter"})
    fill("c", {"x/2.txt": "note"})
    assert fingerprint(Path("a")) == fingerprint(Path("b")) != fingerprint(Path("c"))
    assert fingerprint(Path("-")) != fingerprint(Path("-"))


def test_fingerprint_sees_into_linked_folders_and_survives_a_loop():
    fill("elsewhere", {"1.txt": "note"})
    Path("notes").mkdir()
    Path("notes/ward").symlink_to("../elsewhere")
    Path("notes/loop").symlink_to(".")
    before = fingerprint(Path("notes"))
    fill("elsewhere", {"1.txt": "nose"})
    assert fingerprint(Path("notes")) != before


@pytest.mark.parametrize("kind", FORMAT_VERSIONS)
def test_only_known_format_versions_pass(kind):
    check_version(kind, FORMAT_VERSIONS[kind], "there")
    with pytest.raises(SfdaError, match="there: written by a newer.*Upgrade"):
        check_version(kind, FORMAT_VERSIONS[kind] + 1, "there")
    for found in (None, "1", 0):
        with pytest.raises(SfdaError, match="missing or damaged"):
            check_version(kind, found, "there")
