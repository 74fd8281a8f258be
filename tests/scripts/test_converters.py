"""Most published files were not at hand, so their layout here is an imitation."""

import json
import shutil
from contextlib import chdir
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pytest

from scripts import scored
from scripts.converters import clinical, general, standoff
from scripts.converters.rows import json_lines
from scripts.corpora import CORPORA
from scripts.corpora import corpora as make_corpora
from sfda_spacy import SfdaError

ROOT = Path(__file__).parents[2]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def write_brat(path, text, *annotations):
    """A tuple of type and words is a span, at the words' first place. The rest are whole lines."""
    lines = [
        one
        if isinstance(one, str)
        else f"T{n}\t{one[0]} {text.index(one[1])} {text.index(one[1]) + len(one[1])}\t{one[1]}"
        for n, one in enumerate(annotations, 1)
    ]
    write(Path(f"{path}.txt"), text)
    return [write(Path(f"{path}.ann"), "\n".join(lines) + "\n")]


def flagged(rows):
    return [
        (row["text"][span["start"] : span["end"]], *(k for k, v in span.items() if v is True))
        for row in rows
        for span in row["spans"]
    ]


def test_nubes_takes_flags_from_scopes_and_affirms_frequent_terms_outside_them(tmp_path):
    text = "Sin tos ni fiebre .\nPosible gripe .\nTos seca y gripe , tostadas .\nNo hay mucha TOS ."
    spans = [("NegSynMarker", "Sin"), ("Phrase", "tos ni fiebre"), ("DISO", "tos")]
    spans += [("DISO", "fiebre"), ("UncertLexMarker", "Posible"), ("DISO", "gripe")]
    links = ["R1\tScope Arg1:T1 Arg2:T2", "R2\tScope Arg1:T5 Arg2:T6"]
    files = write_brat(tmp_path / "a", text, *spans, ("Phrase", "hay mucha TOS"), *links)
    for number in range(standoff.FREQUENT - 1):
        files += write_brat(tmp_path / f"b{number}", "tos", ("DISO", "tos"))
    assert flagged(standoff.nubes(files)) == [
        ("tos", "negated"),
        ("fiebre", "negated"),
        ("gripe", "uncertain"),
        ("Tos",),
    ]


def test_ex4cds_drops_split_mentions_and_those_of_lines_that_the_copy_lacks(tmp_path):
    lines = ["T2\tCondition 0 4;12 15\tkein und", "T3\tCondition 90 96\tFieber"]
    lines += ["A1\tFactuality T1 negative", "A2\tTime T1 future"]
    files = write_brat(tmp_path / "a", "kein Infekt und so", ("Condition", "Infekt"), *lines)
    (row,) = standoff.ex4cds(files)
    assert flagged([row]) == [("Infekt", "negated")] and "historical" not in row["spans"][0]


def test_brat_corpus_loses_a_rare_broken_file_and_refuses_many(tmp_path, capsys):
    broken = write_brat(tmp_path / "bad", "Sin tos.", "T1\tDISO 0 3\ttos")
    good = [write_brat(tmp_path / f"a{n}", "Sin tos.", ("DISO", "tos"))[0] for n in range(9)]
    assert len(list(standoff.ct_ebm(good + broken))) == 9
    assert "1 of 10 annotation files" in capsys.readouterr().err
    with pytest.raises(SfdaError, match="1 of 2 annotation files .*bad.ann"):
        list(standoff.ct_ebm(good[:1] + broken))
    with pytest.raises(SfdaError, match="the type Condition. Found: DISO"):
        list(standoff.ex4cds(good))


def test_medtxt_counts_offsets_through_other_tags_and_skips_translations(tmp_path):
    ja = '\n<a>肺</a>に<d certainty="negative"><a>胸</a>水</d>なし。\n<d certainty="general">癌</d>'
    en = 'No <d certainty="negative">effusion</d>.'
    files = [
        write(tmp_path / name, f'<root><article id="1" title="JP01-2">{body}</article></root>')
        for name, body in (("en.xml", en), ("ja.xml", ja))
    ]
    rows = list(clinical.medtxt([*files, write(tmp_path / "other.xml", "<not closed")]))
    assert flagged(rows) == [("胸水", "negated"), ("癌", "generic")]
    assert [row["id"].split(":")[0] for row in rows] == ["JP01-2"] * 2


