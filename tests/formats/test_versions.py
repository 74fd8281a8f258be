"""Withdrawn text, patients and layout in HL7 v2, FHIR, C-CDA, Word, RTF and HTML."""

import io
import json
import sys
import tracemalloc
import zipfile
from base64 import b64encode
from itertools import permutations
from pathlib import Path

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap

from sfda_spacy import find
from sfda_spacy.core.errors import RecordError
from sfda_spacy.formats import read_records

FILES = Path(__file__).parent / "messages"
TERMS = ["fever", "cough", "pneumonia", "stroke", "anemia", "carcinoma", "pulmonary embolism"]
TERMS += ["influenza A", "chest pain"]
FOUND = {
    "hl7_corrected.hl7": "pulmonary embolism absent",
    "hl7_wrong_patient.hl7": "",
    "hl7_nte_of_deleted.hl7": "",
    "hl7_mdm_replaced_cancelled.hl7": "pneumonia absent",
    "hl7_results.hl7": "pneumonia present, fever present, influenza A absent, pneumonia absent, "
    "anemia absent, fever absent, fever absent",
    "hl7_add.hl7": "pneumonia absent, fever present",
    "hl7_ed_split.hl7": "fever absent, pneumonia present",
    "fhir_superseded.ndjson": "pneumonia absent",
    "fhir_bulk_binary": "fever present",
    "fhir_bulk_log": "fever present",
    "fhir_versioned_binary.json": "fever present",
    "cda.ccd": "stroke other_person, cough present",
    "fhir_cda.ndjson": "fever absent",
    "word_table.docx": "fever absent, cough present, stroke absent",
    "word_hidden.docx": "fever absent, pneumonia present, chest pain absent, anemia absent",
    "rtf_hidden_deleted.rtf": "fever absent",
    "html_deleted.html": "fever absent",
}


def found(path):
    return ", ".join(f"{row['concept']} {row['status']}" for row in find(path, TERMS))


def texts(records):
    return [record.text for record in records]


@pytest.mark.parametrize("name", FOUND)
def test_export_gives_the_findings_that_stand(name):
    assert found(FILES / name) == FOUND[name]


@pytest.mark.parametrize(
    ("name", "patients"),
    [
        ("hl7_pid_list.hl7", ["DEMO|70001", "DEMO|70001", "OTHER|70001", "70002"]),
        ("fhir_subject.ndjson", ["123", "Group/p1", "111", "222"]),
    ],
)
def test_patients_are_neither_merged_nor_split(name, patients):
    assert [one.extra["patient_id"] for one in read_records(FILES / name)] == patients


@pytest.mark.parametrize(
    ("name", "word"), [("hl7_charset.hl7", "Gorączka"), ("hl7_hex_utf8.hl7", "Ménière")]
)
def test_message_names_its_character_set(read, name, word):
    both = (FILES / name).read_bytes() + (FILES / "hl7_charset.hl7").read_bytes().replace(
        b"A8", b"B"
    )
    first, second = texts(read("feed", both))
    assert first.startswith(word) and second.startswith("Gorączka")


def test_fhir_note_is_of_the_day_of_care():
    assert next(read_records(FILES / "fhir_date.ndjson")).date == "2015-03-02"


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("hl7_ed_hex.hl7", ["Has pneumonia."]),
        ("hl7_ed_pdf_only.hl7", ["No fever."]),
        ("fhir_pdf_narrative.ndjson", []),
    ],
)
def test_pdf_report_is_a_bad_record(save, name, others):
    folder, errors = save("in/z.txt", "Well").parent, []
    save(f"in/{name}", (FILES / name).read_bytes())
    assert texts(read_records(folder, on_error=errors.append)) == [*others, "Well"]
    assert ["PDF" in error.cause for error in errors] == [True]


def segment(name, **fields):
    numbers = {int(key[1:]): value for key, value in fields.items()}
    return "|".join([name, *(numbers.get(n, "") for n in range(1, max(numbers) + 1))])


def message(*segments, event="ORU^R01", hour=10, patient="1^^^H^MR"):
    header = f"MSH|^~\\&|RIS|H|||20240313{hour}00||{event}|M|P|2.5"
    return "\r".join([header, f"PID|1||{patient}", *segments, ""])


def obx(value, status="F", kind="TX", test="GDT^Report", flag=""):
    return segment("OBX", f2=kind, f3=test, f5=value, f8=flag, f11=status)


