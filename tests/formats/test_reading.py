import gzip
import io
import itertools
import sys
import zipfile

import pytest

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.files.sources import MAX_TEXT


def test_missing_file_is_refused_before_reading(tmp_path):
    with pytest.raises(SfdaError, match="gone.jsonl: no such file"):
        read_records(tmp_path / "gone.jsonl")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", "\n"), ("a.tsv", ""), ("a.txt", ""), ("a.csv", "id,text\n"), ("a.spacy", "")],
)
def test_input_without_records_is_refused(read, name, content):
    with pytest.raises(SfdaError, match=f"{name}: the input is empty"):
        read(name, content)


def test_input_of_only_bad_records_is_refused_when_skipping(read):
    with pytest.raises(SfdaError, match="all 2 records are bad"):
        read("a.jsonl", "x\ny\n", on_error=lambda error: None)


def test_required_labels_must_be_there(read):
    with pytest.raises(SfdaError, match="has no negation labels"):
        read("a.tsv", "no <e> rash </e>\n", labels=True, task="negation")


@pytest.mark.parametrize(
    "options", [{"format": "jsnol"}, {"encoding": "hex"}, {"zero_means": "nothing"}]
)
def test_misspelt_option_is_named(read, options):
    with pytest.raises(SfdaError, match=next(iter(options.values()))):
        read("a.txt", "a", **options)


def test_folder_is_read_in_order_without_litter(save, tmp_path, capsys):
    for name in (
        "b.TXT",
        "a/z.txt",
        ".DS_Store",
        "~$b.txt",
        "Thumbs.db",
        "__MACOSX/b.txt",
        "b.pdf",
        "b_files/logo.png",
    ):
        save(name, "One\r\nTwo\r\n")
    save("c.txt", "")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert [(record.id, record.text) for record in read_records(tmp_path)] == [
        ("a/z", "One\r\nTwo\r\n"),
        ("b", "One\r\nTwo\r\n"),
        ("c", ""),
    ]
    assert "1 .pdf" in capsys.readouterr().err


def test_format_picks_the_files_of_a_folder(save, tmp_path):
    save("a.txt", "one\n\ntwo\n")
    save("index.csv", "file,ward\na,1\n")
    records = read_records(tmp_path, ReadOptions(format="lines"))
    assert [record.text for record in records] == ["one", "two"]


@pytest.mark.parametrize(
    "content",
    [b'{"text": "no rash"}\n', b"no <e> rash </e>\n", b"id,text\n1,no rash\n", b"no rash"],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input_is_told_by_its_content(monkeypatch, content, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(content))))
    assert [record.text for record in read_records("-")] == ["no rash"]


@pytest.mark.parametrize("row", [b'{"text": "a"}\n', b"a <e> b </e>\n", b"id,text\n1,a\n"])
def test_records_arrive_before_the_input_ends(monkeypatch, row):
    stream = io.BytesIO(row * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert len(list(itertools.islice(read_records("-"), 100))) == 100
    assert stream.tell() < 100_000


@pytest.mark.parametrize("text", ["café", "37°C", "it\u2019s"])
def test_line_in_another_encoding_is_refused_or_repaired_not_garbled(read, text):
    utf8, windows = (f'{{"text": "{text}"}}\n'.encode(code) for code in ("utf-8", "cp1252"))
    errors = []
    records = read("a.jsonl", utf8 + windows + utf8, on_error=errors.append)
    assert [record.text for record in records] == [text, text]
    assert [(error.place.line, "--encoding" in error.cause) for error in errors] == [(2, True)]
    assert [record.text for record in read("a.jsonl", windows + utf8)] == [text, text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("No fever", "utf-16-le"),
        ("No fever", "utf-16-be"),
        ("\nNo fever", "utf-16-le"),
        ("37°C\x1a", "cp1252"),
        ("café\nJOSÉ\u2019S", "cp1252"),
        ("No\0 fièvre.\n" + "No rash.\n" * 9, "cp1252"),
        ("No.\0\nNo fièvre.", "utf-8"),
    ],
)
def test_short_or_odd_text_is_read_without_a_byte_order_mark(read, text, encoding):
    assert read("a.txt", text.encode(encoding))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("text", ["N", "No", "No.", "PE\n", "37°C", "No PE", "Fièvre", "No rash"])
