from sfda_spacy.core.records import Record
from sfda_spacy.workflows.inputs.sampling import sample_records


def notes(count):
    return (Record("x" * 50, str(number)) for number in range(count))


def test_small_input_is_kept_whole():
    assert sample_records(notes(10), 10_000, seed=0) == (list(notes(10)), 10)


def test_large_input_is_sampled_from_end_to_end_within_the_limit():
    sample, count = sample_records(notes(50_000), 10_000, seed=0)
    numbers = [int(record.id) for record in sample]
    assert (count, len(sample)) == (50_000, 100)
    assert numbers == sorted(numbers)
    assert numbers[0] < 5_000 and numbers[-1] > 45_000
    assert sample == sample_records(notes(50_000), 10_000, seed=0)[0]
    assert sample != sample_records(notes(50_000), 10_000, seed=1)[0]