def oru(status, *lines, filler="A", service="CT", **header):
    lines = [line if line[3:4] == "|" else obx(line, status) for line in lines]
    return message(segment("OBR", f2="P", f3=filler, f4=service, f25=status), *lines, **header)


def mdm(event, id, *lines, parent="", **header):
    txa = segment("TXA", f12=id, f13=parent)
    return message(txa, *map(obx, lines), event=f"MDM^{event}", **header)


def lab(test, value, status="F"):
    return obx(value, status, "NM", f"{test}^{test}")


HISTORIES = {
    "corrected": ([oru("P", "a"), oru("F", "b"), oru("C", "c")], ["c"]),
    "final sent again": ([oru("C", "c"), oru("F", "b", hour=11)], ["c"]),
    "late preliminary": ([oru("F", "b"), oru("P", "a", hour=11)], ["b"]),
    "corrected twice": ([oru("C", "c"), oru("C", "d", hour=11)], ["d"]),
    "cancelled without text": ([oru("F", "b"), oru("X", service="")], []),
    "deleted and posted again": ([oru("F", "a"), oru("D", "a"), oru("F", "b", hour=11)], ["b"]),
    "moved": ([oru("F", "a"), oru("W", "a", hour=11), oru("F", "b", patient="2")], ["b"]),
    "comment of withdrawn": ([oru("F", "a"), oru("C", "NTE|1||a", obx("a", "W"))], []),
    "status alone": ([oru("P", "a"), oru("F", obx("", "U"))], ["a"]),
    "placer first": ([oru("P", "a", filler=""), oru("F", "b")], ["b"]),
    "report's addendum": ([oru("F", "a"), oru("F", "Addendum", hour=11)], ["Addendum", "a"]),
    "cancelled addendum": ([oru("F", "Addendum"), oru("X", hour=11)], []),
    "correction that only adds": (
        [oru("F", "No mass."), oru("C", "", "** ADDENDUM: Called.", hour=11)],
        ["\n** ADDENDUM: Called.", "No mass."],
    ),
    "addendum above its report": (
        [oru("F", "No new mass."), oru("C", "Addendum: b", "No new mass.", hour=11)],
        ["Addendum: b\nNo new mass."],
    ),
    "correction after an addendum": (
        [oru("F", "a"), oru("C", "Addendum b", hour=11), oru("C", "c", hour=12)],
        ["c"],
    ),
    "service renamed": ([oru("F", "a", service="^CT"), oru("C", "c", service="^CTA")], ["c"]),
    "renamed twice": (
        [oru("F", "a"), oru("C", "b", service="X"), oru("C", "c", service="Y", hour=11)],
        ["c"],
    ),
    "one of two services corrected": (
        [oru("F", "a"), oru("F", "b", service="MR"), oru("C", "c", service="MR")],
        ["a", "c"],
    ),
    "another panel corrected": (
        [oru("F", lab("Na", "140")), oru("C", lab("Hb", "9", "C"), service="CBC")],
        ["Hb: 9", "Na: 140"],
    ),
    "parent of a new document": ([mdm("T02", "1", "a"), mdm("T02", "2", "b", parent="1")], ["b"]),
    "edit that opens with an addendum": (
        [mdm("T02", "1", "No mass."), mdm("T08", "1", "Addendum", "No mass.", hour=11)],
        ["Addendum\nNo mass."],
    ),
    "addendum edited": (
        [mdm("T02", "1", "a"), mdm("T05", "2", parent="1"), mdm("T08", "2", "c", parent="1")],
        ["a", "c"],
    ),
    "addendum as a new document": (
        [mdm("T02", "1", "a"), mdm("T02", "2", "Addendum", parent="1")],
        ["Addendum", "a"],
    ),
    "two services": ([oru("F", "a"), oru("F", "b", service="MR")], ["a", "b"]),
    "two patients": ([oru("F", "a"), oru("F", "b", patient="2")], ["a", "b"]),
    "one result corrected": (
        [oru("F", lab("Na", "140"), lab("K", "9")), oru("C", lab("K", "4", "C"))],
        ["Na: 140\nK: 4"],
    ),
    "replaced PDF": ([oru("P", obx("^AP^PDF^Base64^JVBE", "P", "ED")), oru("F", "b")], ["b"]),
    "replaced twice": (
        [mdm("T02", "1", "a"), mdm("T10", "2", "b", parent="1"), mdm("T10", "3", "c", parent="2")],
        ["c"],
    ),
    "addendum": ([mdm("T02", "1", "a"), mdm("T06", "2", "b", parent="1")], ["a", "b"]),
    "edited": ([mdm("T02", "^^1", "a"), mdm("T08", "^^1", "b")], ["b"]),
    "cancelled document": ([mdm("T02", "1", "a"), mdm("T11", "1"), mdm("T02", "2", "b")], ["b"]),
}


