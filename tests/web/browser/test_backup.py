"""The host backs up, erases and restores from a phone, with the real command behind it."""

import pytest
from playwright.sync_api import expect

from tests.drivers.browser import join, press
from tests.maintenance.stored import state
from tests.web.browser.steps import become_host, start

pytestmark = pytest.mark.system


def upload(phone, file):
    press(phone, "Settings")
    with phone.expect_file_chooser() as chooser:
        press(phone, "Restore a backup")
    chooser.value.set_files(file)


def test_a_downloaded_backup_brings_an_erased_kiosk_back(kiosk, new_phone, home, tmp_path):
    kiosk.kill_and_restart()  # from now on it keeps its port, as an installed one does
    host, guest = new_phone(), new_phone()
    join(host, "Ann")
    join(guest, "Bo")
    become_host(host, kiosk)
    start(host)
    kiosk.order("throw", "sure", "L", "C", "dot")
    press(host, "Settings")
    with host.expect_download() as download:
        press(host, "Download a backup")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    printed, _ = state(home)
    assert '"L", "C", "dot"' in printed[0]

    for options in (
        "{}",
        "{method: 'POST', headers: {'Content-Type': 'application/zip'}, body: 'PK'}",
    ):
        assert guest.evaluate(f"fetch('backup.zip', {options}).then(e => e.status)") == 403

    press(host, "Menu", "More", "Backup and reset", "Erase everything", "Erase…")
    press(host, "Yes, erase everything")
    link = kiosk.next_link()
    assert state(home)[0] == ["", "", ""]
    expect(guest.get_by_text("This link has ended")).to_be_visible(timeout=30_000)

    host.goto(link)
    become_host(host, kiosk)
    (cut_short := tmp_path / "cut short.zip").write_bytes(file.read_bytes()[:-100])
    upload(host, cut_short)
    expect(host.locator("#menu")).to_contain_text("damaged or incomplete")
    upload(host, file)
    expect(host.locator("#menu")).to_contain_text("has 1 game.")
    press(host, "Yes, restore")
    kiosk.next_link()
    assert state(home)[0] == printed
