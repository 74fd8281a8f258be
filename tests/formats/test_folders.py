"""Documents, archives, and earlier outputs among the notes."""

import io
import tarfile
import zipfile
from dataclasses import replace

import docx
import pytest
from docx.oxml import OxmlElement

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import read_records, write_records
from sfda_spacy.storage import MARKER

FILES = {
    "ward/b.ann": b"T1\tP 3 7\trash\nA1\tNegation T1\n",
    "ward/b.txt": b"No rash",
    "a.csv": b"id,text\n1,Well\n",
    "c.rtf": rb"{\rtf1\ansi No fever\par Cough}",
    "d.HTM": b"<html><title>T</title><main><p>No\n  fever</p><p>Cough</p></main></html>",
    "__MACOSX/._a.csv": b"\0",
}
NOTES = [
    Record("Well", "1"),
    Record("No fever\nCough", "c"),
    Record("No fever\n\nCough", "d"),
    Record("No rash", "ward/b", spans=(Annotation(3, 7, "P", negated=True),)),
]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo("./" + name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "pack"), [("a.zip", zipped), ("a.tar.gz", tarred), ("a.tgz", tarred)]
)
def test_archive_reads_as_its_folder_does(read, tmp_path, name, pack):
    assert read(name, pack(FILES)) == NOTES
    assert [record.id for record in read_records(tmp_path)] == ["1", "a/c", "a/d", "a/ward/b"]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"b.zip": zipped({"a.txt": "a"})}), "b.zip: is an archive in an archive"),
        (zipped({"a.txt": b" " * 20_000_000}), "times its size"),
        (
            zipped({"a.txt": b"No rash"}, zipfile.ZIP_STORED).replace(b"rash", b"rush"),
            "a.txt: the ZIP data is damaged",
        ),
        (zipped({"mimetype": "text"}), "OpenDocument"),
    ],
    ids=["nested", "bomb", "damaged", "odt"],
)
def test_archive_that_cannot_be_read_is_explained(read, content, cause):
    with pytest.raises(SfdaError, match=cause):
        read("a.zip", content)


def test_word_document_with_its_table_and_tracked_changes(read):
    document, file = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph()
    for words, change in (("Has ", "w:del"), ("No ", "w:ins")):
        tracked = OxmlElement(change)
        tracked.append(paragraph.add_run(words)._r)
        paragraph._p.append(tracked)
    paragraph.add_run("fever\nCough")
    document.add_table(1, 1).cell(0, 0).text = "Rash"
    document.save(file)
    expected = [Record("No fever\nCough\nRash", "a")]
    assert read("a.docx", file.getvalue()) == expected
    assert read("a.zip", zipped({"a.docx": file.getvalue()})) == expected
    with pytest.raises(RecordError, match="not a Word document"):
        read("b.docx", zipped({"word/x": ""}))


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet", "spacy", "html", "brat"])
@pytest.mark.parametrize("notes", ["a.txt", "a.csv", "a.jsonl"])
def test_earlier_output_among_the_notes_is_passed_over(save, tmp_path, capsys, format, notes):
    save(
        notes,
        {"a.txt": "In 2019", "a.csv": "id,text\na,In 2019\n"}.get(notes, '{"text": "In 2019"}'),
    )
    [record] = read_records(tmp_path)
    write_records(
        [replace(record, times=(Annotation(3, 7, "Year"),))], tmp_path / f"out.{format}", format
    )
    if format == "brat":
        save(f"out.brat/{MARKER}", "")
    assert list(read_records(tmp_path)) == [record]
    assert f"earlier output of sfda (out.{format})" in capsys.readouterr().err


def test_outputs_alone_are_read_and_so_are_exports_that_overlap(save, tmp_path):
    for name in ("out/a.csv", "out/b.csv"):
        write_records([Record("Well")], save(name, ""), "csv")
    assert len(list(read_records(tmp_path / "out"))) == 2
    for name in ("in/a.jsonl", "in/b.jsonl"):
        save(name, '{"text": "Well"}')
    assert len(list(read_records(tmp_path / "in"))) == 2


@pytest.mark.parametrize("is_packed", [False, True])
def test_file_of_unknown_kind_is_a_note_or_a_bad_record(save, tmp_path, is_packed):
    files = {"a.txt": b"Well", "a.md": b"Rash", "b.dat": "Cough".encode("utf-16"), "c": b"Pain"}
    files |= {"d.dat": b'{"id": "d", "text": "Fever"}', "e.bin": b"data\0\1\2"}
    files |= dict.fromkeys(("run.log", "MANIFEST.MF", "README.md", "a.txt.1", "Thumbs.db"), b"x")
    for name, content in ({"all.zip": zipped(files)} if is_packed else files).items():
        save(name, content)
    bad = []
    texts = [record.text for record in read_records(tmp_path, on_error=bad.append)]
    assert texts == ["Rash", "Well", "Cough", "Pain", "Fever"]
    assert ["e.bin: the file is not text" in str(error) for error in bad] == [True]
