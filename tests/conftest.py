import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora. Tests that use it are skipped without `SFDA_DATA`."""
    folder = os.environ.get("SFDA_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SFDA_DATA is not set")
    return Path(folder)
