import pytest

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.workflows.compress import agreement, split


def decided(negated):
    return [Record("x", spans=(Annotation(0, 1, negated=value),)) for value in negated]


def test_a_model_that_finds_little_has_high_agreement_and_gets_a_warning():
    result = agreement(
        "negation", decided([True] * 30 + [False] * 970), decided([True] * 10 + [False] * 990)
    )
    assert (result.same, result.f1) == (0.98, 0.5)
    assert [message[:16] for message in result.warnings()] == ["Agreement is low"]


def test_equal_decisions_give_no_warning():
    assert not agreement("negation", decided([True] * 30), decided([True] * 30)).warnings()


def test_without_findings_there_is_no_f1():
    result = agreement("negation", decided([False]), decided([False]))
    assert "F1" not in str(result)
    assert result.warnings()


def test_time_entities_must_match_in_type():
    def tagged(label):
        return [Record("May 2019", times=(Annotation(0, 3, label), Annotation(4, 8, "Year")))]

    result = agreement("time", tagged("Month-Of-Year"), tagged("Period"))
    assert (result.same, result.f1) == (0.0, 0.5)


@pytest.mark.parametrize("documents", [1, 3, 40])
def test_no_held_out_sentence_is_fitted_on_even_if_copied(documents):
    task = get_task("time")
    records = [
        Record("Copied into all. " + " ".join(f"Note {n} has line {i}." for i in range(400)))
        for n in range(documents)
    ]
    parts = split(task, records, seed=0)
    held_out = {item.context for record in parts.held_out for item in task.instances(record)}
    fitted = {item.context for item in parts.fitted}
    assert 0.1 < len(held_out) / (400 * documents) < 0.3
    assert fitted
    assert not held_out & fitted
    if documents == 40:
        notes = [{text.split()[1] for text in side} - {"into"} for side in (held_out, fitted)]
        assert not notes[0] & notes[1]


def test_mentions_keep_their_words_when_a_document_is_cut():
    text = "".join(f"On day {day:03} she had fever. " for day in range(50))
    spans = tuple(Annotation(at, at + 5) for at in range(len(text)) if text.startswith("fever", at))
    parts = split(get_task("negation"), [Record(text, spans=spans)], seed=0)
    words = [item.context[slice(*item.focus[0])] for item in parts.fitted]
    words += [r.text[span.start : span.end] for r in parts.held_out for span in r.spans]
    assert words == ["fever"] * 50


def test_marked_rows_of_one_sentence_are_one_document():
    texts = [text.format(n) for n in range(20) for text in ("{:02} a, b.", "{:02} a , b.")]
    records = [Record(text, spans=(Annotation(3, 4),), excerpt=True) for text in texts]
    parts = split(get_task("negation"), records, seed=0)
    fitted = {item.context[:2] for item in parts.fitted}
    assert fitted.isdisjoint(record.text[:2] for record in parts.held_out)
    assert len({item.document for item in parts.fitted}) == len(fitted) == 16


def test_a_mention_that_ends_in_a_space_stays_inside_its_part():
    records = [Record(f"No {word} \n", spans=(Annotation(3, 8),)) for word in ("rash", "pain")]
    (record,) = split(get_task("negation"), records, seed=0).held_out
    assert record.spans[0].end == len(record.text)