def test_context_flag_is_left_out_where_copies_of_a_sentence_disagree(tmp_path):
    kit = "No.\tConcept\tSentence\tNegation\n7\tgout\tHas  GOUT.\tAffirmed\n"
    row = '1\t\tgout\t"Has GOUT."\tAffirmed\t{}\tFamily member\r\n'.format
    files = [write(tmp_path / "Annotations.txt", kit)]
    files.append(write(tmp_path / "rsAnnotations.txt", row("Recent") + row("Historical")))
    (found,) = clinical.context_kit(files)
    assert flagged([found]) == [("gout", "other_person")] and found["id"] == "report7:0"
    assert "historical" not in found["spans"][0] and "hypothetical" in found["spans"][0]


def test_conll_and_equate_files_become_rows(tmp_path):
    write(tmp_path / "a.conll", "@\tB-PER\njo\tB-PER\nlikes\tO\nfado\tB-musicgenre\n\nHi\tO\n")
    first, second = general.entities([tmp_path / "a.conll"], "btc")
    assert flagged([first]) == [("@ jo",), ("fado",)] and second["id"] == "btc-a-1"
    assert general.label_map([first, second]) == {"PER": "PER", "musicgenre": None}
    write(tmp_path / "b.jsonl", '{"sentence1": "A", "sentence2": "B", "gold_label": "neutral"}\n')
    (pair,) = general.equate([tmp_path / "b.jsonl"])
    assert (pair["premise"], pair["hypothesis"], pair["label"]) == ("A", "B", "neutral")


@pytest.mark.parametrize(
    ("path", "file", "content", "message"),
    [
        ("assertion/phee", "PHEE/README.md", "", r"No file matches \*\*/json"),
        ("assertion/phee", "PHEE/json/dev.json", "Secret", "dev.json is not PHEE's JSON lines"),
        ("assertion/phee", "PHEE/json/dev.json", '{"text": "Secret"}', "it lacks 'context'"),
        (
            "languages/medtxt",
            "NLP_by_BERT/a.xml",
            '<article id="JP1"><d certainty="maybe">がん</d></article>',
            'the label "maybe" is none of positive',
        ),
        (
            "languages/medtxt",
            "NLP_by_BERT/a.xml",
            '<article id="JP1"><d certainty="negative">がん</d></article>',
            "has no generic, uncertain",
        ),
        ("languages/nubes", "elsewhere/a.txt", "", "put a clone of Vicomtech/NUBes"),
    ],
)
def test_unexpected_layout_is_refused_with_its_cause(tmp_path, path, file, content, message):
    write(tmp_path / "upstream" / file, content)
    with pytest.raises(SfdaError, match=message) as error:
        make_corpora(tmp_path / "made", [path], str(tmp_path))
    assert "Secret" not in str(error.value) and not list(tmp_path.glob("made/*/*"))


def by_document(rows):
    def name(row):
        return row.get("doc") or row["id"].split(":")[0]

    return [(key, list(own)) for key, own in groupby(sorted(rows, key=name), name)]


def as_brat(lines_for):
    """A document's rows are its lines. `lines_for` annotates one span, given its id."""

    def publish(rows, folder):
        for name, own in by_document(rows):
            text, lines = "", []
            for row in own:
                for span in row["spans"]:
                    place = f"{len(text) + span['start']} {len(text) + span['end']}"
                    words, id = row["text"][span["start"] : span["end"]], f"T{len(lines)}"
                    lines += lines_for(span, id, f"{place}\t{words}")
                text += row["text"] + "\r\n"
            write_brat(folder / "brat" / name, text, *lines)

    return publish


def with_attributes(**names):
    def lines_for(span, id, place):
        values = [value for flag, value in names.items() if span.get(flag)]
        values += ["future"] * ("historical" not in span)
        return [f"{id}\t{span['label']} {place}"] + [
            f"A{id}{n}\tKind{n} {id} {value}" for n, value in enumerate(values)
        ]

    return as_brat(lines_for)


def chia_lines(span, id, place):
    cue = [f"{id}0000\tNegation {place}", f"R{id}\tHas_negation Arg1:{id} Arg2:{id}0000"]
    return [f"{id}\tCondition {place}", *cue * span["negated"]]