def test_a_few_bytes_of_utf16_are_read_or_refused_and_never_misread(read, text, encoding):
    try:
        assert read("a.txt", text.encode(encoding))[0].text == text
    except SfdaError as error:
        assert "--encoding" in str(error)
    assert read("a.txt", text.encode(encoding), encoding=encoding)[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-32"])
def test_first_accent_may_come_late(read, encoding):
    text = "No rash.\r\n" * 30_000 + "37\u00b0C"
    assert read("a.txt", text.encode(encoding))[0].text == text


def test_byte_order_mark_outranks_the_named_encoding(read):
    assert read("a.txt", "caf\u00e9".encode("utf-8-sig"), encoding="cp1251")[0].text == "caf\u00e9"


def test_encoding_can_be_named(read):
    assert read("a.txt", "\u0436\u0430\u0440".encode("cp1251"), encoding="cp1251")[0].text == "жар"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"%PDF-1.7", "a PDF"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "Save it as .xlsx"),
        ("a.zip", b"PK\x03\x04 cut", "damaged or cut short"),
        ("a.docx", b"PK\x03\x04 cut", "damaged or cut short"),
        ("a.xlsx", b"PK\x03\x04 cut", "not an Excel workbook"),
        ("a.parquet", b"PAR1\x15 cut", "not a Parquet file"),
        ("a.spacy", b"plain words", "not a spaCy DocBin"),
        ("a.txt.gz", gzip.compress(b"a note", mtime=0)[:-6], "cut short"),
        ("a.txt", "a note".encode("utf-16")[:-1], "--encoding"),
    ],
)
def test_unreadable_file_is_explained(read, name, content, cause):
    with pytest.raises(SfdaError, match=cause):
        read(name, content)


def test_document_past_the_limit_is_refused(read):
    with pytest.raises(RecordError, match="limit of 10,000,000"):
        read("a.txt", "a" * (MAX_TEXT + 1))


def test_gzip_bomb_is_refused(read):
    with pytest.raises(SfdaError, match="times its size"):
        read("a.jsonl.gz", gzip.compress(b"a" * 20_000_000))


def test_workbook_bomb_is_refused(read):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 20_000_000)
    with pytest.raises(SfdaError, match="times its size"):
        read("a.xlsx", file.getvalue())


def test_damaged_note_in_a_folder_is_one_bad_record(save, tmp_path):
    save("a.txt.gz", gzip.compress(b"No rash")[:-6])
    save("b.txt", "No rash".encode("utf-16")[:-1])
    save("c.txt", "Cough")
    errors = []
    assert [record.id for record in read_records(tmp_path, on_error=errors.append)] == ["c"]
    assert [error.place.file for error in errors] == [
        str(tmp_path / name) for name in ("a.txt.gz", "b.txt")
    ]
    assert errors[0].cause.startswith("the gzip data is damaged")
    save("d.jsonl.gz", gzip.compress(b'{"text": "a"}')[:-6])
    with pytest.raises(SfdaError, match="d.jsonl.gz: the gzip data"):
        list(read_records(tmp_path, on_error=errors.append))


@pytest.mark.parametrize("packed", [False, True])
def test_document_without_a_reader_or_a_readable_copy_is_a_bad_record(save, tmp_path, packed):
    files = {"a.pdf": "%PDF-1.7", "b.DOC": "Old", "c.doc": r"{\rtf1 Rash}", "d.pdf": "%PDF-1.7"}
    files |= {"d.pdf.txt": "Cough", "x/d.tif": "II", "README.pdf": "%PDF-1.7", ".a.png": ""}
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name, content in files.items():
            archive.write(save(f"in/{name}", content), name)
    errors = []
    records = read_records(tmp_path / ("in.zip" if packed else "in"), on_error=errors.append)
    assert [record.text for record in records] == ["Rash", "Cough"]
    assert [error.place.file[-5:] for error in errors] == ["a.pdf", "b.DOC", "d.tif"]


def test_utf8_line_in_a_windows_annotation_file_is_repaired(read):
    line = "-1\tCafé au lait, no <e> Ménière </e>\n"
    first, second = read("a.tsv", line.encode("cp1252") + line.encode())
    assert (second.text, second.spans) == (first.text, first.spans)


def test_date_at_the_end_of_a_name_is_no_ending(save, tmp_path):
    for name in ("visit 3.4.2024", "notes.csv.1"):
        save(name, "Rash")
    assert [record.id for record in read_records(tmp_path)] == ["visit 3.4.2024"]
