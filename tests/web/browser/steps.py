"""What people do on their phones, and what they look for."""

import pytest
from playwright.sync_api import expect

from pi_table.table.loader import saved_matches
from tests.drivers.browser import join, press


def become_host(phone, kiosk):
    press(phone, "I am the host")
    expect(phone.locator(".approval")).to_be_in_viewport(ratio=1)
    kiosk.say_yes()
    expect(phone.get_by_role("button", name="Settings")).to_be_visible()


def three_guests(new_phone, kiosk):
    """Ann, who is the host, Bo and Cy."""
    phones = [new_phone() for _ in range(3)]
    for phone, name in zip(phones, ["Ann", "Bo", "Cy"], strict=True):
        join(phone, name)
    become_host(phones[0], kiosk)
    return phones


def start(host, *choices):
    """Ends any game in play, and begins one that Ann starts."""
    press(host, "Menu")
    if host.get_by_role("button", name="End this game").count():
        press(host, "End this game", "Yes, end it", "Menu")
    press(host, "Game and stakes", *choices, "Start the game")
    for question, answer in ("Is every player", "Yes, all"), ("Play for", "Settle later"):
        expect(host.locator("#menu h1")).not_to_have_text("Game and stakes")
        if question in (title := host.locator("#menu h1").inner_text()):
            press(host, answer)
            expect(host.locator("#menu h1")).not_to_have_text(title)
    press(host, "Ann")
    expect(heading(host)).to_have_text("Your turn!")


def latest(home):
    return list(saved_matches(home, pytest.fail))[-1]


def heading(phone):
    return phone.locator("#status h1")
