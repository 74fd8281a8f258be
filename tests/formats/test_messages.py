"""HL7 v2 and FHIR."""

import json
from base64 import b64encode

import pytest

from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Record

HEADER = "MSH|^~\\&|RAD|H|||20240302||ORU^R01|M1|P|2.5"
ORU = [
    *(HEADER, "PID|1||0007^^^H^MR||Quill^Zed", "OBR|1|P1|F1|71020^Chest|||202403011430"),
    *("OBX|1|TX|IMP||No evidence of||||||F", "OBX|2|TX|IMP||pneumonia.||||||F"),
    *(
        "OBR|2|P2||1^Labs",
        "OBX|1|FT|A||T\\T\\A\\.br\\2^3 \\Zed\\~Well",
        "OBX|2|NM|1^Na||140|mmol/L",
    ),
    *("NTE|1||Repeat", "OBX|3|TX|A||Wrong patient||||||W"),
    *(HEADER.replace("M1", "M2"), "PID|1||0008", "OBX|1|TX|||Has rash."),
    *(HEADER.replace("ORU^R01", "ADT^A01"), "PID|1||0009"),
]


def summary(records):
    return [(one.id, one.extra["patient_id"], one.date, one.text) for one in records]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.hl7", "\r".join(ORU)),
        ("a.txt", "\r\n".join(["FHS|^~\\&|", *ORU, "FTS|1"])),
        ("feed", "\n".join(ORU).replace("MSH", "\x1c\r\x0bMSH")[2:]),
    ],
    ids=["plain", "batch", "framed"],
)
def test_each_report_of_each_message_is_a_note(read, capsys, caplog, name, content):
    assert summary(read(name, content)) == [
        ("F1", "0007", "2024-03-01", "No evidence of\npneumonia."),
        ("P2", "0007", "2024-03-02", "T&A\n2^3 \\Zed\\\nWell\nNa: 140 mmol/L\nRepeat"),
        ("M2", "0008", "2024-03-02", "Has rash."),
    ]
    assert "left out 1 messages" in capsys.readouterr().err and not caplog.text


def test_broken_message_is_one_bad_record(read):
    errors = []
    content = "\r".join([HEADER, "OBX|1|TX|||No", "Zed's fever", *ORU[10:13]])
    assert [one.id for one in read("a.hl7", content, on_error=errors.append)] == ["M2"]
    assert "no segment" in errors[0].cause


def attachment(text, media_type="text/plain", encoding="utf-8"):
    return {"contentType": media_type, "data": b64encode(text.encode(encoding)).decode()}


def reference(*attachments, **fields):
    return {
        "resourceType": "DocumentReference",
        "id": "d1",
        "text": {"div": "<div>Generated</div>"},
        "subject": {"reference": "Patient/0007"},
        "date": "2024-03-01T10:00:00Z",
        "content": [{"attachment": one} for one in attachments],
    } | fields


REPORT = {
    "resourceType": "DiagnosticReport",
    "id": "r1",
    "subject": {"reference": "urn:uuid:abc"},
    "effectiveDateTime": "2024-03-02",
    "conclusion": "No pneumonia.",
}


@pytest.mark.parametrize(
    "attachments",
    [
        [attachment("No café")],
        [attachment("No café", "text/plain; charset=ISO-8859-1", "latin-1")],
        [attachment("%PDF", "application/pdf"), attachment("<p>No\ncaf&eacute;</p>", "text/html")],
        [attachment("{\\rtf1 Other}", "text/rtf"), attachment("No café")],
    ],
)
def test_resources_one_a_line(read, attachments):
    content = "\n".join(map(json.dumps, [reference(*attachments), REPORT]))
    assert summary(read("a.ndjson", content)) == [
        ("d1", "0007", "2024-03-01", "No café"),
        ("r1", "abc", "2024-03-02", "No pneumonia."),
    ]


@pytest.mark.parametrize("indent", [None, 2])
def test_bundle_resolves_its_own_links_and_counts_what_is_no_note(read, capsys, indent):
    resources = [
        {"resourceType": "Patient", "id": "0008"},
        reference({"url": "Binary/b1"}),
        {"resourceType": "Binary", "id": "b1", **attachment("No rash")},
        reference(attachment("Wrong"), status="entered-in-error"),
        REPORT,
    ]
    entries = [{"resource": resource} for resource in resources]
    entries[0]["fullUrl"] = "urn:uuid:abc"
    content = json.dumps({"resourceType": "Bundle", "entry": entries}, indent=indent)
    assert [one[1::2] for one in summary(read("a.json", content))] == [
        ("0007", "No rash"),
        ("0008", "No pneumonia."),
    ]
    assert "1 FHIR resources that were entered in error" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"url": "Binary/elsewhere"}, "never fetched"),
        ({"data": "Zed!"}, "not base64"),
        (3, "no text"),
    ],
)
def test_note_without_readable_text_is_a_bad_record(read, content, cause):
    with pytest.raises(RecordError, match=f"line 1: .*{cause}"):
        read("a.ndjson", json.dumps(reference(content)))


def test_flattened_resource_is_an_ordinary_record(read):
    assert read("a.jsonl", '{"resourceType": "X", "text": "a"}') == [
        Record("a", extra={"resourceType": "X"})
    ]