def nubes_lines(span, id, place):
    lines = []
    for flag, marker in (("negated", "NegSynMarker"), ("uncertain", "UncertLexMarker")):
        cue = [f"{id}{flag}\t{marker} {place}", f"R{id}{flag}\tScope Arg1:{id}{flag} Arg2:{id}"]
        lines += cue * span[flag]
    return lines and [f"{id}\tDISO {place}", *lines]


def as_chia_values(rows, folder):
    for number, row in enumerate(rows):
        lines = []
        for n, one in enumerate(row["measures"]):
            for id, label, key in ((f"T{n}a", "Measurement", ""), (f"T{n}b", "Value", "value_")):
                start, end = one[f"{key}start"], one[f"{key}end"]
                lines.append(f"{id}\t{label} {start} {end}\t{row['text'][start:end]}")
            lines.append(f"R{n}\tHas_value Arg1:T{n}a Arg2:T{n}b")
        write_brat(folder / f"{row['doc']}_{number}", row["text"], *lines)


def as_medtxt(rows, folder):
    names = {"negated": "negative", "uncertain": "suspicious", "generic": "general"}

    def marked(row):
        text, at = "", 0
        for span in row["spans"]:
            certainty = next((name for flag, name in names.items() if span[flag]), "positive")
            words = escape(row["text"][span["start"] : span["end"]])
            text += escape(row["text"][at : span["start"]])
            text, at = f'{text}<d certainty="{certainty}">{words}</d>', span["end"]
        return text + escape(row["text"][at:]) + "\n"

    articles = (
        f'<article id="{n}">{"".join(map(marked, o))}</article>' for n, o in by_document(rows)
    )
    write(folder / "MedTxt-CR-JA.xml", f"<articles>{''.join(articles)}</articles>")


def as_phee(rows, folder):
    def event(row, span):
        words = row["text"][span["start"] : span["end"]]
        flags = {"Negated": span["negated"], "Speculated": span["uncertain"]}
        found = {key: {"value": True} for key, is_set in flags.items() if is_set}
        return found | {"Trigger": {"text": [[words]], "start": [[span["start"]]]}}

    cases = (
        {"id": name, "context": row["text"], "annotations": [{"events": events}]}
        for name, (row,) in by_document(rows)
        for events in [[event(row, span) for span in row["spans"]]]
    )
    write(folder / "data/json/train.json", "\n".join(map(json.dumps, cases)))


def as_medcat(rows, folder):
    def annotation(span):
        status = {"name": "Status", "value": "Other" if span["not_affirmed"] else "Confirmed"}
        return {"start": span["start"], "end": span["end"], "meta_anns": [status]}

    notes = [
        {"name": name, "text": row["text"], "annotations": list(map(annotation, row["spans"]))}
        for name, (row,) in by_document(rows)
    ]
    notes[0]["annotations"].append(notes[0]["annotations"][0] | {"deleted": True})
    write(folder / "MedCAT_Export.json", json.dumps({"projects": [{"documents": notes}]}))


def as_context_table(rows, folder):
    """Beside NegEx's own table, which is the published one."""
    lines = []
    for row in rows:
        (span,) = row["spans"]
        when = "Not particular" if span["hypothetical"] else "Recent"
        whens = {True: ["Historical"], False: [when], None: [when, "Historical"]}
        cells = ["1", "", row["text"][span["start"] : span["end"]], row["text"].replace('"', "")]
        who = "Family member" if span["other_person"] else "Patient"
        lines += ["\t".join([*cells, "Affirmed", w, who]) for w in whens[span.get("historical")]]
    write(folder / "genConText/rsAnnotations-1-120-random.txt", "\n".join(lines))


def as_e3c(language):
    def publish(rows, folder):
        for name, own in by_document(rows):
            text, tags = "", ""
            for row in own:
                tags += f'<Sentence begin="{len(text)}" end="{len(text + row["text"])}"/>'
                tags += "".join(
                    f'<EVENT begin="{len(text) + span["start"]}" end="{len(text) + span["end"]}" '
                    f'polarity="{"NEG" if span["negated"] else "POS"}" '
                    f'contextualModality="{"HEDGED" if span["uncertain"] else "ACTUAL"}"/>'
                    for span in row["spans"]
                )
                text += row["text"] + " "
            xmi = f"<XMI>{tags}<Sofa sofaString={quoteattr(text)}/></XMI>"
            write(folder / "data_annotation" / language / "layer1" / f"{name}.xml", xmi)

    return publish


