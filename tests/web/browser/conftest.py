"""The real command, and phones in a real Chromium. Without a browser these tests are skipped."""

import os

import pytest

from tests.drivers.process import KioskProcess

if not os.environ.get("PI_TABLE_NEEDS_BROWSER"):
    pytest.importorskip("playwright")

from playwright.sync_api import expect

from tests.drivers.browser import CHROMIUM, PATIENCE_MS, chromium, scan

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def kiosk(home):
    (home / "config.toml").write_text('region_camera = "scripted"\nreduced_motion = true\n')
    with KioskProcess(home) as it:
        yield it


@pytest.fixture(scope="module")
def browser():
    if not (CHROMIUM or os.environ.get("PI_TABLE_NEEDS_BROWSER")):
        pytest.skip("needs Chromium: sudo apt install chromium")
    with chromium() as it:
        yield it


@pytest.fixture
def new_phone(browser, kiosk):
    """Fails if a page's script throws, or breaks the content policy."""
    faults = []

    def open_link(language="en-GB"):
        phone = scan(browser, kiosk.link, language)
        phone.on("pageerror", faults.append)
        phone.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        return phone

    yield open_link
    for context in browser.contexts:
        context.close()
    assert faults == []
