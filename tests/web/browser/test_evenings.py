"""Whole evenings, in a real Chromium at phone size."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.drivers.browser import NAME, join, press
from tests.web.browser.steps import become_host, heading, latest, start

pytestmark = pytest.mark.system
MARKUP = "<img src=x>$&"


def test_three_phones_play_wild_to_the_end_through_every_mishap(home, kiosk, new_phone):
    phones = ann, bo, cy = [new_phone() for _ in range(3)]
    assert ann.evaluate("[location.hostname, isSecureContext]") == [NAME, False]
    join(ann, "Ann", "Mint", "🦊")
    join(cy, MARKUP)
    join(bo, "Bo", place=f"{MARKUP} is on my left")
    become_host(ann, kiosk)
    start(ann, "Game Pass chips", "Wild", "Stake", "$1 a chip")
    assert latest(home).setup.names == ("Ann 🦊", "Bo", MARKUP)
    expect(bo.locator("#felt")).to_contain_text(MARKUP)
    expect(bo.get_by_role("button", name="Roll")).to_have_count(0)

    cy.context.set_offline(True)
    kiosk.order("throw", "sure", "wild", "L", "dot")
    expect(bo.locator("#felt .dice")).to_have_attribute("aria-label", "Wild, Left, Dot")
    press(ann, "Bo has 4")
    expect(heading(bo)).to_have_text("Your turn!")
    bo.reload()
    expect(bo.locator("#call")).to_contain_text("Your turn!")

    press(ann, "Menu", "Fix the score", "Change a die")
    ann.wait_for_selector("#menu img")
    expect(ann.locator("#menu img")).to_have_js_property("naturalWidth", 640)
    press(ann, "Die 3", "Right")
    expect(bo.locator("#felt")).to_contain_text("Corrected")
    assert latest(home).state.chips == (2, 3, 4)

    expect(cy.locator("#connection")).to_have_text("Reconnecting…")
    cy.context.set_offline(False)
    expect(cy.locator(".figure strong").first).to_have_text("4")

    link = kiosk.link
    kiosk.kill_and_restart()
    assert kiosk.link == link
    for phone in phones:  # only a new view can lack the correction's words
        expect(phone.locator("#felt")).not_to_contain_text("Corrected")

    # The virtual dice are truly random, so real ones end a game that has run long.
    while not (match := latest(home)).state.over:
        roller, rolls = phones[match.state.turn], len(match.rolls)
        expect(heading(roller)).to_have_text("Your turn!")
        if rolls > 6:
            kiosk.order("throw", "sure", *"C" * min(3, match.state.chips[match.state.turn]))
        else:
            press(roller, "Roll on screen", "Yes, roll")
        while len(latest(home).rolls) == rolls:
            roller.wait_for_timeout(400)
            if (victims := roller.locator("#turn").get_by_role("button", name="has")).count():
                victims.first.tap()

    assert {each.seat for each in match.rolls if each.virtual} >= {1}
    winner = match.setup.names[match.state.winner]
    expect(heading(phones[match.state.winner])).to_have_text("You win!")
    loser = phones[match.state.winner - 1]
    expect(loser.locator("#owing")).to_have_text(f"You pay {winner} $3")
    press(ann, "Menu", "Tonight", "End the evening")
    expect(ann.locator("#menu")).to_contain_text("ask to be host again")
    press(ann, "Yes, end it")
    expect(heading(loser)).to_contain_text("This link has ended")
    with loser.expect_download() as saving:
        press(loser, "Save the results")
    assert f"You pay {winner} $3" in Path(saving.value.path()).read_text("utf-8-sig")
    assert loser.reload().status == 404
    expect(loser.locator("main")).to_contain_text("Scan the code")
    expect(loser.locator("li")).to_contain_text(f"You pay {winner} $3")
    expect(loser.locator("p")).to_have_css("font-size", "20px")

    kiosk.order("report")  # hears the new evening's link
    bo.goto(kiosk.link.replace("127.0.0.1", NAME))
    expect(bo.locator("#status")).to_contain_text("BoYou are in")


def test_the_host_drags_seats_changes_a_setting_and_downloads_the_history(home, kiosk, new_phone):
    host, guest = new_phone(), new_phone()
    guest.get_by_label("Your name").fill("Half a na")
    become_host(host, kiosk)
    press(host, "Seats")
    for name in "Ann", "Bo", "Cy":
        host.get_by_label("Add a player").fill(name)
        press(host, "Add")
        expect(host.get_by_label(f"Change {name}")).to_be_visible()
    expect(guest.locator("#free-seats")).to_contain_text("Cy")
    expect(guest.get_by_label("Your name")).to_have_value("Half a na")
    expect(guest.get_by_label("Your name")).to_be_focused()

    finger = host.context.new_cdp_session(host)
    first, last = (host.locator(".handle").nth(each).bounding_box() for each in (0, 2))
    for kind, box in ("touchStart", last), ("touchMove", first), ("touchEnd", None):
        points = [{"x": box["x"] + 20, "y": box["y"] + 20}] if box else []
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        host.wait_for_timeout(200)  # or it is a flick, and the next tap only stops that
    expect(host.locator(".seats bdi")).to_have_text(["Cy", "Ann", "Bo"])

    press(host, "Settings")
    host.get_by_text("Screen and sound").tap()
    host.get_by_role("textbox", name="Volume").fill("101")
    press(host, "Save: Volume")
    expect(host.locator("#notice")).to_contain_text("From 0 to 100")
    host.get_by_role("textbox", name="Volume").fill("35")
    press(host, "Save: Volume")
    expect(host.locator("#notice")).to_have_text("Saved")
    assert "volume = 35" in (home / "config.toml").read_text()

    press(host, "Table", "Start")
    host.locator("#prompt").get_by_role("button", name="Cy").tap()
    expect(host.locator("#everyone [aria-current]")).to_contain_text("Cy")
    with host.expect_download() as saving:
        press(host, "Settings", "Download the history")
    assert ",playing,1,Cy," in Path(saving.value.path()).read_text()


def test_each_phone_follows_its_browser(kiosk, new_phone):
    mexican, dutch = new_phone("es-MX"), new_phone("nl")
    mexican.get_by_label("Tu nombre").fill("Ana")
    press(mexican, "Entrar")
    join(dutch, "Bo")
    kiosk.order("tap")
    kiosk.order("hold")
    expect(heading(mexican)).to_have_text("¡Te toca!")
    expect(mexican.locator("#turn")).to_have_text("Tirar en pantalla")
    expect(mexican.locator("html")).to_have_attribute("lang", "es")
    expect(heading(dutch)).to_have_text("You are next")
    kiosk.order("throw", "sure", "L", "dot", "dot")
    become_host(dutch, kiosk)
    press(dutch, "Menu", "Fix the score", "Undo")
    expect(mexican.locator("#felt")).to_contain_text("Todos deben tener")


def test_a_game_can_be_played_by_keyboard_and_ear_and_fits_the_screen(kiosk, new_phone):
    ann, bo = new_phone(), new_phone()
    unnamed = "- (button|textbox|radio|combobox|img)( \\[|:|$)"
    expect(ann.get_by_role("heading", level=1)).to_have_text("Take a seat")
    assert not re.search(unnamed, ann.locator("body").aria_snapshot(), re.MULTILINE)
    ann.get_by_label("Your name").fill("W" * 64)
    ann.keyboard.press("Enter")
    expect(ann.locator("#news")).to_contain_text("You are in")
    join(bo, "Bo")
    kiosk.order("tap")
    kiosk.order("hold")
    expect(ann.locator("#call")).to_have_text("Your turn! Throw 3 dice into the tray")
    kiosk.order("throw", "sure", "L", "C", "dot")
    expect(bo.locator("#call")).to_contain_text("Left, Center, Dot. 1 to Bo, 1 to the pot.")
    expect(bo.get_by_role("button", name="Roll")).to_be_focused()
    bo.keyboard.press("Enter")
    expect(bo.get_by_role("button", name="Yes, roll")).to_be_visible()
    bo.get_by_role("button", name="Yes, roll").press("Enter")
    expect(ann.locator("#rolls li")).to_have_count(2)
    expect(ann.locator("#status .plate")).to_have_text("W" * 64)
    for phone in ann, bo:
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
