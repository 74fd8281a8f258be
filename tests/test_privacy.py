"""Names and record numbers are planted in notes, and looked for in all that may leave the site."""

import socket
import stat

import numpy
import pytest
import spacy
import tiny
from spacy.kb import InMemoryLookupKB
from typer.testing import CliRunner

from sfda_spacy import load
from sfda_spacy.cli import app

PLANTED = ["Quillfeather", "Zorabelle", "88314907"]


@pytest.fixture(scope="module", params=["negation", "time"])
def run(request, tmp_path_factory):
    """The folder and the messages of an adaptation during which no connection could be opened."""
    task, folder = request.param, tmp_path_factory.mktemp("private")
    notes = [
        {"id": f"{PLANTED[2]}-{n}", "text": f"{note['text']} No rash. {PLANTED[0]} has a cough."}
        for n, note in enumerate(tiny.time_notes())
    ]
    notes.append({"text": f"Seen in the {PLANTED[1]} season, MRN {PLANTED[2]}, without fever."})
    text = tiny.write_jsonl(folder / "notes.jsonl", notes)
    source = request.getfixturevalue(f"{task}_checkpoint")
    attempts = []

    def refuse(*args, **kwargs):
        attempts.append(args)
        raise OSError("no network in this test")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", refuse)
        patch.setattr(socket, "getaddrinfo", refuse)
        results = [
            CliRunner().invoke(app, arguments.split())
            for arguments in (
                f"adapt {task} {text} --model {source} --output {folder}/out",
                f"annotate {folder}/out/model {text} --output {folder}/labelled.jsonl",
            )
        ]
    assert [result.exit_code for result in results] == [0, 0]
    return folder / "out", "".join(result.output for result in results), attempts


def shared_files(folder):
    return [folder / "metrics.json", *(p for p in (folder / "model").rglob("*") if p.is_file())]


def test_nothing_planted_reaches_the_model_the_metrics_or_the_log(run):
    folder, log, _ = run
    for content in [log.encode(), *(path.read_bytes() for path in shared_files(folder))]:
        assert not [word for word in PLANTED if word.lower().encode() in content.lower()]


@pytest.mark.parametrize("opened", [spacy.load, load, lambda _: load("clinical")])
def test_pipeline_that_has_read_notes_saves_none_of_their_words(run, opened, tmp_path):
    nlp, text = opened(run[0] / "model"), f"{PLANTED[0]} had no rash in May 2019."
    spans = {name: list(map(str, group)) for name, group in nlp(text).spans.items()}
    nlp.to_disk(tmp_path)
    saved = [nlp.to_bytes(), *(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())]
    assert not any(PLANTED[0].lower().encode() in content.lower() for content in saved)
    again = spacy.load(tmp_path)(text).spans
    assert {name: list(map(str, group)) for name, group in again.items()} == spans


def saved_copies(nlp, folder):
    """The pipeline as it comes back from disk and from bytes. Neither may hold the planted name."""
    nlp.to_disk(folder)
    saved = [nlp.to_bytes(), *(path.read_bytes() for path in folder.rglob("*") if path.is_file())]
    assert not any(PLANTED[0].lower().encode() in content.lower() for content in saved)
    return spacy.load(folder), type(nlp).from_config(nlp.config).from_bytes(saved[0])


@pytest.mark.parametrize(
    "factory", ["sfda_negation_cues", "sfda_sections", "sfda_quantities", "sfda_time_cues", None]
)
def test_pipeline_that_the_user_assembles_saves_no_word_of_a_note(factory, tmp_path):
    nlp = spacy.blank("en")
    nlp(f"{PLANTED[0]} had no rash.")
    if factory:
        nlp.add_pipe(factory)
    else:
        other = spacy.blank("en")
        other.add_pipe("sfda_negation_cues")
        nlp.add_pipe("sfda_negation_cues", source=other)
    saved_copies(nlp, tmp_path)


def test_other_components_of_such_a_pipeline_keep_their_strings(tmp_path):
    def knowledge(vocab):
        kb = InMemoryLookupKB(vocab, 1)
        kb.add_entity("C0015230", 1, [1])
        kb.add_alias("rash", ["C0015230"], [1])
        return kb

    nlp, text = spacy.blank("en"), f"{PLANTED[0]} had no rash"
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("tagger").add_label("OWN_TAG")
    ruler = nlp.add_pipe("entity_ruler")
    nlp.add_pipe("entity_linker", config={"entity_vector_length": 1}).set_kb(knowledge)
    nlp.initialize()
    ruler.add_patterns([{"label": "SIGN", "pattern": [{"LOWER": "rash"}], "id": "Rash"}])
    nlp.vocab.set_vector("exanthem", numpy.ones(2, "f"))
    nlp.add_pipe("sfda_negation_cues")
    nlp(text)
    for again in saved_copies(nlp, tmp_path):
        (ent,) = again(text).ents
        assert (ent[0].tag_, ent.id_, ent.kb_id_) == ("OWN_TAG", "Rash", "C0015230")
        assert ent._.is_negated and "exanthem" in again.vocab.strings


def test_local_checkpoint_needs_no_connection(run):
    assert run[2] == []


def test_no_stored_file_is_a_pickle(run):
    for path in (path for path in run[0].rglob("*") if path.is_file()):
        start = path.read_bytes()[:2]
        assert path.suffix == ".safetensors" or start not in (b"PK", b"\x80\x02", b"\x80\x04")


def test_files_with_text_are_readable_by_their_owner_only(run):
    for path in [run[0] / "report.html", *(run[0] / "pseudo").iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
