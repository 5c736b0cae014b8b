import pytest

from memory.transfer import job
from tests.console.conftest import console, visit  # noqa: F401


@pytest.fixture
def one_batch_a_shift(monkeypatch):
    """Each run of the job writes one message, so a test can step in halfway."""
    monkeypatch.setattr(job, "SHIFT_SECONDS", 0)
    monkeypatch.setattr(job, "CANDIDATES_A_BATCH", 1)
