"""Phones in a real Chromium, for the tests and screenshots."""

import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

# Unlike localhost, this name is no secure context, so pages get only what real phones give them.
NAME = f"{socket.gethostname().split('.')[0].lower()}.local"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 15_000  # reached only when something is broken
_FLAGS = (
    f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *("--no-proxy-server", "--disable-gpu", "--disable-quic", "--disable-background-networking"),
)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)


def scan(browser: Browser, link: str, language: str = "en-GB", scale: int = 1) -> Page:
    """A new phone opens the link."""
    phone = browser.new_context(
        viewport={"width": 360, "height": 640},
        device_scale_factor=scale,
        is_mobile=True,
        has_touch=True,
        locale=language,
    ).new_page()
    phone.set_default_timeout(PATIENCE_MS)
    phone.goto(link.replace("127.0.0.1", NAME))
    return phone


def press(phone: Page, *labels: str) -> None:
    for label in labels:
        phone.get_by_role("button", name=label).first.tap()


def join(phone: Page, name: str, *looks: str, place: str = "") -> None:
    phone.get_by_label("Your name").fill(name)
    for look in looks:
        phone.get_by_role("radio", name=look).tap()
    if place:
        phone.get_by_label("Where do you sit?").select_option(label=place)
    phone.get_by_role("button", name="Join", exact=True).tap()
    phone.locator("#status header").wait_for()
