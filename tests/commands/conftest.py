from itertools import takewhile

import pytest

from vision.capture.film import Film


@pytest.fixture
def five_throws(monkeypatch):
    """Ends every film where the demo's has shown its fifth throw."""
    whole = Film.__iter__
    monkeypatch.setattr(Film, "__iter__", lambda it: takewhile(lambda e: e.at < 15.5, whole(it)))