def as_equate(rows, folder):
    names = {"sentence1": "premise", "sentence2": "hypothesis", "gold_label": "label"}
    pairs = [{theirs: row[ours] for theirs, ours in names.items()} for row in rows]
    pairs.insert(0, pairs[0] | {"sentence1": "Not among the scored pairs."})
    write(folder / "data/RTE_Quant.jsonl", "\n".join(map(json.dumps, pairs[::-1])))


IMITATIONS = {
    "assertion/hospital-notes.jsonl": as_context_table,
    "assertion/phee.jsonl": as_phee,
    "assertion/mtsamples.jsonl": as_medcat,
    "assertion/chia.jsonl": as_brat(chia_lines),
    "values/chia.jsonl": as_chia_values,
    "languages/e3c-fr.jsonl": as_e3c("French"),
    "languages/e3c-es.jsonl": as_e3c("Spanish"),
    "languages/medtxt-cr-ja.jsonl": as_medtxt,
    "languages/ct-ebm-es.jsonl": with_attributes(
        negated="Negated",
        uncertain="Speculated",
        hypothetical="Hypothetical",
        historical="History_of",
        other_person="Family_member",
    ),
    "languages/ex4cds-de.jsonl": with_attributes(
        negated="negative",
        uncertain="speculated",
        hypothetical="possible_future",
        historical="past",
    ),
    "nli/equate-rte-quant.jsonl": as_equate,
}


def converted(path, folder):
    with chdir(ROOT):
        make_corpora(folder / "made", [path], str(folder))
    return json_lines(folder / "made" / path)


def texts(rows):
    return [row.get("text", row.get("premise")).split() for row in rows]


@pytest.mark.parametrize("path", IMITATIONS)
def test_scored_file_comes_back_from_an_imitation_of_its_corpus(path, corpora, tmp_path):
    rows = json_lines(corpora / path)
    shutil.copytree(corpora / "upstream/negex", tmp_path / "upstream/negex")
    IMITATIONS[path](rows, CORPORA[path].clone_in(tmp_path))
    again = converted(path, tmp_path)
    assert scored.compare(path, again)
    assert texts(again)[:5] == texts(rows)[:5]


def test_every_scored_mention_of_nubes_comes_back(corpora, tmp_path):
    """So do terms in the rest of a scope, whose extent the imitation lacks."""
    rows = json_lines(corpora / (path := "languages/nubes-es.jsonl"))
    terms = {words.lower() for words, *flags in flagged(rows) if not flags}
    denied = {"start": 0, "negated": True, "uncertain": False}
    others = [{"doc": "sample-0", "text": t, "spans": [denied | {"end": len(t)}]} for t in terms]
    as_brat(nubes_lines)(rows + others * standoff.FREQUENT, CORPORA[path].clone_in(tmp_path))
    again = converted(path, tmp_path)
    assert texts(again) == texts(rows)
    for one, other in zip(rows, again, strict=True):
        assert all(span in other["spans"] for span in one["spans"]), one["id"]


@pytest.mark.parametrize(
    "path",
    ["assertion/case-reports.jsonl", "assertion/abstracts.jsonl", "values/case-reports.jsonl"],
)
def test_published_files_convert_to_the_scored_file(path, corpora, tmp_path):
    (tmp_path / "upstream").symlink_to((corpora / "upstream").resolve())
    assert scored.compare(path, converted(path, tmp_path))


def test_one_changed_label_or_lost_row_is_reported(corpora, capsys):
    rows = json_lines(corpora / (path := "languages/ex4cds-de.jsonl"))
    assert not scored.compare(path, rows[1:])
    assert "247 rows for 248" in " ".join(capsys.readouterr().err.split())
    first, second = rows[0]["spans"][:2]
    first["negated"], second["negated"] = second["negated"], first["negated"]
    assert not scored.compare(path, rows)
    assert "the same counts" in " ".join(capsys.readouterr().err.split())


def test_every_converted_corpus_has_its_counts():
    names = {path for path in CORPORA if path.endswith(".jsonl")}
    assert names == set(json.loads(scored.FILE.read_bytes()))
