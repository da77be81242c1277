"""Backing up, restoring and erasing on the one button. Only lsblk and udisksctl are faked."""

import json
import os
import shutil
import zipfile

import pytest

from pi_table import __version__
from pi_table.camera.clip_store import Clip, ClipStore
from pi_table.camera.labels import Label
from pi_table.game import rules
from pi_table.maintenance import replacement
from pi_table.maintenance.service import MaintenanceService
from pi_table.table.commands import StartGame
from pi_table.ui.commands import Restore
from pi_table.ui.inputs import BackupSummary
from pi_table.ui.scenes import Row
from tests.drivers.kiosk import KioskDriver
from tests.drivers.waiting import wait_for
from tests.maintenance.stored import furnish, state


def disk(path, *volumes, tran="usb"):
    children = [
        {"path": f"{path}{n}", "tran": None, "fstype": "vfat", "size": size, "mountpoint": mount}
        for n, (size, mount) in enumerate(volumes, 1)
    ]
    return {"path": path, "tran": tran, "fstype": None, "size": 9, "mountpoint": None} | {
        "children": children
    }


class Machine:
    """A Pi that has booted from a USB disk."""

    def __init__(self, folder):
        self.folder, self.stick = folder, folder / "MY STICK"
        self.stick.mkdir()
        self.program("lsblk", f'cat "{folder}/$(cat {folder}/state).json"')
        self.program("udisksctl", f'echo "$*" >> {folder}/calls; echo "$1" > {folder}/state')
        (folder / "state").write_text("unmount")
        self.plug_in(1)

    def program(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def plug_in(self, sticks):
        system = (
            disk("/dev/sda", (1, "/boot/firmware"), (8, "/")),
            disk("/dev/x", (1, None), tran=None),
        )
        for name, mount in ("unmount", None), ("mount", str(self.stick)):
            plugged = [disk(f"/dev/sd{c}", (1, None), (8, mount)) for c in "bc"[:sticks]]
            listing = json.dumps({"blockdevices": [*system, *plugged]})
            (self.folder / f"{name}.json").write_text(listing)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr("pi_table.maintenance.usb_stick._REMOVABLE_MOUNTS", (str(tmp_path),))
    return Machine(tmp_path)


class Host(KioskDriver):
    def __init__(self, home):
        self._service = MaintenanceService()
        super().__init__(folder=home, skips_set_up=True, maintenance=self._service)
        self.do(StartGame(rules.new_setup(["Ann", "Bo"])))

    def go(self, *labels):
        self.wait(200)
        self.menu("More", "Backup and reset")
        return self.then(*labels)

    def then(self, *labels):
        for label in labels:
            self.choose(label)
            wait_for(self.has_a_result)
        return " ".join(self.page.scene.lines)

    def has_a_result(self):
        self.wait()
        return not (self.kiosk.running and self.kiosk.state.maintenance.is_busy)

    def close(self):
        self._service.close()
        super().close()
        replacement.finish_if_cut_off()


def test_a_stick_takes_a_backup_and_gives_one_back_and_that_can_be_undone(home, zoes, machine):
    furnish(home, "Ann", "Bo")
    shutil.copy(zoes[0], machine.stick / "Zoe’s.ZIP")
    (machine.stick / "holiday.zip").write_text("no backup")
    with Host(home) as it:
        anns = state(home)
        assert "You can take the stick out." in it.go("Back up to USB")
        (saved,) = machine.stick.glob("pi-table-*.zip")
        it.go("Restore from USB")
        assert it.labels() == ["Back", saved.name, "Zoe’s.ZIP"]
        assert "has 2 games" in it.then("Zoe’s.ZIP")
        assert state(home) == anns
        it.then("Yes, restore")
        assert not it.kiosk.running
    assert state(home) == zoes[1]
    assert (machine.folder / "calls").read_text().splitlines() == [
        f"{verb} --no-user-interaction --block-device /dev/sdb2"
        for verb in ("mount", "unmount") * 3
    ]
    with Host(home) as it:
        it.go("Undo the restore", "Yes, restore")
    assert state(home) == anns


def test_a_backup_that_is_declined_leaves_nothing_behind(home, zoes, machine):
    shutil.copy(zoes[0], machine.stick / "a.zip")
    with Host(home) as it:
        before = state(home)
        it.go("Restore from USB", "a.zip")
        it.hold()  # on the answer that is lit
        assert it.kiosk.running
    assert state(home) == before
    assert not list(home.glob("restore-*"))


def test_only_the_backup_that_was_shown_is_restored(home, zoes, machine):
    shutil.copy(zoes[0], machine.stick / "a.zip")
    with Host(home) as it:
        it.go("Restore from USB", "a.zip")
        it.kiosk.execute([Restore(BackupSummary(made=1, games=7))])  # as another host's phone would
        wait_for(it.has_a_result)
        assert "Another backup" in it.then()
        assert it.kiosk.running


def test_trouble_with_the_stick_is_named(home, machine):
    with Host(home) as it:
        assert "no backup in the stick" in it.go("Restore from USB")
        machine.plug_in(0)
        assert "Plug a USB stick" in it.go("Back up to USB")
        machine.plug_in(2)
        assert "all USB sticks but one" in it.go("Back up to USB")
        machine.plug_in(1)
        machine.program("udisksctl", "echo Not authorized >&2; exit 1")
        assert "cannot be used: Not authorized" in it.go("Back up to USB")
        assert it.title == "Nothing has changed"
    assert not list(machine.stick.iterdir())


def test_erasing_asks_twice_and_no_held_button_gets_through(home):
    furnish(home, "Ann", "Bo")
    with Host(home) as it:
        it.go()
        assert it.page.headline.aside == f"pi-table {__version__}"
        it.then("Erase everything", "Erase…")
        assert (it.title, it.page.headline.detail) == ("Are you sure?", "This cannot be undone.")
        for _ in range(6):
            it.hold()
        assert not replacement.is_unfinished()
        it.go("Erase everything", "Erase…", "Yes, erase everything")
        assert not it.kiosk.running
    assert [path.name for path in home.iterdir()] == ["config.toml"]


@pytest.mark.usefixtures("quick_doctor")
def test_the_host_sees_what_a_report_holds_saves_it_and_deletes_the_clips(home, machine):
    ClipStore(home).add(Clip("1.mp4", Label(1, (), None, ("L",), "lcr"), True), b"film")
    with Host(home) as it:
        it.menu("More")
        contents = it.then("Report a problem")
        assert "1 silent clip" in contents
        assert "all that the camera sees" in contents
        assert "Download the report" not in it.labels()
        it.choose("List the clips")
        assert it.page.scene.columns[0].rows == (Row("Missed", faces=("L",)),)
        assert "You can take the stick out." in it.then("Back", "Save to USB")
        assert "no clips" in it.then("Back", "Report a problem", "Delete the clips", "Yes")
    (saved,) = machine.stick.glob("pi-table-report-*.zip")
    with zipfile.ZipFile(saved) as file:
        assert file.read("clips/1.mp4") == b"film"
    assert not (home / "clips").exists()