@pytest.mark.parametrize("name", HISTORIES)
def test_order_of_arrival_does_not_matter(read, name):
    messages, standing = HISTORIES[name]
    for order in permutations(messages):
        assert sorted(texts(read("a.hl7", "".join(order)))) == standing


def test_correction_reaches_across_files_archives_and_standard_input(save, monkeypatch, capsys):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("b.hl7", oru("F", "b"))
    save("in/b.zip", packed.getvalue())
    save("in/c.txt", "Other")
    assert texts(read_records(save("in/a.hl7", oru("C", "c")).parent)) == ["c", "Other"]
    assert "left out 1 notes" in capsys.readouterr().err
    piped = io.TextIOWrapper(io.BytesIO((oru("C", "c") + oru("F", "b")).encode()))
    monkeypatch.setattr(sys, "stdin", piped)
    assert texts(read_records("-")) == ["c"]


def test_waiting_notes_are_neither_in_memory_nor_in_a_named_file(save, tmp_path, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    path = save("a.hl7", "".join(oru("F", "Well " * 20_000, filler=str(n)) for n in range(100)))
    list(read_records(FILES / "hl7_add.hl7"))
    tracemalloc.start()
    listings = [list(temporary.iterdir()) for _ in read_records(path)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert listings == [[]] * 100 and peak < path.stat().st_size / 2


def test_lists_that_share_a_record_number_are_one_patient(read):
    lists = ["1^^^A^MR~2^^^B^MR", "2^^^B^MR", "9^^^S^SS~1^^^A^MR", "9^^^S^SS~3^^^A^PI"]
    content = "".join(
        oru("F", "a", filler=one[:9], patient=one, service=str(n)) for n, one in enumerate(lists)
    )
    assert [one.extra["patient_id"] for one in read("a.hl7", content)] == ["1", "1", "1", "3"]


@pytest.mark.parametrize(
    ("kind", "value", "flag", "expected"),
    [
        ("ST", "NEG", "", "anemia absent"),
        ("TX", "None seen", "", "anemia absent"),
        ("CE", "260415000", "", "anemia absent"),
        ("NM", "0.1", "NEG", "anemia absent"),
        ("ST", "Positive", "", "anemia present"),
        ("CWE", "^Test not performed", "", ""),
        ("CWE", "N^Indeterminate stroke", "", "stroke possible"),
    ],
)
def test_name_of_a_test_follows_its_result(save, kind, value, flag, expected):
    line = obx(value, "F", kind, "1^Anemia Ab, IgG, serum", flag)
    assert found(save("a.hl7", oru("F", line))) == expected


def encoded(text):
    return b64encode(text.encode()).decode()


def test_attachments_in_pieces_and_messages_in_parts(read):
    pieces = [r"{\rtf1 No fe", "ver}", r"{\rtf1 Cough}"]
    lines = [obx(f"^TEXT^RTF^Base64^{encoded(piece)}", kind="ED") for piece in pieces]
    assert texts(read("a.hl7", oru("F", *lines))) == ["No fever\nCough"]
    rest = "MSH|^~\\&|RIS|H|||20240313||ORU^R01|N|P|2.5||X1\rADD|ver\r"
    assert texts(read("a.hl7", oru("F", "OBX|1|TX|||No fe", "ADD|", "DSC|X1") + rest)) == [
        "No fever"
    ]


def test_text_that_only_points_to_a_pdf_is_no_copy_of_it(read):
    pdf = obx("^AP^PDF^Base64^JVBE", kind="ED")
    assert texts(read("a.hl7", oru("F", "No fever.", pdf))) == ["No fever."]
    with pytest.raises(RecordError, match="PDF"):
        read("a.hl7", oru("F", "See attached report.", pdf))


def report(text, status="final", id="r", **fields):
    resource = {"resourceType": "DiagnosticReport", "id": id, "status": status}
    return resource | {"subject": {"reference": "Patient/1"}, "conclusion": text} | fields


def bundle(*entries):
    return {"resourceType": "Bundle", "entry": list(entries)}


def with_binary(id, text):
    note = report("", id=id, presentedForm=[{"url": "Binary/1"}])
    binary = {"resourceType": "Binary", "id": "1", "data": encoded(text)}
    return bundle({"resource": note}, {"resource": binary})


ORDER = {"identifier": [{"system": "s", "value": "1"}]}


@pytest.mark.parametrize(
    ("resources", "standing"),
    [
        ([report("a", meta={"versionId": "9"}), report("b", meta={"versionId": "10"})], ["b"]),
        ([report("a"), report("b", "corrected")], ["b"]),
        ([report("a", "preliminary", **ORDER), report("b", id="s", **ORDER)], ["b"]),
        ([report("a"), report("a", "entered-in-error"), report("b", id="s")], ["b"]),
        ([report("a"), report("", "Cancelled ")], []),
        ([report("a"), bundle({"request": {"method": "DELETE", "url": "DiagnosticReport/r"}})], []),
        ([report("a"), report("b", subject={"reference": "Patient/2"})], ["a", "b"]),
        ([with_binary("r", "a"), with_binary("s", "b")], ["a", "b"]),
    ],
)
def test_fhir_versions_in_any_order_of_files(save, resources, standing):
    save("in/manifest.json", json.dumps({"transactionTime": "2024", "output": []}, indent=1))
    for order in permutations(resources):
        paths = [save(f"in/{n}.ndjson", json.dumps(one)) for n, one in enumerate(order)]
        assert sorted(texts(read_records(paths[0].parent))) == standing


def cda(body, header=""):
    body = f"<component><structuredBody>{body}</structuredBody></component>"
    return f'<!-- -->\n<ClinicalDocument xmlns="urn:hl7-org:v3">{header}{body}</ClinicalDocument>'


def section(title, text, more=""):
    return (
        f"<component><section><title>{title}</title><text>{text}</text>{more}</section></component>"
    )


def test_cda_among_other_notes_by_sections_and_versions(save):
    family = '<code code="10157-6"/>' + section("Cardiac", "Chest pain")
    table = "<table><tr><td><paragraph>Fever</paragraph></td><td>No</td></tr></table>"
    body = section("FHx", "Stroke", family)
    body += section("", f'Cough <content revised="delete">anemia</content>{table}')
    parent = '<relatedDocument typeCode="RPLC"><parentDocument><id root="1"/></parentDocument>'
    save("in/a.xml", cda(body, parent + "</relatedDocument>"))
    save("in/b.XML", cda(section("Problems", "Pneumonia"), '<id root="1"/>'))
    assert found(save("in/c.txt", "Well").parent) == (
        "stroke other_person, chest pain other_person, cough present, fever absent"
    )


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        (
            "a.html",
            "<style>.x, p.y {display: none}</style><p class=x>a<p class='z y'>b<p>c</p>",
            "c",
        ),
        ("a.html", "<p>No <s>a <b>b</b></s>c<span hidden>d</span></p>", "No c"),
        ("a.html", "<p>a <s>b</p>", "a "),
        ("a.html", "<s>a", "a"),
        ("a.html", "<table><tr><td><p>a </p><td><p>b</p><tr><td><td>c</table>d", "a\tb\n\tc\n\nd"),
        ("a.html", "<table><tr><td>a<td>b<tr><td>No<td>Yes</table>", "a\tNo\nb\tYes"),
        (
            "a.html",
            "<table><tr><td><td>Yes<td>No<tr><td><p>a<td>&nbsp;<td>X<tr><td>b<td>x<td></table>",
            "\tYes\tNo\na\tNo\nb\tYes",
        ),
        ("a.rtf", r"{\rtf1 a\v b\v0 c\strike d{e}\plain f{\striked1 g}}", "acf"),
        ("a.rtf", r"{\rtf1 a\par\cell b\cell\row\cell c\cell\row}", "a\tb\n\tc\n"),
        ("a.rtf", r"{\rtf1{\header a}b\par{\listtext\'b7\tab}c}", "a\nb\n- c"),
        ("a.rtf", r"{\rtf1{\shp{\*\shpinst{\sp{\sn x}}{\shptxt a}}{\shprslt a}}b}", "a\nb"),
    ],
)
def test_document_reads_as_its_page_shows(read, name, content, text):
    assert texts(read(name, content)) == [text]


