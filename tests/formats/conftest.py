import pytest

from sfda_spacy.formats import ReadOptions, read_records


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    """Save a file and read its records. Other keywords are `ReadOptions`."""

    def read(name, content, *, labels=None, task=None, on_error=None, **options):
        path, options = save(name, content), ReadOptions(**options)
        return list(read_records(path, options, labels=labels, task=task, on_error=on_error))

    return read
