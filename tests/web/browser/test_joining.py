"""Getting a seat, and keeping it whatever the phone or the network does."""

import os
import signal

import pytest
from playwright.sync_api import expect

from tests.drivers.browser import NAME, join, press, scan
from tests.drivers.firefox import FIREFOX, Firefox
from tests.drivers.process import KioskProcess
from tests.web.browser.steps import become_host, heading, latest, start

pytestmark = pytest.mark.system
KEYCAP = "1\ufe0f\u20e3"


def test_the_form_keeps_what_was_typed_and_chosen_and_asks_in_view(kiosk, new_phone):
    ann, bo, late = new_phone(), new_phone(), new_phone()
    join(ann, "Ann")
    join(bo, f"Bo {KEYCAP}")
    expect(ann.locator("#everyone .emoji")).to_have_text(KEYCAP)
    become_host(ann, kiosk)
    start(ann)

    press(ann, "Seats")
    field = ann.get_by_label("Add a player")
    field.fill("Dee")
    field.evaluate("(it) => { it.setSelectionRange(1, 1); window.typedIn = it; }")
    late.get_by_label("Where do you sit?").select_option(label=f"Bo {KEYCAP} is on my right")
    join(new_phone(), "Cy")
    expect(ann.get_by_label("Change Cy")).to_be_visible()
    assert ann.evaluate("[typedIn === document.activeElement, typedIn.selectionStart]") == [True, 1]

    ann.get_by_label("Change Bo").tap()
    press(ann, "Goes home")
    expect(late.locator("#place option:checked")).to_contain_text("That seat has gone")
    late.get_by_label("Where do you sit?").select_option(label="Anywhere")
    late.get_by_label("Your name").fill(f"bo {KEYCAP}")
    late.get_by_label("Your name").press("Enter")
    expect(late.get_by_role("button", name="Yes, that is me")).to_be_in_viewport(ratio=1)

    press(ann, "Menu", "More", "Dice and camera")
    expect(ann.locator("#menu h1")).to_have_text("Dice and camera")
    press(ann, "Dice cup")
    ann.evaluate("scrollTo(0, 400)")
    ann.get_by_role("button", name="Pips for").tap()
    expect(ann.locator("#menu h1")).to_have_text("Pips for L, C, R")
    assert ann.evaluate("scrollY") == 0


def test_a_kiosk_that_has_stalled_is_not_blamed_on_the_wifi(kiosk, new_phone):
    join(ann := new_phone(), "Ann")
    os.kill(kiosk.process.pid, signal.SIGSTOP)
    press(ann, "I am the host")
    expect(ann.locator("#notice")).to_contain_text("The kiosk is busy")
    expect(ann.locator("#connection")).to_contain_text("Your Wi-Fi is fine")
    os.kill(kiosk.process.pid, signal.SIGCONT)
    expect(ann.locator("#connection")).to_be_empty()


@pytest.mark.parametrize("lack", ["an API", "syntax"])
def test_a_browser_that_is_too_old_is_told_so(new_phone, lack):
    phone = new_phone()
    expect(phone.locator("#too-old")).to_be_hidden()
    if lack == "an API":
        phone.add_init_script("delete Element.prototype.replaceChildren")
    else:
        phone.route("**/main.js", lambda route: route.abort())
    phone.reload()
    expect(phone.locator("#too-old")).to_contain_text("This browser is too old")


def test_a_phone_moves_to_the_kiosk_s_name_and_so_outlasts_its_address(home, browser, monkeypatch):
    monkeypatch.setenv("PI_TABLE_TEST_NETWORK_NAME", NAME)
    with KioskProcess(home, "--camera", "none") as kiosk:
        phone = scan(browser, "about:blank")
        for is_known in False, True:
            phone.goto(kiosk.link)
            phone.wait_for_url(f"http://{NAME}:*/*/")
            if not is_known:
                join(phone, "Ann")
            expect(heading(phone)).to_have_text("You are in")


@pytest.mark.skipif(
    not (FIREFOX or os.environ.get("PI_TABLE_NEEDS_BROWSER")), reason="needs Firefox"
)
def test_a_guest_plays_a_game_in_firefox(home, tmp_path):
    with KioskProcess(home, "--players", "Ann,Bo") as kiosk, Firefox(tmp_path) as phone:
        phone.open(kiosk.link.replace("127.0.0.1", NAME))
        phone.press("Ann")
        phone.wait_for("Your turn!")
        phone.press("Roll on screen")
        phone.press("Yes, roll on screen")
        phone.wait_for("The last rolls")
        assert latest(home).rolls[0].virtual
        while not (state := latest(home).state).over:
            faces = ["C" if state.turn else "dot"] * min(3, state.chips[state.turn])
            kiosk.order("throw", "sure", *faces)
        phone.wait_for("You win!" if state.winner == 0 else "Winner: Bo")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360