def test_cda_in_a_cell_is_read_by_sections(read):
    row = json.dumps({"text": cda(section("Family history", "Stroke"))})
    assert texts(read("a.jsonl", row)) == ["Family history:\nStroke"]


def test_word_headers_text_boxes_and_hidden_styles(read):
    document, file = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Header"
    document.sections[0].footer.paragraphs[0].text = "Footer"
    document.styles.add_style("Prompt", 1).font.hidden = True
    paragraph = document.add_paragraph("Template", "Prompt")
    run = paragraph.add_run("Shown")
    run.font.hidden = False
    box = "<w:txbxContent><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:txbxContent>"
    run._r.append(parse_xml(f"<w:pict {nsdecls('w')}>{box}</w:pict>"))
    document.save(file)
    assert read("a.docx", file.getvalue())[0].text.split() == ["Header", "Shown", "Box", "Footer"]
    line = obx(f"^AP^DOCX^Base64^{b64encode(file.getvalue()).decode()}", kind="ED")
    assert "Shown" in read("a.hl7", oru("F", line))[0].text


def test_word_footnotes_embedded_pages_and_check_boxes(read):
    document, file = docx.Document(), io.BytesIO()
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p><w:r><w:t>Note</w:t></w:r></w:p>"
    parts = {
        "footnotes": ("application/xml", notes + "</w:footnote></w:footnotes>"),
        "aFChunk": ("text/html", "<p>Page</p>"),
    }
    for kind, (media_type, content) in parts.items():
        part = Part(PackURI(f"/word/{kind}.x"), media_type, content.encode(), document.part.package)
        link = document.part.relate_to(part, f"{nsmap['r']}/{kind}")
    box = "<w:ffData><w:checkBox><w:default w:val='0'/></w:checkBox></w:ffData>"
    paragraph = document.add_paragraph()
    paragraph.add_run()._r.append(parse_xml(f"<w:fldChar {nsdecls('w')}>{box}</w:fldChar>"))
    paragraph.add_run(" Fever")
    paragraph._p.addnext(parse_xml(f'<w:altChunk {nsdecls("w", "r")} r:id="{link}"/>'))
    document.save(file)
    assert texts(read("a.docx", file.getvalue())) == ["☐ Fever\nPage\n\nNote"]


