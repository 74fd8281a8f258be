from dataclasses import replace
from pathlib import Path

import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import read_records, write_docbin
from sfda_spacy.formats.records import docbin, packing

RECORD = Record(
    "No rash since 19980306.",
    "00123",
    spans=(
        Annotation(3, 7, "PROBLEM", negated=True, score=0.75, cue="No", extra={"origin": "rules"}),
    ),
    times=(Annotation(14, 18, "Year", score=0.5), Annotation(18, 20, "Month-Of-Year")),
    extra={"ward": "A"},
)


def test_stored_version_1_is_read():
    path = Path(__file__).parent / "stored" / "docbin-1.spacy"
    assert list(read_records(path, labels=True)) == [RECORD]


def test_plain_spacy_reads_groups_and_extensions(tmp_path):
    assert write_docbin([RECORD], tmp_path / "a.spacy") == 1
    [doc] = DocBin().from_disk(tmp_path / "a.spacy").get_docs(Vocab())
    assert [(span.start_char, span.end_char) for span in doc.spans["sfda_times"]] == [
        (14, 18),
        (18, 20),
    ]
    assert doc.user_data["._.", "is_negated", 3, 7] is True
    assert doc.user_data["sfda_format"] == 1


def test_gold_is_hidden_without_labels(tmp_path):
    write_docbin([RECORD], tmp_path / "a.spacy")
    [record] = read_records(tmp_path / "a.spacy")
    assert (record.times, record.spans[0].negated, record.spans[0].score) == (None, None, None)


def test_newer_version_is_refused(read):
    doc = Doc(Vocab(), ["a"], user_data={"sfda_format": 2})
    with pytest.raises(SfdaError, match="newer"):
        read("a.spacy", DocBin(docs=[doc], store_user_data=True).to_bytes())


def test_foreign_entities_are_mentions_or_times(read):
    content = DocBin(docs=[Doc(Vocab(), ["No", "rash"], ents=["O", "B-P"])]).to_bytes()
    assert read("a.spacy", content)[0].spans == (Annotation(3, 7, "P"),)
    assert read("a.spacy", content, task="time")[0].times == (Annotation(3, 7, "P"),)


def test_batches_are_joined_into_one_docbin_and_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "BATCH_RECORDS", 2)
    monkeypatch.setattr(packing, "MOST_STRINGS", 20)
    records = [replace(RECORD, text=f"{RECORD.text} a{n} b{n} c{n}") for n in range(8)]
    held, add = [], DocBin.add
    monkeypatch.setattr(DocBin, "add", lambda self, doc: (add(self, doc), held.append(len(self))))
    assert write_docbin([Record(""), *records], tmp_path / "a.spacy") == 9
    assert max(held) == 2
    assert list(read_records(tmp_path / "a.spacy", labels=None)) == [Record(""), *records]
    assert [path.name for path in tmp_path.iterdir()] == ["a.spacy"]


def test_docbin_without_documents_opens(tmp_path):
    assert write_docbin([], tmp_path / "a.spacy") == 0
    assert len(DocBin().from_disk(tmp_path / "a.spacy")) == 0


def test_more_than_a_docbin_holds_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "LONGEST_COLUMN", 20)
    with pytest.raises(SfdaError, match="Split it"):
        write_docbin([RECORD], tmp_path / "a.spacy")


def test_docbin_is_read_a_batch_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(docbin, "BATCH_DOCS", 3)
    docs = [Doc(Vocab(), ["No", f"w{n}"][: n % 3], user_data={"sfda_id": n}) for n in range(8)]
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "a.spacy")
    held, get = [], DocBin.get_docs
    monkeypatch.setattr(
        DocBin, "get_docs", lambda self, vocab: held.append(len(self)) or get(self, vocab)
    )
    records = list(read_records(tmp_path / "a.spacy"))
    assert [(r.id, r.text) for r in records] == [(str(n), doc.text) for n, doc in enumerate(docs)]
    assert held == [3, 3, 2]


def test_tasks_that_share_a_layer_keep_their_own_extensions(tmp_path):
    status = Annotation(
        8, 13, "P", negated=False, score=0.5, cue="had", attributes={"status": "historical"}
    )
    record = replace(RECORD, spans=(*RECORD.spans, status))
    write_docbin([record], tmp_path / "a.spacy")
    [doc] = DocBin().from_disk(tmp_path / "a.spacy").get_docs(Vocab())
    assert doc.user_data["._.", "sfda_negation_score", 3, 7] == 0.75
    assert doc.user_data["._.", "sfda_status_score", 8, 13] == 0.5
    assert list(read_records(tmp_path / "a.spacy", labels=True)) == [record]
