import pytest

from tests.maintenance.stored import furnish, run, state


@pytest.fixture(scope="session")
def zoes(tmp_path_factory):
    """A backup from another kiosk, and the state that it holds."""
    home, file = tmp_path_factory.mktemp("zoe"), tmp_path_factory.mktemp("zip") / "backup.zip"
    furnish(home, "Zoe", "Yan", games=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PI_TABLE_HOME", str(home))
        run("backup", file)
        return file, state(home)


@pytest.fixture
def quick_doctor(monkeypatch):
    """The real one is a process that opens the devices."""
    monkeypatch.setattr("pi_table.maintenance.report.doctors_output", lambda: "Nothing to fix.")