def test_latest_cda_of_a_set_stands_and_its_body_may_be_an_attachment(save):
    for name, version in (("a", 10), ("b", 9)):
        text = (
            f'<text mediaType="text/html" representation="B64">{encoded(f"<p>{name}</p>")}</text>'
        )
        header = f'<setId root="1"/><versionNumber value="{version}"/>'
        document = cda(text, header).replace("structuredBody", "nonXMLBody")
        folder = save(f"in/{name}.ccd", document).parent
    assert texts(read_records(folder)) == ["a"]


def test_cancelled_order_withdraws_its_report(read):
    cancel = message("ORC|OC|P|A", "OBR|1|||CT", event="ORM^O01", hour=11)
    assert read("a.hl7", cancel + oru("F", "a")) == []


@pytest.mark.parametrize(
    ("name", "codec"),
    [("GB 18030-2000", "gb18030"), ("BIG-5", "big5"), ("~ISO IR87", "iso2022_jp")],
)
def test_bytes_of_a_wide_character_are_no_separators(read, name, codec):
    content = oru("F", "肺炎日本東").replace("|2.5", f"|2.5||||||{name}")
    assert texts(read("a.hl7", content.encode(codec))) == ["肺炎日本東"]


def test_merged_patients_are_known_by_the_number_that_stays(read):
    merges = [
        message(f"MRG|{old}^^^H^MR", event="ADT^A40", patient=f"{new}^^^H^MR")
        for old, new in ("12", "23")
    ]
    notes = "".join(oru("F", "a", filler=n, patient=f"{n}^^^H^MR") for n in "124")
    for order in permutations([notes, *merges]):
        assert [one.extra["patient_id"] for one in read("a.hl7", "".join(order))] == list("334")


def test_pdf_beside_a_text_is_counted_unless_the_text_points_to_it(save, capsys):
    def note(text):
        forms = [{"contentType": "application/pdf", "data": "JVBE"}, {"data": encoded(text)}]
        return json.dumps(report("", presentedForm=forms))

    save("in/a.hl7", oru("F", "No fever.", obx("^AP^PDF^Base64^JVBE", kind="ED")))
    assert len(list(read_records(save("in/b.ndjson", note("No rash.")).parent))) == 2
    assert "took 2 PDFs" in capsys.readouterr().err
    with pytest.raises(RecordError, match="PDF"):
        list(read_records(save("b.ndjson", note("See the attached report."))))
