"""The host's forms for the Wi-Fi and the clock."""

import pytest
from playwright.sync_api import expect

from pi_table import __version__
from tests.drivers.browser import join, press
from tests.drivers.waiting import wait_for
from tests.web.browser.steps import become_host

pytestmark = pytest.mark.system
NAME, PASSWORD = "<b>Bo's</b> Wi-Fi", " as typed, with spaces "


def test_the_host_picks_a_network_and_sets_the_clock(kiosk, new_phone):
    host = new_phone()
    join(host, "Ann")
    become_host(host, kiosk)
    kiosk.order("hotspot", "Next door", NAME)
    press(host, "Settings", NAME)
    expect(host.locator("#settings")).to_contain_text(f"pi-table {__version__}")
    expect(host.get_by_label("Password")).to_be_focused()
    host.keyboard.type(PASSWORD)
    kiosk.order("hotspot", NAME)  # a new list must not wipe the form
    expect(host.get_by_role("button", name="Next door")).to_have_count(0)
    press(host, "Connect")
    wait_for(lambda: PASSWORD in kiosk.order("asked"))
    press(host, "Use this phone’s date")
    zone = host.evaluate("Intl.DateTimeFormat().resolvedOptions().timeZone")
    wait_for(lambda: zone in kiosk.order("asked"))
