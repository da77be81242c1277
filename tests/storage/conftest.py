import pytest

from pi_table.storage import database


@pytest.fixture
def no_checkpoints(monkeypatch):
    """Everything stays in SQLite's log, as it does while another program reads the journal."""
    monkeypatch.setattr(database, "checkpoint", lambda db: True)
