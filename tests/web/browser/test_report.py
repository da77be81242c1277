"""The host checks the camera and downloads a report on a phone."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.drivers.browser import join, press
from tests.web.browser.steps import become_host

pytestmark = pytest.mark.system


def test_a_check_from_the_phone_is_in_the_report_that_only_the_host_gets(kiosk, new_phone):
    host, guest = new_phone(), new_phone()
    join(host, "Ann")
    join(guest, "Bo")
    become_host(host, kiosk)
    press(host, "Menu", "More", "Dice and camera", "Check the camera")
    expect(host.get_by_text("Throw three dice (1 of 20)")).to_be_visible()
    kiosk.order("throw", "sure", "L", "C", "dot")
    expect(host.get_by_text("Is this right?")).to_be_visible()
    press(host, "That is right", "Stop")
    expect(host.get_by_text("1 of 1 read at once")).to_be_visible()

    press(host, "Done", "Menu", "More", "Report a problem")
    expect(host.locator("#menu")).to_contain_text("the last camera check")
    with host.expect_download(timeout=120_000) as download:
        press(host, "Download the report")
    with zipfile.ZipFile(download.value.path()) as file:
        (throw,) = json.loads(file.read("pi-table-report.json"))["check"]
        assert b"Storage" in file.read("doctor.txt")
    assert throw["thrown"] == ["L", "C", "dot"]
    assert guest.evaluate("fetch('report.zip').then(e => e.status)") == 403
